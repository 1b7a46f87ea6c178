// A model as evaluation sees it, whoever made it, and the rows on which it is judged.
import type { Folds } from '../table/folds/folds';
import type { Outcome, Prediction } from '../table/outcome';
import type { EncodedSample } from '../encoding/sample';
import { type DecisionRule, measure, TOP_SCORE } from '../metrics/measure';
import type { Metric } from '../metrics/metric';
import { indicesWhere, pick } from '../numeric/buffers';
import { type Matrix, pickRows, rowOf, zeros } from '../numeric/matrix';
import { type PerSide, perSide } from '../sides';

export interface ScoredModel {
  name: string;
  kind: Prediction['kind'];
  /** For every row, out of sample: one column, or one for each class. NaN where a row has none. */
  scores: PerSide<Matrix>;
  /** For the sample's rows: the predictive variance in units of σ², where the model knows it. */
  variance?: PerSide<Float64Array>;
  rule: DecisionRule;
}

/** All that a forecast may see. It holds no test label. */
export interface Study {
  sample: EncodedSample;
  /** Of every training row. */
  labels: Float64Array;
  /** Of every row. */
  weights: PerSide<Float64Array>;
  /** Of the sample's training rows. */
  folds: Folds;
  /** For the sample's test rows: the loss added by gaps and levels that training never has. */
  unseenCost: Float64Array | null;
  seed: number;
}

export function usersModel({ name, kind, scores, threshold }: Prediction, { classes }: Outcome): ScoredModel {
  return { name, kind, scores, rule: { positive: classes?.positive ?? null, threshold } };
}

/** A model whose scores are values, or probabilities from which the likelier class is predicted. */
export function fittedModel(
  name: string,
  scores: PerSide<Matrix>,
  outcome: Outcome,
  threshold = TOP_SCORE.threshold,
): ScoredModel {
  const rule = { positive: outcome.classes?.positive ?? null, threshold };
  return { name, kind: outcome.classes ? 'probabilities' : 'values', scores, rule };
}

/** Scores of the sample's rows, placed among all rows. */
export function amongAllRows(scores: PerSide<Matrix>, { rows, counts }: EncodedSample): PerSide<Matrix> {
  return perSide((side) => {
    if (rows[side].length === counts[side]) return scores[side];
    const all = zeros(counts[side], scores[side].cols);
    all.data.fill(NaN);
    rows[side].forEach((row, place) => all.data.set(rowOf(scores[side], place), row * all.cols));
    return all;
  });
}

export const hasScore = ({ cols, data }: Matrix, row: number): boolean => !Number.isNaN(data[row * cols]);

/** The rows that have both a label and a score. */
export interface KnownRows {
  rows: Uint32Array;
  labels: Float64Array;
  scores: Matrix;
}

export function knownRows(labels: Float64Array, scores: Matrix): KnownRows {
  const rows = indicesWhere(labels.length, (i) => !Number.isNaN(labels[i]) && hasScore(scores, i));
  if (rows.length === labels.length) return { rows, labels, scores };
  return { rows, labels: pick(labels, rows), scores: pickRows(scores, rows) };
}

/** Null with no rows, or where the metric has no value, as AUC has none on one class. */
export function measureKnown(
  metric: Metric,
  { rule }: ScoredModel,
  { labels, scores }: KnownRows,
): number | null {
  const value = labels.length > 0 ? measure(metric, labels, scores, { rule }) : NaN;
  return Number.isNaN(value) ? null : value;
}

export function countScored(scores: Matrix): number {
  let count = 0;
  for (let row = 0; row < scores.rows; row++) if (hasScore(scores, row)) count++;
  return count;
}
