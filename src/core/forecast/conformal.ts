// Weighted conformal prediction (Tibshirani et al., 2019): the quantile of held-out scores that a test row gets.
import type { Folds } from '../table/folds/folds';
import { pick } from '../numeric/buffers';
import { ascendingOrder, countBelow, effectiveRows } from '../numeric/summary';

const COVERAGE = 0.9;

/** Scores in ascending order, with the running total of their weights. */
export interface Calibration {
  scores: Float64Array;
  cumulative: Float64Array;
}

export function calibrate(scores: Float64Array, weights: Float64Array): Calibration {
  const order = ascendingOrder(scores);
  let total = 0;
  return { scores: pick(scores, order), cumulative: pick(weights, order).map((weight) => (total += weight)) };
}

/** The score that a new row of this weight stays within 90% of the time. Its own weight stands at infinity. */
export function conformalQuantile(
  { scores, cumulative }: Calibration,
  weight: number,
  coverage = COVERAGE,
): number {
  const needed = coverage * (cumulative[cumulative.length - 1] + weight);
  const place = countBelow(cumulative, needed * (1 - 1e-12));
  return place < scores.length ? scores[place] : Infinity;
}

/** The copies of a row are one observation, so a new row weighs as much as they do together. */
export function copiesPerRow({ by, unitOf, units }: Folds): number {
  return by === 'repeat' ? unitOf.length / units : 1;
}

/** (ΣW)²/ΣW² with the weights of a group's rows, or of a row's copies, added up. */
export function effectiveUnits(weights: Float64Array, { by, unitOf, units }: Folds): number {
  if (by === 'row' || by === 'time') return effectiveRows(weights);
  const totals = new Float64Array(units);
  weights.forEach((weight, i) => (totals[unitOf[i]] += weight));
  return effectiveRows(totals);
}
