// A regression model's forecast in each metric.
import { onScale, rowLosses } from '../../metrics/measure';
import type { LossMetric } from '../../metrics/metric';
import { pickRows } from '../../numeric/matrix';
import { pick } from '../../numeric/buffers';
import { maximum, mean, weightedMean } from '../../numeric/summary';
import { type PerSide, perSide } from '../../sides';
import type { MetricForecast, ModelForecast } from '../forecast';
import { atLabelledRows } from '../labels/labelled-rows';
import { type LossModels, type LossParts, predictLosses } from '../../reference/loss-models';
import { lossEstimates } from './loss-estimates';
import { forecastLoss, type LossForecast, type LossSetting, noLoss } from './loss-forecast';
import { pairedLoss } from './paired-loss';
import { type Candidate, countScored, knownRows, type ScoredModel, type Study } from '../scored-model';
import { type ScoredRows, scoreSample, withExpectedLoss } from '../scored-rows';

export interface RegressionForecast extends ModelForecast {
  /** One for each of `metrics`. */
  losses: LossForecast[];
  /** The mean squared error that is left once the residuals' own pattern is taken out. */
  noise: number;
}

function metricForecast(metric: LossMetric, forecast: LossForecast, { train }: ScoredRows): MetricForecast {
  const { loss, expected, scatter } = forecast;
  const meanLoss = mean(expected.test);
  return {
    metric,
    centre: Math.log(meanLoss),
    sd: forecast.logSd,
    badSd: Math.hypot(forecast.logSd, forecast.tailSd),
    toMetric: (value) => metric.fromMeanLoss(Math.exp(value)),
    driftScale: metric.power / 2,
    residuals: loss.map((value, i) => (value - expected.train[i]) / meanLoss || 0),
    rowVariance: scatter,
    alternatives: forecast.logs,
    byWeights: Math.log(weightedMean(loss, train.weight)),
    ownSd: forecast.ownSd,
    centreOn: (places) => Math.log(mean(pick(expected.test, places))),
    termsOf(labelled) {
      const own = atLabelledRows(expected.test, labelled);
      const actual = rowLosses(metric, labelled.labels, labelled.scores.data);
      return { actual, expected: own, variance: own.map((value) => scatter * value * value) };
    },
    rowLoss: { loss, expected, toMetric: metric.fromMeanLoss },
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
  const correction = weightedMean(rowLosses(metric, labels, scores.data), weights) / inSample;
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
  const { model, yardstick, optimism, lossModels } = request.candidate;
  const { scored, places } = scoreSample(study, model);
  const known = (yardstick ?? model).variance;
  const variance = perSide((side) => Float64Array.from(places[side], (place) => known?.[side][place] ?? 0));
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
    const { prediction, residuals } = onScaleOf(metric, scored);
    // To first order, an error in log(1 + y) is the error in y divided by 1 + y.
    const unseenCost =
      study.unseenCost &&
      pick(study.unseenCost, places.test).map((cost, i) =>
        metric.scale === 'log' ? cost * Math.exp(-2 * prediction.test[i]) : cost,
      );
    const correction = correctionFor(metric, study, model, { residuals, importance });
    const setting = { ...whole, residuals, unseenCost, correction };
    const models = lossModels[metric.scale];
    if (!models) return noLoss(setting);
    const test = (parts[metric.scale] ??= predictLosses(models, {
      x: pickRows(study.inputs.test, places.test),
      prediction: prediction.test,
      yardstick: yardstick && onScale(metric, pick(yardstick.scores.test.data, scored.test.rows)),
      variance: variance.test,
    }));
    const estimates = lossEstimates({ train: models.heldOut, test }, residuals, importance, metric.power);
    return forecastLoss(setting, estimates, metric.power);
  };
  const parts: Partial<Record<LossMetric['scale'], LossParts>> = {};
  const made: Partial<Record<string, LossForecast>> = {};
  const losses = metrics.map((metric) => (made[`${metric.scale} ${metric.power}`] ??= forecastIn(metric)));
  return {
    model,
    scored: withExpectedLoss(scored, losses[0].expected),
    testRows: whole.testRows,
    metrics: metrics.map((metric, k) => metricForecast(metric, losses[k], scored)),
    losses,
    noise: noiseOf(lossModels.same),
    priorRatios: null,
  };
}

/** For a model that scores the same rows as `first` does. */
export function forecastBeside(request: {
  first: RegressionForecast;
  study: Study;
  model: ScoredModel;
  metrics: LossMetric[];
}): RegressionForecast {
  const { first, study, model, metrics } = request;
  const { scored } = scoreSample(study, model);
  const importance = importanceOf(scored);
  const losses = metrics.map((metric, k) => {
    const squared =
      first.losses[metrics.findIndex(({ scale, power }) => scale === metric.scale && power === 2)];
    const { prediction } = onScaleOf(metric, first.scored);
    return pairedLoss(
      { squared, wanted: first.losses[k], power: metric.power, prediction },
      onScaleOf(metric, scored),
      importance,
    );
  });
  return {
    ...first,
    model,
    scored: withExpectedLoss(scored, losses[0].expected),
    testRows: countScored(model.scores.test),
    metrics: metrics.map((metric, k) => metricForecast(metric, losses[k], scored)),
    losses,
  };
}
