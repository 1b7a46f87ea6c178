// The mean of prediction less target: the loss models' own estimate, corrected by what it misses in training.
import { rowLosses } from '../../metrics/measure';
import type { LossMetric } from '../../metrics/metric';
import { meanOf } from '../../metrics/row-weights';
import { pick } from '../../numeric/buffers';
import { clamp, mean, weightedMean } from '../../numeric/summary';
import { perSide } from '../../sides';
import { designEffect, type MetricForecast } from '../forecast';
import { atLabelledRows } from '../labels/labelled-rows';
import { meanMiss, PART_SD, shrunk } from '../parts/local-miss';
import type { LossForecast } from './loss-forecast';
import { massesOf, type RegressionRows } from './metric-forecast';

/** In units of RMSE. A drift of 1 raises the MSE e times, and a bias of 1.3 would do that alone. */
const DRIFT_SCALE = 0.65;

/** `absolute` is the forecast of the absolute error. */
export function biasForecast(
  metric: LossMetric,
  absolute: LossForecast,
  { scored, testRows, squared, errors, isPriced }: RegressionRows,
): MetricForecast {
  const { train, test, folds } = scored;
  const masses = perSide((side) => massesOf(scored[side].rows.length, scored[side].sampleWeight));
  const actual = rowLosses(metric, train.y, train.prediction);
  const misses = actual.map((error, i) => error - errors.train[i]);
  const meanSquare = perSide((side) => meanOf(squared.expected[side], scored[side].sampleWeight));
  const rmse = Math.sqrt(meanSquare.test);
  const weightsTo = (power: number): Float64Array =>
    train.weight.map((weight, i) => weight ** power * masses.train[i]);
  const miss = shrunk(meanMiss(misses, weightsTo(1 / 2), folds, meanSquare.train), PART_SD * rmse);
  const centreOn = (places: ArrayLike<number>): number =>
    miss.value + meanOf(pick(errors.test, places), test.sampleWeight && pick(test.sampleWeight, places));
  const centre = miss.value + meanOf(errors.test, test.sampleWeight);
  const byWeights = weightedMean(actual, weightsTo(1));
  const rowVariance = mean(squared.expected.test.map((loss, i) => loss * masses.test[i] ** 2));
  // Half of a move from training rests on extrapolation, and so may half of the size that the error gains.
  const ownSd = isPriced
    ? (squared.ownSd / 2) * rmse
    : Math.sqrt((centre - byWeights) ** 2 + Math.max(0, meanSquare.test - meanSquare.train)) / 2 || 0;
  const sd = Math.sqrt(miss.variance + (designEffect(misses, folds) * rowVariance) / testRows + ownSd ** 2);
  return {
    metric,
    centre,
    sd,
    badSd: sd,
    toMetric: (value) => value,
    driftScale: DRIFT_SCALE * rmse,
    residuals: misses.map((value, i) => value * masses.train[i]),
    rowVariance,
    ownSd,
    centreOn,
    termsOf(labelled) {
      const { labels, scores, places, sampleWeights } = labelled;
      const own = massesOf(labels.length, sampleWeights, test.sampleWeight && mean(test.sampleWeight));
      return {
        actual: rowLosses(metric, labels, scores.data).map((error, k) => own[k] * error),
        expected: own.map(
          (mass, k) => mass * (places[k] < test.rows.length ? errors.test[places[k]] + miss.value : centre),
        ),
        variance: atLabelledRows(squared.expected.test, labelled).map((loss, k) => own[k] ** 2 * loss),
      };
    },
    rowLoss: null,
    // The share of the absolute error that lies on one side.
    ratioLosses(labelled) {
      const signed = perSide((side) => rowLosses(metric, labelled[side].y, labelled[side].prediction));
      const size = { actual: perSide((side) => signed[side].map(Math.abs)), expected: absolute.expected };
      return [1, -1].map((way) => ({
        size,
        loss: {
          actual: perSide((side) => signed[side].map((error) => Math.max(0, way * error))),
          expected: perSide((side) =>
            size.expected[side].map(
              (own, i) => (own + clamp(way * errors[side][i], -0.8 * own, 0.8 * own)) / 2,
            ),
          ),
        },
      }));
    },
  };
}
