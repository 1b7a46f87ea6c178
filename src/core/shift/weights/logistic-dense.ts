import { concatenate, pick } from '../../numeric/buffers';
import { inverseRoot, penalisedCholesky } from '../../numeric/decompose';
import { gramEigen } from '../../numeric/gram-eigen';
import { type Matrix, matrixOf, transpose } from '../../numeric/matrix';
import { gram, multiply, transposeTimes } from '../../numeric/products';
import { evenlySpaced, indexOfMinimum, maximum } from '../../numeric/summary';
import { type Classification, fitTerms, type TermFit } from './logistic-search';
import { type Term, termDerivatives } from './logistic-terms';

/** In log marginal likelihood: odds of about 20 to 1 for a diffuse shift over none. */
const EVIDENCE_NEEDED = 3;

/**
 * A shift spread thinly over many columns gives no single term enough evidence. This adds the `features`
 * under one ridge penalty, chosen by the marginal likelihood of a quadratic approximation at the fit.
 */
export function withDiffuseShift(problem: Classification, fit: TermFit, features: number[]): TermFit {
  const all = features.map((feature): Term => ({ of: 'values', feature, shape: 'linear' }));
  if (all.length < 2) return fit;
  const terms = [...fit.terms, ...all];
  const { gradient, hessian } = termDerivatives(problem, terms, fit);
  const size = fit.coefficients.length;
  const block = (rowStart: number, rows: number, colStart: number, cols: number): Matrix =>
    matrixOf(rows, cols, (i, j) => hessian.data[(rowStart + i) * hessian.cols + colStart + j]);

  // What the chosen terms already explain is taken out of the inputs' curvature and slope.
  const root = inverseRoot(penalisedCholesky(block(0, size, 0, size), fit.penalties));
  const overlap = multiply(block(size, all.length, 0, size), root);
  const explained = gram(transpose(overlap));
  const curvature = block(size, all.length, size, all.length);
  curvature.data.forEach((value, at) => (curvature.data[at] = value - explained.data[at]));
  const { values, vectors } = gramEigen(curvature);
  const slopes = transposeTimes(vectors, gradient.subarray(size));

  // Dependent rows hold this many times less information than the likelihood says.
  const dependence = maximum(pick(problem.designEffects, features));
  const penalties = evenlySpaced(0, Math.log(10 * Math.max(1, maximum(values))), 24).map(Math.exp);
  const losses = penalties.map((penalty) =>
    values.reduce((total, value, k) => {
      const s = Math.max(0, value) / dependence;
      return total + (Math.log1p(s / penalty) - (slopes[k] / dependence) ** 2 / (s + penalty)) / 2;
    }, 0),
  );
  const best = indexOfMinimum(losses);
  if (losses[best] > -EVIDENCE_NEEDED) return fit;
  const added = new Float64Array(all.length).fill(dependence * penalties[best]);
  return fitTerms(problem, terms, fit.coefficients, concatenate(fit.penalties, added));
}
