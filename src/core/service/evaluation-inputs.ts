import type { Outcome } from '../table/outcome';
import type { Study } from '../forecast/scored-model';
import type { MetricId } from '../options';
import type { ColumnReport } from '../shift/result';
import type { OwnModel } from './model-stages';
import type { Shift, Weighted } from './shift-stages';

/** What the earlier stages hand to evaluation. */
export interface EvaluationInputs {
  weighted: Weighted;
  shift: Shift;
  columns: ColumnReport[];
  outcome: Outcome;
  /** The leading one. */
  metric: MetricId;
  /** That one, and any that the gate names. */
  asked: MetricId[];
  /** Null where our model failed; the user's is still judged. */
  own: OwnModel | null;
  /** The columns that seem to give the target away; null if that check failed. */
  leaks: string[] | null;
  /** For every test row, from every source of labels. */
  testLabels: Float64Array;
}

export function studyOf(
  { sample, weights, folds, unseenCost }: Weighted,
  labels: Float64Array,
  seed: number,
): Study {
  return { sample, labels, weights: weights.values, folds, unseenCost, seed };
}
