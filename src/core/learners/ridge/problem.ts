import type { Folds } from '../../table/folds/folds';
import type { Matrix } from '../../numeric/matrix';
import { evenlySpaced, mean } from '../../numeric/summary';
import type { PerSide } from '../../sides';

/** What the search for a model sees: every row, or a seeded sample of a large file. Never a test label. */
export interface RegressionProblem {
  x: PerSide<Matrix>;
  /** The training target, transformed if asked and less its mean. It is the first of `responses`. */
  y: Float64Array;
  /** Every criterion is summed over these. Only three or more classes have several. */
  responses: Float64Array[];
  /** The training rows' importance weights, with mean 1. */
  importance: Float64Array;
  folds: Folds;
  /** For each training row, a fold below `FOLDS` that holds its whole unit. */
  foldOf: Uint8Array;
  seed: number;
}

export const FOLDS = 4;

/** Groups and times are held out a fold at a time; rows and repeats one at a time, in closed form. */
export function holdsOutFolds({ by }: Folds): boolean {
  return by === 'group' || by === 'time';
}

/** Three to a decade, rounded so that they can be shown and typed back. */
export const RIDGES = evenlySpaced(-4, 6, 31).map((power) => Number((10 ** power).toPrecision(2)));

/** V = W^γ, rescaled to mean 1 so that λ means the same at every γ. */
export function flatten(importance: Float64Array, flattening: number): Float64Array {
  const powers = importance.map((weight) => weight ** flattening);
  const average = mean(powers);
  return powers.map((power) => power / average);
}
