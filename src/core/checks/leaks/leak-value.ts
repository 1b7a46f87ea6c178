// Single inputs that give a numeric target away: by a monotone map, by bands, or by their levels.
import { indicesWhere, pick } from '../../numeric/buffers';
import { columnMeans } from '../../numeric/column-means';
import { columnOf, type Matrix, pickColumns } from '../../numeric/matrix';
import { transposeTimes } from '../../numeric/products';
import { ascendingOrder, countBelow, dot, variance } from '../../numeric/summary';
import { rowKeys } from '../row-keys';

/** Twelve rows fall in the target's order by luck once in 12!/2, or 2·10⁸, columns. */
export const FEWEST_ROWS = 12;
/** Only the columns that follow the target most closely are tried alone and in pairs. */
export const CANDIDATES = 8;
/** The share of the variance of the target's ranks that a copy of it may miss, as by rounding. */
const NEARLY_EXACT = 3e-4;
/** Bands touch if the gaps between them take less of their span than this; groups far apart take more. */
const BAND_GAPS = 0.15;

/** Rows in ascending order of the target. */
export interface Sample {
  x: Matrix;
  y: Float64Array;
}

function centredRanks(values: Float64Array): Float64Array {
  const rising = values.toSorted();
  const falling = values.map((value) => -value).sort();
  return values.map((value) => countBelow(rising, value) - countBelow(falling, -value));
}

/** The columns of `x`, by how closely each follows the target's ranks. */
export function byCloseness({ x, y }: Sample): number[] {
  const covariances = transposeTimes(x, centredRanks(y));
  const squares = columnMeans({ ...x, data: x.data.map((value) => value * value) });
  const distance = columnMeans(x).map(
    (centre, j) => -(covariances[j] ** 2) / (squares[j] - centre ** 2 + 1e-12),
  );
  return [...ascendingOrder(distance)];
}

/** Whether runs of one value cut the ascending target into bands that touch, as a grade does a score. */
function isBanding(values: Float64Array, y: Float64Array): boolean {
  const cuts = indicesWhere(y.length, (i) => i > 0 && values[i] !== values[i - 1]);
  if (cuts.length < 3 || 5 * cuts.length > y.length || new Set(values).size !== cuts.length + 1) return false;
  const gaps = cuts.reduce((total, i) => total + y[i] - y[i - 1], 0);
  return cuts.every((i) => y[i] > y[i - 1]) && gaps < BAND_GAPS * (y[cuts[cuts.length - 1]] - y[cuts[0]]);
}

/** Whether the target is a rising function of the values, which may be a step function. */
function risesWith(values: Float64Array, y: Float64Array): boolean {
  let [ceiling, highest, run, longestRun] = [-Infinity, -Infinity, 0, 0];
  for (let i = 0; i < y.length; i++) {
    if (y[i] !== y[i - 1]) [ceiling, run] = [highest, 0];
    if (values[i] <= ceiling) return false;
    highest = Math.max(highest, values[i]);
    longestRun = Math.max(longestRun, ++run);
  }
  return y.length - longestRun >= FEWEST_ROWS - 1;
}

function numberGivesAway(column: Float64Array, target: Float64Array): boolean {
  // A gap is encoded as exactly 0.
  const filled = indicesWhere(column.length, (i) => column[i] !== 0);
  if (filled.length < Math.max(FEWEST_ROWS, column.length / 2)) return false;
  const [values, y] = [pick(column, filled), pick(target, filled)];
  if (
    risesWith(values, y) ||
    risesWith(
      values.map((value) => -value),
      y,
    ) ||
    isBanding(values, y)
  )
    return true;
  const [a, b] = [centredRanks(values), centredRanks(y)];
  return new Set(y).size >= FEWEST_ROWS && 1 - dot(a, b) ** 2 / (dot(a, a) * dot(b, b)) <= NEARLY_EXACT;
}

function categoryGivesAway(indicators: Matrix, y: Float64Array): boolean {
  const levels = rowKeys(indicators);
  const groups = new Map<number, number[]>();
  levels.forEach((level, i) => groups.get(level)?.push(y[i]) ?? groups.set(level, [y[i]]));
  const freedom = y.length - groups.size;
  const within = [...groups.values()].reduce((total, group) => total + group.length * variance(group), 0);
  return freedom >= FEWEST_ROWS && (within / freedom <= 1e-6 * variance(y) || isBanding(levels, y));
}

export function columnsGivingValue(sample: Sample, featureColumns: string[]): string[] {
  const { x, y } = sample;
  const closest = byCloseness(sample);
  const names = [...new Set(closest.map((j) => featureColumns[j]))].slice(0, CANDIDATES);
  return names.filter((name) => {
    const features = closest.filter((j) => featureColumns[j] === name);
    if (numberGivesAway(columnOf(x, features[0]), y)) return true;
    return features.length > 1 && categoryGivesAway(pickColumns(x, features), y);
  });
}
