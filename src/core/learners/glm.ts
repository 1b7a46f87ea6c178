import { tabulate } from '../numeric/buffers';
import { cholesky, solveCholesky } from '../numeric/decompose';
import { type Matrix, times, transposeTimes } from '../numeric/matrix';
import { gram } from '../numeric/products';
import { dot } from '../numeric/summary';
import { type Link, LINKS } from './links';

/** A generalized linear model with a canonical link and a ridge penalty for each coefficient. */
export interface GlmProblem {
  design: Matrix;
  y: Float64Array;
  link: Link;
  penalties: Float64Array;
}

export interface GlmFit {
  coefficients: Float64Array;
  scores: Float64Array;
  /** The negative log likelihood, penalty included. */
  loss: number;
}

/** The loss's slope (downhill) and curvature in the coefficients. Those of separate blocks of rows add up. */
export interface Derivatives {
  gradient: Float64Array;
  hessian: Matrix;
}

/** For each row: y less its fitted mean, and the loss's curvature in its score. */
export function workingValues(
  y: Float64Array,
  scores: Float64Array,
  link: Link,
): { residuals: Float64Array; curvatures: Float64Array } {
  const { mean, curvature } = LINKS[link];
  const residuals = new Float64Array(y.length);
  const curvatures = new Float64Array(y.length);
  for (let i = 0; i < y.length; i++) {
    const fitted = mean(scores[i]);
    residuals[i] = y[i] - fitted;
    curvatures[i] = curvature(fitted);
  }
  return { residuals, curvatures };
}

export function derivativesAt(
  design: Matrix,
  y: Float64Array,
  scores: Float64Array,
  link: Link,
): Derivatives {
  const { residuals, curvatures } = workingValues(y, scores, link);
  return { gradient: transposeTimes(design, residuals), hessian: gram(design, curvatures) };
}

export function sumDerivatives(parts: Derivatives[]): Derivatives {
  return parts.reduce((total, { gradient, hessian }) => ({
    gradient: total.gradient.map((value, j) => value + gradient[j]),
    hessian: { ...hessian, data: total.hessian.data.map((value, at) => value + hessian.data[at]) },
  }));
}

/** The Cholesky factor of the penalised Hessian. The slight relative jitter keeps collinear terms solvable. */
export function factorHessian(hessian: Matrix, penalties: Float64Array): Matrix {
  const data = hessian.data.slice();
  penalties.forEach((penalty, j) => {
    const at = j * (hessian.cols + 1);
    data[at] = data[at] * (1 + 1e-10) + penalty + 1e-10;
  });
  return cholesky({ ...hessian, data });
}

export function newtonStep(
  { gradient, hessian }: Derivatives,
  coefficients: Float64Array,
  penalties: Float64Array,
): { step: Float64Array; gain: number } {
  const slope = gradient.map((value, j) => value - penalties[j] * coefficients[j]);
  const step = solveCholesky(factorHessian(hessian, penalties), slope);
  return { step, gain: dot(step, slope) / 2 };
}

function evaluate({ design, y, link, penalties }: GlmProblem, coefficients: Float64Array): GlmFit {
  const scores = times(design, coefficients);
  const lossOf = LINKS[link].loss;
  let loss = coefficients.reduce((total, value, j) => total + (penalties[j] * value * value) / 2, 0);
  for (let i = 0; i < y.length; i++) loss += lossOf(y[i], scores[i]);
  return { coefficients, scores, loss };
}

/** A gain in log likelihood this small moves no estimate by a noticeable share of its standard error. */
const CONVERGED_GAIN = 0.02;

/** Newton's method with step halving. Coefficients that `start` lacks begin at 0. */
export function fitGlm(problem: GlmProblem, start: ArrayLike<number> = []): GlmFit {
  const { design, y, link, penalties } = problem;
  let fit = evaluate(
    problem,
    tabulate(design.cols, (j) => (j < start.length ? start[j] : 0)),
  );
  for (let iteration = 0; iteration < 40; iteration++) {
    const from = fit;
    const { step, gain } = newtonStep(
      derivativesAt(design, y, from.scores, link),
      from.coefficients,
      penalties,
    );
    for (let length = 1; length > 1e-6 && fit === from; length /= 2) {
      const tried = evaluate(
        problem,
        from.coefficients.map((value, j) => value + length * step[j]),
      );
      if (tried.loss <= from.loss) fit = tried;
    }
    // Convergence is quadratic, so what is left after a small step is far smaller still.
    if (fit === from || gain * gain < CONVERGED_GAIN) break;
  }
  return fit;
}
