import { defineTask } from '../../runtime/executor';
import { formatDate, formatNumber, formatResolved } from '../../format';
import { type PerSide, perSide } from '../../sides';
import { INDEPENDENT } from '../weights/design-effect';
import { medianOf, sortedSample } from './bulk';
import { totalsOf } from './column-kernels';
import type { Comparison } from './comparison';
import { histogram } from './histogram';
import { ksTest } from './ks-distance';
import { numbersStabilityIndex } from './stability-index';
import type { ColumnSide } from '../result';

const EXTREME_EXPONENT = 140;

const finiteOrNull = (value: number): number | null => (Number.isFinite(value) ? value : null);

function summarize(values: Float64Array, centre: number): ColumnSide {
  const { count, sum, squares, min, max } = totalsOf(values, centre);
  const unit = Math.max(max - centre, centre - min);
  // The squares of such values underflow or overflow, so they are summed again in a unit of their own.
  const isExtreme = unit > 0 && unit < Infinity && Math.abs(Math.log10(unit)) > EXTREME_EXPONENT;
  const scaled = isExtreme
    ? totalsOf(
        values.map((value) => (value - centre) / unit),
        0,
      )
    : { sum, squares };
  const variance = Math.max(0, scaled.squares - scaled.sum ** 2 / count) / Math.max(1, count - 1);
  return {
    missing: values.length - count,
    mean: finiteOrNull(centre + sum / count),
    sd: finiteOrNull(Math.sqrt(variance) * (isExtreme ? unit : 1)),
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
  designEffect?: PerSide<number>;
}

export const compareNumbers = defineTask(
  'compare-numbers',
  ({ values, isDate, tested, designEffect = INDEPENDENT }: NumbersInput): Comparison => {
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
    const gaps = perSide((side) => sides[side].missing / values[side].length);
    return {
      ...sides,
      change: describeChange(sides, isDate),
      distribution: filled.train + filled.test > 0 ? histogram(values, samples, range, isDate) : null,
      unseen: null,
      psi: tested && filled.train > 0 ? numbersStabilityIndex(values, gaps) : null,
      valueTest:
        tested && filled.train > 0 && filled.test > 0
          ? ksTest({ values, samples, filled, designEffect })
          : null,
      constantInTraining: train.min !== null && train.min === train.max,
    };
  },
);
