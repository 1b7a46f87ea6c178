import { columnMeans } from '../../numeric/column-means';
import { cholesky, solveCholesky } from '../../numeric/decompose';
import { type Matrix, plusDiagonal } from '../../numeric/matrix';
import { gram } from '../../numeric/products';
import type { PerSide } from '../../sides';
import { fitKernelRatio, type KernelDesign, type KernelMethod } from './kernel-ratio';
import type { RatioModel } from './ratio';

/**
 * With r = 1 + φᵀα, the squared error of r over training rows is, up to a constant,
 * αᵀHα − 2αᵀ(mean test φ − mean training φ) for H = mean training φφᵀ. The penalty pulls r towards 1.
 */
function solveLeastSquares({ train, test }: KernelDesign, penalties: number[]): Float64Array[] {
  const products = gram(train);
  const trainMeans = columnMeans(train);
  const gap = columnMeans(test).map((value, j) => train.rows * (value - trainMeans[j]));
  return penalties.map((penalty) => {
    const coefficients = solveCholesky(cholesky(plusDiagonal(products, penalty * train.rows)), gap);
    coefficients[train.cols - 1] += 1;
    return coefficients;
  });
}

const ULSIF: KernelMethod = {
  centresFrom: 'both',
  strengths: [1, 0.1, 0.01, 0.001, 0.0001],
  describe: (penalty) => `penalty ${penalty}`,
  largestRatio: Infinity,
  solve: solveLeastSquares,
};

/** Unconstrained least-squares importance fitting (Kanamori, Hido and Sugiyama). */
export function fitUlsif(x: PerSide<Matrix>, seed: number): RatioModel {
  return fitKernelRatio(ULSIF, x, seed);
}
