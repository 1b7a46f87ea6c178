import { type RankScale, rankScalesOf, toRanks } from '../encoding/ranks';
import { tabulate, workSpace } from '../numeric/buffers';
import { inverseRoot, penalisedCholesky, solveCholesky } from '../numeric/decompose';
import { type Matrix, rowSquaredNorms, zeros } from '../numeric/matrix';
import { exponentiate, gram, multiply, times, transposeTimes } from '../numeric/products';
import { maximum, mean } from '../numeric/summary';

/** A positive size, such as a squared error, as the exponential of a parabola in each input's rank. */
export interface SpreadModel {
  scales: RankScale[];
  coefficients: Float64Array;
}

/** Worth about this many rows against each coefficient. */
const PENALTY = 40;
/** No row's gradient passes that of one with this many times its expected size. */
const GRADIENT_CLIP = 30;

function parabolasOf(x: Matrix): Matrix {
  const design = zeros(x.rows, 2 * x.cols + 1);
  for (let i = 0, at = 0, from = 0; i < x.rows; i++) {
    design.data[at++] = 1;
    for (let j = 0; j < x.cols; j++) {
      const rank = x.data[from++];
      design.data[at++] = rank;
      design.data[at++] = (rank * rank - 1) / 2;
    }
  }
  return design;
}

const designOf = (x: Matrix, scales: RankScale[]): Matrix => parabolasOf(toRanks(x, scales));

export function spreadAt({ scales, coefficients }: SpreadModel, x: Matrix): Float64Array {
  return exponentiate(times(designOf(x, scales), coefficients));
}

/**
 * Gamma regression with a log link, by Fisher scoring: its curvature is the same at every step, so one
 * factorisation serves them all, and gives each row's value as if it had been left out.
 */
export function fitSpread(x: Matrix, sizes: Float64Array): { model: SpreadModel; heldOut: Float64Array } {
  const scales = rankScalesOf(x);
  const design = designOf(x, scales);
  const penalties = new Float64Array(design.cols).fill(PENALTY, 1);
  const lower = penalisedCholesky(gram(design), penalties);
  const coefficients = new Float64Array(design.cols);
  coefficients[0] = Math.log(mean(sizes) || 1e-300);
  const gradientsAt = (scores: Float64Array): Float64Array => {
    const inverses = exponentiate(tabulate(scores.length, (i) => -scores[i]));
    return tabulate(scores.length, (i) => Math.min(GRADIENT_CLIP, sizes[i] * inverses[i] - 1));
  };
  let scores = times(design, coefficients);
  for (let iteration = 0, moved = 1; iteration < 25 && moved > 0.003; iteration++) {
    const slope = transposeTimes(design, gradientsAt(scores)).map(
      (value, j) => value - penalties[j] * coefficients[j],
    );
    const step = solveCholesky(lower, slope);
    moved = maximum(step.map(Math.abs));
    step.forEach((value, j) => (coefficients[j] += (0.7 * value) / Math.max(1, moved)));
    scores = times(design, coefficients);
  }
  const gradients = gradientsAt(scores);
  const leverages = rowSquaredNorms(
    multiply(design, inverseRoot(lower), { room: workSpace('rotated', design.data.length) }),
  );
  const heldOut = tabulate(
    scores.length,
    (i) => scores[i] - (leverages[i] * gradients[i]) / Math.max(0.5, 1 - leverages[i]),
  );
  return { model: { scales, coefficients }, heldOut: exponentiate(heldOut) };
}
