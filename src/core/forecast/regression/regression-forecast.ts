// A regression model's forecast in each metric.
import { onScale, rowLosses } from '../../metrics/measure';
import type { LossMetric } from '../../metrics/metric';
import { type Matrix, someRows } from '../../numeric/matrix';
import { mse } from '../../metrics/squared-error';
import { indicesBetween, pick } from '../../numeric/buffers';
import { maximum, mean, weightedMean } from '../../numeric/summary';
import { type PerSide, perSide } from '../../sides';
import type { ModelForecast, Part } from '../forecast';
import { type LossModels, type LossParts, predictLosses } from '../../reference/loss-models';
import { biasForecast } from './bias-forecast';
import { localLoss } from './local-loss';
import { lossMetricForecast, type RegressionRows } from './metric-forecast';
import { lossEstimates } from './loss-estimates';
import { forecastLoss, type LossForecast, type LossSetting, noLoss } from './loss-forecast';
import { pairedLoss } from './paired-loss';
import { pricedLoss } from './priced-loss';
import { type Candidate, countScored, knownRows, type ScoredModel, type Study } from '../scored-model';
import { lossesOf, type ScoredRows, scoredWithin, scoreSample, withExpectedLoss } from '../scored-rows';

export interface RegressionForecast extends ModelForecast {
  /** The forecast of the squared error. */
  squared: LossForecast;
  /** The mean squared error that is left once the residuals' own pattern is taken out. */
  noise: number;
}

/** Each `loss` is as the loss models give it, for all the scored rows. */
function forecastOf(
  model: ScoredModel,
  whole: RegressionRows,
  metrics: { metric: LossMetric; loss: LossForecast }[],
  part?: Part,
): ModelForecast {
  const { scored, testRows } = whole;
  const every = { places: perSide((side) => indicesBetween(0, scored[side].rows.length)), testRows };
  // The loss models may not know that a row's loss goes with its sample weight.
  const local = part ?? (scored.train.sampleWeight && every);
  const own = part ? scoredWithin(scored, part.places) : scored;
  const corrected = new Map(
    [...new Set([whole.squared, ...metrics.map(({ loss }) => loss)])].map((loss) => [
      loss,
      local ? localLoss(loss, local, { train: scored.train, testRows }, own) : loss,
    ]),
  );
  const { places, testRows: count } = part ?? every;
  const rows: RegressionRows = {
    scored: own,
    testRows: count,
    squared: corrected.get(whole.squared) ?? whole.squared,
    errors: perSide((side) => pick(whole.errors[side], places[side])),
    isPriced: whole.isPriced,
  };
  return {
    model,
    scored: own,
    testRows: count,
    priorRatios: null,
    metrics: metrics.map(({ metric, loss }) => {
      const forecast = corrected.get(loss) ?? loss;
      return metric.signed
        ? biasForecast(metric, forecast, rows)
        : lossMetricForecast(metric, forecast, rows);
    }),
    within: (inner, only) =>
      forecastOf(
        model,
        whole,
        metrics.filter(({ metric }) => metric.id === (only ?? metric.id)),
        inner,
      ),
  };
}

/** A floor keeps a user's zero weights from leaving nothing to learn from. */
function importanceOf({ train }: ScoredRows): Float64Array {
  const floored = train.weight.map((weight) => Math.max(weight, 1e-30));
  const average = mean(floored);
  return floored.map((weight) => weight / average);
}

function onScaleOf(
  metric: LossMetric,
  scored: ScoredRows,
): { prediction: PerSide<Float64Array>; residuals: Float64Array } {
  const prediction = perSide((side) => onScale(metric, scored[side].prediction));
  return {
    prediction,
    residuals: onScale(metric, scored.train.y).map((label, i) => label - prediction.train[i]),
  };
}

function correctionFor(
  metric: LossMetric,
  study: Study,
  model: ScoredModel,
  problem: Pick<LossSetting, 'residuals' | 'importance'>,
): number {
  const { rows, labels, scores } = knownRows(study.labels, model.scores.train);
  const weights = rows.length < study.labels.length ? pick(study.weights.train, rows) : study.weights.train;
  const inSample = weightedMean(
    problem.residuals.map((residual) => Math.abs(residual) ** metric.power),
    problem.importance,
  );
  const correction = weightedMean(rowLosses(metric, labels, scores.data).map(Math.abs), weights) / inSample;
  return Number.isFinite(correction) ? correction : 1;
}

/** The mean squared error that is left once the residuals' own pattern is taken out. */
const noiseOf = (models?: LossModels | null): number =>
  models ? mean(models.residuals.map((residual, i) => (residual - models.heldOut.bias[i]) ** 2)) : 0;

