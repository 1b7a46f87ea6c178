// Whether a model is probably worse than its tolerance allows, in MSE or the error rate.
import { quantileOf } from '../forecast/range/mixture';
import { normalTail } from '../numeric/distributions';
import { sum } from '../numeric/summary';
import { workingScale } from './scale';
import { labelledNear, missOf, rangeOf, type Series } from './series';

/** The chance that a steady stream ever raises a performance alert is at most this. */
const FALSE_ALARMS = 0.08;
/** Half of that chance is spent on this many first batches. */
const HALF_SPENT = 12;
/** The labelled batches that are pooled, in each of the tests against the reference. */
const POOLS = [1, 3, 12];

/** The loss of MSE is itself, and that of accuracy the error rate. The map is its own inverse. */
export const lossOf = ({ metric }: Pick<Series, 'metric'>, value: number): number =>
  metric.better === 'higher' ? 1 - value : value;

/** The level of batch `at`'s tests. The levels of an endless stream add up to `FALSE_ALARMS`. */
const levelAt = (at: number): number =>
  (FALSE_ALARMS * HALF_SPENT) / ((at + HALF_SPENT) * (at + HALF_SPENT + 1));

/** The p-value of the labelled batches' loss, if they were drawn as the reference was. */
function labelsPValue(series: Series, reference: number, at: number, horizon: number): number {
  const { metric, rowVariance, referenceRows } = series;
  const { forward } = workingScale(metric);
  const near = labelledNear(series, at, horizon).map(({ labelled: { rows, observed, spread } }) => ({
    precision: rows / (rowVariance * spread),
    excess: (metric.better === 'higher' ? -1 : 1) * (forward(observed) - forward(reference)),
  }));
  const pValues = POOLS.map((count) => {
    const pool = near.slice(0, count);
    const precision = sum(pool.map((one) => one.precision));
    const excess = sum(pool.map((one) => one.precision * one.excess)) / precision;
    return normalTail(excess / Math.sqrt(1 / precision + rowVariance / referenceRows));
  });
  return near.length > 0 ? POOLS.length * Math.min(...pValues) : 1;
}

/**
 * The loss must more likely than not be past the limit, both on these rows and on others like them. The inputs or
 * the labels must also rule out a steady stream, in which chance alone would pass any limit sooner or later.
 * `shiftPValue` is that of the batch's inputs.
 */
export function isWorse(
  series: Series,
  tolerance: number,
  { at, horizon, shiftPValue }: { at: number; horizon: number; shiftPValue: number },
): boolean {
  const [point, range] = [series.points[at], rangeOf(series, at, horizon)];
  const { reference } = series;
  if (reference === null) return false;
  const limit = tolerance * lossOf(series, reference);
  if (!point || !range || !(lossOf(series, range.estimate) > limit)) return false;
  const { forward, back } = workingScale(series.metric);
  const miss = missOf(series, at, horizon);
  if (miss && lossOf(series, back(forward(point.forecast.estimate) + quantileOf(miss, 0.5))) <= limit)
    return false;
  return (
    2 * Math.min(shiftPValue, labelsPValue(series, reference, at, horizon)) <= levelAt(at - series.start)
  );
}
