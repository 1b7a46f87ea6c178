import { defineTask, type Executor } from '../../runtime/executor';
import type { Basis } from './bases';
import { indicesBetween, indicesWhere, pick, workSpace } from '../../numeric/buffers';
import { inverseRoot, penalisedCholesky } from '../../numeric/decompose';
import {
  asColumn,
  type Matrix,
  pickRows,
  placeRows,
  rowSquaredNorms,
  scaleRows,
  subtractFrom,
  zeros,
} from '../../numeric/matrix';
import { crossProduct, gram, multiply } from '../../numeric/products';
import { designOf } from './gaussian-bases';
import { leftOutResiduals } from './leave-out';
import { flatten, holdsOutFolds, type RegressionProblem } from './problem';

/** A basis, and the training rows whose labels had no part in shaping it. */
export interface BasisFold {
  basis: Basis;
  rows: Uint32Array;
}

export interface FitSettings {
  ridge: number;
  flattening: number;
}

/** A ridge fit to each column of `targets`. The inverse of AᵀVA + λI is `root` times its transpose. */
export function solveRidge(
  design: Matrix,
  targets: Matrix,
  weights: Float64Array,
  ridge: number,
): { coefficients: Matrix; root: Matrix } {
  const equal = weights.every((weight) => weight === 1);
  const weighted = equal ? targets : scaleRows({ ...targets, data: targets.data.slice() }, weights);
  const penalties = new Float64Array(design.cols).fill(ridge, 0, -1);
  const root = inverseRoot(penalisedCholesky(gram(design, equal ? undefined : weights), penalties));
  return { coefficients: multiply(root, crossProduct(root, crossProduct(design, weighted))), root };
}

/** ‖aᵀR‖² for each row a. */
export function variancesOf(design: Matrix, root: Matrix): Float64Array {
  return rowSquaredNorms(multiply(design, root, { room: workSpace('rotated', design.rows * root.cols) }));
}

interface FoldRequest extends BasisFold, FitSettings {
  problem: RegressionProblem;
  targets: Matrix;
}

const foldResiduals = defineTask('foldResiduals', (request: FoldRequest): Matrix => {
  const { problem, targets, basis, rows, ridge, flattening } = request;
  const { folds } = problem;
  const design = designOf(basis, problem.x.train);
  const weights = flatten(problem.importance, flattening);
  const held = new Set(holdsOutFolds(folds) ? rows : []);
  const seen = held.size ? indicesWhere(design.rows, (i) => !held.has(i)) : indicesBetween(0, design.rows);
  const part = (matrix: Matrix, some: Uint32Array): Matrix =>
    some.length === matrix.rows
      ? matrix
      : pickRows(matrix, some, matrix === design ? workSpace('rows', design.data.length) : undefined);
  const { coefficients, root } = solveRidge(
    part(design, seen),
    part(targets, seen),
    pick(weights, seen),
    ridge,
  );
  const own = part(design, rows);
  const residuals = subtractFrom(part(targets, rows), multiply(own, coefficients));
  if (held.size > 0) return residuals;
  return leftOutResiduals(residuals, asColumn(variancesOf(own, root)), {
    weights: pick(weights, rows),
    folds: { ...folds, unitOf: rows.map((row) => folds.unitOf[row]) },
  });
});

/**
 * Each training row's residuals, out of sample. Leaving a row out of the ridge fit is not enough where the
 * basis itself was learned from the labels, so each row is predicted under a basis learned without it.
 */
export async function heldOutResiduals(
  data: { problem: RegressionProblem; targets: Matrix },
  folds: BasisFold[],
  { ridge, flattening }: FitSettings,
  executor: Executor,
): Promise<Matrix> {
  const residuals = zeros(data.targets.rows, data.targets.cols);
  await Promise.all(
    folds.map(async (fold) => {
      const found = await executor.run(foldResiduals, { ...data, ...fold, ridge, flattening });
      placeRows(found, fold.rows, residuals.data);
    }),
  );
  return residuals;
}
