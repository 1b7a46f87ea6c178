// A classifier's forecast in each metric, and that of the classes' shares.
import { classify } from '../../metrics/measure';
import type { Classified, ClassMetric } from '../../metrics/metric';
import { pick, tabulate, workSpace } from '../../numeric/buffers';
import { columnMeans } from '../../numeric/column-means';
import { columnOf, type Matrix, pickRows, someRows, stackRows } from '../../numeric/matrix';
import { clamp, effectiveRows, mean, variance, weightedMean } from '../../numeric/summary';
import { type PerSide, perSide } from '../../sides';
import type { CalibratedProbabilities } from './calibrated-probabilities';
import { designEffect, type MetricForecast, type ModelForecast } from '../forecast';
import { meanMiss, NO_MISS, PART_SD, shrunk } from '../parts/local-miss';
import { classRatioLoss } from './ratio-loss';
import { type Mixture, quantileOf, scaledWithNoise } from '../range/mixture';
import { eitherWay } from '../range/range';
import { SHARE_DRIFT } from '../tuned';
import type { Interval } from '../result';
import { countScored, type ScoredModel, type Study } from '../scored-model';
import { type ScoredRows, scoredWithin, scoreSample, withExpectedLoss } from '../scored-rows';

export interface ClassForecast extends ModelForecast {
  /** q at the scored rows. */
  chances: PerSide<Matrix>;
  calibrated: CalibratedProbabilities;
}

