import type { Matrix } from '../numeric/matrix';
import { sortedSample } from '../numeric/sorting';

const BINS = 32;

/** Ascending cuts that split the values into at most `bins` groups of like size. */
export function cutsOfSorted(sorted: Float64Array, bins: number): number[] {
  const cuts: number[] = [];
  const run = Math.ceil(sorted.length / bins);
  for (let i = 1, last = 0; i < sorted.length && cuts.length < bins - 1; i++) {
    if (sorted[i] === sorted[i - 1]) continue;
    const due = i - last >= (sorted.length - last) / (bins - cuts.length);
    // A long run of one value gets a bin of its own, however few rows came before it.
    if (!due && sorted[i] !== sorted[Math.min(sorted.length - 1, i + run)]) continue;
    cuts.push(sorted[i - 1] / 2 + sorted[i] / 2);
    last = i;
  }
  return cuts;
}

/** For each column, the cuts of at most BINS groups. */
export function quantileCuts(x: Matrix, rows: number): Float64Array[] {
  return Array.from({ length: x.cols }, (_, j) =>
    Float64Array.from(cutsOfSorted(sortedSample(x, j, rows), BINS)),
  );
}
