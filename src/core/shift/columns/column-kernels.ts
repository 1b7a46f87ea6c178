import bytes from '../../../kernels/columns.wasm';
import { KernelModule } from '../../numeric/wasm';

type Pass = 'summarize' | 'countBins' | 'fillBuckets' | 'listWanted' | 'listOutside' | 'mixCells';

export const columnKernels = new KernelModule<Record<Pass, (...values: number[]) => number>>(bytes);

/** The length of a scratch block for a column of so many rows: it stays in the processor's first cache. */
export const blockLength = (rows: number): number => Math.min(2048, 4 * Math.ceil(rows / 4));

/** Copies the values into `block` a piece at a time. What the last piece leaves of it is NaN. */
export function forEachBlock(
  values: Float64Array,
  block: Float64Array,
  visit: (count: number, start: number) => void,
): void {
  for (let start = 0; start < values.length; start += block.length) {
    const piece = values.subarray(start, start + block.length);
    block.set(piece);
    if (piece.length < block.length) block.fill(NaN, piece.length);
    visit(piece.length, start);
  }
}

export const asInt32 = ({ buffer, byteOffset, length }: Float64Array): Int32Array =>
  new Int32Array(buffer, byteOffset, 2 * length);

interface Totals {
  /** Of the values that are not missing. */
  count: number;
  sum: number;
  squares: number;
  min: number;
  max: number;
}

/** Sums are taken about `centre`, which keeps their precision in a column that lies far from zero. */
export function totalsOf(values: Float64Array, centre: number): Totals {
  const [block, lanes] = columnKernels.scratch(blockLength(values.length), 10);
  lanes.fill(Infinity, 6).fill(-Infinity, 8);
  forEachBlock(values, block, (count) =>
    columnKernels.kernels.summarize(block.byteOffset, count, centre, lanes.byteOffset),
  );
  return {
    count: lanes[0] + lanes[1],
    sum: lanes[2] + lanes[3],
    squares: lanes[4] + lanes[5],
    min: Math.min(lanes[6], lanes[7]),
    max: Math.max(lanes[8], lanes[9]),
  };
}
