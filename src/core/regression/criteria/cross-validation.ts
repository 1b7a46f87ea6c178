import { rowOf } from '../../numeric/matrix';
import { sum } from '../../numeric/summary';
import type { PathFits } from '../ridge-path';

/** The residual that a row would have had, left out of the fit. Finite even where its leverage is 1. */
export function leftOutResidual(residual: number, leverage: number): number {
  return residual / Math.max(1 - leverage, 1e-10);
}

/** At each λ, the weighted mean over training rows of a loss. */
export function meanLossAlong(
  { residuals, leverages }: PathFits,
  loss: (residual: number, leverage: number) => number,
  weights?: Float64Array,
): number[] {
  const totalWeight = weights ? sum(weights) : residuals.cols;
  return Array.from({ length: residuals.rows }, (_, l) => {
    const [residual, leverage] = [rowOf(residuals, l), rowOf(leverages, l)];
    let total = 0;
    for (let i = 0; i < residual.length; i++) {
      total += loss(residual[i], leverage[i]) * (weights ? weights[i] : 1);
    }
    return total / totalWeight;
  });
}

const leftOutLoss = (residual: number, leverage: number): number => leftOutResidual(residual, leverage) ** 2;

/** LOO at each λ; with importance weights, IWCV. */
export function crossValidation(fits: PathFits, importance?: Float64Array): number[] {
  return meanLossAlong(fits, leftOutLoss, importance);
}
