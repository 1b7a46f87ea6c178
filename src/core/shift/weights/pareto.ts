import { tabulate } from '../../numeric/buffers';
import { dot, maximum, sum } from '../../numeric/summary';

const SHORTEST_TAIL = 5;
/** Keeps a ratio finite. */
const LARGEST_LOG_RATIO = 300;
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

/** The largest min(n/5, 3√n) values and the one below them, ascending. */
export function tailOf(values: Float64Array): Float64Array {
  return largestValues(values, Math.ceil(Math.min(values.length / 5, 3 * Math.sqrt(values.length))) + 1);
}

/** The tail of the ratios, relative to its lowest. */
export function tailOfLogRatios(logRatios: Float64Array): Float64Array {
  const tail = tailOf(logRatios);
  return tail.map((value) => Math.exp(Math.min(LARGEST_LOG_RATIO, value - tail[0])));
}

/** k̂ of a tail; null where it is too short, or so tied that it has no shape. */
export function paretoTailIndex(tail: Float64Array): number | null {
  const count = tail.length - 1;
  if (count < SHORTEST_TAIL) return null;
  const excesses = tail.subarray(1).map((weight) => weight - tail[0]);
  const quartile = excesses[Math.floor(count / 4 + 0.5) - 1];
  if (quartile <= 1e-12 * tail[0]) return null;
  const shape = (count * paretoShape(excesses, quartile) + PRIOR_COUNT / 2) / (count + PRIOR_COUNT);
  return Number.isFinite(shape) ? shape : null;
}
