import { entryProducts } from '../../numeric/matrix';
import { transposeTimes } from '../../numeric/products';
import { sum } from '../../numeric/summary';
import type { PathFits } from '../ridge-path';

/** IWAIC at each λ: the weighted training error, plus the optimism that each row's leverage implies. */
export function iwaic({ residuals, leverages }: PathFits, importance: Float64Array): number[] {
  const squares = entryProducts(residuals, residuals);
  const errors = transposeTimes(squares, importance);
  const optimisms = transposeTimes(entryProducts(squares, leverages, squares.data), importance);
  const totalWeight = sum(importance);
  return Array.from(errors, (error, l) => (error + 2 * optimisms[l]) / totalWeight);
}
