// A forecast's one distribution, which is its sampling error plus a drift, and the points that are read from it.
import { Z_90 } from '../../numeric/distributions';
import { clamp } from '../../numeric/summary';
import { badWay, isOnLogScale, type MetricForecast } from '../forecast';
import type { Interval } from '../result';
import { type Mixture, quantileOf, scaledWithNoise } from './mixture';

/** Corrections to a forecast on its working scale, positive toward the bad side. */
export interface Points {
  /** The ends of the 90% range. */
  good: number;
  bad: number;
  /** The one-sided 90% point. */
  planFor: number;
}

/** A forecast's error if the relation is unchanged, and the size of one unit of drift. */
export interface Spread {
  sd: number;
  /** The same on the bad side, which is longer where a few large losses make up the mean. */
  badSd: number;
  driftScale: number;
}

/** How much of the 10% that a range leaves out may lie on its good side. */
const GOOD_TAILS = [0.05, 0.04, 0.03, 0.02, 0.01];

/** The shortest 90% range that holds `within`. Of a skewed distribution it leaves out more on the long side. */
export function pointsOf(
  quantile: (share: number) => number,
  within = { good: Infinity, bad: -Infinity },
): Points {
  const ranges = GOOD_TAILS.map((tail) => ({
    good: Math.min(within.good, quantile(tail)),
    bad: Math.max(within.bad, quantile(0.9 + tail)),
  }));
  const shortest = ranges.reduce((best, one) => (one.bad - one.good < best.bad - best.good ? one : best));
  return { ...shortest, planFor: quantile(0.9) };
}

const ifUnchanged = ({ sd, badSd }: Spread): Omit<Points, 'planFor'> => ({
  good: -Z_90 * sd,
  bad: Z_90 * badSd,
});

export function rangeOf(spread: Spread, drift: Mixture): Points {
  const [good, bad] = [spread.sd, spread.badSd].map((sd) =>
    scaledWithNoise(drift, spread.driftScale, sd * sd),
  );
  return pointsOf((share) => quantileOf(share < 0.5 ? good : bad, share), ifUnchanged(spread));
}

/** A correction to a logarithm is held to this, so that its exponential stays finite. */
const WIDEST = 20;

/** `valueAt` gives the metric under a correction. It may fall as that rises. */
export function inMetric(
  valueAt: (correction: number) => number,
  estimate: number,
  { good, bad, planFor }: Points,
): Interval & { planFor: number } {
  const [middle, point, ...ends] = [estimate, planFor, good, bad].map(valueAt);
  return { estimate: middle, low: Math.min(...ends), high: Math.max(...ends), planFor: point };
}

export const eitherWay = (drift: Mixture): Mixture =>
  drift.flatMap((part) =>
    [1, -1].map((sign) => ({ ...part, weight: part.weight / 2, mean: sign * part.mean })),
  );

/** A bias is worse either way, and may drift either way. */
export const driftIn = ({ metric }: MetricForecast, drift: Mixture): Mixture =>
  metric.better === 'zero' ? eitherWay(drift) : drift;

export function forecastRange(
  forecast: MetricForecast,
  drift: Mixture,
): Interval & { planFor: number; ifUnchanged: Omit<Interval, 'estimate'> } {
  const most = isOnLogScale(forecast.metric) ? WIDEST : Infinity;
  const valueAt = (correction: number): number =>
    forecast.toMetric(forecast.centre + badWay(forecast) * clamp(correction, -most, most));
  const { low, high } = inMetric(valueAt, 0, { ...ifUnchanged(forecast), planFor: 0 });
  return { ...inMetric(valueAt, 0, rangeOf(forecast, driftIn(forecast, drift))), ifUnchanged: { low, high } };
}
