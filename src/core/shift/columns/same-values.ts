// Values that differ only by float32 rounding, or negligibly against their spacing, are the same value. It matters
// where many rows are tied: 0.1 against 0.10000000149 would otherwise move a whole step of the distribution.
import { type DataColumn, isNumeric } from '../../table/dataset';
import { sharedFloat64 } from '../../numeric/buffers';
import { countBelow } from '../../numeric/summary';
import { type PerSide, perSide, SIDES } from '../../sides';
import { sortedSample } from './bulk';

/** As a share of the least distance between two different values. */
const RELATIVE_TOLERANCE = 0.01;
const FLOAT32_EPSILON = 2 ** -23;
/** The relative error that a few operations on doubles leave. */
const DOUBLE_NOISE = 1e-14;

/** Most columns show no tie in this many values, and so have no value that holds a tenth of the rows. */
const PILOT_ROWS = 48;

/** The values that one side repeats, ascending. */
interface Ties {
  values: Float64Array;
  /** The least distance between two of its values; Infinity for a constant. */
  spacing: number;
}

const areTwins = (a: number, b: number): boolean =>
  Math.abs(a - b) <= DOUBLE_NOISE * Math.abs(a) ||
  (!Number.isInteger(a) && (a === Math.fround(b) || b === Math.fround(a)));

function tiesOf(sorted: Float64Array): Ties {
  const values: number[] = [];
  let spacing = Infinity;
  for (let start = 0, end = 1; start < sorted.length; start = end++) {
    while (end < sorted.length && areTwins(sorted[start], sorted[end])) end++;
    if (end - start > 1) values.push(sorted[(start + end) >> 1]);
    if (end < sorted.length) spacing = Math.min(spacing, sorted[end] - sorted[end - 1]);
  }
  return { values: Float64Array.from(values), spacing };
}

/** The tied value that `value` stands for, or itself. Two whole numbers are never one by rounding. */
function snap(value: number, { values, spacing }: Ties): number {
  const above = countBelow(values, value);
  const isBelowNearer = above === values.length || value - values[above - 1] < values[above] - value;
  const nearest = values[isBelowNearer ? above - 1 : above];
  const areWhole = Number.isInteger(value) && Number.isInteger(nearest);
  const rounding = areWhole ? 0 : Math.min(FLOAT32_EPSILON * Math.abs(nearest), spacing / 4);
  const tolerance = areWhole || spacing === Infinity ? 0 : RELATIVE_TOLERANCE * spacing;
  return Math.abs(value - nearest) <= Math.max(rounding, tolerance) ? nearest : value;
}

function snapped(values: PerSide<Float64Array>): PerSide<Float64Array> {
  if (SIDES.every((side) => tiesOf(sortedSample(values[side], PILOT_ROWS)).values.length === 0))
    return values;
  const samples = perSide((side) => sortedSample(values[side]));
  for (const reference of SIDES) {
    const ties = tiesOf(samples[reference]);
    const moves = (value: number): boolean => snap(value, ties) !== value;
    if (ties.values.length === 0 || !SIDES.some((side) => samples[side].some(moves))) continue;
    return perSide((side) => {
      const copy = sharedFloat64(values[side].length);
      for (let i = 0; i < copy.length; i++) copy[i] = snap(values[side][i], ties);
      return copy;
    });
  }
  return values;
}

const known = new WeakMap<DataColumn, DataColumn>();

/** The column with each value that is within the tolerance of a tied one replaced by it; the same object if none is. */
export function withSameValues(column: DataColumn): DataColumn {
  if (!isNumeric(column) || column.type === 'date') return column;
  const cached = known.get(column);
  if (cached) return cached;
  const values = snapped(column.values);
  const same = values === column.values ? column : { ...column, values };
  known.set(column, same);
  return same;
}

/** How far past an end of the range [min, max] rounding alone can take a value. */
export function roundingAt(end: number, min: number, max: number): number {
  const float32 = FLOAT32_EPSILON * Math.abs(end);
  // Values that float32 could not tell apart across their range have not been through it.
  const isCoarse = max > min && float32 > RELATIVE_TOLERANCE * (max - min);
  if (min > max) return 0;
  return Number.isInteger(end) || isCoarse ? DOUBLE_NOISE * Math.abs(end) : float32;
}
