// A model as evaluation sees it, whoever made it, and the rows on which it is judged.
import type { Folds } from '../table/folds/folds';
import type { Outcome, Prediction } from '../table/outcome';
import type { EncodedSample } from '../encoding/sample';
import { type DecisionRule, measure, TOP_SCORE } from '../metrics/measure';
import type { LossMetric, Metric } from '../metrics/metric';
import { indicesWhere, pick } from '../numeric/buffers';
import { type Matrix, pickRows } from '../numeric/matrix';
import type { LossModels } from '../reference/loss-models';
import type { PerSide } from '../sides';
import type { Doubt } from './result';

export interface ScoredModel {
  name: string;
  kind: Prediction['kind'];
  /** For every row, out of sample: one column, or one for each class. NaN where a row has none. */
  scores: PerSide<Matrix>;
  /** For the sample's rows: the predictive variance in units of σ², where the model knows it. */
  variance?: PerSide<Float64Array>;
  rule: DecisionRule;
}

/** What a model would have predicted for the test rows without the faults in them. */
export interface SoundScores {
  scores: Matrix;
  /** For each row, the variance of what is not known of it. Null where all is. */
  unknown: Float64Array | null;
}

/** A model to forecast, with what the training rows show of it. */
export interface Candidate {
  model: ScoredModel;
  isOurs: boolean;
  /** Where a fault has moved its scores. */
  sound?: SoundScores;
  /** For a user's model: one of ours, fitted to the training rows alone. */
  yardstick: ScoredModel | null;
  /** For each scale on which a regression metric takes its residuals. */
  lossModels: Partial<Record<LossMetric['scale'], LossModels | null>>;
  doubts: Doubt[];
  /** How many times larger its loss should be on rows as new as the test rows. */
  optimism: number;
}

/** All that a forecast may see. It holds no test label. */
export interface Study {
  /** Encoded from both sides alike, so that the features tell them apart only where they differ. */
  sample: EncodedSample;
  /** The same rows under the reference's features, which the loss models take. */
  inputs: PerSide<Matrix>;
  /** Of every training row. */
  labels: Float64Array;
  /** Of every row. */
  weights: PerSide<Float64Array>;
  /** Each row's exposure, where the metrics are weighted by one. */
  sampleWeights?: PerSide<Float64Array>;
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

/** The model from which the truth's distribution is taken. */
export function soundModel({ model, sound }: Pick<Candidate, 'model' | 'sound'>): ScoredModel {
  return sound ? { ...model, scores: { ...model.scores, test: sound.scores } } : model;
}

export const hasScore = ({ cols, data }: Matrix, row: number): boolean => !Number.isNaN(data[row * cols]);

/** The rows that have both a label and a score. */
export interface KnownRows {
  rows: Uint32Array;
  labels: Float64Array;
  scores: Matrix;
  sampleWeights?: Float64Array;
}

/** The labelled test rows that correct a forecast. */
export interface LabelledRows extends KnownRows {
  /** Each row's place among the scored test rows, which those of `outside` follow. */
  places: Uint32Array;
  /** The labelled rows that the sample lacks. */
  outside: Uint32Array;
  /** The inputs and top score of the scored test rows and of `outside`; null if that is empty. */
  inputs: { scored: Matrix; outside: Matrix } | null;
  seed: number;
}

export function pickKnown(
  { rows, labels, scores, sampleWeights }: KnownRows,
  places: Uint32Array,
): KnownRows {
  return {
    rows: places.map((place) => rows[place]),
    labels: pick(labels, places),
    scores: pickRows(scores, places),
    sampleWeights: sampleWeights && pick(sampleWeights, places),
  };
}

export function knownRows(labels: Float64Array, scores: Matrix, sampleWeights?: Float64Array): KnownRows {
  const rows = indicesWhere(labels.length, (i) => !Number.isNaN(labels[i]) && hasScore(scores, i));
  const all = { rows, labels, scores, sampleWeights };
  return rows.length === labels.length ? all : { ...pickKnown(all, rows), rows };
}

/** Null with no rows, or where the metric has no value, as AUC has none on one class. */
export function measureKnown(
  metric: Metric,
  { rule }: ScoredModel,
  { labels, scores, sampleWeights: weights }: KnownRows,
): number | null {
  const value = labels.length > 0 ? measure(metric, labels, scores, { rule, weights }) : NaN;
  return Number.isNaN(value) ? null : value;
}

export function countScored(scores: Matrix): number {
  let count = 0;
  for (let row = 0; row < scores.rows; row++) if (hasScore(scores, row)) count++;
  return count;
}
