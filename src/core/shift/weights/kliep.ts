import { columnMeans } from '../../numeric/column-means';
import type { Matrix } from '../../numeric/matrix';
import { dot } from '../../numeric/summary';
import type { PerSide } from '../../sides';
import { fitKernelRatio, type KernelDesign, type KernelMethod } from './kernel-ratio';
import type { RatioModel } from './ratio';

interface Point {
  coefficients: Float64Array;
  /** The test rows' mean log ratio, and its gradient. */
  likelihood: number;
  gradient: Float64Array;
}

function evaluate({ rows, cols, data }: Matrix, coefficients: Float64Array): Point {
  const gradient = new Float64Array(cols);
  let likelihood = 0;
  for (let start = 0; start < data.length; start += cols) {
    let ratio = 0;
    for (let j = 0; j < cols; j++) ratio += data[start + j] * coefficients[j];
    likelihood += Math.log(ratio) / rows;
    const factor = 1 / (rows * ratio);
    for (let j = 0; j < cols; j++) gradient[j] += factor * data[start + j];
  }
  return { coefficients, likelihood, gradient };
}

/**
 * Maximises the test rows' mean log φᵀα over α ≥ 0 with mean training φᵀα = 1. The products of α and the terms'
 * training means are then the shares of a mixture, which EM finds. Plain EM crawls when the kernels overlap, so
 * its factors are raised to a power that grows while the likelihood does. Stopping early keeps the ratio smooth.
 */
function solveMixture({ train, test }: KernelDesign, stepCounts: number[]): Float64Array[] {
  // One imagined training row at each centre keeps a term that no real one reaches from growing without end.
  const masses = columnMeans(train).map((mass) => (mass * train.rows + 1) / (train.rows + 1));
  const pointAt = (coefficients: Float64Array): Point => {
    const total = dot(coefficients, masses);
    return evaluate(
      test,
      coefficients.map((value) => value / total),
    );
  };
  let point = pointAt(masses.map((mass) => 1 / mass));
  let [step, power] = [0, 1];
  return stepCounts.map((steps) => {
    for (; step < steps; step++) {
      const { coefficients, gradient, likelihood } = point;
      const next = pointAt(coefficients.map((value, j) => value * (gradient[j] / masses[j]) ** power));
      const improved = next.likelihood > likelihood;
      if (improved) point = next;
      power = improved ? 2 * power : Math.max(1, power / 8);
    }
    return point.coefficients;
  });
}

const KLIEP: KernelMethod = {
  centresFrom: 'test',
  strengths: [2, 4, 8, 24],
  describe: (steps) => `${steps} steps`,
  largestRatio: Infinity,
  solve: solveMixture,
};

/** The Kullback-Leibler importance estimation procedure (Sugiyama and others). */
export function fitKliep(x: PerSide<Matrix>, seed: number): RatioModel {
  return fitKernelRatio(KLIEP, x, seed);
}
