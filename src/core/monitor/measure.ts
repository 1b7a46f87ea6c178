// What labels say of a model, in any metric. Only `measure` knows what the metric is.
import { hasScore, knownRows, type ScoredModel } from '../forecast/scored-model';
import { classify, measure } from '../metrics/measure';
import type { Metric } from '../metrics/metric';
import { concatenate, pick, tabulate } from '../numeric/buffers';
import { type Matrix, matrixOf, pickRows, rowOf, stackRows } from '../numeric/matrix';
import { sampleIndices, seededRandom } from '../numeric/random';
import { maximum, mean, sum, variance } from '../numeric/summary';
import { DRIFT } from './drift';
import type { Figure, Yardstick } from './history';
import { workingScale } from './scale';

/** One model's view of some rows. A label, or a row of scores, is NaN where there is none. */
export interface Scored {
  scores: Matrix;
  rule: ScoredModel['rule'];
  labels: Float64Array;
  weights: Float64Array | undefined;
}

/** The leading model's scores, and the squared error or chance of a wrong class that is forecast for each row. */
export interface Expectation extends Pick<Scored, 'scores' | 'rule'> {
  loss: Float64Array;
}

const JACKKNIFE = { groups: 30, rows: 10_000 };
/** A share of rows has this variance for each row, in arcsin √, whatever its size. */
const SHARE_VARIANCE = 1 / 4;
/** That of the logarithm of a mean of squared normal errors. */
const NORMAL_VARIANCE = 2;

export function measureOn(
  metric: Metric,
  { scores, rule, labels, weights }: Scored,
  rows: Uint32Array,
): number {
  if (rows.length === 0) return NaN;
  return measure(metric, pick(labels, rows), pickRows(scores, rows), {
    rule,
    weights: weights && pick(weights, rows),
  });
}

/** The variance of a statistic of these rows, by the delete-a-group jackknife. */
export function jackknifeVariance(rows: Uint32Array, statistic: (rows: Uint32Array) => number): number {
  const groups = Math.min(JACKKNIFE.groups, rows.length);
  const values = tabulate(groups, (group) => statistic(rows.filter((_, i) => i % groups !== group)));
  const defined = values.filter(Number.isFinite);
  const centre = mean(defined);
  return (groups - 1) * mean(defined.map((value) => (value - centre) ** 2));
}

function squaredErrors({ scores, labels, weights }: Scored, rows: Uint32Array): Float64Array {
  return tabulate(
    rows.length,
    (i) => (weights?.[rows[i]] ?? 1) * (labels[rows[i]] - scores.data[rows[i]]) ** 2,
  );
}

/**
 * `metrics` starts with MSE or accuracy, whose variance is known and whose drift has a usual size. Every other
 * metric takes both in the proportion of its own sampling error.
 */
export function yardsticksOf(
  metrics: Metric[],
  reference: Scored,
  seed: number,
): Pick<Yardstick, 'rowVariance' | 'driftUnit'>[] {
  const { rows } = knownRows(reference.labels, reference.scores);
  const { task } = metrics[0];
  const sample = sampleIndices(rows.length, JACKKNIFE.rows, seededRandom(seed, 'yardsticks')).map(
    (k) => rows[k],
  );
  const variances = metrics.map((metric) =>
    jackknifeVariance(sample, (some) => workingScale(metric).forward(measureOn(metric, reference, some))),
  );
  const weights = reference.weights && pick(reference.weights, rows);
  const unevenness = weights ? 1 + variance(weights) / mean(weights) ** 2 : 1;
  const losses = task === 'regression' ? squaredErrors(reference, rows) : null;
  const own = losses ? variance(losses) / mean(losses) ** 2 || NORMAL_VARIANCE : SHARE_VARIANCE * unevenness;
  return variances.map((value) => {
    const ratio = value > 0 && variances[0] > 0 ? value / variances[0] : 1;
    return { rowVariance: own * ratio, driftUnit: DRIFT.unit[task] * Math.sqrt(ratio) };
  });
}

/** The metric on these rows, if each had just the loss that is forecast for it. */
function expectedOn(metric: Metric, model: Scored, expectation: Expectation, rows: Uint32Array): number {
  const [scores, leading] = [pickRows(model.scores, rows), pickRows(expectation.scores, rows)];
  const [loss, weights] = [pick(expectation.loss, rows), model.weights && pick(model.weights, rows)];
  if (metric.task === 'regression') {
    const [below, above] = [-1, 1].map((side) =>
      loss.map((own, i) => leading.data[i] + side * Math.sqrt(own)),
    );
    return measure(metric, concatenate(below, above), stackRows(scores, scores), {
      weights: weights && concatenate(weights, weights),
    });
  }
  const { predicted } = classify(leading, expectation.rule);
  const others = loss.map((_, i) => sum(rowOf(leading, i)) - rowOf(leading, i)[predicted[i]]);
  const chances = matrixOf(leading.rows, leading.cols, (i, k) => {
    if (k === predicted[i]) return 1 - loss[i];
    return (
      loss[i] * (others[i] > 0 ? leading.data[i * leading.cols + k] / others[i] : 1 / (leading.cols - 1))
    );
  });
  return metric.expected(chances, classify(scores, model.rule), weights);
}

/** One wild label would otherwise pass for a lasting change, so the variance allows for the largest error alone. */
function spreadOf(losses: Float64Array, expectedLoss: number, rowVariance: number): number {
  const average = mean(losses);
  const without = (sum(losses) - maximum(losses)) / (losses.length - 1) || 0;
  const ofLargest =
    losses.length * Math.log(average / Math.max(without, Math.min(average, expectedLoss))) ** 2;
  const spread = Math.max(variance(losses) / average ** 2 || 0, ofLargest || 0) / rowVariance;
  return Number.isFinite(spread) ? Math.max(1, spread) : 1;
}

export interface Measured {
  metric: Metric;
  forecast: number;
}

/** For each of one model's metrics, on the rows `among`. `rowVariance` is that of its MSE. */
export function labelledFigures(
  figures: Measured[],
  model: Scored,
  expectation: Expectation,
  { among, rowVariance }: { among: Uint32Array; rowVariance: number },
): Figure['labelled'][] {
  const scored = among.filter((row) => hasScore(model.scores, row));
  const rows = scored.filter((row) => !Number.isNaN(model.labels[row]));
  if (rows.length === 0 || figures.length === 0) return figures.map(() => null);
  const [all, some] = [scored, rows].map((own) => own.filter((row) => hasScore(expectation.scores, row)));
  const spread =
    figures[0].metric.task === 'regression'
      ? spreadOf(squaredErrors(model, rows), mean(pick(expectation.loss, some)), rowVariance)
      : 1;
  return figures.map(({ metric, forecast }) => {
    const { forward, back } = workingScale(metric);
    const on = (own: Uint32Array): number => forward(expectedOn(metric, model, expectation, own));
    // Labels for only the easy rows, or only the hard ones, are set against the forecast for those rows.
    const gap = rows.length < scored.length && some.length > 0 ? on(some) - on(all) : 0;
    const observed = measureOn(metric, model, rows);
    return {
      rows: rows.length,
      observed: Number.isFinite(observed) ? observed : null,
      expected: gap !== 0 && Number.isFinite(gap) ? back(forward(forecast) + gap) : forecast,
      spread,
    };
  });
}
