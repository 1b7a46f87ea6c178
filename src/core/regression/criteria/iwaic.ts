import type { PathFits } from '../ridge-path';
import { meanLossAlong } from './cross-validation';

/** IWAIC at each λ: the weighted training error, plus the optimism that each row's leverage implies. */
export function iwaic(fits: PathFits, importance: Float64Array): number[] {
  return meanLossAlong(fits, (residual, leverage) => residual ** 2 * (1 + 2 * leverage), importance);
}
