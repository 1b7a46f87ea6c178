import { dense, loadRows, storeRows, strideFor } from './dense-kernels';
import { type Matrix, rowSquaredNorms, transpose, zeros } from './matrix';

/** Rows are worked through in blocks that stay in the processor's cache. */
const BLOCK_ROWS = 128;

/** A·B */
export function multiply(a: Matrix, b: Matrix): Matrix {
  const stride = strideFor(b.cols);
  const [left, right, block] = dense.scratch(BLOCK_ROWS * a.cols, b.rows * stride, BLOCK_ROWS * stride);
  const product = zeros(a.rows, b.cols);
  loadRows(right, stride, b);
  for (let start = 0; start < a.rows; start += BLOCK_ROWS) {
    const count = Math.min(BLOCK_ROWS, a.rows - start);
    loadRows(left, a.cols, a, start, count);
    block.fill(0);
    const tiled = 4 * Math.ceil(count / 4);
    dense.kernels.addProduct(left.byteOffset, right.byteOffset, block.byteOffset, tiled, a.cols, stride);
    storeRows(product, block, stride, start, count);
  }
  return product;
}

/** AᵀWA for W = diag(weights), exactly symmetric. */
export function gram(a: Matrix, weights?: Float64Array): Matrix {
  const stride = strideFor(a.cols);
  const size = BLOCK_ROWS * stride;
  const [block, scaled, factors, total] = dense.scratch(size, size, BLOCK_ROWS, stride * stride);
  for (let start = 0; start < a.rows; start += BLOCK_ROWS) {
    const count = Math.min(BLOCK_ROWS, a.rows - start);
    loadRows(block, stride, a, start, count);
    if (weights) {
      factors.set(weights.subarray(start, start + count));
      dense.kernels.scaleRows(block.byteOffset, factors.byteOffset, scaled.byteOffset, count, stride);
    }
    const other = weights ? scaled : block;
    dense.kernels.addUpperCross(block.byteOffset, other.byteOffset, total.byteOffset, count, stride);
  }
  const result = zeros(a.cols, a.cols);
  for (let i = 0; i < a.cols; i++) {
    for (let j = i; j < a.cols; j++) {
      result.data[i * a.cols + j] = result.data[j * a.cols + i] = total[i * stride + j];
    }
  }
  return result;
}

/** Replaces each value by its exponential; arguments are held to ±700. */
export function exponentiate(values: Float64Array): Float64Array {
  const [block] = dense.scratch(Math.min(4096, values.length + (values.length % 2)));
  for (let start = 0; start < values.length; start += block.length) {
    const piece = values.subarray(start, start + block.length);
    block.set(piece);
    dense.kernels.exponentiate(block.byteOffset, piece.length + (piece.length % 2));
    piece.set(block.subarray(0, piece.length));
  }
  return values;
}

/** exp(−sharpness·‖x − c‖²) for each row x and centre c. */
export function gaussianKernel(x: Matrix, centres: Matrix, sharpness: number): Matrix {
  const kernel = multiply(x, transpose(centres));
  const rowNorms = rowSquaredNorms(x);
  const centreNorms = rowSquaredNorms(centres);
  const { data, cols } = kernel;
  for (let i = 0, at = 0; i < x.rows; i++) {
    for (let j = 0; j < cols; j++, at++) {
      const closeness = 2 * data[at] - (rowNorms[i] + centreNorms[j]);
      data[at] = closeness < 0 ? sharpness * closeness : 0;
    }
  }
  exponentiate(data);
  return kernel;
}
