import { transposeTimes, zeros } from '../../numeric/matrix';
import { sum } from '../../numeric/summary';
import type { PathFits } from '../ridge-path';

/** IWAIC at each λ: the weighted training error, plus the optimism that each row's leverage implies. */
export function iwaic({ residuals, leverages }: PathFits, importance: Float64Array): number[] {
  const losses = zeros(residuals.rows, residuals.cols);
  for (let at = 0; at < losses.data.length; at++) {
    losses.data[at] = residuals.data[at] * residuals.data[at] * (1 + 2 * leverages.data[at]);
  }
  const totalWeight = sum(importance);
  return Array.from(transposeTimes(losses, importance), (total) => total / totalWeight);
}
