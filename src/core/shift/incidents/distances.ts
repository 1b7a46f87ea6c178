// How far apart two ascending samples lie, and how far they would by chance.
import { tabulate } from '../../numeric/buffers';
import { countBelow } from '../../numeric/summary';

/** The Kolmogorov-Smirnov distance; 0 where either sample is empty. */
export function distanceBetween(a: Float64Array, b: Float64Array): number {
  let largest = 0;
  for (let i = 0, j = 0; i < a.length && j < b.length;) {
    const value = Math.min(a[i], b[j]);
    while (a[i] === value) i++;
    while (b[j] === value) j++;
    largest = Math.max(largest, Math.abs(i / a.length - j / b.length));
  }
  return largest;
}

/** Samples of one distribution lie farther apart once in a thousand times: √(−ln(α/2)/2) · √(1/m + 1/n). */
export const chanceDistance = (m: number, n: number): number => 1.95 * Math.sqrt(1 / m + 1 / n);

/** How many entries equal `value`. */
export function countEqual(sorted: Float64Array, value: number): number {
  const first = sorted.length && countBelow(sorted, value);
  if (sorted[first] !== value) return 0;
  const next = value + Math.max(Math.abs(value) * Number.EPSILON, Number.MIN_VALUE);
  return countBelow(sorted, next) - first;
}

/** The share of the sample below `value`, with ties counted half. A gap stays one. */
export function rankIn(sorted: Float64Array, value: number): number {
  return Number.isNaN(value)
    ? NaN
    : (countBelow(sorted, value) + countEqual(sorted, value) / 2) / sorted.length;
}

/** The entry nearest to `value`. */
export function nearestIn(sorted: Float64Array, value: number): number {
  const above = countBelow(sorted, value);
  return above === sorted.length || value - sorted[above - 1] < sorted[above] - value
    ? sorted[above - 1]
    : sorted[above];
}

const QUANTILES = 49;

/** The entries at 2%, 4% and so on to 98%. */
export function quantilesOf(sorted: Float64Array): Float64Array {
  return tabulate(QUANTILES, (k) => sorted[Math.floor(((k + 1) * sorted.length) / (QUANTILES + 1))]);
}

export const distinctOf = (sorted: Float64Array): Float64Array =>
  sorted.filter((value, i) => i === 0 || value !== sorted[i - 1]);
