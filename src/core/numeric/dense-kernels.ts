import bytes from '../../kernels/dense.wasm';
import type { Matrix } from './matrix';
import { KernelModule } from './wasm';

type KernelName =
  | 'addBinSums'
  | 'addPowerSums'
  | 'addStackMoments'
  | 'addTransposeTimes'
  | 'addUpperCross'
  | 'bumpShape'
  | 'cholesky'
  | 'copyRows'
  | 'exponentiate'
  | 'holdWithin'
  | 'invertLower'
  | 'logisticLikelihood'
  | 'measurePanels'
  | 'multiplyPanels'
  | 'packColumns'
  | 'packRows'
  | 'sortAscending'
  | 'square'
  | 'symmetricEigen'
  | 'times'
  | 'writeBins'
  | 'writeRanks'
  | 'writeStack'
  | 'writeTerms';

/** Their parameters are described in src/kernels/dense. */
export const dense = new KernelModule<Record<KernelName, (...values: number[]) => number>>(bytes);

/** A row length that suits the 4×4 tiles. Multiples of 64 would map a column onto few cache sets. */
export function strideFor(cols: number): number {
  const stride = 4 * Math.ceil(cols / 4);
  return stride % 64 === 0 ? stride + 4 : stride;
}

/** How many rows of this width to work on at once, so that they stay in the processor's cache. */
export function blockRowsFor(cols: number): number {
  return cols > 100 ? 128 : cols > 25 ? 256 : 1024;
}

/** Copies a matrix to the address `block` some rows at a time, and visits each such part. */
export function forEachBlockOf(
  { rows, cols, data }: Matrix,
  block: number,
  visit: (count: number, start: number) => void,
): void {
  const blockRows = blockRowsFor(cols);
  for (let start = 0; start < rows; start += blockRows) {
    const count = Math.min(blockRows, rows - start);
    dense.put(block, data, start * cols, count * cols);
    visit(count, start);
  }
}

/** Copies a matrix into rows that are `stride` apart. */
export function loadRows(to: Float64Array, stride: number, { rows, cols, data }: Matrix): void {
  for (let i = 0; i < rows; i++) to.set(data.subarray(i * cols, (i + 1) * cols), i * stride);
}

/** Copies rows that are `stride` apart at an address into a matrix, from its row `start` on, and spoils them. */
export function storeRows(to: Matrix, from: number, stride: number, start = 0, count = to.rows): void {
  if (stride !== to.cols) dense.kernels.copyRows(from, to.cols, from, stride, count, to.cols);
  to.data.set(dense.view(from, count * to.cols), start * to.cols);
}
