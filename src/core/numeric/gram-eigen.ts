import { tabulate } from './buffers';
import { type Eigen, symmetricEigen } from './decompose';
import { fromRows, type Matrix, matrixOf, rowOf, transpose } from './matrix';
import { gram, multiply } from './products';
import { indexOfMinimum, maximum } from './summary';

/** A full decomposition takes about a second at this size, and grows with its cube. */
const LARGE = 700;

/** Rows F with FᵀF equal to the matrix, by pivoted Cholesky; null if that takes more than `most` rows. */
function lowRankFactor(matrix: Matrix, most: number): Matrix | null {
  const shortfall = tabulate(matrix.rows, (j) => -matrix.data[j * (matrix.cols + 1)]);
  const negligible = -1e-11 * maximum(shortfall.map(Math.abs));
  const rows: Float64Array[] = [];
  for (
    let pivot = indexOfMinimum(shortfall);
    shortfall[pivot] < negligible;
    pivot = indexOfMinimum(shortfall)
  ) {
    if (rows.length === most) return null;
    const row = rowOf(matrix, pivot).slice();
    for (const earlier of rows) {
      const factor = earlier[pivot];
      for (let j = 0; j < row.length; j++) row[j] -= factor * earlier[j];
    }
    const length = Math.sqrt(-shortfall[pivot]);
    for (let j = 0; j < row.length; j++) shortfall[j] += (row[j] /= length) ** 2;
    rows.push(row);
  }
  return rows.length ? fromRows(rows) : null;
}

/** Eigenpairs of a Gram matrix. One of far more columns than rows gives only those that are not zero. */
export function gramEigen(matrix: Matrix): Eigen {
  const factor = matrix.rows > LARGE ? lowRankFactor(matrix, Math.floor(matrix.rows / 2)) : null;
  if (!factor) return symmetricEigen(matrix);
  const { values, vectors } = symmetricEigen(gram(transpose(factor)));
  const kept = values.filter((value) => value > 1e-13 * values[0]);
  const scaled = matrixOf(
    vectors.rows,
    kept.length,
    (i, k) => vectors.data[i * vectors.cols + k] / Math.sqrt(kept[k]),
  );
  return { values: kept, vectors: multiply(transpose(factor), scaled) };
}
