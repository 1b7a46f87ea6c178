// Permutation importance: how much the held-out loss rises when it is hidden. The responses are the target, and the
// size of each model's errors, since a column may bear on the noise alone.
import { type DataColumn, isNumeric } from '../../table/dataset';
import { type Folds, foldsOfRows } from '../../table/folds/folds';
import type { Outcome, Prediction } from '../../table/outcome';
import { pick, tabulate } from '../../numeric/buffers';
import { rowOf } from '../../numeric/matrix';
import { sampleIndices, seededRandom } from '../../numeric/random';
import { clamp, indexOfMinimum, mean, quantileOfSorted } from '../../numeric/summary';
import type { Executor } from '../../runtime/executor';
import type { Cells } from './hide-columns';
import { type Measured, measureResponse, type Problem } from './loss-rise';

export interface ColumnImportance {
  /** The extra loss of a row in which the column is hidden: squared error in the target's units, or error rate. */
  cost: number;
  /** The largest rise among the responses, as a share of that response's held-out squared error. */
  importance: number;
}

/** These bound the time. */
const [MOST_ROWS, MOST_CLASSES, MOST_MODELS] = [3000, 8, 3];
/** This share of a response is held in at each end, or a few wild rows would make every column look unimportant. */
const WINSORISED = 0.005;

/** Winsorised, and divided by its range, which is returned as `scale`. */
function standardised(values: Float64Array): { y: Float64Array; scale: number } {
  const sorted = values.toSorted();
  const [low, high] = [WINSORISED, 1 - WINSORISED].map((share) => quantileOfSorted(sorted, share));
  const scale = high - low || 1;
  return { y: values.map((value) => (clamp(value, low, high) - low) / scale), scale };
}

/** The absolute error, or the probability that is not on the true class. */
function errorSizes({ scores }: Prediction, { classes, labels }: Outcome, rows: Uint32Array): Float64Array {
  return Float64Array.from(rows, (row) => {
    const own = rowOf(scores.train, row);
    return classes ? 1 - own[labels.train[row]] : Math.abs(labels.train[row] - own[0]);
  });
}

/** The commonest classes. Of two, one says it all. */
function classesToFit(labels: Float64Array, count: number): number[] {
  if (count === 2) return [1];
  const sizes = new Array<number>(count).fill(0);
  for (const label of labels) sizes[label]++;
  return [...sizes.keys()].sort((a, b) => sizes[b] - sizes[a]).slice(0, MOST_CLASSES);
}

function errorRate(scores: Float64Array[], classes: number[], labels: Float64Array): number {
  const predicted = (i: number): number =>
    classes.length === 1 ? Number(scores[0][i] > 0.5) : classes[indexOfMinimum(scores.map((own) => -own[i]))];
  return mean(labels.map((label, i) => Number(predicted(i) !== label)));
}

function cellsAt(column: DataColumn, rows: Uint32Array): Cells {
  if (isNumeric(column)) return { values: pick(column.values.train, rows) };
  return { codes: Int32Array.from(pick(column.codes.train, rows)), levels: column.levels.length };
}

export interface ImportanceRequest {
  /** Names of inputs. */
  columns: string[];
  /** Those of `columns` that are measured even if screening finds nothing in them. */
  forced: string[];
  /** Whether to measure the importance for the size of the errors too, which doubles the time. */
  onErrors: boolean;
}

/** No test row is read. */
interface Training {
  inputs: DataColumn[];
  outcome: Outcome;
  predictions: Prediction[];
  /** Of every training row. */
  folds: Folds;
  seed: number;
}

/** The importance of each of `request.columns`. */
export async function measureImportance(
  request: ImportanceRequest & Training,
  executor: Executor,
): Promise<ColumnImportance[]> {
  const { outcome, predictions, seed } = request;
  const inputs = request.inputs.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  const placeOf = (name: string): number => inputs.findIndex((input) => input.name === name);
  const rows = sampleIndices(outcome.labels.train.length, MOST_ROWS, seededRandom(seed, 'worth rows'));
  const problem: Problem = {
    columns: inputs.map((column) => cellsAt(column, rows)),
    asked: request.columns.map(placeOf),
    forced: request.forced.map(placeOf).sort((a, b) => a - b),
    folds: foldsOfRows(request.folds, rows),
    seed,
  };
  const measure = (responses: Float64Array[]): Promise<Measured[]> =>
    Promise.all(responses.map((y) => executor.run(measureResponse, { ...problem, y })));

  const labels = pick(outcome.labels.train, rows);
  const classes = outcome.classes && classesToFit(labels, outcome.classes.names.length);
  const { y, scale } = standardised(labels);
  const targets = await measure(classes?.map((k) => labels.map((label) => Number(label === k))) ?? [y]);
  const sizes = predictions.slice(0, MOST_MODELS).map((model) => errorSizes(model, outcome, rows));
  if (sizes.length === 0 && !classes)
    sizes.push(tabulate(y.length, (i) => Math.abs(y[i] - targets[0].known[i])));
  const responses = [
    ...targets,
    ...(request.onErrors ? await measure(sizes.map((size) => standardised(size).y)) : []),
  ];

  const known = targets.map((target) => target.known);
  const cost = (k: number): number => {
    if (!classes) return targets[0].rises[k] * scale * scale;
    const hidden = targets.map((target) => target.hidden[k]);
    return Math.max(0, errorRate(hidden, classes, labels) - errorRate(known, classes, labels));
  };
  return request.columns.map((_, k) => ({
    cost: cost(k),
    importance: Math.max(...responses.map(({ shares }) => shares[k])),
  }));
}
