// Searches for inputs from which the target follows by arithmetic: a weighted sum, a product or a ratio.
import { addScaled, indicesWhere, pick } from '../../numeric/buffers';
import { columnMeans } from '../../numeric/column-means';
import { asColumn, columnOf, joinColumns, type Matrix, pickColumns, pickRows } from '../../numeric/matrix';
import { transposeTimes } from '../../numeric/products';
import { indexOfMinimum, mean, sum, variance } from '../../numeric/summary';
import { rowKeys } from '../row-keys';

/** The share of the target's variance that rounding may leave. Honest noise is seldom under 1% of its sd. */
const EXACT = 2e-5;
const MOST_STEPS = 60;
const ROWS_FOR_PAIRS = 48;
/** The logarithm of the largest chance, over all sets of columns, that a fit so close is luck. */
const LOG_CHANCE = -20;
/** A fit that leaves more of the variance than this is not an identity spoilt by a few gaps. */
const MOST_UNEXPLAINED_TO_RETRY = 0.3;
/** Three coefficients and a constant fit a target of a few values by luck. */
const FEWEST_VALUES_FOR_PAIRS = 16;

interface Selection {
  /** Columns in the order taken, with their least-squares coefficients. */
  chosen: number[];
  coefficients: number[];
  unexplained: number;
}

/** Sums of centred products of the columns of x, and last of y. A row is computed only when it is needed. */
interface Scatter {
  diagonal: Float64Array;
  row: (j: number) => Float64Array;
}

function scatterOf(x: Matrix, y: Float64Array): Scatter {
  const joined = joinColumns(x, asColumn(y));
  const means = columnMeans(joined);
  const { rows, cols, data } = joined;
  const diagonal = new Float64Array(cols);
  for (let i = 0, at = 0; i < rows; i++)
    for (let j = 0; j < cols; j++) diagonal[j] += (data[at++] -= means[j]) ** 2;
  return { diagonal, row: (j) => transposeTimes(joined, columnOf(joined, j)) };
}

/** Divides the factor by `root`, and takes its squares from what is left of each column. */
function takeOut(left: Float64Array, factor: Float64Array, root: number): void {
  for (let j = 0; j < left.length; j++) left[j] -= (factor[j] /= root) ** 2;
}

/** Forward selection, as a Cholesky factorisation that pivots on the column which explains most of y. */
function selectForward(scatter: Scatter, candidates: number[], steps: number, enough = EXACT): Selection {
  const own = scatter.diagonal;
  const last = own.length - 1;
  const [left, withY] = [own.slice(), scatter.row(last)];
  const chosen: number[] = [];
  const factors: Float64Array[] = [];
  while (chosen.length < steps && left[last] > enough * own[last]) {
    const gain = (j: number): number => (left[j] > 1e-10 * own[j] + 1e-18 ? withY[j] ** 2 / left[j] : 0);
    const best = candidates[indexOfMinimum(candidates.map((j) => -gain(j)))];
    if (!(gain(best) > 0)) break;
    const factor = scatter.row(best);
    for (const earlier of factors) addScaled(factor, earlier, -earlier[best]);
    takeOut(left, factor, Math.sqrt(left[best]));
    addScaled(withY, factor, -factor[last]);
    chosen.push(best);
    factors.push(factor);
  }
  const coefficients = factors.map((factor) => factor[last]);
  for (let k = chosen.length - 1; k >= 0; k--) {
    for (let later = k + 1; later < chosen.length; later++)
      coefficients[k] -= factors[k][chosen[later]] * coefficients[later];
    coefficients[k] /= factors[k][chosen[k]];
  }
  return { chosen, coefficients, unexplained: Math.max(0, left[last] / own[last]) };
}

const everyColumn = ({ cols }: Matrix): number[] => Array.from({ length: cols }, (_, j) => j);

