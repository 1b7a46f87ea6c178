import { thinned } from '../numeric/buffers';
import { columnOf, type Matrix, zeros } from '../numeric/matrix';
import { countBelow } from '../numeric/summary';

/** A piecewise linear map from a value to its rank, scaled to about mean 0 and variance 1. Ties share a rank. */
export interface RankScale {
  knots: Float64Array;
  ranks: Float64Array;
}

const KNOTS = 64;
/** The largest rank on that scale. */
export const RANK_LIMIT = Math.sqrt(3);

export function rankScaleOf(values: Float64Array): RankScale {
  const sorted = thinned(values, 2048)
    .filter((value) => !Number.isNaN(value))
    .sort();
  const knots: number[] = [];
  const ranks: number[] = [];
  for (let start = 0, end = 0, due = 0; start < sorted.length; start = end) {
    while (end < sorted.length && sorted[end] === sorted[start]) end++;
    if (end < due && end < sorted.length) continue;
    knots.push(sorted[start]);
    ranks.push(((start + end) / sorted.length - 1) * RANK_LIMIT);
    due = end + sorted.length / KNOTS;
  }
  return { knots: Float64Array.from(knots), ranks: Float64Array.from(ranks) };
}

function rankOf({ knots, ranks }: RankScale, value: number): number {
  const above = countBelow(knots, value);
  if (above === 0) return ranks[0];
  if (above === knots.length) return ranks[above - 1];
  const share = (value - knots[above - 1]) / (knots[above] - knots[above - 1]);
  return ranks[above - 1] + share * (ranks[above] - ranks[above - 1]);
}

export function rankScalesOf(x: Matrix): RankScale[] {
  return Array.from({ length: x.cols }, (_, j) => rankScaleOf(columnOf(x, j)));
}

export function toRanks({ rows, cols, data }: Matrix, scales: RankScale[]): Matrix {
  const ranks = zeros(rows, cols);
  for (let i = 0, at = 0; i < rows; i++) {
    for (let j = 0; j < cols; j++, at++) ranks.data[at] = rankOf(scales[j], data[at]);
  }
  return ranks;
}
