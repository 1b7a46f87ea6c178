import { sortAscending } from '../../numeric/sorting';

/** Where the bulk of a column lies. It decides only how fast the distance is found. */
export interface Bulk {
  centre: number;
  /** Above 0. */
  spread: number;
}

const SAMPLE_SIZE = 256;
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

/** Returns how many it has drawn. */
function drawInto(sample: Float64Array, values: Float64Array): number {
  const stride = values.length / sample.length;
  let size = 0;
  for (let k = 0; k < sample.length; k++) {
    const turns = k * GOLDEN_RATIO;
    let row = Math.floor((k + (turns - Math.floor(turns))) * stride);
    if (Number.isNaN(values[row])) {
      const end = Math.floor((k + 1) * stride) - 1;
      for (row = Math.floor(k * stride); row < end && Number.isNaN(values[row]);) row++;
    }
    if (!Number.isNaN(values[row])) sample[size++] = values[row];
  }
  return size;
}

/** A few hundred values, ascending, at positions that follow no period of the rows. */
export function sortedSample(values: Float64Array, count = SAMPLE_SIZE): Float64Array {
  const sample = new Float64Array(Math.min(count, values.length));
  return sortAscending(sample.subarray(0, drawInto(sample, values)));
}

export const medianOf = (sorted: Float64Array): number => sorted[sorted.length >> 1];

/** The spread is that of the narrowest central share which is not all one value. */
export function bulkOf(sample: Float64Array): Bulk {
  let spread = 0;
  for (let cut = sample.length >> 2; spread === 0 && cut >= 0; cut = cut > 0 ? cut >> 1 : -1) {
    spread = sample[sample.length - 1 - cut] - sample[cut];
  }
  return { centre: medianOf(sample), spread: spread > 0 && spread < Infinity ? spread : 1 };
}
