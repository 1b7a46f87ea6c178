// One model's metric along a run of batches: each label-free forecast, corrected by the labels of all of them.
import { type Normal, quantileOf } from '../forecast/range/mixture';
import type { Evaluation, Interval } from '../forecast/result';
import { badSide } from '../metrics/catalog';
import type { Metric } from '../metrics/metric';
import { clamp } from '../numeric/summary';
import { DRIFT, expectedMiss, type Miss, type Step } from './drift';
import type { Figure, Yardstick } from './history';
import { workingScale } from './scale';

export interface Point extends Pick<Figure, 'rows' | 'forecast' | 'refit' | 'labelled'> {
  /** Labels correct only the batches of their own regime, so no correction crosses the start or end of a fault. */
  regime: string;
  isShifted: boolean;
}

export interface Series extends Pick<Yardstick, 'reference' | 'rowVariance' | 'driftUnit'> {
  metric: Metric;
  /** How many reference rows stand behind the forecasts. */
  referenceRows: number;
  /** The index of its period's first batch. */
  start: number;
  /** For each batch; undefined where it has no such figure. */
  points: (Point | undefined)[];
}

export interface LabelledPoint extends Point {
  index: number;
  labelled: NonNullable<Point['labelled']> & { observed: number };
}

/** The labelled batches of one's regime that lie nearest to it, among those up to `horizon`. Nearest first. */
export function labelledNear({ points }: Series, at: number, horizon: number): LabelledPoint[] {
  const found: LabelledPoint[] = [];
  for (let gap = 0; gap <= Math.max(at, horizon - at) && found.length < DRIFT.nearest; gap++) {
    for (const index of gap === 0 ? [at] : [at - gap, at + gap]) {
      const point = index <= horizon ? points[index] : undefined;
      if (point?.regime === points[at]?.regime && typeof point?.labelled?.observed === 'number')
        found.push({ ...point, index } as LabelledPoint);
    }
  }
  return found;
}

function stepOf({ metric, reference, start }: Series, { forecast, isShifted }: Point, index: number): Step {
  const { forward } = workingScale(metric);
  return {
    age: index - start,
    rise: forward(forecast.estimate) - forward(reference ?? forecast.estimate),
    isShifted,
  };
}

/** Changes whenever the labels do. */
export const basisOfLabels = (near: LabelledPoint[]): number =>
  near.reduce((total, { labelled }) => total + labelled.observed * labelled.rows, 0);

/** The way from a metric to the mean over rows that it follows from, and back. */
function meanMaps(metric: Metric): [(value: number) => number, (value: number) => number] {
  return 'toMeanLoss' in metric
    ? [metric.toMeanLoss, metric.fromMeanLoss]
    : [(value) => value, (value) => value];
}

/**
 * Observed less expected, on the working scale. That scale is curved, so a few labels would give a biased miss:
 * five right answers of five would read as a perfect model. The noisier they are, the more it is taken on the tangent.
 */
function missOn({ metric, rowVariance, driftUnit }: Series, labelled: LabelledPoint['labelled']): number {
  const [{ forward }, [toMean, fromMean]] = [workingScale(metric), meanMaps(metric)];
  const [observed, expected] = [toMean(labelled.observed), toMean(labelled.expected)];
  const trust = 1 / (1 + rowVariance / labelled.rows / (2 * driftUnit) ** 2);
  return (forward(fromMean(expected + trust * (observed - expected))) - forward(labelled.expected)) / trust;
}

/** The metric that batch `at` would have with endless rows, less its forecast. Null where no label bears on it. */
export function missOf(series: Series, at: number, horizon: number): Normal[] | null {
  const { rowVariance, driftUnit, referenceRows, points } = series;
  const [point, near] = [points[at], labelledNear(series, at, horizon)];
  if (!point || near.length === 0) return null;
  const misses = near.map((one): Miss => ({
    ...stepOf(series, one, one.index),
    value: missOn(series, one.labelled),
    samplingVariance: (rowVariance * one.labelled.spread) / one.labelled.rows,
    unlabelled: 1 - one.labelled.rows / one.rows,
  }));
  const refit = point.refit?.basis === basisOfLabels(near) ? point.refit.miss : undefined;
  const miss = expectedMiss(
    { ...stepOf(series, point, at), refit },
    misses,
    driftUnit,
    rowVariance / referenceRows,
  );
  return miss.every(({ weight, mean, variance }) => Number.isFinite(weight + mean + variance)) ? miss : null;
}

/** The metric on all of a batch's rows, if those with no label miss their forecast by this much. */
function withLabelledRows(
  metric: Metric,
  { rows, forecast }: Point,
  labelled: Point['labelled'],
  miss: number,
): number {
  const { forward, back } = workingScale(metric);
  if (!labelled || labelled.observed === null) return back(forward(forecast.estimate) + miss);
  // Exact for a mean over rows, and right to first order for a metric such as AUC.
  const [toMean, fromMean] = meanMaps(metric);
  const share = labelled.rows / rows;
  const [low, high] = metric.range.map(toMean).sort((a, b) => a - b);
  const [whole, expected] = [toMean(forecast.estimate), toMean(labelled.expected)];
  const rest = clamp((whole - share * expected) / (1 - share), low, high);
  const moved = toMean(back(forward(fromMean(rest)) + miss));
  const total = whole + share * (toMean(labelled.observed) - expected) + (1 - share) * (moved - rest);
  return fromMean(clamp(total, low, high));
}

/** The quantiles of batch `at`'s metric, by the labels of the batches up to `horizon`. Null where none bears on it. */
function quantilesOf(series: Series, at: number, horizon: number): ((share: number) => number) | null {
  const point = series.points[at];
  if (!point) return null;
  const labelled = at <= horizon ? point.labelled : null;
  const observed = labelled?.observed ?? null;
  const unlabelled = point.rows - (labelled && observed !== null ? labelled.rows : 0);
  if (observed !== null && unlabelled <= 0) return () => observed;
  const miss = missOf(series, at, horizon)?.map((normal) => ({
    ...normal,
    variance: normal.variance + series.rowVariance / unlabelled,
  }));
  return miss ? (share) => withLabelledRows(series.metric, point, labelled, quantileOf(miss, share)) : null;
}

/** With no label to go by, it is the label-free forecast. */
export function rangeOf(series: Series, at: number, horizon: number): Interval | null {
  const quantile = quantilesOf(series, at, horizon);
  if (!quantile) return series.points[at]?.forecast ?? null;
  return { estimate: quantile(0.5), low: quantile(0.05), high: quantile(0.95) };
}

/** The range with its one-sided 90% point, as an evaluation holds what labels say. Null where none bears on it. */
export function combinedOf(series: Series, at: number, horizon: number): Evaluation['combined'] {
  const quantile = quantilesOf(series, at, horizon);
  if (!quantile) return null;
  const [estimate, low, high] = [0.5, 0.05, 0.95].map(quantile);
  return { estimate, low, high, planFor: quantile(badSide(series.metric, estimate) > 0 ? 0.9 : 0.1) };
}
