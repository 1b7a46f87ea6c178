import { type Matrix, sortedSample } from '../numeric/matrix';
import { countBelow } from '../numeric/summary';

export const BINS = 32;
const ROWS_FOR_CUTS = 1024;

/** For each column, ascending cuts that split its values into at most BINS groups of like size. */
export function quantileCuts(x: Matrix): Float64Array[] {
  return Array.from({ length: x.cols }, (_, j) => {
    const sorted = sortedSample(x, j, ROWS_FOR_CUTS);
    const cuts: number[] = [];
    for (let i = 1, last = 0; i < sorted.length && cuts.length < BINS - 1; i++) {
      const due = i - last >= (sorted.length - last) / (BINS - cuts.length);
      // A long run of one value gets a bin of its own, however few rows came before it.
      const startsRun =
        sorted[i] === sorted[Math.min(sorted.length - 1, i + Math.ceil(sorted.length / BINS))];
      if (sorted[i] === sorted[i - 1] || !(due || startsRun)) continue;
      cuts.push((sorted[i - 1] + sorted[i]) / 2);
      last = i;
    }
    return Float64Array.from(cuts);
  });
}

/** Writes each entry's bin, row by row. */
export function writeBins({ rows, cols, data }: Matrix, cuts: Float64Array[], bins: Uint8Array): void {
  for (let i = 0, at = 0; i < rows; i++) {
    for (let j = 0; j < cols; j++, at++) bins[at] = countBelow(cuts[j], data[at]);
  }
}
