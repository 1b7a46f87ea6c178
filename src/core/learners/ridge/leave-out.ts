// Leave-one-out in closed form: a row's residual under the fit that never saw it or its copies.
import type { Folds } from '../../table/folds/folds';
import { type Matrix, zeros } from '../../numeric/matrix';

/** The residual that a row would have had, left out of the fit. Finite even where its leverage is 1. */
export function leftOutResidual(residual: number, leverage: number): number {
  return residual / (leverage < 1 - 1e-10 ? 1 - leverage : 1e-10);
}

export interface FittedRows {
  /** V */
  weights: Float64Array;
  /** Left out, the rows are independent. */
  folds?: Pick<Folds, 'by' | 'unitOf' | 'units'>;
}

/**
 * `variances` holds u = aᵀ(AᵀVA + λI)⁻¹a, in one column or in one for each column of `residuals`. The copies of
 * a row share their u, so by Sherman and Morrison leaving them all out adds u·ΣVr/(1 − u·ΣV) to each residual r.
 */
export function leftOutResiduals(
  residuals: Matrix,
  variances: Matrix,
  { weights, folds }: FittedRows,
): Matrix {
  const { rows, cols, data } = residuals;
  const leftOut = zeros(rows, cols);
  const step = Number(variances.cols > 1);
  if (folds?.by !== 'repeat') {
    for (let i = 0, at = 0; i < rows; i++) {
      for (let l = 0, u = i * variances.cols; l < cols; l++, at++, u += step) {
        leftOut.data[at] = leftOutResidual(data[at], weights[i] * variances.data[u]);
      }
    }
    return leftOut;
  }
  const { unitOf, units } = folds;
  const [totals, sums] = [new Float64Array(units), new Float64Array(units * cols)];
  for (let i = 0, at = 0; i < rows; i++) {
    totals[unitOf[i]] += weights[i];
    for (let l = 0; l < cols; l++) sums[unitOf[i] * cols + l] += weights[i] * data[at++];
  }
  for (let i = 0, at = 0; i < rows; i++) {
    for (let l = 0, u = i * variances.cols; l < cols; l++, at++, u += step) {
      const variance = variances.data[u];
      leftOut.data[at] =
        data[at] + leftOutResidual(variance * sums[unitOf[i] * cols + l], variance * totals[unitOf[i]]);
    }
  }
  return leftOut;
}
