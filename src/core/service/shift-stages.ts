import type { DataColumn, Dataset } from '../table/dataset';
import { type Folds, foldsOfRows } from '../table/folds/folds';
import { planFolds } from '../table/folds/plan-folds';
import { type EncodedSample, encodeSample } from '../encoding/sample';
import { pick, sharedUint8 } from '../numeric/buffers';
import type { RowNote } from '../row-note';
import { compareColumns } from '../shift/columns/columns';
import { testJointShift } from '../shift/joint';
import { summarizeShift } from '../shift/overall';
import { allRelevant, findRelevance, type Relevance } from '../shift/importance/relevance';
import type { ColumnReport, ShiftReport } from '../shift/result';
import { withSameValues } from '../shift/columns/same-values';
import { checkSupport } from '../shift/support/support';
import { dependentUnits, unitsOfRows } from '../shift/columns/units';
import { type PerSide, perSide } from '../sides';
import { summarizeWeights } from '../shift/weights/diagnostics';
import { equalWeights, estimateWeights } from '../shift/weights/estimate';
import type { Weights, WeightsReport } from '../shift/weights/result';
import { weighingSample, withFeatures, withoutUnseenIndicators } from '../shift/weights/weighing-sample';
import { type Run, together } from './run';

const namesOf = (columns: DataColumn[]): string[] => columns.map(({ name }) => name);

function comparedColumns(run: Run, dataset: Dataset): ReturnType<typeof compareColumns> {
  return run.cache.get('columns', [dataset], () => compareColumns(dataset, run.executor));
}

export async function columnStage(run: Run, dataset: Dataset): Promise<ColumnReport[]> {
  const { columns, findings } = await run.timed('columns', () => comparedColumns(run, dataset));
  run.note('columns', findings);
  return columns;
}

export interface Weighted {
  dataset: Dataset;
  /** Without the inputs that were set aside. */
  sample: EncodedSample;
  /** Of the sample's training rows. */
  folds: Folds;
  weights: Weights;
  /** Why equal weights stand in for the ones asked for. */
  weightsFailure: string | null;
  /**
   * For each test row of the sample: the extra expected loss from gaps and levels that training never has, as
   * squared error in the target's units or as an error rate. Null if there is none.
   */
  unseenCost: Float64Array | null;
  relevance: Relevance;
  /** The same rows with every input, for the joint test. */
  wholeSample: EncodedSample;
  /** Of every row of both sides, where the rows are not independent. */
  units: PerSide<Folds> | null;
}

export async function weightStage(run: Run, dataset: Dataset): Promise<Weighted> {
  const { executor } = run;
  const { seed } = run.options;
  const method = run.options.weights === 'auto' ? 'logistic' : run.options.weights;
  const counts = perSide((side) => dataset.files[side].rows);
  const { compared, allFolds, units } = await run.stage('folds', [dataset], () => ({
    compared: { ...dataset, inputs: dataset.inputs.map(withSameValues) },
    allFolds: planFolds(dataset),
    units: dependentUnits(dataset),
  }));
  const wholeSample = await run.stage('encoding', [dataset, seed], () =>
    encodeSample(compared.inputs, counts, seed),
  );
  const { columns } = await comparedColumns(run, dataset);
  const relevance = await run.orElse(
    'Which shifts matter',
    run.stage('relevance', [wholeSample], () =>
      findRelevance(compared, columns, { folds: allFolds, units, seed }, executor),
    ),
    () => allRelevant(dataset),
  );
  const modelled = await run.cache.get('modelled sample', [relevance], () => {
    const names = new Set(namesOf(relevance.modelled));
    return {
      sample: withoutUnseenIndicators(withFeatures(wholeSample, ({ column }) => names.has(column))),
      folds: foldsOfRows(allFolds, wholeSample.rows.train),
      unseenCost: relevance.unseenCost && pick(relevance.unseenCost, wholeSample.rows.test),
    };
  });
  const estimated = run.stage('weights', [modelled, method], () => {
    const sample = weighingSample(modelled.sample, namesOf(relevance.weighed), {
      incomplete: relevance.incomplete,
      units,
    });
    return estimateWeights(dataset, sample, method, seed, executor);
  });
  const weights = await run.orElse('The importance weights', estimated, (reason) => reason);
  const common = { dataset, ...modelled, relevance, wholeSample, units };
  return typeof weights === 'string'
    ? { ...common, weights: equalWeights(counts), weightsFailure: weights }
    : { ...common, weights, weightsFailure: null };
}

/** The balance is measured for this many inputs. The rest of a wide table hardly differs between the files. */
const MOST_BALANCED = 100;

function mostShifted(inputs: DataColumn[], ranked: ColumnReport[]): DataColumn[] {
  const byName = new Map(inputs.map((input) => [input.name, input]));
  return ranked.flatMap(({ name }) => byName.get(name) ?? []).slice(0, MOST_BALANCED);
}

export interface Shift {
  shift: ShiftReport;
  weights: WeightsReport;
  supported: Uint8Array;
  leastSupported: RowNote[];
  heaviest: RowNote[];
}

export async function shiftStages(run: Run, weighted: Weighted, columns: ColumnReport[]): Promise<Shift> {
  const { dataset, wholeSample, relevance, units, weights, weightsFailure } = weighted;
  const { executor, options } = run;
  const { seed } = options;
  const failures: { joint?: string; support?: string } = {};
  const failed =
    (check: keyof typeof failures) =>
    (reason: string): null => {
      failures[check] = reason;
      return null;
    };
  const [joint, support, summary] = await together(
    run.orElse(
      'The joint shift',
      run.stage('joint shift', [wholeSample], () =>
        executor.run(testJointShift, {
          x: wholeSample.x,
          units: units && unitsOfRows(units, wholeSample.rows),
          seed,
        }),
      ),
      failed('joint'),
    ),
    run.orElse(
      "The rows' support",
      run.stage('support', [weights], () => checkSupport(dataset, weights, executor, relevance, units)),
      failed('support'),
    ),
    run.stage('weight checks', [weights], () =>
      summarizeWeights({ ...dataset, inputs: mostShifted(relevance.weighed, columns) }, weights, seed),
    ),
  );
  run.note('support', support?.findings ?? []);
  const failure =
    weightsFailure === null ? {} : { status: 'failed' as const, reason: weightsFailure, reliable: false };
  return {
    shift: summarizeShift(dataset, columns, joint, support, {
      setAside: namesOf(relevance.setAside),
      failure: failures.joint ?? failures.support,
    }),
    weights: { ...summary.report, ...failure },
    // A row that could not be checked is not vouched for.
    supported: support?.supported ?? sharedUint8(wholeSample.counts.test),
    leastSupported: support?.leastSupported ?? [],
    heaviest: summary.heaviest,
  };
}
