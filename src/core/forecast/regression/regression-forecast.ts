// A regression model's forecast in each metric.
import { onScale, rowLosses } from '../../metrics/measure';
import type { LossMetric } from '../../metrics/metric';
import { pick } from '../../numeric/buffers';
import { maximum, mean, weightedMean } from '../../numeric/summary';
import type { Executor } from '../../runtime/executor';
import { type PerSide, perSide } from '../../sides';
import type { MetricForecast, ModelForecast } from '../forecast';
import { atLabelledRows } from '../labels/labelled-rows';
import { forecastLoss, type LossForecast, noLoss, type WholeFiles } from './loss-forecast';
import { fitLossModels, type LossProblem } from './loss-models';
import { pairedLoss } from './paired-loss';
import { countScored, knownRows, type ScoredModel, type Study } from '../scored-model';
import { type ScoredRows, scoreSample, withExpectedLoss } from '../scored-rows';

export interface RegressionForecast extends ModelForecast {
  /** One for each of `metrics`. */
  losses: LossForecast[];
  /** The mean squared error that is left once the residuals' own pattern is taken out. */
  noise: number;
}

/** Residuals this small are those of a perfect fit, and their squares would underflow. */
const NO_ERROR = 1e-100;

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

function correctionFor(metric: LossMetric, study: Study, model: ScoredModel, problem: LossProblem): number {
  const { rows, labels, scores } = knownRows(study.labels, model.scores.train);
  const weights = rows.length < study.labels.length ? pick(study.weights.train, rows) : study.weights.train;
  const inSample = weightedMean(
    problem.residuals.map((residual) => Math.abs(residual) ** metric.power),
    problem.importance,
  );
  const correction = weightedMean(rowLosses(metric, labels, scores.data), weights) / inSample;
  return Number.isFinite(correction) ? correction : 1;
}

/** `metrics` starts with MSE. `reference` is another model with a score for each of the sample's rows. */
export async function forecastRegression(
  study: Study,
  model: ScoredModel,
  { reference, optimism }: { reference: ScoredModel | null; optimism: number },
  metrics: LossMetric[],
  executor: Executor,
): Promise<RegressionForecast> {
  const { scored, places } = scoreSample(study, model);
  const known = (reference ?? model).variance;
  const heaviest = maximum(study.weights.train);
  const whole: Omit<WholeFiles, 'correction'> = {
    optimism,
    testRows: countScored(model.scores.test),
    beyond: scored.test.weight.map((weight) => Number(weight > heaviest)),
    unseenCost: study.unseenCost && pick(study.unseenCost, places.test),
  };
  const fitOn = async (
    metric: LossMetric,
  ): Promise<{ noise: number; forecast: (own: LossMetric) => LossForecast }> => {
    const problem: LossProblem = {
      ...onScaleOf(metric, scored),
      x: perSide((side) => scored[side].x),
      reference:
        reference && perSide((side) => onScale(metric, pick(reference.scores[side].data, scored[side].rows))),
      variance: perSide((side) =>
        known ? pick(known[side], places[side]) : new Float64Array(places[side].length),
      ),
      importance: importanceOf(scored),
      folds: study.folds,
      seed: study.seed,
    };
    if (problem.residuals.every((residual) => Math.abs(residual) < NO_ERROR))
      return { noise: 0, forecast: () => noLoss(problem) };
    const { squared, absolute, noise } = await fitLossModels(problem, executor);
    // To first order, an error in log(1 + y) is the error in y divided by 1 + y.
    const unseenCost =
      metric.scale === 'log'
        ? (whole.unseenCost?.map((cost, i) => cost * Math.exp(-2 * problem.prediction.test[i])) ?? null)
        : whole.unseenCost;
    const made = new Map<number, LossForecast>();
    const forecast = (own: LossMetric): LossForecast => {
      const found =
        made.get(own.power) ??
        forecastLoss(problem, own.power === 2 ? squared : absolute, own.power, {
          ...whole,
          unseenCost,
          correction: correctionFor(own, study, model, problem),
        });
      made.set(own.power, found);
      return found;
    };
    return { noise, forecast };
  };
  const inLogs = metrics.find(({ scale }) => scale === 'log');
  const [same, log] = await Promise.all([fitOn(metrics[0]), inLogs && fitOn(inLogs)]);
  const losses = metrics.map((metric) => (log && metric.scale === 'log' ? log : same).forecast(metric));
  return {
    model,
    scored: withExpectedLoss(scored, losses[0].expected),
    testRows: whole.testRows,
    metrics: metrics.map((metric, k) => metricForecast(metric, losses[k], scored)),
    losses,
    noise: same.noise,
  };
}

/** For a model that scores the same rows as `first` does. */
export function forecastBeside(
  first: RegressionForecast,
  study: Study,
  model: ScoredModel,
  metrics: LossMetric[],
): RegressionForecast {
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
