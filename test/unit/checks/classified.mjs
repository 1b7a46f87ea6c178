import { independentRows } from '../../../src/core/table/folds/folds';
import { fromRows } from '../../../src/core/numeric/matrix';
import { perSide } from '../../../src/core/sides';
import { scoredRowsOf } from '../../support/datasets.mjs';

export function softmax(scores) {
  const total = scores.reduce((sum, score) => sum + Math.exp(score), 0);
  return scores.map((score) => Math.exp(score) / total);
}

export function drawClass(chances, random) {
  let left = random();
  return Math.max(
    0,
    chances.findIndex((chance) => (left -= chance) < 0),
  );
}

/** Each side is a list of rows `{x, y, scores, weight}`, where `y` is the index of the class. */
export function classifiedRowsOf(sides) {
  const predicted = perSide((side) =>
    sides[side].map((row) => ({ ...row, prediction: row.scores.indexOf(Math.max(...row.scores)) })),
  );
  const scored = scoredRowsOf(predicted);
  const classified = perSide((side) => ({
    ...scored[side],
    scores: fromRows(sides[side].map(({ scores }) => scores)),
    loss: scored[side].loss.map(Math.sign),
  }));
  return { ...scored, ...classified, task: 'classification', folds: independentRows(sides.train.length) };
}
