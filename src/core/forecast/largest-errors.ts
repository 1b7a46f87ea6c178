import type { RowOrigins } from '../table/dataset';
import type { Outcome } from '../table/outcome';
import { formatNumber } from '../format';
import { dot, mean } from '../numeric/summary';
import type { RowNote } from '../row-note';
import { pick } from '../numeric/buffers';
import type { ModelForecast } from './forecast';
import { type KnownRows, knownRows, type Study } from './scored-model';
import { lossesOf, predictedFrom } from './scored-rows';

const LISTED_ROWS = 10;

/** The training rows with a score, and each one's prediction, loss and weight. */
export interface TrainingLosses extends KnownRows {
  prediction: ArrayLike<number>;
  losses: Float64Array;
  weights: Float64Array;
}

export function trainingLosses(
  { labels, weights, sampleWeights }: Study,
  { model, scored }: ModelForecast,
): TrainingLosses {
  const known = knownRows(labels, model.scores.train, sampleWeights?.train);
  const prediction = predictedFrom(model, known.scores);
  const own = known.rows.length < labels.length ? pick(weights.train, known.rows) : weights.train;
  return { ...known, prediction, losses: lossesOf(scored.task, known.labels, prediction), weights: own };
}

/** Each training row's loss times its sample weight, over the test rows' mean one: what the bounds are taken on. */
export function exposedLosses(
  { losses, sampleWeights: own }: TrainingLosses,
  { sampleWeights }: Study,
): Float64Array {
  if (!own || !sampleWeights) return losses;
  const average = mean(sampleWeights.test);
  return losses.map((loss, i) => (loss * own[i]) / average);
}

/** The training rows with the largest shares of the weighted loss. */
export function largestErrors(
  { rows, labels, prediction, losses, weights }: TrainingLosses,
  { lines, fileRow }: RowOrigins,
  { name: column, classes }: Outcome,
): RowNote[] {
  const show = (value: number): string => classes?.names[value] ?? formatNumber(value, 4);
  const total = dot(losses, weights);
  const listed: RowNote[] = [];
  for (let i = 0, least = 0; i < losses.length; i++) {
    const value = (losses[i] * weights[i]) / total;
    if (!(value > least)) continue;
    const note = `${show(labels[i])}, predicted as ${show(prediction[i])}`;
    listed.push({ row: rows[i], line: lines[fileRow[rows[i]]], column, value, note });
    listed.sort((a, b) => b.value - a.value).splice(LISTED_ROWS);
    if (listed.length === LISTED_ROWS) least = listed[LISTED_ROWS - 1].value;
  }
  return listed;
}
