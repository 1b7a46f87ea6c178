import { addScaled } from './buffers';
import { blockRowsFor, dense, forEachBlockOf, storeRows, strideFor } from './dense-kernels';
import { asColumn, type Matrix, rowsBetween, rowSquaredNorms, transpose, zeros } from './matrix';

/** A·v. Entries of v beyond A's columns are left out. */
export function times(a: Matrix, vector: ArrayLike<number>): Float64Array {
  const { rows, cols } = a;
  const blockRows = blockRowsFor(cols);
  const [block, factors, products] = dense.reserve(blockRows * cols, vector.length, blockRows);
  const result = new Float64Array(rows);
  dense.view(factors, vector.length).set(vector);
  forEachBlockOf(a, block, (count, start) => {
    dense.kernels.times(block, count, cols, factors, products);
    result.set(dense.view(products, count), start);
  });
  return result;
}

/** Aᵀ·v */
export function transposeTimes(a: Matrix, vector: ArrayLike<number>): Float64Array {
  const { cols } = a;
  const blockRows = blockRowsFor(cols);
  const [block, factors, total] = dense.reserve(blockRows * cols, vector.length, cols);
  dense.view(factors, vector.length).set(vector);
  dense.view(total, cols).fill(0);
  forEachBlockOf(a, block, (count, start) =>
    dense.kernels.addTransposeTimes(block, count, cols, factors + 8 * start, total),
  );
  return dense.view(total, cols).slice();
}

export interface ProductOptions {
  /** Room for the result, to spare an allocation. */
  room?: Float64Array;
  /** Changes an even count of the product's entries in the kernels' memory, before they are copied out. */
  finish?: (address: number, count: number) => void;
}

/** A·B */
export function multiply(a: Matrix, b: Matrix, { room, finish }: ProductOptions = {}): Matrix {
  const [inner, cols, stride] = [a.cols, b.cols, strideFor(b.cols)];
  const blockRows = blockRowsFor(Math.max(inner, cols));
  const [given, right, depths, left, block] = dense.reserve(
    Math.max(blockRows, cols) * inner,
    inner * stride,
    stride,
    blockRows * inner,
    blockRows * stride,
  );
  const product = room ? { rows: a.rows, cols, data: room.subarray(0, a.rows * cols) } : zeros(a.rows, cols);
  dense.put(given, b.data, 0, inner * cols);
  dense.kernels.packColumns(given, inner, cols, 0, right);
  dense.kernels.measurePanels(right, inner, cols, depths);
  for (let start = 0; start < a.rows; start += blockRows) {
    const count = Math.min(blockRows, a.rows - start);
    dense.put(given, a.data, start * inner, count * inner);
    // Leftovers in the last tile's unused lanes could be denormal numbers, which are very slow.
    if (count % 4 > 0) dense.view(given + 8 * count * inner, (4 - (count % 4)) * inner).fill(0);
    dense.kernels.packRows(given, count, inner, left);
    dense.kernels.multiplyPanels(left, right, depths, count, inner, cols, block, stride);
    finish?.(block, count * stride);
    storeRows(product, block, stride, start, count);
  }
  return product;
}

function mirrored(upper: Float64Array, size: number, stride: number): Matrix {
  const data = new Float64Array(size * size);
  for (let i = 0; i < size; i++) {
    for (let j = i; j < size; j++) data[i * size + j] = data[j * size + i] = upper[i * stride + j];
  }
  return { rows: size, cols: size, data };
}

/** AᵀWA for W = diag(weights), exactly symmetric. */
export function gram(a: Matrix, weights?: Float64Array): Matrix {
  const { cols } = a;
  const [stride, blockRows] = [strideFor(cols), blockRowsFor(cols)];
  const size = blockRows * stride;
  const [block, plain, scaled, factors, total] = dense.reserve(size, size, size, blockRows, stride * stride);
  const upper = dense.view(total, stride * stride).fill(0);
  forEachBlockOf(a, block, (count, start) => {
    dense.kernels.packColumns(block, count, cols, 0, plain);
    if (weights) {
      dense.put(factors, weights, start, count);
      dense.kernels.packColumns(block, count, cols, factors, scaled);
    }
    dense.kernels.addUpperCross(plain, weights ? scaled : plain, count, cols, total, stride);
  });
  return mirrored(upper, cols, stride);
}

function applyInPlace(values: Float64Array, kernel: (address: number, count: number) => void): Float64Array {
  const [block] = dense.reserve(blockRowsFor(1));
  forEachBlockOf(asColumn(values), block, (count, start) => {
    kernel(block, count);
    values.set(dense.view(block, count), start);
  });
  return values;
}

/** Replaces each value by its exponential; arguments are held to ±700. */
export const exponentiate = (values: Float64Array): Float64Array =>
  applyInPlace(values, (address, count) => dense.kernels.exponentiate(address, count, 700));

/** Replaces each entry by its square. */
export const squareEntries = (a: Matrix): Matrix => ({
  ...a,
  data: applyInPlace(a.data, dense.kernels.square),
});

/** Each row x as (x, ‖x‖², 1). */
function withNorms(x: Matrix): Matrix {
  const { rows, cols, data } = x;
  const norms = rowSquaredNorms(x);
  const wider = new Float64Array(rows * (cols + 2));
  for (let i = 0, from = 0, to = 0; i < rows; i++) {
    for (let j = 0; j < cols; j++) wider[to++] = data[from++];
    wider[to++] = norms[i];
    wider[to++] = 1;
  }
  return { rows, cols: cols + 2, data: wider };
}

/** Each centre c as the column sharpness·(2c, −1, −‖c‖²). */
function closenessTo(centres: Matrix, sharpness: number): Matrix {
  const { rows, cols, data } = centres;
  const norms = rowSquaredNorms(centres);
  const factors = zeros(cols + 2, rows);
  for (let c = 0; c < rows; c++) {
    for (let j = 0; j < cols; j++) factors.data[j * rows + c] = 2 * sharpness * data[c * cols + j];
    factors.data[cols * rows + c] = -sharpness;
    factors.data[(cols + 1) * rows + c] = -sharpness * norms[c];
  }
  return factors;
}

/** exp(−sharpness·‖x − c‖²) for each row x and centre c. */
export function gaussianKernel(
  x: Matrix,
  centres: Matrix,
  sharpness: number,
  { room, finish }: ProductOptions = {},
): Matrix {
  return multiply(withNorms(x), closenessTo(centres, sharpness), {
    room,
    finish(address, count) {
      dense.kernels.exponentiate(address, count, 0);
      finish?.(address, count);
    },
  });
}

/** AᵀB, for two matrices with the same rows. */
export function crossProduct(a: Matrix, b: Matrix): Matrix {
  if (b.cols === 1) return asColumn(transposeTimes(a, b.data));
  if (b.cols > a.cols) return transpose(crossProduct(b, a));
  const total = zeros(b.cols, a.cols);
  for (let start = 0; start < a.rows; start += 512) {
    const end = Math.min(a.rows, start + 512);
    const { data } = multiply(transpose(rowsBetween(b, start, end)), rowsBetween(a, start, end));
    addScaled(total.data, data, 1);
  }
  return transpose(total);
}
