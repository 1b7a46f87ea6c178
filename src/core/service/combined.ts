// What the stages that combine our model's members take and give.
import type { Outcome } from '../table/outcome';
import type { EncodedSample } from '../encoding/sample';
import type { ModelReport } from '../learners/ridge/result';
import type { SavedModel } from '../learners/saved/schema';
import { sharedFloat64 } from '../numeric/buffers';
import { type Matrix, rowOf } from '../numeric/matrix';
import type { Executor } from '../runtime/executor';
import type { PerSide } from '../sides';
import type { RidgeMember } from './ridge-stages';
import type { TreeMember } from './tree-stages';

export interface FittedMembers {
  kind: ModelReport['kind'];
  ridge: RidgeMember;
  /** Null where the ridge alone was asked for. */
  trees: TreeMember | null;
  sample: EncodedSample;
  outcome: Outcome;
  /** With two classes, the least probability at which the positive one is predicted. */
  threshold: number;
  executor: Executor;
}

export interface Combined {
  /**
   * For every row, out of sample: the prediction in the target's units, or a probability for each class.
   * A training row outside the sample may hold NaN.
   */
  scores: PerSide<Matrix>;
  /** For the sample's rows, in the form of `scores`: an ordinary linear ridge. */
  baseline: PerSide<Matrix> | null;
  /** Where folds are groups or times: our held-out squared error, or error rate, under random folds instead. */
  randomFoldLoss: number | null;
  /** Over the test rows. */
  ridgeShare: number;
  /** What the saved model holds beyond its members. */
  saved: Partial<Pick<SavedModel, 'blend' | 'classes' | 'coefficients'>>;
}

/** The sample's training scores in their places among all training rows, with NaN in the others. */
export function overAllRows(scores: Matrix, { rows, counts }: EncodedSample): Matrix {
  if (scores.rows === counts.train) return scores;
  const data = sharedFloat64(counts.train * scores.cols).fill(NaN);
  rows.train.forEach((row, i) => data.set(rowOf(scores, i), row * scores.cols));
  return { rows: counts.train, cols: scores.cols, data };
}
