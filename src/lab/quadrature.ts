// Trapezoid rules. On a smooth integrand that dies away at both ends their error falls exponentially.
import { tabulate } from '../core/numeric/buffers';
import { sum } from '../core/numeric/summary';
import type { Normal } from '../core/shift/weights/gaussian-ratio';

/** A distribution as points, with shares that sum to 1. */
export interface Rule {
  points: Float64Array;
  shares: Float64Array;
}

function ruleOf(points: Float64Array, densities: Float64Array): Rule {
  const total = sum(densities);
  return { points, shares: densities.map((density) => density / total) };
}

/** `detail` is the distance over which the integrand, apart from the density, can change its shape. */
export function gaussianRule({ mean, sd }: Normal, detail = Infinity): Rule {
  const step = 1 / (1.25 + sd / detail);
  const half = Math.ceil(7 / step);
  const scores = tabulate(2 * half + 1, (i) => (i - half) * step);
  return ruleOf(
    scores.map((z) => mean + sd * z),
    scores.map((z) => Math.exp(-(z * z) / 2)),
  );
}

/** The sum of `count` squares of N(0, sd²), on points evenly spaced in its logarithm. */
export function sumOfSquaresRule(count: number, sd: number): Rule {
  const width = Math.sqrt(2 / count);
  const step = Math.min(0.4, 0.6 * width);
  // The density of the logarithm has a long left tail where there are few terms.
  const low = -7 * width - 50 / count;
  const high = Math.min(4.2, 7 * width);
  const logs = tabulate(Math.ceil((high - low) / step) + 1, (i) => low + i * step);
  return ruleOf(
    logs.map((t) => count * sd * sd * Math.exp(t)),
    logs.map((t) => Math.exp((count / 2) * (t - Math.expm1(t)))),
  );
}

export function expectation({ points, shares }: Rule, valueAt: (x: number, index: number) => number): number {
  let total = 0;
  for (let i = 0; i < points.length; i++) total += shares[i] * valueAt(points[i], i);
  return total;
}
