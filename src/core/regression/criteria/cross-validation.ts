import { sum } from '../../numeric/summary';
import type { PathFits } from '../ridge-path';

/** The residual that a row would have had, left out of the fit. Finite even where its leverage is 1. */
export function leftOutResidual(residual: number, leverage: number): number {
  return residual / (leverage < 1 - 1e-10 ? 1 - leverage : 1e-10);
}

/** LOO at each λ; with importance weights, IWCV. */
export function crossValidation({ residuals, leverages }: PathFits, importance?: Float64Array): number[] {
  const totals = new Float64Array(residuals.cols);
  for (let i = 0, at = 0; i < residuals.rows; i++) {
    const weight = importance ? importance[i] : 1;
    for (let l = 0; l < totals.length; l++, at++) {
      const leftOut = leftOutResidual(residuals.data[at], leverages.data[at]);
      totals[l] += weight * leftOut * leftOut;
    }
  }
  const totalWeight = importance ? sum(importance) : residuals.rows;
  return Array.from(totals, (total) => total / totalWeight);
}
