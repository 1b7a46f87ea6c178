// What the test rows are like beside the training rows. No model and no label of theirs enters.
import { type EncodedSample, encodeSample } from '../encoding/sample';
import { pick, sharedUint8 } from '../numeric/buffers';
import { trainingRows } from '../reference/training-rows';
import type { RowNote } from '../row-note';
import { compareColumns } from '../shift/columns/columns';
import { withSameValues } from '../shift/columns/same-values';
import { dependentUnits, unitsOfRows } from '../shift/columns/units';
import { measureImportance } from '../shift/importance/importance';
import { allRelevant, findRelevance, type Relevance } from '../shift/importance/relevance';
import type { Incident } from '../shift/incidents/result';
import { testJointShift } from '../shift/joint';
import { summarizeShift } from '../shift/overall';
import type { ColumnReport, ShiftReport } from '../shift/result';
import { checkSupport } from '../shift/support/support';
import { summarizeWeights } from '../shift/weights/diagnostics';
import { equalWeights, estimateWeights } from '../shift/weights/estimate';
import type { Weights, WeightsReport } from '../shift/weights/result';
import { weighingSample, withFeatures, withoutUnseenIndicators } from '../shift/weights/weighing-sample';
import { type PerSide, perSide } from '../sides';
import type { DataColumn, Dataset } from '../table/dataset';
import type { Folds } from '../table/folds/folds';
import { planFolds } from '../table/folds/plan-folds';
import { brokenRowsOf, incidentsIn, withInputs } from './incidents';
import { type Run, together } from './run';

/** Each column by itself, and from that the reference's design. */
export interface Compared {
  dataset: Dataset;
  columns: ColumnReport[];
  /** Of every training row. */
  folds: Folds;
  /** Of every row of both sides, where the rows are not independent. */
  units: PerSide<Folds> | null;
  /** Every input, encoded from both sides alike. */
  wholeSample: EncodedSample;
  relevance: Relevance;
  incidents: Incident[];
  /** Where inputs are broken, all else here is of the repaired ones, and this is of the files. */
  written: Pick<Compared, 'dataset' | 'columns'> | null;
}

export interface Batch extends Compared {
  /** Without the inputs that were set aside. */
  sample: EncodedSample;
  weights: Weights;
  /** For the sample's test rows: the expected loss that gaps and levels which training never has add. */
  unseenCost: Float64Array | null;
  shift: ShiftReport;
  weightsReport: WeightsReport;
  supported: Uint8Array;
  leastSupported: RowNote[];
  heaviest: RowNote[];
}

/** The balance is measured for this many inputs. The rest of a wide table hardly differs between the files. */
const MOST_BALANCED = 100;

const namesOf = (columns: DataColumn[]): string[] => columns.map(({ name }) => name);

const arrange = (dataset: Dataset): Pick<Compared, 'dataset' | 'folds' | 'units'> => ({
  dataset: { ...dataset, inputs: dataset.inputs.map(withSameValues) },
  folds: planFolds(dataset),
  units: dependentUnits(dataset),
});

/** Keyed by the training rows alone, so that a later batch with the same question finds the answer kept. */
function importanceIn(
  run: Run,
  dataset: Dataset,
  { folds, seed }: { folds: Folds; seed: number },
): Parameters<typeof findRelevance>[3] {
  const { outcome, inputs } = dataset;
  const training = outcome && trainingRows(dataset, outcome, { inputs, folds }, seed);
  return training && ((request) => run.stage('importance', measureImportance, { ...training, ...request }));
}

export async function compare(
  run: Run,
  given: Dataset,
  onColumns?: (columns: ColumnReport[]) => Promise<void>,
): Promise<Compared> {
  const { seed } = run.options;
  const pending = run.stage('columns', compareColumns, given);
  const { dataset: snappedAsGiven, folds, units } = await run.stage('folds', arrange, given);
  const counts = perSide((side) => given.files[side].rows);
  const [{ columns: written, findings }, { found: incidents, repaired }, sampleAsGiven] = await together(
    pending,
    incidentsIn(run, snappedAsGiven, folds),
    run.stage('encoding', encodeSample, { inputs: snappedAsGiven.inputs, counts, seed }),
  );
  run.note('columns', findings);
  await onColumns?.(written);
  const dataset = repaired ? withInputs(given, repaired) : given;
  const snapped = repaired ? dataset : snappedAsGiven;
  const [{ columns }, wholeSample] = await together(
    repaired ? run.stage('repaired columns', compareColumns, dataset) : pending,
    repaired
      ? run.stage('repaired encoding', encodeSample, { inputs: repaired, counts, seed })
      : sampleAsGiven,
  );
  const relevance = await run.detail(
    'importance of the shifted inputs',
    (args) => findRelevance(args.snapped, args.columns, args, importanceIn(run, args.snapped, args)),
    { snapped, columns, folds, units, seed },
  );
  return {
    ...{ dataset, columns, folds, units, wholeSample, incidents },
    relevance: relevance ?? allRelevant(dataset),
    written: repaired && { dataset: given, columns: written },
  };
}

