import { type Matrix, sortedSample, zeros } from '../numeric/matrix';
import { countBelow } from '../numeric/summary';

/** A piecewise linear map from a value to its rank, scaled to about mean 0 and variance 1. Ties share a rank. */
export interface RankScale {
  knots: Float64Array;
  ranks: Float64Array;
}

const KNOTS = 60;
/** The largest rank on that scale. */
export const RANK_LIMIT = Math.sqrt(3);

function rankScaleOf(sorted: Float64Array): RankScale {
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

function writeRanks(
  { knots, ranks }: RankScale,
  from: Float64Array,
  to: Float64Array,
  start: number,
  end: number,
  step: number,
): void {
  const last = knots.length - 1;
  for (let at = start; at < end; at += step) {
    const value = from[at];
    const above = countBelow(knots, value);
    if (above === 0) to[at] = ranks[0];
    else if (above > last) to[at] = ranks[last];
    else {
      const share = (value - knots[above - 1]) / (knots[above] - knots[above - 1]);
      to[at] = ranks[above - 1] + share * (ranks[above] - ranks[above - 1]);
    }
  }
}

export function rankScalesOf(x: Matrix): RankScale[] {
  return Array.from({ length: x.cols }, (_, j) => rankScaleOf(sortedSample(x, j, 2048)));
}

export function toRanks({ rows, cols, data }: Matrix, scales: RankScale[]): Matrix {
  const ranks = zeros(rows, cols);
  for (let start = 0; start < data.length; start += 256 * cols) {
    const end = Math.min(data.length, start + 256 * cols);
    for (let j = 0; j < cols; j++) writeRanks(scales[j], data, ranks.data, start + j, end, cols);
  }
  return ranks;
}
