// Sets of classes by weighted conformal prediction, with 1 − q of the true class as the score (Sadinle et al., 2019).
import type { Folds } from '../../table/folds/folds';
import { tabulate } from '../../numeric/buffers';
import { type Matrix, rowOf } from '../../numeric/matrix';
import { maximum } from '../../numeric/summary';
import type { PerSide } from '../../sides';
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
