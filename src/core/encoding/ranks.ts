import { blockRowsFor, dense, forEachBlockOf, storeRows } from '../numeric/dense-kernels';
import { type Matrix, zeros } from '../numeric/matrix';
import { sortedSample } from '../numeric/sorting';

/** A piecewise linear map from a value to its rank, scaled to about mean 0 and variance 1. Ties share a rank. */
export interface RankScale {
  knots: Float64Array;
  ranks: Float64Array;
}

const KNOTS = 60;
/** Room for every knot, both ends among them, and one more. */
const SLOTS = 64;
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

/** The table that the kernel `writeRanks` reads. It is flat before the first knot and after the last. */
function writeTable({ knots, ranks }: RankScale, table: Float64Array): void {
  table.fill(0).fill(Infinity, 0, SLOTS).set(knots);
  table.set(knots, SLOTS + 1);
  table.set(ranks, 2 * SLOTS + 1);
  table[2 * SLOTS] = ranks[0];
  for (let k = 1; k < knots.length; k++) {
    table[3 * SLOTS + k] = (ranks[k] - ranks[k - 1]) / (knots[k] - knots[k - 1]);
  }
}

export function rankScalesOf(x: Matrix): RankScale[] {
  return Array.from({ length: x.cols }, (_, j) => rankScaleOf(sortedSample(x, j, 2048)));
}

export function toRanks(x: Matrix, scales: RankScale[]): Matrix {
  const { rows, cols } = x;
  const ranks = zeros(rows, cols);
  const blockRows = blockRowsFor(cols);
  const [tables, block] = dense.reserve(4 * SLOTS * cols, blockRows * cols);
  scales.forEach((scale, j) => writeTable(scale, dense.view(tables + 32 * SLOTS * j, 4 * SLOTS)));
  forEachBlockOf(x, block, (count, start) => {
    dense.kernels.writeRanks(block, count, cols, tables);
    storeRows(ranks, block, cols, start, count);
  });
  return ranks;
}
