// What a change of class priors means for the weights and for Theorem 2.
import { pick } from '../../numeric/buffers';
import type { Matrix } from '../../numeric/matrix';
import { times } from '../../numeric/products';
import { maximum, mean } from '../../numeric/summary';
import type { Weights } from '../../shift/weights/result';

/**
 * A training row's class is known, so its weight is that class's ratio r. A test row's is the mean of r under
 * its `chances`, which are those under the test rows' priors. The joint density ratio is largest at max r.
 */
export function priorWeights(ratios: Float64Array, labels: Float64Array, chances: Matrix): Weights {
  const average = mean(pick(ratios, labels));
  const scaled = ratios.map((ratio) => ratio / average);
  return {
    method: 'class-priors',
    tuning: 'each class’s test share over its training share',
    values: { train: pick(scaled, labels), test: times(chances, scaled) },
    exactM: maximum(scaled),
  };
}

/** D₁: the test rows' mean divergence of the corrected probabilities q′ from q. As q′ₖ/qₖ = rₖ/W, it needs only q′. */
export function priorDivergence({ rows, cols, data }: Matrix, ratios: Float64Array): number {
  let total = 0;
  for (let i = 0; i < rows; i++) {
    let inverseWeight = 0;
    for (let k = 0; k < cols; k++) {
      const chance = data[i * cols + k];
      if (!(chance > 0)) continue;
      total += chance * Math.log(ratios[k]);
      inverseWeight += chance / ratios[k];
    }
    total += Math.log(inverseWeight);
  }
  return total / rows;
}
