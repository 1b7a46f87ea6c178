import type { Dataset } from '../table/dataset';
import { conformalSets } from '../forecast/classification/class-sets';
import { conformalIntervals, type Intervals } from '../forecast/regression/row-intervals';
import { pick } from '../numeric/buffers';
import type { Matrix } from '../numeric/matrix';
import { type PerSide, perSide } from '../sides';
import type { Weighted } from './shift-stages';

/** 90% intervals for every test row, in the target's units, about any regression model's held-out predictions. */
export function rowIntervals(
  { dataset, sample, folds, weights, relevance }: Weighted,
  { scores, variance }: { scores: PerSide<Matrix>; variance?: PerSide<Float64Array> },
  seed: number,
): Intervals {
  return conformalIntervals({
    sample,
    folds,
    variance,
    y: trainingLabels(dataset),
    prediction: perSide((side) => scores[side].data),
    weights: weights.values,
    unseenCost: relevance.unseenCost,
    seed,
  });
}

/**
 * Test rows × classes, 1 in the row's 90% set. The training side of `probabilities` and `weights` holds the
 * sample's rows, and the test side every row.
 */
export function classSets(
  weighted: Weighted,
  probabilities: PerSide<Matrix>,
  weights?: PerSide<Float64Array>,
): Uint8Array {
  const { dataset, sample, folds } = weighted;
  const { train, test } = weighted.weights.values;
  return conformalSets({
    labels: pick(trainingLabels(dataset), sample.rows.train),
    folds,
    probabilities,
    weights: weights ?? { train: pick(train, sample.rows.train), test },
  });
}

function trainingLabels({ outcome }: Dataset): Float64Array {
  if (!outcome) throw new Error('There is no target.');
  return outcome.labels.train;
}
