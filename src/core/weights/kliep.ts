import { columnMeans } from '../numeric/column-means';
import type { Matrix } from '../numeric/matrix';
import type { PerSide } from '../sides';
import { fitKernelRatio, type KernelDesign, type KernelMethod } from './kernel-ratio';
import type { RatioModel } from './ratio';

/** The gradient of the test rows' mean log ratio, in one pass over the terms. */
function likelihoodGradient({ rows, cols, data }: Matrix, coefficients: Float64Array): Float64Array {
  const gradient = new Float64Array(cols);
  for (let start = 0; start < data.length; start += cols) {
    let ratio = 0;
    for (let j = 0; j < cols; j++) ratio += data[start + j] * coefficients[j];
    const factor = 1 / (rows * ratio);
    for (let j = 0; j < cols; j++) gradient[j] += factor * data[start + j];
  }
  return gradient;
}

/**
 * Maximises the test rows' mean log φᵀα over α ≥ 0 with mean training φᵀα = 1. The products of α and the terms'
 * training means are then the shares of a mixture, which EM finds. Stopping early keeps the ratio smooth.
 */
function solveMixture({ train, test }: KernelDesign, stepCounts: number[]): Float64Array[] {
  // One imagined training row at each centre keeps a term that no real one reaches from growing without end.
  const masses = columnMeans(train).map((mass) => (mass * train.rows + 1) / (train.rows + 1));
  let coefficients = masses.map((mass) => 1 / (mass * train.cols));
  let step = 0;
  return stepCounts.map((steps) => {
    for (; step < steps; step++) {
      const gradient = likelihoodGradient(test, coefficients);
      coefficients = coefficients.map((value, j) => (value * gradient[j]) / masses[j]);
    }
    return coefficients;
  });
}

const KLIEP: KernelMethod = {
  centresFrom: 'test',
  strengths: [2, 8, 32],
  describe: (steps) => `${steps} steps`,
  largestRatio: Infinity,
  solve: solveMixture,
};

/** The Kullback-Leibler importance estimation procedure (Sugiyama and others). */
export function fitKliep(x: PerSide<Matrix>, seed: number): RatioModel {
  return fitKernelRatio(KLIEP, x, seed);
}
