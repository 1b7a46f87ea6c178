// What regression and classification forecasts have in common, and all that the rest of evaluation sees.
import type { Folds } from '../table/folds/folds';
import { badSide } from '../metrics/catalog';
import type { Metric } from '../metrics/metric';
import { Z_90 } from '../numeric/distributions';
import { dot } from '../numeric/summary';
import type { MetricId } from '../options';
import type { PerSide } from '../sides';
import type { LabelledRows, ScoredModel } from './scored-model';
import type { ScoredRows } from './scored-rows';

/** Each labelled row's term of a metric, beside what the forecast expected of it. */
export interface RowTerms {
  actual: Float64Array;
  expected: Float64Array;
  /** Of `actual` about `expected`. */
  variance: Float64Array;
}

/** A metric that is a function of the mean of a loss at each row. */
interface RowLoss {
  /** Of the scored training rows. */
  loss: Float64Array;
  expected: PerSide<Float64Array>;
  toMetric: (meanLoss: number) => number;
}

/** A value at each scored row, and its forecast. The actual one is NaN where a row has no label. */
export interface RowValues {
  actual: PerSide<Float64Array>;
  expected: PerSide<Float64Array>;
}

/** Σ loss ÷ Σ size over some rows rises as a metric gets worse there. Neither is ever negative. */
export interface RatioLoss {
  loss: RowValues;
  size: RowValues;
}

/** Some of the scored rows, by their places, and how many test rows of the whole file those stand for. */
export interface Part {
  places: PerSide<Uint32Array>;
  testRows: number;
}

/**
 * One model's forecast in one metric. Its error is taken as normal on a working scale: the logarithm of the
 * mean loss for regression, and the metric itself for classes and for a bias.
 */
export interface MetricForecast {
  metric: Metric;
  centre: number;
  sd: number;
  /** The same on the bad side, which is longer where a few large losses make up the mean. */
  badSd: number;
  /** It falls for R². */
  toMetric: (value: number) => number;
  /** How far one unit of drift moves the working scale; see plan.ts. */
  driftScale: number;
  /** Each scored training row's term less its expected one, on the working scale. */
  residuals: Float64Array;
  /** The variance that one labelled test row has, on the working scale. */
  rowVariance: number;
  /** The part of `sd` that no other model's forecast shares. */
  ownSd: number;
  /** The centre for some of the scored test rows. */
  centreOn: (places: Uint32Array) => number;
  termsOf: (labelled: LabelledRows) => RowTerms;
  /** Null for a metric such as AUC, which is no mean over rows. */
  rowLoss: RowLoss | null;
  /** One for each way of being worse. `labelled` is the model's `scored`, with the test labels. */
  ratioLosses: (labelled: ScoredRows) => RatioLoss[];
}

export interface ModelForecast {
  model: ScoredModel;
  scored: ScoredRows;
  /** How many test rows it scores in all. */
  testRows: number;
  /** The first is the mean of `scored`'s loss: MSE or accuracy. */
  metrics: MetricForecast[];
  /** π₁/π₀, where the shift is a change in the classes' shares. */
  priorRatios: Float64Array | null;
  /** The forecast for a part, in one metric or all, corrected by the part's own training rows. */
  within: (part: Part, only?: MetricId) => ModelForecast;
}

export const isOnLogScale = (metric: Metric): boolean => metric.task === 'regression' && !metric.signed;

/** Whether the working scale gets worse upward from the forecast, or downward. */
export function badWay({ metric, centre }: Pick<MetricForecast, 'metric' | 'centre'>): 1 | -1 {
  return isOnLogScale(metric) ? 1 : badSide(metric, centre);
}

export type RowMetric = MetricForecast & { rowLoss: RowLoss };

/** That metric if it is a mean over rows, and else the first that is. */
export function rowMetricOf({ metrics }: ModelForecast, id: MetricId): RowMetric {
  const means = metrics.filter((one): one is RowMetric => one.rowLoss !== null);
  return means.find(({ metric }) => metric.id === id) ?? means[0];
}

/** Rows in time order are correlated with their neighbours, so they are pooled into this many blocks. */
const TIME_BLOCKS = 30;

/**
 * Kish's design effect: the variance of a sum of these terms when each unit's rows move together, over its
 * variance were the rows independent.
 */
export function designEffect(terms: Float64Array, { by, unitOf, units }: Folds): number {
  if (by === 'row') return 1;
  const clusters = by === 'time' ? Math.min(units, TIME_BLOCKS) : units;
  const totals = new Float64Array(clusters);
  terms.forEach((term, i) => (totals[Math.floor((unitOf[i] * clusters) / units)] += term));
  return Math.max(1, dot(totals, totals) / dot(terms, terms) || 1);
}

/**
 * A sample that misses the tail understates its own variance too. By the Edgeworth expansion of a studentised
 * mean, the upper limit lies (2z² + 1)/6 times the mean's skewness farther out; this is that as a factor.
 */
export function tailStretch(skewness: number): number {
  return 1 + (skewness * (2 * Z_90 ** 2 + 1)) / (6 * Z_90);
}

export function onWorkingScale(metric: Metric, value: number): number {
  return metric.task === 'regression' && isOnLogScale(metric) ? Math.log(metric.toMeanLoss(value)) : value;
}
