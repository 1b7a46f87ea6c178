// Proper scoring rules: a mean over rows of a loss in the predicted probabilities.
import { workSpace } from '../numeric/buffers';
import { type Matrix, rowOf, rowSquaredNorms } from '../numeric/matrix';
import { dot, sum } from '../numeric/summary';
import type { ClassMetric } from './metric';
import { timesRowWeights } from './row-weights';

/** `writeLosses` writes each row's loss for each class; `unseenLoss` is that of a class with no column. */
function scoringRule(
  writeLosses: (scores: Matrix, to: Float64Array) => void,
  unseenLoss: (scores: Float64Array) => number,
): Omit<ClassMetric, 'id' | 'name' | 'range'> {
  const lossesOf = (scores: Matrix, data: Float64Array = new Float64Array(scores.data.length)): Matrix => {
    writeLosses(scores, data);
    return { ...scores, data };
  };
  return {
    task: 'classification',
    better: 'lower',
    isShare: false,
    needs: 'probabilities',
    influence: (_, { scores }, weights, room) => timesRowWeights(lossesOf(scores, room), weights),
    expected(chances, { scores }, weights) {
      const losses = lossesOf(scores, workSpace('losses', scores.data.length));
      let total = 0;
      for (let i = 0; i < chances.rows; i++) {
        const own = rowOf(chances, i);
        total +=
          (weights?.[i] ?? 1) * (sum(own) > 0 ? dot(own, rowOf(losses, i)) : unseenLoss(rowOf(scores, i)));
      }
      return total / (weights ? sum(weights) : chances.rows);
    },
  };
}

/** Held off 0 by the machine's epsilon, as in scikit-learn. */
const MOST_SURPRISAL = -Math.log(Number.EPSILON);
const surprisal = (probability: number): number =>
  probability < Number.EPSILON ? MOST_SURPRISAL : -Math.log(probability);

export const logLoss: ClassMetric = {
  id: 'log-loss',
  name: 'log loss',
  range: [0, Infinity],
  ...scoringRule(
    ({ data }, to) => {
      for (let at = 0; at < data.length; at++) to[at] = surprisal(data[at]);
    },
    () => surprisal(0),
  ),
};

/** Two classes count once, as in scikit-learn. */
const halving = (classes: number): number => (classes === 2 ? 1 / 2 : 1);

/** Σₖ (pₖ − yₖ)², which for a row of class k is Σp² − 2pₖ + 1. */
export const brier: ClassMetric = {
  id: 'brier',
  name: 'Brier score',
  range: [0, 2],
  ...scoringRule(
    (scores, to) => {
      const [{ rows, cols, data }, squares] = [scores, rowSquaredNorms(scores)];
      for (let i = 0, at = 0; i < rows; i++)
        for (let k = 0; k < cols; k++, at++) to[at] = halving(cols) * (squares[i] - 2 * data[at] + 1);
    },
    (scores) => halving(scores.length) * (dot(scores, scores) + 1),
  ),
};
