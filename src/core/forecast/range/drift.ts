// How far the relation between inputs and target may have drifted, which no forecast without labels can see.
// A drift is positive toward the bad side, in the logarithm of MSE or in standard deviations of one row's term.
import { sum } from '../../numeric/summary';
import { type Mixture, scaledWithNoise } from './mixture';

/** The drift is normal with mean centre + skew·√V and variance scale²·V: skewed, and with a heavy tail. */
export interface DriftShape {
  centre: number;
  skew: number;
  scale: number;
}

/** V is 4/χ²₄, as in Student's t with 4 degrees of freedom: the medians of six slices, and each one's weight. */
const SPREADS = [
  [0.514, 0.2],
  [0.86, 0.25],
  [1.38, 0.25],
  [2.31, 0.17],
  [4.143, 0.09],
  [9.315, 0.04],
];

/** A change that is nothing like the usual ones has this many times their size. Labels can then show anything. */
const VAGUE_SIZE = 4;

export function usualDrift({ centre, skew, scale }: DriftShape): Mixture {
  return SPREADS.map(([v, weight]) => ({
    weight,
    mean: centre + skew * Math.sqrt(v),
    variance: scale ** 2 * v,
  }));
}

export const rootMeanSquare = (drift: Mixture): number =>
  Math.sqrt(sum(drift.map(({ weight, mean, variance }) => weight * (mean ** 2 + variance))));

/** With these chances the drift is the usual one times `size`, or vague. Otherwise there is none. */
export function driftOf(shape: DriftShape, chances: { usual: number; vague: number }, size = 1): Mixture {
  const usual = scaledWithNoise(usualDrift(shape), size, 0);
  return [
    { weight: 1 - chances.usual - chances.vague, mean: 0, variance: 0 },
    ...usual.map((part) => ({ ...part, weight: chances.usual * part.weight })),
    { weight: chances.vague, mean: 0, variance: (VAGUE_SIZE * rootMeanSquare(usual)) ** 2 },
  ].filter(({ weight }) => weight > 1e-9);
}

/** For files that look like one random split, for any others, and where the training figure is itself in doubt. */
export const CHANCES = {
  none: { usual: 0.01, vague: 0.005 },
  shifted: { usual: 0.99, vague: 0.01 },
  flawed: { usual: 0.5, vague: 0.5 },
};
