import { defineTask } from '../executor';
import { formatDate, formatNumber, formatResolved } from '../format';
import { type PerSide, perSide } from '../sides';
import type { Comparison, ShiftTest } from './comparison';
import { histogram } from './histogram';
import { type Bulk, ksDistance } from './ks-distance';
import type { ColumnSide } from './result';
import { ksPValue } from './significance';

const SAMPLE_SIZE = 400;
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

/** A few hundred values, ascending, at positions that follow no period of the rows. */
function sortedSample(values: Float64Array): Float64Array {
  const sample = new Float64Array(Math.min(SAMPLE_SIZE, values.length));
  const stride = values.length / sample.length;
  let size = 0;
  for (let k = 0; k < sample.length; k++) {
    let row = Math.floor((k + ((k * GOLDEN_RATIO) % 1)) * stride);
    if (Number.isNaN(values[row])) {
      const end = Math.floor((k + 1) * stride) - 1;
      for (row = Math.floor(k * stride); row < end && Number.isNaN(values[row]);) row++;
    }
    if (!Number.isNaN(values[row])) sample[size++] = values[row];
  }
  return sample.subarray(0, size).sort();
}

const medianOf = (sorted: Float64Array): number => sorted[sorted.length >> 1];

function bulkOf(sample: Float64Array): Bulk {
  const centre = medianOf(sample);
  const distances = sample.map((value) => Math.abs(value - centre)).filter((distance) => distance > 0);
  return { centre, spread: distances.length > 0 ? 2 * medianOf(distances.sort()) : 1 };
}

const finiteOrNull = (value: number): number | null => (Number.isFinite(value) ? value : null);

/** Sums are taken about `centre`, which keeps their precision in a column that lies far from zero. */
function summarize(values: Float64Array, centre: number): ColumnSide {
  let count = 0;
  let total = 0;
  let squares = 0;
  let min = Infinity;
  let max = -Infinity;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (value !== value) continue;
    count++;
    total += value - centre;
    squares += (value - centre) * (value - centre);
    if (value < min) min = value;
    if (value > max) max = value;
  }
  const variance = Math.max(0, squares - (total * total) / count) / Math.max(1, count - 1);
  return {
    missing: values.length - count,
    mean: finiteOrNull(centre + total / count),
    sd: finiteOrNull(Math.sqrt(variance)),
    min: finiteOrNull(min),
    max: finiteOrNull(max),
  };
}

/** Names the spread where that moved more than the mean. */
function describeChange({ train, test }: PerSide<ColumnSide>, isDate: boolean): string {
  if (train.mean === null || test.mean === null || train.sd === null || test.sd === null) return '';
  const gap = Math.abs(test.mean - train.mean);
  if (isDate) {
    const unit = gap > 2 * 86_400_000 ? 86_400_000 : 1000;
    return `mean ${[train.mean, test.mean].map((ms) => formatDate(unit * Math.round(ms / unit))).join(' → ')}`;
  }
  const spreadGap = Math.abs(test.sd - train.sd);
  if (spreadGap > 2 * gap && spreadGap > 0.2 * train.sd && test.sd > 0) {
    return `sd ${formatNumber(train.sd)} → ${formatNumber(test.sd)}`;
  }
  const resolution = Math.max(gap, train.sd);
  return `mean ${formatResolved(train.mean, resolution)} → ${formatResolved(test.mean, resolution)}`;
}

function ksTest(values: PerSide<Float64Array>, sides: PerSide<ColumnSide>, bulk: Bulk): ShiftTest {
  const effect = ksDistance(values, bulk);
  const counts = perSide((side) => values[side].length - sides[side].missing);
  return { measure: 'ks', effect, pValue: ksPValue(effect, counts.train, counts.test) };
}

interface NumbersInput {
  values: PerSide<Float64Array>;
  isDate: boolean;
  tested: boolean;
}

export const compareNumbers = defineTask(
  'compare-numbers',
  ({ values, isDate, tested }: NumbersInput): Comparison => {
    const samples = perSide((side) => sortedSample(values[side]));
    const sides = perSide((side) =>
      summarize(values[side], samples[side].length > 0 ? medianOf(samples[side]) : 0),
    );
    const { train, test } = sides;
    const range = {
      min: Math.min(train.min ?? Infinity, test.min ?? Infinity),
      max: Math.max(train.max ?? -Infinity, test.max ?? -Infinity),
    };
    const filled = [samples.train, samples.test].filter((sample) => sample.length > 0).length;
    return {
      ...sides,
      change: describeChange(sides, isDate),
      distribution: filled > 0 ? histogram(values, samples, range, isDate) : null,
      unseen: null,
      valueTest: tested && filled === 2 ? ksTest(values, sides, bulkOf(samples.train)) : null,
      constantInTraining: train.min !== null && train.min === train.max,
    };
  },
);
