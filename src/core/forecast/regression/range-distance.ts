import { forEachBlock } from '../../encoding/encode-rows';
import type { EncodedSample } from '../../encoding/sample';
import { columnOf } from '../../numeric/matrix';
import { maximum } from '../../numeric/summary';

/** For each test row, how far its farthest number lies outside the sample's training range, in widths of that range. */
export function rangeDistances({ features, sources, counts, x }: EncodedSample): Float64Array {
  const numbers = [...features.keys()].filter((place) => features[place].kind === 'value');
  const ranges = numbers.map((place) => {
    const values = columnOf(x.train, place);
    return { min: -maximum(values.map((value) => -value)), max: maximum(values) };
  });
  const distances = new Float64Array(counts.test);
  const used = numbers.map((place) => sources.test[place]);
  forEachBlock(used, { start: 0, end: counts.test }, ({ data }, start, end) => {
    for (let i = start, at = 0; i < end; i++) {
      for (const { min, max } of ranges) {
        const beyond = Math.max(min - data[at], data[at++] - max);
        if (beyond > 0) distances[i] = Math.max(distances[i], beyond / (max - min));
      }
    }
  });
  return distances;
}
