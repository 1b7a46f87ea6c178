// A forecast of each row's loss, as the forecast of a metric: a mean over rows, perhaps in units of the target's own.
import { lossUnit, rowLosses } from '../../metrics/measure';
import type { LossMetric } from '../../metrics/metric';
import { meanOf } from '../../metrics/row-weights';
import { indicesBetween, pick } from '../../numeric/buffers';
import { clamp, effectiveRows, mean, weightedMean } from '../../numeric/summary';
import { type PerSide, perSide, type Side } from '../../sides';
import type { MetricForecast } from '../forecast';
import { atLabelledRows } from '../labels/labelled-rows';
import type { ScoredRows } from '../scored-rows';
import type { LossForecast } from './loss-forecast';

/** What all of a model's metrics are forecast from. */
export interface RegressionRows {
  scored: ScoredRows;
  testRows: number;
  squared: LossForecast;
  /** The prediction less the target, as expected at each scored row. */
  errors: PerSide<Float64Array>;
  /** The errors hold a fault's price, which is worked out and not extrapolated. */
  isPriced: boolean;
}

/** The forecast of a relative metric's unit counts as this many labels. */
const UNIT_LABELS = 10;

/** Each row's sample weight over `average`, which is their own mean unless it is given. */
export function massesOf(
  count: number,
  weights?: Float64Array,
  average = weights && mean(weights),
): Float64Array {
  return weights && average
    ? weights.map((weight) => weight / average)
    : new Float64Array(count).fill(weights ? 0 : 1);
}

type UnitOf = (prediction: Float64Array, squared: Float64Array, weights?: Float64Array) => number;

/** The variance or the mean size to expect of the target, at rows with these predictions and squared errors. */
function unitForecaster(metric: LossMetric, { scored, errors }: RegressionRows, side: Side): UnitOf {
  const { prediction: own, sampleWeight } = scored[side];
  const [centre, level] = [meanOf(own, sampleWeight), meanOf(errors[side], sampleWeight)];
  const gaps = own.map((value) => value - centre);
  const moment = (other: Float64Array): number =>
    meanOf(
      gaps.map((gap, i) => gap * other[i]),
      sampleWeight,
    );
  const slope = clamp(moment(errors[side]) / moment(gaps) || 0, -1, 1 / 2);
  const hasOneSign =
    scored.train.y.every((label) => label >= 0) || scored.train.y.every((label) => label <= 0);
  return (prediction, squared, weights) => {
    if (metric.relativeTo === 'size') {
      // E|m + ε| is about √(m² + (E|ε|)²).
      const sizes = prediction.map((value, i) =>
        Math.hypot(value - level, hasOneSign ? 0 : Math.sqrt((2 * squared[i]) / Math.PI)),
      );
      return meanOf(sizes, weights);
    }
    // For y = f − e: Var y = Var f − 2·Cov(f, e) + Var e.
    const middle = meanOf(prediction, weights);
    const spread = meanOf(
      prediction.map((value) => (value - middle) ** 2),
      weights,
    );
    const meanSquare = meanOf(squared, weights);
    return (1 - 2 * slope) * spread + Math.max(meanSquare / 10, meanSquare - level ** 2);
  };
}

/** The same for test rows, scaled so that it would have been right for the training rows. 1 for a plain metric. */
function unitOnTest(metric: LossMetric, rows: RegressionRows): UnitOf {
  if (!metric.relativeTo) return () => 1;
  const { y, prediction, weight, sampleWeight } = rows.scored.train;
  const weights = weight.map((value, i) => Math.sqrt(value) * (sampleWeight?.[i] ?? 1));
  const expected = unitForecaster(metric, rows, 'train')(prediction, rows.squared.expected.train, weights);
  const factor = (lossUnit(metric, y, weights) / expected) ** (y.length / (y.length + UNIT_LABELS)) || 1;
  const onTest = unitForecaster(metric, rows, 'test');
  return (...given) =>
    metric.relativeTo === 'variance' && rows.testRows < 2 ? NaN : factor * onTest(...given) || NaN;
}

export function lossMetricForecast(
  metric: LossMetric,
  forecast: LossForecast,
  rows: RegressionRows,
): MetricForecast {
  const { loss, expected, scatter } = forecast;
  const { train, test } = rows.scored;
  const squared = rows.squared.expected.test;
  const unitOf = unitOnTest(metric, rows);
  const centreOn = (places: Uint32Array): number => {
    const weights = test.sampleWeight && pick(test.sampleWeight, places);
    const unit = unitOf(pick(test.prediction, places), pick(squared, places), weights);
    return Math.log(meanOf(pick(expected.test, places), weights) / unit);
  };
  const [meanLoss, unit] = [
    meanOf(expected.test, test.sampleWeight),
    unitOf(test.prediction, squared, test.sampleWeight),
  ];
  // What the noise in one row's target adds to the variance of the unit's logarithm.
  const noise = meanOf(squared, test.sampleWeight) / unit ** (metric.relativeTo === 'size' ? 2 : 1);
  const unitScatter =
    { none: 0, size: noise, variance: Math.min(2, 4 * noise) }[metric.relativeTo ?? 'none'] || 0;
  const unitVariance = unitScatter * (1 / rows.testRows + (1 / effectiveRows(train.weight) || 1));
  const masses = perSide((side) => massesOf(rows.scored[side].rows.length, rows.scored[side].sampleWeight));
  const sd = Math.sqrt(forecast.logSd ** 2 + Math.log1p(unitVariance));
  return {
    metric,
    centre: centreOn(indicesBetween(0, test.rows.length)),
    sd,
    badSd: Math.hypot(sd, forecast.tailSd),
    toMetric: (value) => metric.fromMeanLoss(Math.exp(value)),
    driftScale: metric.power / 2,
    residuals: loss.map((value, i) => (masses.train[i] * (value - expected.train[i])) / meanLoss || 0),
    rowVariance: (scatter + unitScatter) * weightedMean(masses.test, masses.test),
    ownSd: forecast.ownSd,
    centreOn,
    termsOf(labelled) {
      const { labels, scores, sampleWeights } = labelled;
      const own = massesOf(labels.length, sampleWeights, test.sampleWeight && mean(test.sampleWeight));
      // The labels correct the unit too.
      const seen = metric.relativeTo
        ? lossUnit(metric, labels, sampleWeights) /
          unitOf(scores.data, atLabelledRows(squared, labelled), sampleWeights)
        : 1;
      const corrected = unit * (seen ** (labels.length / (labels.length + UNIT_LABELS)) || 1);
      const terms = atLabelledRows(expected.test, labelled).map((value, k) => (own[k] * value) / unit);
      return {
        actual: rowLosses(metric, labels, scores.data).map((value, k) => (own[k] * value) / corrected),
        expected: terms,
        variance: terms.map((value) => (scatter + unitScatter) * value * value),
      };
    },
    rowLoss: metric.relativeTo ? null : { loss, expected, toMetric: metric.fromMeanLoss },
    ratioLosses(labelled) {
      const actual = perSide((side) => rowLosses(metric, labelled[side].y, labelled[side].prediction));
      const sizeOf = (values: Float64Array): Float64Array =>
        values.map((value) => (metric.relativeTo === 'size' ? Math.abs(value) : 1));
      const size = {
        actual: perSide((side) => sizeOf(labelled[side].y)),
        expected: perSide((side) => sizeOf(labelled[side].prediction)),
      };
      return [{ loss: { actual, expected }, size }];
    },
  };
}