/** `metrics` starts with MSE. */
export function forecastRegression(request: {
  study: Study;
  candidate: Candidate;
  metrics: LossMetric[];
}): RegressionForecast {
  const { study, metrics } = request;
  const { model, yardstick, optimism, lossModels, sound } = request.candidate;
  const { scored, places } = scoreSample(study, model);
  const unbroken = sound ? pick(sound.scores.data, scored.test.rows) : scored.test.prediction;
  const known = (yardstick ?? model).variance;
  const variance = perSide((side) =>
    known ? pick(known[side], places[side]) : new Float64Array(places[side].length),
  );
  const heaviest = maximum(study.weights.train);
  const importance = importanceOf(scored);
  const whole = {
    importance,
    optimism,
    folds: study.folds,
    variance: yardstick ? null : variance,
    testRows: countScored(model.scores.test),
    beyond: scored.test.weight.map((weight) => Number(weight > heaviest)),
  };
  const forecastIn = (metric: LossMetric): LossForecast => {
    const { prediction: given, residuals } = onScaleOf(metric, scored);
    const prediction = onScale(metric, unbroken);
    // To first order, an error in log(1 + y) is the error in y divided by 1 + y.
    const varianceOnScale = (value: number, i: number): number =>
      metric.scale === 'log' ? value * Math.exp(-2 * prediction[i]) : value;
    const unseenCost = study.unseenCost && pick(study.unseenCost, places.test).map(varianceOnScale);
    const correction = correctionFor(metric, study, model, { residuals, importance });
    const setting = { ...whole, residuals, unseenCost, correction };
    const models = lossModels[metric.scale];
    const priced = (loss: LossForecast, bias: Float64Array, gapShare: number): LossForecast => {
      if (!sound) return loss;
      const moves = given.test.map((value, i) => value - prediction[i]);
      // The truth follows the model for the share of its gap to the yardstick that it does not follow the yardstick.
      const unknown = Float64Array.from(
        scored.test.rows,
        (row) => (1 - gapShare) ** 2 * (sound.unknown?.[row] ?? 0),
      );
      return pricedLoss(loss, { moves, bias, variance: unknown.map(varianceOnScale) }, metric.power);
    };
    if (!models) return priced(noLoss(setting), new Float64Array(prediction.length), 0);
    const test = (parts[metric.scale] ??= predictLosses(models, {
      x: someRows(study.inputs.test, places.test),
      prediction,
      yardstick: yardstick && onScale(metric, pick(yardstick.scores.test.data, scored.test.rows)),
      variance: variance.test,
    }));
    const estimates = lossEstimates({ train: models.heldOut, test }, residuals, importance, metric.power);
    return priced(forecastLoss(setting, estimates, metric.power), test.bias, models.gapShare);
  };
  const parts: Partial<Record<LossMetric['scale'], LossParts>> = {};
  const made: Partial<Record<string, LossForecast>> = {};
  const losses = metrics.map((metric) => ({
    metric,
    loss: (made[`${metric.scale} ${metric.power}`] ??= forecastIn(metric)),
  }));
  const squared = losses[0].loss;
  const biases = { train: lossModels.same?.heldOut.bias, test: parts.same?.bias };
  const errors = perSide((side) =>
    scored[side].prediction.map(
      (value, i) => (side === 'test' ? value - unbroken[i] : 0) - (biases[side]?.[i] ?? 0),
    ),
  );
  const rows = {
    scored: withExpectedLoss(scored, squared.expected),
    testRows: whole.testRows,
    squared,
    errors,
    isPriced: sound !== undefined,
  };
  return { ...forecastOf(model, rows, losses), squared, noise: noiseOf(lossModels.same) };
}

/** The squared error of other predictions for the rows that `first` scores, with no loss models of their own. */
export function squaredErrorBeside(
  first: RegressionForecast,
  scores: PerSide<Matrix>,
): { scored: ScoredRows; logSd: number } {
  const sides = perSide((side) => {
    const [own, prediction] = [first.scored[side], scores[side].data];
    return { ...own, prediction, scores: scores[side], loss: lossesOf('regression', own.y, prediction) };
  });
  const scored = { ...first.scored, ...sides };
  const { prediction } = onScaleOf(mse, first.scored);
  const { expected, logSd } = pairedLoss(
    { squared: first.squared, prediction },
    onScaleOf(mse, scored),
    importanceOf(scored),
  );
  return { scored: withExpectedLoss(scored, expected), logSd };
}
