import { INDEPENDENT } from '../weights/design-effect';
import type { ShiftTest } from './comparison';

/** Lattices up to this many points are walked for an exact Kolmogorov-Smirnov p-value. */
const EXACT_KS_POINTS = 40_000;

/** `count` of `total` rows have some property. */
export interface Tally {
  count: number;
  total: number;
}

/** The tally as if made of independent rows (Rao and Scott, 1981). */
export function independentTally({ count, total }: Tally, designEffect: number): Tally {
  return { count: Math.round(count / designEffect), total: Math.max(1, Math.round(total / designEffect)) };
}

/** The share of orderings of two samples whose distributions part by `distance` or more. */
function exactKsTail(distance: number, n: number, m: number): number {
  const limit = Math.round(distance * n * m);
  if (limit === 0) return 1;
  // Outside the band |i·m − j·n| < limit, every path has reached the limit.
  const reached = new Float64Array(m + 1).fill(1);
  reached[0] = 0;
  for (let i = 0, first = 0; i <= n; i++) {
    for (; i * m - first * n >= limit; first++) reached[first] = 1;
    for (let j = Math.max(1, first); j <= m && j * n - i * m < limit; j++)
      reached[j] = (i * reached[j] + j * reached[j - 1]) / (i + j);
  }
  return reached[m];
}

/** The columns of a wide table share a few sizes and distances. */
const knownTails = new Map<string, number>();
const MOST_KNOWN_TAILS = 4096;

function cachedKsTail(distance: number, n: number, m: number): number {
  const key = `${n} ${m} ${Math.round(distance * n * m)}`;
  const tail = knownTails.get(key) ?? exactKsTail(distance, n, m);
  if (knownTails.size >= MOST_KNOWN_TAILS) knownTails.clear();
  knownTails.set(key, tail);
  return tail;
}

/** Two-sided, for samples of n and m values. Ties make it conservative. */
export function ksPValue(distance: number, n: number, m: number): number {
  if (n * m <= EXACT_KS_POINTS) return cachedKsTail(distance, n, m);
  // Kolmogorov's series, with Stephens' correction for the sample size.
  const root = Math.sqrt((n * m) / (n + m));
  const lambda = (root + 0.12 + 0.11 / root) * distance;
  if (lambda < 0.2) return 1;
  let tail = 0;
  for (let k = 30; k > 0; k--) tail = 2 * Math.exp(-2 * (k * lambda) ** 2) - tail;
  return Math.min(1, tail);
}

/** Fisher's exact test, one-sided: the chance that `first` holds so many of the two counts, or more. */
export function excessPValue(first: Tally, second: Tally): number {
  const marked = first.count + second.count;
  const lowest = Math.max(0, marked - second.total);
  const highest = Math.min(marked, first.total);
  const mode = Math.floor(((marked + 1) * (first.total + 1)) / (first.total + second.total + 2));
  const nextRatio = (k: number): number =>
    ((first.total - k) * (marked - k)) / ((k + 1) * (second.total - marked + k + 1));
  let all = 0;
  let tail = 0;
  const add = (k: number, chance: number): void => {
    all += chance;
    if (k >= first.count) tail += chance;
  };
  // Chances relative to the mode's need no factorials, and soon vanish on both sides of it.
  for (let k = mode, chance = 1; k <= highest && chance > 1e-300; chance *= nextRatio(k++)) add(k, chance);
  for (let k = mode - 1, chance = 1; k >= lowest && chance > 1e-20; k--) add(k, (chance /= nextRatio(k)));
  return tail / all;
}

/** Two-sided: whether two shares differ. */
export function sharesPValue(first: Tally, second: Tally): number {
  const firstIsHigher = first.count * second.total >= second.count * first.total;
  return Math.min(1, 2 * (firstIsHigher ? excessPValue(first, second) : excessPValue(second, first)));
}

/** Null where neither side has a gap. */
export function missingRateTest(train: Tally, test: Tally, designEffect = INDEPENDENT): ShiftTest | null {
  if (train.count + test.count === 0) return null;
  const effect = Math.abs(test.count / test.total - train.count / train.total);
  return {
    measure: 'missing-rate',
    effect,
    pValue: sharesPValue(
      independentTally(train, designEffect.train),
      independentTally(test, designEffect.test),
    ),
  };
}

/** Holm's step-down correction for testing all of these at once. */
export function holm(pValues: readonly number[]): number[] {
  const order = pValues.map((_, i) => i).sort((a, b) => pValues[a] - pValues[b]);
  const adjusted = [...pValues];
  let largest = 0;
  order.forEach((index, rank) => {
    largest = Math.max(largest, Math.min(1, (pValues.length - rank) * pValues[index]));
    adjusted[index] = largest;
  });
  return adjusted;
}
