import bytes from '../../kernels/dense.wasm';
import type { Matrix } from './matrix';
import { KernelModule } from './wasm';

interface DenseKernels {
  addProduct(a: number, b: number, c: number, rows: number, inner: number, cols: number): void;
  addUpperCross(a: number, b: number, c: number, rows: number, cols: number): void;
  scaleRows(a: number, factors: number, out: number, rows: number, cols: number): void;
  exponentiate(values: number, count: number): void;
  symmetricEigen(a: number, vectors: number, d: number, e: number, size: number, stride: number): number;
  cholesky(a: number, size: number, stride: number): number;
  invertLower(lower: number, out: number, size: number, stride: number): void;
}

export const dense = new KernelModule<DenseKernels>(bytes);

/** A row length that suits the 4×4 tiles. Multiples of 64 would map a column onto few cache sets. */
export function strideFor(cols: number): number {
  const stride = 4 * Math.ceil(cols / 4);
  return stride % 64 === 0 ? stride + 4 : stride;
}

/** Copies `count` rows of a matrix, from `start` on, into rows that are `stride` apart. */
export function loadRows(to: Float64Array, stride: number, from: Matrix, start = 0, count = from.rows): void {
  const { data, cols } = from;
  if (cols === stride) to.set(data.subarray(start * cols, (start + count) * cols));
  else copyRows(to, 0, stride, data, start * cols, cols, count, cols);
}

export function storeRows(to: Matrix, from: Float64Array, stride: number, start = 0, count = to.rows): void {
  const { data, cols } = to;
  if (cols === stride) data.set(from.subarray(0, count * cols), start * cols);
  else copyRows(data, start * cols, cols, from, 0, stride, count, cols);
}

function copyRows(
  to: Float64Array,
  toStart: number,
  toStride: number,
  from: Float64Array,
  fromStart: number,
  fromStride: number,
  rows: number,
  cols: number,
): void {
  for (let i = 0, t = toStart, f = fromStart; i < rows; i++, t += toStride, f += fromStride) {
    if (cols > 48) to.set(from.subarray(f, f + cols), t);
    else for (let j = 0; j < cols; j++) to[t + j] = from[f + j];
  }
}
