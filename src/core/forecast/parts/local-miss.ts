// What the training rows of one part of the table show of the forecast's miss there.
import { Z_90 } from '../../numeric/distributions';
import { effectiveRows, weightedMean } from '../../numeric/summary';
import type { Folds } from '../../table/folds/folds';
import { designEffect } from '../forecast';

/** All that is known of a part with no training rows: its loss is within 3 times its forecast, at 90%. */
export const PART_LOG_SD = Math.log(3) / Z_90;
/** The same in standard deviations of one row's term: ten points, at an accuracy of 87%. */
export const PART_SD = 0.3;

export interface Miss {
  value: number;
  variance: number;
}

/** What rows that do not define the metric show. */
export const NO_MISS: Miss = { value: NaN, variance: Infinity };

/** The weighted mean of `residuals`. A few like rows would understate its variance, so a row's is at least `least`. */
export function meanMiss(residuals: Float64Array, weights: Float64Array, folds: Folds, least: number): Miss {
  const value = weightedMean(residuals, weights);
  const gaps = residuals.map((residual) => residual - value);
  const squares = gaps.map((gap) => gap * gap);
  const scatter = weightedMean(
    squares,
    weights.map((weight) => weight * weight),
  );
  return { value, variance: (designEffect(gaps, folds) * Math.max(least, scatter)) / effectiveRows(weights) };
}

/** After a normal prior about 0. */
export function shrunk({ value, variance }: Miss, priorSd: number): Miss {
  const prior = priorSd ** 2;
  const trust = prior / (prior + variance);
  return Number.isFinite(trust * value)
    ? { value: trust * value, variance: trust * variance }
    : { value: 0, variance: prior };
}
