// Sample weights, where the rows may have none.
import type { Matrix } from '../numeric/matrix';
import { mean, weightedMean } from '../numeric/summary';

export function meanOf(values: Float64Array, weights?: Float64Array): number {
  return weights ? weightedMean(values, weights) : mean(values);
}

/** Each row times its weight over the mean weight. */
export function timesRowWeights(terms: Matrix, weights?: Float64Array): Matrix {
  if (!weights) return terms;
  const average = mean(weights);
  const data = terms.data.map((term, at) => (term * weights[Math.floor(at / terms.cols)]) / average);
  return { ...terms, data };
}
