import { tabulate } from '../numeric/buffers';
import { penalisedCholesky, solveCholesky } from '../numeric/decompose';
import { dense } from '../numeric/dense-kernels';
import type { Matrix } from '../numeric/matrix';
import { gram, times, transposeTimes } from '../numeric/products';
import { dot } from '../numeric/summary';

export interface LogisticProblem {
  design: Matrix;
  /** 0 or 1. */
  y: Float64Array;
  /** A ridge penalty for each coefficient. */
  penalties: Float64Array;
}

/** The rows under some scores. */
export interface Likelihood {
  /** y less its probability. */
  residuals: Float64Array;
  /** The loss's second derivative in the score. */
  curvatures: Float64Array;
  /** The negative log likelihood. */
  loss: number;
}

/** Its loss includes the penalty. */
export interface LogisticFit extends Likelihood {
  coefficients: Float64Array;
}

/** The loss's slope (downhill) and curvature in the coefficients. Those of separate blocks of rows add up. */
export interface Derivatives {
  gradient: Float64Array;
  hessian: Matrix;
}

export function likelihoodOf(y: Float64Array, scores: Float64Array): Likelihood {
  const count = y.length;
  const [labels, given, curvatures] = dense.reserve(count, count, count + 1);
  dense.put(labels, y);
  dense.put(given, scores);
  const loss = dense.kernels.logisticLikelihood(labels, given, curvatures, count);
  return {
    residuals: dense.view(labels, count).slice(),
    curvatures: dense.view(curvatures, count).slice(),
    loss,
  };
}

export function derivativesAt(
  design: Matrix,
  { residuals, curvatures }: Omit<Likelihood, 'loss'>,
): Derivatives {
  return { gradient: transposeTimes(design, residuals), hessian: gram(design, curvatures) };
}

/** Adds `more` into `total`, which it returns. */
export function addDerivatives(total: Derivatives, more: Derivatives): Derivatives {
  const { data } = total.hessian;
  for (let at = 0; at < data.length; at++) data[at] += more.hessian.data[at];
  for (let j = 0; j < more.gradient.length; j++) total.gradient[j] += more.gradient[j];
  return total;
}

export function newtonStep(
  { gradient, hessian }: Derivatives,
  coefficients: Float64Array,
  penalties: Float64Array,
): { step: Float64Array; gain: number } {
  const slope = gradient.map((value, j) => value - penalties[j] * coefficients[j]);
  const step = solveCholesky(penalisedCholesky(hessian, penalties), slope);
  return { step, gain: dot(step, slope) / 2 };
}

function evaluate({ design, y, penalties }: LogisticProblem, coefficients: Float64Array): LogisticFit {
  const likelihood = likelihoodOf(y, times(design, coefficients));
  const penalty = coefficients.reduce((total, value, j) => total + (penalties[j] * value * value) / 2, 0);
  return { ...likelihood, coefficients, loss: likelihood.loss + penalty };
}

/** Convergence is quadratic: after a step that gains this little log likelihood, next to nothing is left. */
const GAIN_TOLERANCE = 0.15;

/** Newton's method with step halving. Coefficients that `start` lacks begin at 0. */
export function fitLogisticRegression(problem: LogisticProblem, start: ArrayLike<number> = []): LogisticFit {
  const { design, penalties } = problem;
  let fit = evaluate(
    problem,
    tabulate(design.cols, (j) => (j < start.length ? start[j] : 0)),
  );
  for (let iteration = 0; iteration < 40; iteration++) {
    const from = fit;
    const { step, gain } = newtonStep(derivativesAt(design, from), from.coefficients, penalties);
    for (let length = 1; length > 1e-6 && fit === from; length /= 2) {
      const tried = evaluate(
        problem,
        from.coefficients.map((value, j) => value + length * step[j]),
      );
      if (tried.loss <= from.loss + 1e-9) fit = tried;
    }
    if (fit === from || gain < GAIN_TOLERANCE) break;
  }
  return fit;
}
