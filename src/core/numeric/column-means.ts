import type { Matrix } from './matrix';
import { transposeTimes } from './products';

export function columnMeans(matrix: Matrix): Float64Array {
  return transposeTimes(matrix, new Float64Array(matrix.rows).fill(1 / matrix.rows));
}
