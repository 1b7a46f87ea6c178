// What is predicted, and the user's predictions of it, in one form for numbers and for classes.
import type { Matrix } from '../numeric/matrix';
import type { Task } from '../options';
import type { PerSide } from '../sides';

/** A class that training lacks. Among the test labels each such class has a negative number of its own. */
export const UNSEEN_CLASS = -1;

export interface Classes {
  /** Those that the training rows hold, in ascending order. */
  names: string[];
  /** With two classes, the index of the positive one. */
  positive: number | null;
  /** Each class's value, where the target is a column of numbers. */
  values: number[] | null;
}

export interface Outcome {
  task: Task;
  name: string;
  /** For each row used: the target, or the index of its class. NaN where a test row has no label. */
  labels: PerSide<Float64Array>;
  classes: Classes | null;
  /** Each row's exposure, by which every metric is weighted. */
  sampleWeights?: PerSide<Float64Array>;
}

/** One of the user's models. */
export interface Prediction {
  /** As given to --prediction. */
  name: string;
  columns: string[];
  /** What the columns hold. Only `probabilities` have a log loss and a Brier score. */
  kind: 'values' | 'probabilities' | 'scores' | 'classes';
  /**
   * For each row used, with NaN throughout a test row that has none. Values are one column, in the target's
   * units. Otherwise there is a column for each class, and a row sums to 1: predicted classes are indicators,
   * and scores are squashed so as to keep their order.
   */
  scores: PerSide<Matrix>;
  /** With two classes, the positive one is predicted where its column of `scores` is at least this. */
  threshold: number;
  /** For two classes' squashed scores: the user's own number is centre + scale·logit(score). */
  logit: { centre: number; scale: number } | null;
}