/** Whether no set of that size, among so many columns, would fit this well by luck. Repeated rows count once. */
function isBeyondChance(x: Matrix, { chosen, unexplained }: Selection): boolean {
  const rows = new Set(rowKeys(x)).size;
  const freedom = rows - chosen.length - 1;
  const logChance = chosen.length * Math.log(x.cols) + (freedom / 2) * Math.log(Math.max(unexplained, 1e-6));
  return freedom >= Math.max(4, chosen.length) && logChance < LOG_CHANCE;
}

/** The fewest columns of which y is a linear function, or null. */
export function findSum(x: Matrix, y: Float64Array, retry = true): number[] | null {
  const scatter = scatterOf(x, y);
  const found = selectForward(scatter, everyColumn(x), Math.min(MOST_STEPS, x.rows / 2));
  if (found.unexplained <= EXACT) {
    // Columns taken on the way, and not needed in the end, are left with no coefficient.
    const size = (j: number): number => scatter.diagonal[j];
    const needed = found.chosen.filter((j, k) => found.coefficients[k] ** 2 * size(j) > EXACT * size(x.cols));
    const pruned = selectForward(scatter, needed, needed.length);
    const best = pruned.unexplained <= EXACT ? pruned : found;
    return isBeyondChance(x, best) ? best.chosen : null;
  }
  if (!retry || found.unexplained > MOST_UNEXPLAINED_TO_RETRY) return null;
  // A gap is encoded as exactly 0, and spoils the identity in its row.
  const leading = found.chosen.slice(0, 4);
  const whole = indicesWhere(x.rows, (i) => leading.every((j) => x.data[i * x.cols + j] !== 0));
  return whole.length < x.rows && whole.length > x.rows / 2
    ? findSum(pickRows(x, whole), pick(y, whole), false)
    : null;
}

function fitAll(columns: Float64Array[], y: Float64Array): Selection {
  const x = joinColumns(...columns.map(asColumn));
  return selectForward(scatterOf(x, y), everyColumn(x), x.cols, 0);
}

/** The inputs are standardised, so that a·b becomes a sum of a, b and their product. */
function isProduct(a: Float64Array, b: Float64Array, y: Float64Array): boolean {
  return fitAll([a, b, a.map((value, i) => value * b[i])], y).unexplained <= EXACT;
}

/** y = a/b makes y·b a sum of a, b and y. The y which that implies is the check. */
function isRatio(a: Float64Array, b: Float64Array, y: Float64Array): boolean {
  const product = y.map((value, i) => value * b[i]);
  const { chosen, coefficients, unexplained } = fitAll([a, b, y], product);
  if (chosen.length < 3 || unexplained > 100 * EXACT) return false;
  const [ofA, ofB, ofY] = [0, 1, 2].map((j) => coefficients[chosen.indexOf(j)]);
  const constant = mean(product) - ofA * mean(a) - ofB * mean(b) - ofY * mean(y);
  const misses = y.map((value, i) => (value - (ofA * a[i] + ofB * b[i] + constant) / (b[i] - ofY)) ** 2);
  return sum(misses) <= EXACT * y.length * variance(y);
}

/** Two of the `candidates` whose product or ratio is y, or null. */
export function findPair(x: Matrix, y: Float64Array, candidates: number[]): number[] | null {
  const stride = Math.ceil(x.rows / ROWS_FOR_PAIRS);
  const rows = indicesWhere(x.rows, (i) => i % stride === 0);
  const few = pickColumns(pickRows(x, rows), candidates);
  const columns = candidates.map((_, k) => columnOf(few, k));
  const target = pick(y, rows);
  if (new Set(target).size < FEWEST_VALUES_FOR_PAIRS) return null;
  for (const [k, a] of columns.entries()) {
    for (const [l, b] of columns.slice(0, k).entries()) {
      if (isProduct(a, b, target) || isRatio(a, b, target) || isRatio(b, a, target))
        return [candidates[l], candidates[k]];
    }
  }
  return null;
}
