// Held-out predictions by boosted trees, with every column known and with one at a time hidden. A hidden cell is
// drawn from the other rows, and the predictions from a few such draws are averaged (after Breiman, 2001).
import { assignFolds, type Folds, foldsOfRows } from '../../table/folds/folds';
import { crossFitTrees } from '../../learners/trees/cross-fit';
import { indicesBetween, indicesWhere, pick } from '../../numeric/buffers';
import { type Matrix, pickRows, zeros } from '../../numeric/matrix';
import type { Random } from '../../numeric/random';
import { clamp, mean } from '../../numeric/summary';

/** Training cells of one column: numbers with NaN for a gap, or codes with -1. */
export type Cells = { values: Float64Array } | { codes: Int32Array; levels: number };

const FOLDS = 3;
const ENCODING_FOLDS = 5;
/** A level's mean is drawn towards the overall mean as if by this many rows. */
const PRIOR_ROWS = 5;
/** Draws for one column, and for all the hidden columns together: each is a pass of the trees. */
const [MOST_DRAWS, DRAWS_IN_ALL] = [4, 16];
/** Fewer and larger steps than a model's: only the loss with and without a column is wanted. */
const BOOSTING = { folds: 3, rate: 0.2, rounds: 60, patience: 6, leastLeaf: 5 };

/**
 * Each row's level as the mean of `y` over the `fitted` rows outside its own fold (Micci-Barreca, 2001). The rows
 * that are not fitted are in a fold of their own.
 */
function levelMeans(
  codes: Int32Array,
  levels: number,
  y: Float64Array,
  fitted: Uint32Array,
  foldOf: Uint8Array,
): Float64Array {
  const centre = mean(pick(y, fitted));
  const width = ENCODING_FOLDS + 2;
  const [sums, counts] = [new Float64Array((levels + 1) * width), new Float64Array((levels + 1) * width)];
  for (let k = 0; k < fitted.length; k++) {
    const row = fitted[k];
    const all = (codes[row] + 1) * width;
    const own = all + 1 + foldOf[row];
    sums[all] += y[row] - centre;
    sums[own] += y[row] - centre;
    counts[all]++;
    counts[own]++;
  }
  const means = new Float64Array(y.length);
  for (let row = 0; row < means.length; row++) {
    const all = (codes[row] + 1) * width;
    const own = all + 1 + foldOf[row];
    means[row] = (sums[all] - sums[own]) / (counts[all] - counts[own] + PRIOR_ROWS);
  }
  return means;
}

/** One column for each input, learnt from the `fitted` rows alone. A gap is the lowest number. */
export function compactDesign(
  columns: Cells[],
  y: Float64Array,
  folds: Folds,
  random: Random,
  fitted = indicesBetween(0, y.length),
): Matrix {
  const foldOf = new Uint8Array(y.length).fill(ENCODING_FOLDS);
  // Moments are dealt out like groups: blocks of time would each be encoded by another period's means.
  const own = assignFolds({ ...foldsOfRows(folds, fitted), by: 'group' }, ENCODING_FOLDS, random);
  fitted.forEach((row, k) => (foldOf[row] = own[k]));
  const x = zeros(y.length, columns.length);
  columns.forEach((cells, j) => {
    const values =
      'values' in cells ? cells.values : levelMeans(cells.codes, cells.levels, y, fitted, foldOf);
    for (let i = 0; i < values.length; i++)
      x.data[i * x.cols + j] = Number.isNaN(values[i]) ? -Number.MAX_VALUE / 2 : values[i];
  });
  return x;
}

export interface HiddenPredictions {
  known: Float64Array;
  /** For each column asked for. */
  hidden: Float64Array[];
  /** A mean of this many draws overstates the rise in squared error by the factor 1 + 1/draws. */
  draws: number;
}

/** `places` are those of the columns to hide. */
export function predictHiding(
  columns: Cells[],
  y: Float64Array,
  places: number[],
  folds: Folds,
  random: Random,
): HiddenPredictions {
  const foldOf = assignFolds(folds, FOLDS, random);
  const draws = clamp(Math.floor(DRAWS_IN_ALL / places.length), 1, MOST_DRAWS);
  const known = new Float64Array(y.length);
  const hidden = places.map(() => new Float64Array(y.length));
  for (let fold = 0; fold < FOLDS; fold++) {
    const held = indicesWhere(y.length, (i) => foldOf[i] === fold);
    const fitted = indicesWhere(y.length, (i) => foldOf[i] !== fold);
    if (held.length === 0 || fitted.length === 0) continue;
    const x = compactDesign(columns, y, folds, random, fitted);
    const { data } = pickRows(x, held);
    const donors = Array.from({ length: draws }, () => held.map(() => Math.floor(random() * y.length)));
    const copies = zeros(held.length * (1 + places.length * draws), x.cols);
    for (let at = 0; at < copies.data.length; at += data.length) copies.data.set(data, at);
    const forEachCopy = (visit: (k: number, donor: Uint32Array, start: number) => void): void =>
      places.forEach((_, k) =>
        donors.forEach((donor, d) => visit(k, donor, (1 + k * draws + d) * held.length)),
      );
    forEachCopy((k, donor, start) => {
      for (let i = 0; i < held.length; i++)
        copies.data[(start + i) * x.cols + places[k]] = x.data[donor[i] * x.cols + places[k]];
    });
    const units = foldsOfRows(folds, fitted);
    const settings = units.units >= BOOSTING.folds ? { ...BOOSTING, units } : BOOSTING;
    const { others } = crossFitTrees(pickRows(x, fitted), pick(y, fitted), copies, random, settings);
    held.forEach((row, i) => (known[row] = others[i]));
    forEachCopy((k, _, start) => held.forEach((row, i) => (hidden[k][row] += others[start + i] / draws)));
  }
  return { known, hidden, draws };
}
