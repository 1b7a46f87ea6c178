// Broken test rows. The analysis runs on the repaired inputs, and the report shows the columns as they are written.
import { findOversampling } from '../checks/oversampling';
import type { DraftFinding } from '../findings';
import type { Doubt } from '../forecast/result';
import { trainingColumn } from '../reference/training-rows';
import { SIGNIFICANCE } from '../shift/columns/columns';
import { findIncidents, fitIncidentReference, type Incidents } from '../shift/incidents/incidents';
import type { Incident } from '../shift/incidents/result';
import type { ColumnReport } from '../shift/result';
import type { Status } from '../status';
import { type Dataset, isNumeric } from '../table/dataset';
import type { Folds } from '../table/folds/folds';
import type { Run } from './run';

/** Classes whose sizes are this near may have been made so. */
const EVEN_CLASSES = 0.9;

/** `costs` has a sentence for each incident that has been priced. */
export function noteIncidents(run: Run, incidents: Incident[], costs = new Map<Incident, string>()): void {
  const findings = incidents.map((incident): DraftFinding => {
    const { model, columns, message, rows, kind } = incident;
    const isWhole = kind !== 'default' && kind !== 'copies' && rows[0] === 0;
    return {
      code: model === null ? 'broken-input' : 'broken-predictions',
      severity: 'error',
      message: [message, ...(costs.has(incident) ? [costs.get(incident)] : [])].join(' '),
      columns,
      at: { side: 'test', column: columns.at(0), ...(!isWhole && { row: rows[0] }) },
    };
  });
  run.note('incidents', findings);
}

export async function incidentsIn(run: Run, dataset: Dataset, folds: Folds): Promise<Incidents> {
  const { columns, inputs, predictions, time } = dataset;
  const training = {
    // Later times are no offset.
    inputs: inputs.map((input) =>
      trainingColumn(input.name === time?.name ? { ...time, type: 'date' } : input),
    ),
    models: predictions.map(({ name, columns: own }) => ({
      name,
      columns: columns.filter((column) => own.includes(column.name)).map(trainingColumn),
    })),
    folds,
    seed: run.options.seed,
  };
  const reference = await run.detail('models of the columns', fitIncidentReference, training);
  const incidents =
    reference &&
    (await run.detail(
      'check for broken data',
      (args, executor) => findIncidents(args.reference, args.dataset, executor),
      {
        reference,
        dataset,
      },
    ));
  noteIncidents(run, incidents?.found ?? []);
  return incidents ?? { found: [], repaired: null };
}

export function withInputs(dataset: Dataset, inputs: Dataset['inputs']): Dataset {
  const byName = new Map(inputs.map((input) => [input.name, input]));
  return { ...dataset, inputs, columns: dataset.columns.map((column) => byName.get(column.name) ?? column) };
}

function rowsOf(incidents: Incident[]): Uint32Array {
  const all = incidents.filter(({ kind }) => kind !== 'copies');
  return all.length === 1
    ? all[0].rows
    : Uint32Array.from(new Set(all.flatMap(({ rows }) => [...rows]))).sort();
}

/** The test rows on which the predictions of the model called `name` are broken or, with null, the inputs. */
export const rowsConcerned = (incidents: Incident[], name: string | null): Uint32Array =>
  rowsOf(incidents.filter(({ model }) => model === name));

/** Why no bound can be given, if a fault has changed cells. */
export function brokenRowsObstacle(incidents: Incident[]): Status | null {
  const reason = 'The test rows look broken, and no weights on the training rows can stand for that.';
  return incidents.some(({ kind }) => kind !== 'copies') ? { status: 'unavailable', reason } : null;
}

/** Those on which the inputs are broken, or the predictions of the model called `name`. */
export const brokenRowsOf = (incidents: Incident[], name: string | null): Uint32Array =>
  rowsOf(incidents.filter(({ model }) => model === null || model === name));

/** Sought only where the classes are evenly filled or something moved, as it is bound to after oversampling. */
export async function oversamplingDoubts(
  run: Run,
  { outcome, inputs }: Dataset,
  columns: ColumnReport[],
): Promise<Doubt[]> {
  if (!outcome?.classes) return [];
  const sizes = outcome.classes.names.map(() => 0);
  for (const label of outcome.labels.train) sizes[label]++;
  const [largest, next] = sizes.sort((a, b) => b - a);
  if (next < EVEN_CLASSES * largest && columns.every(({ pValue }) => (pValue ?? 1) > SIGNIFICANCE)) return [];
  const finding = await run.detail(
    'check for oversampling',
    (args, executor) => executor.run(findOversampling, args),
    {
      columns: inputs.filter(isNumeric).map(({ values }) => values),
      labels: outcome.labels.train,
      classNames: outcome.classes.names,
      seed: run.options.seed,
    },
  );
  run.note('oversampling', finding ? [finding] : []);
  const reason = 'The training rows look oversampled, so their held-out scores are too good.';
  return finding ? [{ kind: 'oversampled', reason }] : [];
}
