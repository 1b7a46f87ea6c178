import { tabulate } from '../numeric/buffers';
import { dot, maximum, sum } from '../numeric/summary';

const SHORTEST_TAIL = 5;
/** The estimate is drawn towards ½ as if by this many more values. */
const PRIOR_COUNT = 10;

/** The k̂ above which this many weighted rows cannot be trusted to give an average (Vehtari et al.). */
export function paretoLimit(rows: number): number {
  return Math.min(0.7, 1 - 1 / Math.log10(Math.max(rows, 10)));
}

/** The `count` largest values, ascending, without sorting the rest. */
export function largestValues(values: Float64Array, count: number): Float64Array {
  const kept = new Float64Array(2 * count).fill(-Infinity);
  let threshold = -Infinity;
  let free = count;
  for (let i = 0; i < values.length; i++) {
    if (values[i] <= threshold) continue;
    kept[--free] = values[i];
    if (free > 0) continue;
    threshold = kept.sort()[count];
    free = count;
  }
  return kept.sort().subarray(kept.length - Math.min(count, values.length));
}

/**
 * Zhang and Stephens' estimate of a generalised Pareto shape from ascending excesses. For θ = −k/σ the
 * likeliest k is mean log(1 − θx); θ is averaged over a grid, weighted by that profile likelihood.
 */
function paretoShape(excesses: Float64Array, quartile: number): number {
  const count = excesses.length;
  const shapeAt = (theta: number): number => {
    let total = 0;
    for (let i = 0; i < count; i++) total += Math.log1p(-theta * excesses[i]);
    return total / count;
  };
  const points = 30 + Math.floor(Math.sqrt(count));
  const thetas = tabulate(
    points,
    (j) => 1 / excesses[count - 1] + (1 - Math.sqrt(points / (j + 0.5))) / (3 * quartile),
  );
  const logLikelihoods = thetas.map((theta) => {
    const shape = shapeAt(theta);
    return shape === 0 ? -Infinity : count * (Math.log(-theta / shape) - shape - 1);
  });
  const best = maximum(logLikelihoods);
  const likelihoods = logLikelihoods.map((value) => Math.exp(value - best));
  return shapeAt(dot(thetas, likelihoods) / sum(likelihoods));
}

/** k̂ of the largest min(n/5, 3√n) weights; null where they are too few, or so tied that they have no tail. */
export function paretoTailIndex(weights: Float64Array): number | null {
  const count = Math.ceil(Math.min(weights.length / 5, 3 * Math.sqrt(weights.length)));
  if (count < SHORTEST_TAIL) return null;
  const tail = largestValues(weights, count + 1);
  const excesses = tail.subarray(1).map((weight) => weight - tail[0]);
  const quartile = excesses[Math.floor(count / 4 + 0.5) - 1];
  if (quartile <= 1e-12 * tail[0]) return null;
  const shape = (count * paretoShape(excesses, quartile) + PRIOR_COUNT / 2) / (count + PRIOR_COUNT);
  return Number.isFinite(shape) ? shape : null;
}
