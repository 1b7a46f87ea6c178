import { defineTask } from '../executor';
import { formatDate, formatNumber, formatResolved } from '../format';
import { type PerSide, perSide } from '../sides';
import { bulkOf, medianOf, sortedSample } from './bulk';
import type { Comparison } from './comparison';
import { histogram } from './histogram';
import { ksTest } from './ks-distance';
import type { ColumnSide } from './result';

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
    const filled = perSide((side) => values[side].length - sides[side].missing);
    return {
      ...sides,
      change: describeChange(sides, isDate),
      distribution: filled.train + filled.test > 0 ? histogram(values, samples, range, isDate) : null,
      unseen: null,
      valueTest:
        tested && filled.train > 0 && filled.test > 0 ? ksTest(values, filled, bulkOf(samples.train)) : null,
      constantInTraining: train.min !== null && train.min === train.max,
    };
  },
);
