import { dense } from './dense-kernels';
import type { Matrix } from './matrix';

/** The built-in sort is faster for fewer values, and more would hold the kernels' memory for good. */
const [FEWEST_FOR_KERNEL, MOST_FOR_KERNEL] = [200, 1 << 18];

/** As `values.sort()`, in place, and several times faster. */
export function sortAscending(values: Float64Array): Float64Array {
  const { length } = values;
  if (length < FEWEST_FOR_KERNEL || length > MOST_FOR_KERNEL) return values.sort();
  const [address, work] = dense.reserve(length, length);
  dense.put(address, values);
  dense.kernels.sortAscending(address, length, work);
  values.set(dense.view(address, length));
  return values;
}

function spacedEntries({ rows, cols, data }: Matrix, j: number, sample: Float64Array): number {
  let kept = 0;
  for (let i = 0; i < sample.length; i++) {
    const value = data[Math.floor((i * rows) / sample.length) * cols + j];
    if (!Number.isNaN(value)) sample[kept++] = value;
  }
  return kept;
}

/** At most `count` evenly spaced entries of a column, ascending, less any that are NaN. */
export function sortedSample(x: Matrix, j: number, count: number): Float64Array {
  const sample = new Float64Array(Math.min(x.rows, count));
  return sortAscending(sample.subarray(0, spacedEntries(x, j, sample)));
}
