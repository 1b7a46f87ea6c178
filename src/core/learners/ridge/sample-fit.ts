// A ridge on the sample's rows alone, to several targets at once: the class indicators, and the baseline.
import { defineTask, type Executor } from '../../runtime/executor';
import { indicesBetween } from '../../numeric/buffers';
import { asColumn, type Matrix, subtractFrom } from '../../numeric/matrix';
import { multiply } from '../../numeric/products';
import { unmixed } from './all-rows';
import { type Basis, expand } from './bases';
import { type Candidate, isFlattered } from './choose-basis';
import { designOf } from './gaussian-bases';
import { type FitSettings, heldOutResiduals, solveRidge } from './held-out';
import { flatten, type RegressionProblem } from './problem';
import { coefficientsAt } from './ridge-path';
import type { Search } from './search';

export interface SampleFit {
  basis: Basis;
  /** Unmixed; a column for each target. */
  coefficients: Matrix;
  /** For the sample's training rows. */
  heldOut: Matrix;
}

interface Request extends FitSettings {
  problem: RegressionProblem;
  basis: Basis;
  targets: Matrix;
}

const solveSample = defineTask('solveSample', ({ problem, basis, targets, ridge, flattening }: Request) => {
  const design = designOf(basis, problem.x.train);
  const { coefficients } = solveRidge(design, targets, flatten(problem.importance, flattening), ridge);
  return unmixed(basis, coefficients);
});

export async function fitSample(
  data: { problem: RegressionProblem; targets: Matrix },
  { basis, folds }: Pick<Candidate, 'basis' | 'folds'>,
  { ridge, flattening }: FitSettings,
  executor: Executor,
): Promise<SampleFit> {
  const [coefficients, residuals] = await Promise.all([
    executor.run(solveSample, { ...data, basis, ridge, flattening }),
    folds().then((found) => heldOutResiduals(data, found, { ridge, flattening }, executor)),
  ]);
  return { basis, coefficients, heldOut: subtractFrom(data.targets, residuals) };
}

/** The ordinary linear ridge, at the λ of plain leave-one-out: to `indicators` if given, else to the target. */
export async function fitBaseline(
  { problem, searched, candidates: [linear] }: Search,
  indicators: Matrix | null,
  executor: Executor,
): Promise<{ train: Matrix; test: Matrix }> {
  const { ridge, residuals } = linear.ordinary;
  const data = { problem, targets: indicators ?? asColumn(problem.y) };
  const { basis } = linear;
  const everyRow = { basis, rows: indicesBetween(0, problem.y.length) };
  const { coefficients, heldOut } =
    indicators || isFlattered(linear) || searched !== problem
      ? await fitSample(
          data,
          searched === problem ? linear : { basis, folds: () => Promise.resolve([everyRow]) },
          { ridge, flattening: 0 },
          executor,
        )
      : {
          coefficients: asColumn(coefficientsAt(linear.criteria.paths[0], ridge)),
          heldOut: asColumn(problem.y.map((value, i) => value - residuals[i])),
        };
  return { train: heldOut, test: multiply(expand(basis, problem.x.test), coefficients) };
}