/** The mean and variance of each row's term, over its class. */
export function momentsOf(
  { rows, cols, data: q }: Matrix,
  { data }: Matrix,
): { expected: Float64Array; variance: Float64Array } {
  const [expected, spread] = [new Float64Array(rows), new Float64Array(rows)];
  for (let i = 0; i < rows; i++) {
    let centre = 0;
    let squares = 0;
    for (let at = i * cols; at < (i + 1) * cols; at++) centre += q[at] * data[at];
    for (let at = i * cols; at < (i + 1) * cols; at++)
      squares += q[at] * (data[at] - centre) * (data[at] - centre);
    expected[i] = centre;
    spread[i] = squares;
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
  /** Of the scored rows, as in `calibrated`. */
  weights: Float64Array;
  alternatives: Matrix[];
  testRows: number;
  /** Every row's, on the test side. */
  sampleWeights?: Float64Array;
  /** q was fitted to all the training rows, so a part's own may show that it is off there. */
  isPart: boolean;
}

function metricForecast(
  metric: ClassMetric,
  problem: ClassProblem,
  classified: PerSide<Classified>,
): MetricForecast {
  const { model, scored, chances, calibrated, weights, testRows, sampleWeights } = problem;
  const terms = perSide((side) =>
    metric.influence(
      chances[side],
      classified[side],
      scored[side].sampleWeight,
      workSpace(`${side} terms`, chances[side].data.length),
    ),
  );
  const moments = perSide((side) => momentsOf(chances[side], terms[side]));
  const roots = weights.map(Math.sqrt);
  const rowVariance = mean(moments.test.variance);
  // The training rows' surprises, at the size that the test rows' would have.
  const trainVariance = weightedMean(moments.train.variance, roots);
  const size = trainVariance > 0 ? Math.sqrt(rowVariance / trainVariance) : 1;
  const residuals = scored.train.y.map(
    (label, i) => size * (termAt(metric, terms.train, i, label) - moments.train.expected[i]) || 0,
  );
  // Unequal weights add noise, but no drift.
  const plain = sampleWeights
    ? momentsOf(chances.test, metric.influence(chances.test, classified.test))
    : moments.test;
  const driftScale = Math.sqrt(mean(plain.variance) + variance(plain.expected));
  const clustering = designEffect(residuals, scored.folds);
  const scatter = weightedMean(
    residuals.map((residual) => residual * residual),
    roots,
  );
  const miss = problem.isPart
    ? shrunk(
        trainVariance > 0 ? meanMiss(residuals, roots, scored.folds, rowVariance) : NO_MISS,
        PART_SD * driftScale,
      )
    : { value: 0, variance: (clustering * scatter) / rowsBehind(weights) };

  const valueUnder = (own: Matrix): number =>
    metric.expected(own, classified.test, scored.test.sampleWeight) + miss.value;
  const values = new Map(
    [...new Set([chances.test, ...problem.alternatives])].map((own) => [own, valueUnder(own)]),
  );
  const [centre, ...alternatives] = [chances.test, ...problem.alternatives].map(
    (own) => values.get(own) ?? NaN,
  );
  const unsampled = (1 / chances.test.rows - 1 / testRows) * variance(plain.expected);
  const sampling = miss.variance + (clustering * rowVariance) / testRows + unsampled;
  const accuracyLoss = perSide((side) => scored[side].expectedLoss);
  const sd = Math.sqrt(sampling + meanSquareAbout(alternatives, centre));
  return {
    metric,
    centre,
    sd,
    badSd: sd,
    toMetric: (value) => clamp(value, ...metric.range),
    driftScale,
    residuals,
    rowVariance,
    ownSd: 0,
    centreOn: (places) =>
      miss.value +
      metric.expected(
        pickRows(chances.test, places),
        classify(pickRows(scored.test.scores, places), model.rule),
        scored.test.sampleWeight && pick(scored.test.sampleWeight, places),
      ),
    termsOf({ places, outside, labels }) {
      const all = stackRows(chances.test, calibrated.at(outside));
      const own = metric.influence(
        all,
        classify(stackRows(scored.test.scores, pickRows(model.scores.test, outside)), model.rule),
        sampleWeights && pick(sampleWeights, [...scored.test.rows, ...outside]),
      );
      const { expected, variance: spread } = momentsOf(pickRows(all, places), pickRows(own, places));
      return {
        expected: expected.map((term) => term + miss.value),
        variance: spread,
        actual: labels.map((label, k) => termAt(metric, own, places[k], label)),
      };
    },
    rowLoss:
      metric.id === 'accuracy'
        ? { loss: scored.train.loss, expected: accuracyLoss, toMetric: (loss) => clamp(1 - loss, 0, 1) }
        : null,
    ratioLosses: (labelled) => [classRatioLoss(metric, labelled, chances, classified)],
  };
}

function forecastOf(problem: ClassProblem, metrics: ClassMetric[]): ClassForecast {
  const { model, scored, chances, calibrated, testRows } = problem;
  const classified = perSide((side) => classify(scored[side].scores, model.rule));
  return {
    model,
    scored,
    chances,
    calibrated,
    priorRatios: calibrated.ratios,
    testRows,
    metrics: metrics.map((metric) => metricForecast(metric, problem, classified)),
    within: ({ places, testRows: rows }, only) =>
      forecastOf(
        {
          ...problem,
          scored: scoredWithin(scored, places),
          chances: perSide((side) => pickRows(chances[side], places[side])),
          weights: pick(problem.weights, places.train),
          alternatives: problem.alternatives.map((other) => pickRows(other, places.test)),
          testRows: rows,
          isPart: true,
        },
        metrics.filter(({ id }) => id === (only ?? id)),
      ),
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
  const chances = perSide((side) => someRows(calibrated.chances[side], places[side]));
  const wrong = perSide((side) => {
    const { cols, data } = chances[side];
    return sampled.scored[side].prediction.map((predicted, i) => 1 - data[i * cols + predicted]);
  });
  const scored = withExpectedLoss(sampled.scored, wrong);
  const alternatives = calibrated.alternatives.map((other) => someRows(other, places.test));
  const problem = {
    model,
    scored,
    chances,
    calibrated,
    weights: pick(calibrated.weights, places.train),
    alternatives,
    testRows: countScored(model.scores.test),
    sampleWeights: study.sampleWeights?.test,
    isPart: false,
  };
  return forecastOf(problem, metrics);
}

/** A share is the mean of q, and its error has the same parts as a metric's. */
export function forecastShares(
  { chances, alternatives, weights }: CalibratedProbabilities,
  testRows: number,
  drift: Mixture,
): Interval[] {
  const [otherMeans, behind] = [alternatives.map(columnMeans), rowsBehind(weights)];
  return Array.from({ length: chances.test.cols }, (_, k) => {
    const own = columnOf(chances.test, k);
    const estimate = mean(own);
    const rowVariance = mean(tabulate(own.length, (i) => own[i] * (1 - own[i])));
    const sampling =
      rowVariance * (1 / testRows + 1 / behind) + (1 / own.length - 1 / testRows) * variance(own);
    const others = otherMeans.map((means) => means[k]);
    const scale = SHARE_DRIFT * Math.sqrt(estimate * (1 - estimate));
    const halfWidth = quantileOf(
      scaledWithNoise(eitherWay(drift), scale, sampling + meanSquareAbout(others, estimate)),
      0.95,
    );
    return { estimate, low: Math.max(0, estimate - halfWidth), high: Math.min(1, estimate + halfWidth) };
  });
}
