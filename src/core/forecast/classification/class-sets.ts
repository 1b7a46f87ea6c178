// Sets of classes by weighted conformal prediction, with 1 − q of the true class as the score (Sadinle et al., 2019).
import { classify } from '../../metrics/measure';
import { indicesBetween, pick, tabulate } from '../../numeric/buffers';
import { type Matrix, rowOf } from '../../numeric/matrix';
import { times } from '../../numeric/products';
import { maximum } from '../../numeric/summary';
import type { PerSide } from '../../sides';
import type { Folds } from '../../table/folds/folds';
import type { Classes } from '../../table/outcome';
import type { Intervals } from '../regression/row-intervals';
import { hasScore, type Study } from '../scored-model';
import type { ClassForecast } from './class-forecast';
import { calibrate, conformalQuantile, copiesPerRow } from '../conformal';

/** The training side holds held-out rows. */
export interface ClassSetInputs {
  labels: Float64Array;
  folds: Folds;
  probabilities: PerSide<Matrix>;
  weights: PerSide<Float64Array>;
}

/** Test rows × classes: 1 in the row's 90% set. It always holds the likeliest class, and all where none is given. */
export function conformalSets({ labels, folds, probabilities, weights }: ClassSetInputs): Uint8Array {
  const { train, test } = probabilities;
  const scores = tabulate(labels.length, (i) => 1 - train.data[i * train.cols + labels[i]]);
  const calibration = calibrate(scores, weights.train);
  const copies = copiesPerRow(folds);
  const sets = new Uint8Array(test.data.length);
  for (let i = 0; i < test.rows; i++) {
    const row = rowOf(test, i);
    const limit = Math.max(conformalQuantile(calibration, copies * weights.test[i]), 1 - maximum(row));
    for (let k = 0; k < test.cols; k++) sets[i * test.cols + k] = Number(!(1 - row[k] > limit));
  }
  return sets;
}

/** Each test row's results. A model that gives no probabilities is lent q's, and the sets are always q's. */
export function classRows(
  { labels, sample, folds, weights }: Study,
  { model, calibrated }: ClassForecast,
  { values }: Classes,
): {
  classes: { probabilities: Matrix; predicted: Int32Array; sets: () => Uint8Array };
  predictions: { value: Float64Array; intervals: () => Intervals } | null;
} {
  const { test } = model.scores;
  const chances = (): Matrix => calibrated.at(indicesBetween(0, test.rows));
  const probabilities = model.kind === 'probabilities' ? test : chances();
  const predicted = classify(test, model.rule).predicted.map((k, row) => (hasScore(test, row) ? k : -1));
  let made: Uint8Array | undefined;
  const sets = (): Uint8Array =>
    (made ??= conformalSets({
      labels: pick(labels, sample.rows.train),
      folds,
      probabilities: { train: calibrated.chances.train, test: chances() },
      weights: { train: pick(weights.train, sample.rows.train), test: weights.test },
    }));
  const classes = { probabilities, predicted, sets };
  if (values?.length !== 2) return { predictions: null, classes };

  // A number with two values also has an expected value, and an interval that spans its set.
  const end = (own: 0 | 1): Float64Array =>
    tabulate(test.rows, (row) => values[sets()[2 * row + own] ? own : 1 - own]);
  const intervals = (): Intervals => ({ lower: end(0), upper: end(1) });
  return { predictions: { value: times(probabilities, values), intervals }, classes };
}
