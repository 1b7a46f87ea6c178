// A classifier's forecast in each metric, and that of the classes' shares.
import { classify } from '../../metrics/measure';
import type { ClassMetric } from '../../metrics/metric';
import { tabulate } from '../../numeric/buffers';
import { Z_90 } from '../../numeric/distributions';
import { columnOf, type Matrix, pickRows, stackRows } from '../../numeric/matrix';
import { clamp, effectiveRows, mean, variance, weightedMean } from '../../numeric/summary';
import { type PerSide, perSide } from '../../sides';
import type { CalibratedProbabilities } from './calibrated-probabilities';
import { designEffect, type MetricForecast, type ModelForecast } from '../forecast';
import type { Interval } from '../result';
import { countScored, type ScoredModel, type Study } from '../scored-model';
import { type ScoredRows, scoreSample, withExpectedLoss } from '../scored-rows';

export interface ClassForecast extends ModelForecast {
  /** q at the scored rows. */
  chances: PerSide<Matrix>;
  calibrated: CalibratedProbabilities;
}

/** The mean and variance of each row's term, over its class. */
function momentsOf(chances: Matrix, terms: Matrix): { expected: Float64Array; variance: Float64Array } {
  const { rows, cols } = chances;
  const [expected, spread] = [new Float64Array(rows), new Float64Array(rows)];
  for (let i = 0; i < rows; i++) {
    for (let at = i * cols; at < (i + 1) * cols; at++) expected[i] += chances.data[at] * terms.data[at];
    for (let at = i * cols; at < (i + 1) * cols; at++)
      spread[i] += chances.data[at] * (terms.data[at] - expected[i]) ** 2;
  }
  return { expected, variance: spread };
}

const meanSquareAbout = (values: number[], centre: number): number =>
  mean(values.map((value) => (value - centre) ** 2)) || 0;

/** q is fitted under √W, so those weights say how many training rows stand behind it. */
const rowsBehind = (weights: Float64Array): number => effectiveRows(weights.map(Math.sqrt));

/** A class that training lacks is taken as the worst that the row could be. */
function termAt(metric: ClassMetric, { cols, data }: Matrix, row: number, label: number): number {
  if (label >= 0) return data[row * cols + label];
  return (metric.better === 'higher' ? Math.min : Math.max)(...data.subarray(row * cols, (row + 1) * cols));
}

interface ClassProblem {
  model: ScoredModel;
  scored: ScoredRows;
  chances: PerSide<Matrix>;
  calibrated: CalibratedProbabilities;
  alternatives: Matrix[];
  testRows: number;
}

function metricForecast(metric: ClassMetric, problem: ClassProblem): MetricForecast {
  const { model, scored, chances, calibrated, testRows } = problem;
  const classified = perSide((side) => classify(scored[side].scores, model.rule));
  const terms = perSide((side) => metric.influence(chances[side], classified[side]));
  const moments = perSide((side) => momentsOf(chances[side], terms[side]));
  const roots = calibrated.weights.map(Math.sqrt);
  const rowVariance = mean(moments.test.variance);
  // The training rows' surprises, at the size that the test rows' would have.
  const trainVariance = weightedMean(moments.train.variance, roots);
  const size = trainVariance > 0 ? Math.sqrt(rowVariance / trainVariance) : 1;
  const residuals = scored.train.y.map(
    (label, i) => size * (termAt(metric, terms.train, i, label) - moments.train.expected[i]),
  );

  const centre = metric.expected(chances.test, classified.test);
  const alternatives = problem.alternatives.map((other) => metric.expected(other, classified.test));
  const fromTraining =
    weightedMean(
      residuals.map((residual) => residual * residual),
      roots,
    ) / rowsBehind(calibrated.weights);
  const unsampled = (1 / chances.test.rows - 1 / testRows) * variance(moments.test.expected);
  const sampling =
    designEffect(residuals, scored.folds) * (fromTraining + rowVariance / testRows) + unsampled;
  const accuracyLoss = perSide((side) => scored[side].expectedLoss);
  const sd = Math.sqrt(sampling + meanSquareAbout(alternatives, centre));
  return {
    metric,
    centre,
    sd,
    badSd: sd,
    toMetric: (value) => clamp(value, ...metric.range),
    driftScale: Math.sqrt(rowVariance + variance(moments.test.expected)),
    residuals,
    rowVariance,
    alternatives,
    byWeights: centre + weightedMean(residuals, calibrated.weights),
    ownSd: 0,
    centreOn: (places) =>
      metric.expected(
        pickRows(chances.test, places),
        classify(pickRows(scored.test.scores, places), model.rule),
      ),
    termsOf({ places, outside, labels }) {
      const all = stackRows(chances.test, calibrated.at(outside));
      const own = metric.influence(
        all,
        classify(stackRows(scored.test.scores, pickRows(model.scores.test, outside)), model.rule),
      );
      return {
        ...momentsOf(pickRows(all, places), pickRows(own, places)),
        actual: labels.map((label, k) => termAt(metric, own, places[k], label)),
      };
    },
    rowLoss:
      metric.id === 'accuracy'
        ? { loss: scored.train.loss, expected: accuracyLoss, toMetric: (loss) => clamp(1 - loss, 0, 1) }
        : null,
  };
}

/** `metrics` starts with accuracy. */
export function forecastClasses(request: {
  study: Study;
  model: ScoredModel;
  calibrated: CalibratedProbabilities;
  metrics: ClassMetric[];
}): ClassForecast {
  const { study, model, calibrated, metrics } = request;
  const sampled = scoreSample(study, model);
  const { places } = sampled;
  const chances = perSide((side) => pickRows(calibrated.chances[side], places[side]));
  const wrong = perSide((side) => {
    const { cols, data } = chances[side];
    return sampled.scored[side].prediction.map((predicted, i) => 1 - data[i * cols + predicted]);
  });
  const scored = withExpectedLoss(sampled.scored, wrong);
  const alternatives = calibrated.alternatives.map((other) => pickRows(other, places.test));
  const problem = {
    model,
    scored,
    chances,
    calibrated,
    alternatives,
    testRows: countScored(model.scores.test),
  };
  return {
    model,
    scored,
    chances,
    calibrated,
    priorRatios: calibrated.ratios,
    testRows: problem.testRows,
    metrics: metrics.map((metric) => metricForecast(metric, problem)),
  };
}

/** A share is the mean of q, and its error has the same three parts as a metric's. */
export function forecastShares(
  { chances, alternatives, weights }: CalibratedProbabilities,
  testRows: number,
): Interval[] {
  return Array.from({ length: chances.test.cols }, (_, k) => {
    const own = columnOf(chances.test, k);
    const estimate = mean(own);
    const rowVariance = mean(tabulate(own.length, (i) => own[i] * (1 - own[i])));
    const sampling =
      rowVariance * (1 / testRows + 1 / rowsBehind(weights)) +
      (1 / own.length - 1 / testRows) * variance(own);
    const halfWidth =
      Z_90 *
      Math.sqrt(
        sampling +
          meanSquareAbout(
            alternatives.map((other) => mean(columnOf(other, k))),
            estimate,
          ),
      );
    return { estimate, low: Math.max(0, estimate - halfWidth), high: Math.min(1, estimate + halfWidth) };
  });
}
