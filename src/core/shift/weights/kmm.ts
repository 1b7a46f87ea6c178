// Kernel mean matching chooses training weights w in [0, B] with mean 1 that minimise
//   ‖weighted training mean of φ − test mean of φ‖²/λ + mean (w − 1)²,
// here in the span of the centres' kernels. Its dual has one unknown for each centre, and at the optimum
// w = clamp(φᵀα, 0, B): a function of the row, which therefore extends to rows that were not fitted.
import { columnMeans } from '../../numeric/column-means';
import { cholesky, solveCholesky } from '../../numeric/decompose';
import { type Matrix, matrixOf, plusDiagonal } from '../../numeric/matrix';
import { gram, times, transposeTimes } from '../../numeric/products';
import { clamp, dot } from '../../numeric/summary';
import type { PerSide } from '../../sides';
import { fitKernelRatio, type KernelDesign, type KernelMethod } from './kernel-ratio';
import type { RatioModel } from './ratio';

/** B */
const LARGEST_WEIGHT = 1000;
const MOST_STEPS = 12;
const TOLERANCE = 1e-4;
/** Centres may repeat, which leaves their kernel matrix singular. */
const JITTER = 1e-6;

interface Dual {
  train: Matrix;
  testMeans: Float64Array;
  /** λ times the centres' kernel matrix. The constant term is free: it holds the weights' mean at 1. */
  penalty: Matrix;
}

interface Point {
  coefficients: Float64Array;
  weights: Float64Array;
  objective: number;
}

function evaluate({ train, testMeans, penalty }: Dual, coefficients: Float64Array): Point {
  const scores = times(train, coefficients);
  const weights = scores.map((score) => clamp(score, 0, LARGEST_WEIGHT));
  const fit = (dot(weights, scores) - dot(weights, weights) / 2) / train.rows - dot(testMeans, coefficients);
  return { coefficients, weights, objective: fit + dot(coefficients, times(penalty, coefficients)) / 2 };
}

function newtonStep({ train, testMeans, penalty }: Dual, { coefficients, weights }: Point): Float64Array {
  const penaltyGradient = times(penalty, coefficients);
  const gradient = transposeTimes(train, weights).map(
    (total, j) => total / train.rows - testMeans[j] + penaltyGradient[j],
  );
  const free = weights.map((weight) => (weight > 0 && weight < LARGEST_WEIGHT ? 1 / train.rows : 0));
  const curvature = gram(train, free);
  for (let i = 0; i < curvature.data.length; i++) curvature.data[i] += penalty.data[i];
  return solveCholesky(cholesky(plusDiagonal(curvature, JITTER)), gradient);
}

function minimise(dual: Dual, start: Float64Array): Float64Array {
  let point = evaluate(dual, start);
  for (let count = 0; count < MOST_STEPS; count++) {
    const from = point;
    const step = newtonStep(dual, from);
    for (let size = 1; size > 1e-4 && point === from; size /= 4) {
      const next = evaluate(
        dual,
        from.coefficients.map((value, j) => value - size * step[j]),
      );
      if (next.objective < from.objective) point = next;
    }
    if (from.objective - point.objective < TOLERANCE * Math.abs(point.objective)) break;
  }
  return point.coefficients;
}

function solveDual({ train, test, centres }: KernelDesign, penalties: number[]): Float64Array[] {
  const testMeans = columnMeans(test);
  const constant = train.cols - 1;
  let coefficients: Float64Array = new Float64Array(train.cols);
  coefficients[constant] = 1;
  return penalties.map((strength) => {
    const penalty = matrixOf(train.cols, train.cols, (i, j) =>
      i === constant || j === constant
        ? 0
        : strength * centres.data[Math.min(i, j) * train.cols + Math.max(i, j)],
    );
    coefficients = minimise({ train, testMeans, penalty }, coefficients);
    return coefficients;
  });
}

const KMM: KernelMethod = {
  centresFrom: 'both',
  strengths: [0.1, 0.01, 0.001, 0.0001],
  describe: (penalty) => `penalty ${penalty}`,
  largestRatio: LARGEST_WEIGHT,
  solve: solveDual,
};

/** Kernel mean matching (Huang and others). */
export function fitKmm(x: PerSide<Matrix>, seed: number): RatioModel {
  return fitKernelRatio(KMM, x, seed);
}
