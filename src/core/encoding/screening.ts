// Sure independence screening (Fan and Lv, 2008), by an analysis of variance over each column's bins.
import { quantileCuts } from './binning';
import { tabulate } from '../numeric/buffers';
import type { Matrix } from '../numeric/matrix';
import { normalTail } from '../numeric/distributions';
import { ascendingOrder, countBelow, mean, variance } from '../numeric/summary';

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

/** One set of sums for each fold. */
export function binSums(x: Matrix, responses: Float64Array[], foldOf: Uint8Array, folds: number): BinSums[] {
  const cuts = quantileCuts(x, ROWS_FOR_CUTS).map((all) =>
    all.length < GROUPS ? all : all.filter((_, k) => k % 4 === 3),
  );
  const { rows, cols, data } = x;
  const width = responses.length + 1;
  const scale = Math.sqrt(mean(responses.map(variance))) || 1;
  const centres = responses.map(mean);
  const byFold = Array.from({ length: folds }, () => new Float64Array(cols * GROUPS * width));
  const totals = byFold.map(() => new Float64Array(width));
  const firstCuts = Float64Array.from(cuts, (own) => own.at(0) ?? Infinity);
  const terms = new Float64Array(width).fill(1);
  for (let i = 0, at = 0; i < rows; i++) {
    const sums = byFold[foldOf[i]];
    for (let r = 1; r < width; r++) terms[r] = (responses[r - 1][i] - centres[r - 1]) / scale;
    for (let r = 0; r < width; r++) totals[foldOf[i]][r] += terms[r];
    for (let j = 0; j < cols; j++, at++) {
      // Most cells of an indicator are in its first bin, which is found as the rest.
      if (!(data[at] > firstCuts[j])) continue;
      const cell = (j * GROUPS + countBelow(cuts[j], data[at])) * width;
      for (let r = 0; r < width; r++) sums[cell + r] += terms[r];
    }
  }
  byFold.forEach((sums, fold) => {
    for (let first = 0; first < sums.length; first += GROUPS * width) {
      sums.set(totals[fold], first);
      for (let at = width; at < GROUPS * width; at++) sums[first + (at % width)] -= sums[first + at];
    }
  });
  return byFold.map((sums) => ({ responses: responses.length, cols, sums }));
}

/** P(χ² > statistic) after Wilson and Hilferty, which is close enough to rank by and far cheaper. */
function roughTail(statistic: number, freedom: number): number {
  const spread = 2 / (9 * freedom);
  return normalTail((Math.cbrt(statistic / freedom) - 1 + spread) / Math.sqrt(spread));
}

/** From the rows of these folds alone. */
export function relevanceOf(parts: BinSums[]): Association {
  const { responses, cols } = parts[0];
  const width = responses + 1;
  const sums = new Float64Array(parts[0].sums.length);
  for (const part of parts) for (let at = 0; at < sums.length; at++) sums[at] += part.sums[at];
  const pValues = new Float64Array(cols).fill(1);
  const excess = tabulate(cols, (j) => {
    const first = j * GROUPS * width;
    let [chiSquare, trend, freedom] = [0, 0, 0];
    for (let r = 1; r <= responses; r++) {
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
    pValues[j] = 2 * Math.min(roughTail(chiSquare, freedom), roughTail(trend, responses));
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
