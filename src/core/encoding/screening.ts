// Sure independence screening (Fan and Lv, 2008), by an analysis of variance over each column's bins.
import { quantileCuts } from './binning';
import { addScaled, tabulate } from '../numeric/buffers';
import { blockRowsFor, dense, forEachBlockOf } from '../numeric/dense-kernels';
import type { Matrix } from '../numeric/matrix';
import { normalTail } from '../numeric/distributions';
import { ascendingOrder, mean, variance } from '../numeric/summary';

const GROUPS = 8;
const ROWS_FOR_CUTS = 256;

/** How much each column says of the responses. */
export interface Association {
  /** The χ² of its bins' means, less the degrees of freedom. */
  excess: Float64Array;
  /** The smaller of that χ²'s p-value and that of a trend over the bins, doubled. */
  pValues: Float64Array;
}

/** For each column and bin: the count of rows, then the sum of each standardised response. */
export interface BinSums {
  responses: number;
  cols: number;
  sums: Float64Array;
}

/** The kernel adds two terms at a time. */
const widthFor = (responses: number): number => 2 * Math.ceil((responses + 1) / 2);

function writeTerm(terms: Float64Array, first: number, step: number, y: Float64Array, scale: number): void {
  const centre = mean(y);
  for (let i = 0; i < y.length; i++) terms[first + i * step] = (y[i] - centre) / scale;
}

/** One set of sums for each fold. */
export function binSums(x: Matrix, responses: Float64Array[], foldOf: Uint8Array, folds: number): BinSums[] {
  const cuts = quantileCuts(x, ROWS_FOR_CUTS).map((all) =>
    all.length < GROUPS ? all : all.filter((_, k) => k % 4 === 3),
  );
  const { rows, cols } = x;
  const width = widthFor(responses.length);
  const size = cols * GROUPS * width;
  const [block, table, terms, foldsAt, sums] = dense.scratch(
    ...[blockRowsFor(cols) * cols, cols * GROUPS, rows * width, rows, folds * size],
  );
  table.fill(Infinity);
  cuts.forEach((own, j) => table.set(own, j * GROUPS));
  foldsAt.set(foldOf);
  terms.fill(1);
  const scale = Math.sqrt(mean(responses.map(variance))) || 1;
  responses.forEach((y, r) => writeTerm(terms, r + 1, width, y, scale));
  forEachBlockOf(x, block.byteOffset, (count, start) =>
    dense.kernels.addBinSums(
      ...[block.byteOffset, count, cols, table.byteOffset, terms.byteOffset + 8 * start * width, width],
      ...[foldsAt.byteOffset + 8 * start, sums.byteOffset],
    ),
  );
  return Array.from({ length: folds }, (_, fold) => ({
    responses: responses.length,
    cols,
    sums: sums.slice(fold * size, (fold + 1) * size),
  }));
}

/** P(χ² > statistic) after Wilson and Hilferty, which is close enough to rank by and far cheaper. */
function roughTail(statistic: number, freedom: number): number {
  const spread = 2 / (9 * freedom);
  return normalTail((Math.cbrt(statistic / freedom) - 1 + spread) / Math.sqrt(spread));
}

/** From the rows of these folds alone, for all the responses or `only` some. */
export function relevanceOf(
  parts: BinSums[],
  only = [...new Array<number>(parts[0].responses).keys()],
): Association {
  const { responses, cols } = parts[0];
  const width = widthFor(responses);
  const sums = new Float64Array(parts[0].sums.length);
  for (const part of parts) addScaled(sums, part.sums, 1);
  const pValues = new Float64Array(cols).fill(1);
  const excess = tabulate(cols, (j) => {
    const first = j * GROUPS * width;
    let [chiSquare, trend, freedom] = [0, 0, 0];
    for (const r of only.map((response) => response + 1)) {
      let [rows, bins, binSquares, total, explained, cross] = [0, 0, 0, 0, 0, 0];
      for (let bin = 0, at = first; bin < GROUPS; bin++, at += width) {
        const count = sums[at];
        if (count === 0) continue;
        freedom += Number(rows > 0);
        rows += count;
        bins += count * bin;
        binSquares += count * bin * bin;
        total += sums[at + r];
        explained += (sums[at + r] * sums[at + r]) / count;
        cross += bin * sums[at + r];
      }
      chiSquare += explained - (total * total) / rows;
      trend += (cross - (bins * total) / rows) ** 2 / (binSquares - (bins * bins) / rows);
    }
    if (freedom === 0) return 0;
    pValues[j] = 2 * Math.min(roughTail(chiSquare, freedom), roughTail(trend, only.length));
    return chiSquare - freedom;
  });
  return { excess, pValues };
}

/** The places of the `count` largest values, ascending. */
export function mostRelevant(excess: Float64Array, count: number): number[] {
  return Array.from(
    ascendingOrder(excess.map((value) => -value))
      .subarray(0, count)
      .sort(),
  );
}

/** At most `count` columns, ascending: those whose bins explain most of `y` beyond what chance would. */
export function screenFeatures(x: Matrix, y: Float64Array, count: number): number[] {
  if (x.cols <= count) return Array.from({ length: x.cols }, (_, j) => j);
  return mostRelevant(relevanceOf(binSums(x, [y], new Uint8Array(x.rows), 1)).excess, count);
}

/** Those among the first `count` for any of the responses, ascending, from one pass over the rows. */
export function screenForEach(x: Matrix, responses: Float64Array[], count: number): number[] {
  const standardised = responses.map((y) => {
    const scaled = new Float64Array(y.length);
    addScaled(scaled, y, 1 / (Math.sqrt(variance(y)) || 1));
    return scaled;
  });
  const sums = binSums(x, standardised, new Uint8Array(x.rows), 1);
  const lists = responses.map((_, r) => mostRelevant(relevanceOf(sums, [r]).excess, count));
  return [...new Set(lists.flat())].sort((a, b) => a - b);
}
