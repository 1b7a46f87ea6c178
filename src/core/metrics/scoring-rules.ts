// Proper scoring rules: a mean over rows of a loss in the predicted probabilities.
import { type Matrix, matrixOf, rowOf, rowSquaredNorms } from '../numeric/matrix';
import { dot, sum } from '../numeric/summary';
import type { ClassMetric } from './metric';
import { timesRowWeights } from './row-weights';

/** `lossesOf` gives each row's loss for each class; `unseenLoss` is that of a class with no column. */
function scoringRule(
  lossesOf: (scores: Matrix) => Matrix,
  unseenLoss: (scores: Float64Array) => number,
): Omit<ClassMetric, 'id' | 'name' | 'range'> {
  return {
    task: 'classification',
    better: 'lower',
    isShare: false,
    needs: 'probabilities',
    influence: (_, { scores }, weights) => timesRowWeights(lossesOf(scores), weights),
    expected(chances, { scores }, weights) {
      const losses = lossesOf(scores);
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
const surprisal = (probability: number): number => -Math.log(Math.max(probability, Number.EPSILON));

export const logLoss: ClassMetric = {
  id: 'log-loss',
  name: 'log loss',
  range: [0, Infinity],
  ...scoringRule(
    (scores) => ({ ...scores, data: scores.data.map(surprisal) }),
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
    (scores) => {
      const [{ rows, cols, data }, squares] = [scores, rowSquaredNorms(scores)];
      return matrixOf(rows, cols, (i, k) => halving(cols) * (squares[i] - 2 * data[i * cols + k] + 1));
    },
    (scores) => halving(scores.length) * (dot(scores, scores) + 1),
  ),
};
