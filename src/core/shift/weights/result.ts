import type { PerSide } from '../../sides';
import type { Status } from '../../status';

/** Estimates of q₁/q₀ at every row used. One constant scales both sides, to a mean of 1 over training rows. */
export interface Weights {
  /** logistic, gaussian, ulsif, kliep, kmm, none or column. */
  method: string;
  values: PerSide<Float64Array>;
  /** What the estimator chose for itself, as a short phrase. */
  tuning: string;
  /** The largest training weights before any truncation, ascending, up to a factor. */
  untruncatedTail?: Float64Array;
  /** The largest ratio where the method gives it in closed form; Infinity if it has none. */
  exactM?: number;
}

export interface WeightsReport extends Status {
  method: string;
  tuning: string;
  effectiveRows: number;
  largest: number;
  /** Pareto k̂ of the largest weights before truncation; null where they are too few or too alike to have a tail. */
  paretoK: number | null;
  paretoLimit: number;
  /** False where the tail is too heavy or the effective rows too few; `reason` says which. */
  reliable: boolean;
  /** Training rows by weight; one more edge than counts, evenly spaced in the logarithm. */
  histogram: { edges: number[]; counts: number[] };
  /** Each input's distance from the test rows (KS or total variation), before and after weighting. */
  balance: { column: string; before: number; after: number }[];
}
