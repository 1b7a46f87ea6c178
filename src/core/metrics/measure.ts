// A metric's value on rows whose labels are known.
import { workSpace } from '../numeric/buffers';
import { indicatorsOf, type Matrix } from '../numeric/matrix';
import type { Classified, LossMetric, Metric } from './metric';
import { meanOf } from './row-weights';

/** How scores become a predicted class. */
export interface DecisionRule {
  /** With two classes, this one is predicted from a score of `threshold`. Otherwise the top score wins. */
  positive: number | null;
  threshold: number;
}

export const TOP_SCORE: DecisionRule = { positive: null, threshold: 0.5 };

/**
 * As in scikit-learn: a tie at one half goes to the first class, as `predict` has it, and a score at any other
 * threshold is positive, as in `FixedThresholdClassifier`.
 */
export function isPositive(score: number, { positive, threshold }: DecisionRule): boolean {
  return score > threshold || (score === threshold && (threshold !== TOP_SCORE.threshold || positive === 0));
}

export function classify(scores: Matrix, rule: DecisionRule): Classified {
  const { positive } = rule;
  const { rows, cols, data } = scores;
  const predicted = new Int32Array(rows);
  for (let i = 0, at = 0; i < rows; i++, at += cols) {
    if (positive !== null) predicted[i] = isPositive(data[at + positive], rule) ? positive : 1 - positive;
    else for (let k = 1; k < cols; k++) if (data[at + k] > data[at + predicted[i]]) predicted[i] = k;
  }
  return { scores, predicted, positive };
}

/** On the log scale a negative value counts as 0. */
export function onScale({ scale }: LossMetric, values: Float64Array): Float64Array {
  return scale === 'log' ? values.map((value) => Math.log1p(Math.max(0, value))) : values;
}

export function rowLosses(metric: LossMetric, labels: Float64Array, predictions: Float64Array): Float64Array {
  const [y, predicted] = [onScale(metric, labels), onScale(metric, predictions)];
  const losses = new Float64Array(y.length);
  for (let i = 0; i < y.length; i++) {
    const error = predicted[i] - y[i];
    losses[i] = metric.signed ? error : metric.power === 2 ? error * error : Math.abs(error);
  }
  return losses;
}

/** What a relative metric divides its mean loss by; NaN where that is 0. */
export function lossUnit({ relativeTo }: LossMetric, labels: Float64Array, weights?: Float64Array): number {
  if (!relativeTo) return 1;
  if (relativeTo === 'size') return meanOf(labels.map(Math.abs), weights) || NaN;
  // About one of the labels, so that equal labels give exactly 0.
  const gaps = labels.map((label) => label - labels[0]);
  const centre = meanOf(gaps, weights);
  const squares = gaps.map((gap) => (gap - centre) ** 2);
  return meanOf(squares, weights) || NaN;
}

/** NaN where the rows do not define the metric. */
export function measure(
  metric: Metric,
  labels: Float64Array,
  scores: Matrix,
  { rule = TOP_SCORE, weights }: { rule?: DecisionRule; weights?: Float64Array } = {},
): number {
  if (metric.task === 'classification') {
    const unseenClasses = new Set(labels.filter((label) => label < 0)).size;
    const model = { ...classify(scores, rule), unseenClasses };
    return metric.expected(
      indicatorsOf(labels, scores.cols, workSpace('truth', scores.data.length)),
      model,
      weights,
    );
  }
  const meanLoss = meanOf(rowLosses(metric, labels, scores.data), weights);
  return metric.fromMeanLoss(meanLoss / lossUnit(metric, labels, weights));
}