/** The batch for the report: its columns as they are written, which no joint test saw, and its broken rows unsupported. */
export function asWritten(batch: Batch): Batch {
  const { written, incidents, dataset } = batch;
  const broken = brokenRowsOf(incidents, dataset.predictions.at(-1)?.name ?? null);
  if (broken.length === 0) return batch;
  const [supported, shift] = [
    sharedUint8(batch.supported.length),
    { ...batch.shift, brokenRows: broken.length },
  ];
  supported.set(batch.supported);
  for (const row of broken) supported[row] = 0;
  if (!written) return { ...batch, supported, shift };
  const { detected, size, columns } = summarizeShift(dataset, written.columns, shift.joint, null);
  return {
    ...batch,
    ...written,
    written: null,
    supported,
    shift: { ...shift, detected, size, columns, joint: null },
  };
}

function modelledPart({ wholeSample, relevance }: Compared): Pick<Batch, 'sample' | 'unseenCost'> {
  const names = new Set(namesOf(relevance.encoded));
  return {
    sample: withoutUnseenIndicators(withFeatures(wholeSample, ({ column }) => names.has(column))),
    unseenCost: relevance.unseenCost && pick(relevance.unseenCost, wholeSample.rows.test),
  };
}

export async function checkWeights(
  run: Run,
  { dataset, columns, relevance }: Compared,
  weights: Weights,
): Promise<Pick<Batch, 'weights' | 'weightsReport' | 'heaviest'>> {
  const byName = new Map(relevance.weighed.map((input) => [input.name, input]));
  const inputs = columns.flatMap(({ name }) => byName.get(name) ?? []).slice(0, MOST_BALANCED);
  const { report, heaviest } = await run.stage(
    `checks on the ${weights.method} weights`,
    (args) => summarizeWeights(args.dataset, args.weights, args.seed),
    { dataset: { ...dataset, inputs }, weights, seed: run.options.seed },
  );
  return { weights, weightsReport: report, heaviest };
}

export async function assess(run: Run, compared: Compared): Promise<Batch> {
  const { dataset, columns, wholeSample, relevance, units } = compared;
  const { seed } = run.options;
  const method = run.options.weights === 'auto' ? 'logistic' : run.options.weights;
  const modelled = await run.stage('modelled sample', modelledPart, compared);
  const [weights, joint] = await together(
    run
      .detail(
        'importance weights',
        ({ sample, relevance: { weighed, incomplete }, ...args }, executor) => {
          const weighing = weighingSample(sample, namesOf(weighed), { incomplete, units: args.units });
          return estimateWeights(args.dataset, weighing, args.method, args.seed, executor);
        },
        { dataset, sample: modelled.sample, relevance, units, method, seed },
      )
      .then((found) => found ?? equalWeights(wholeSample.counts)),
    run.detail('joint shift', (args, executor) => executor.run(testJointShift, args), {
      x: wholeSample.x,
      units: units && unitsOfRows(units, wholeSample.rows),
      seed,
    }),
  );
  const [support, checked] = await together(
    run.detail(
      'support of the rows',
      (args, executor) => checkSupport(args.dataset, args.weights, executor, args.relevance, args.units),
      { dataset, weights, relevance, units },
    ),
    checkWeights(run, compared, weights),
  );
  run.note('support', support?.findings ?? []);
  const reason = run.failureOf('importance weights');
  return {
    ...compared,
    ...modelled,
    ...checked,
    weightsReport: { ...checked.weightsReport, ...(reason && { status: 'failed', reason, reliable: false }) },
    shift: summarizeShift(dataset, columns, joint, support, {
      setAside: namesOf(relevance.setAside),
      failure: run.failureOf('joint shift') ?? run.failureOf('support of the rows'),
    }),
    // A row that could not be checked is not vouched for.
    supported: support?.supported ?? sharedUint8(wholeSample.counts.test),
    leastSupported: support?.leastSupported ?? [],
  };
}
