import { defineTask, type Executor } from '../executor';
import { type Basis, expand } from '../features/bases';
import { momentsOf } from '../learners/moments';
import type { Matrix } from '../numeric/matrix';
import { gram } from '../numeric/products';
import type { Criterion } from '../options';
import { crossValidation } from './criteria/cross-validation';
import { iwaic } from './criteria/iwaic';
import { jTest, unbiasedNoiseVariance, yardstickOf } from './criteria/j-test';
import { spreadAlong, testRisk } from './criteria/test-risk';
import { mixingOf } from './gaussian-bases';
import { flatten, type RegressionProblem } from './problem';
import { fitsAlong, type RidgePath, ridgePath } from './ridge-path';

/** The path at one γ, with the value at each λ of every criterion that can judge it. */
export interface JudgedPath {
  flattening: number;
  path: RidgePath;
  curves: Partial<Record<Criterion, number[]>>;
  /** TᵀT */
  testGram: Matrix;
  /** AᵀVWA */
  mixedGram: Matrix;
}

interface Request {
  problem: RegressionProblem;
  basis: Basis;
  ridges: number[];
}

const judgePath = defineTask(
  'judgePath',
  ({ problem, basis, ridges, flattening }: Request & { flattening: number }): JudgedPath => {
    const { x, y, importance } = problem;
    const mixing = mixingOf(basis);
    const design = expand(basis, x.train, mixing);
    const weights = flatten(importance, flattening);
    const path = ridgePath(momentsOf(design, y, weights), true);
    const fits = fitsAlong(path, design, y, ridges, weights);
    const testGram = gram(expand(basis, x.test, mixing));
    const curves = {
      auto: testRisk(path, fits, ridges, importance, spreadAlong(path, testGram, x.test.rows)),
      loo: crossValidation(fits),
      iwcv: crossValidation(fits, importance),
      iwaic: iwaic(fits, importance),
    };
    const mixedGram = gram(
      design,
      weights.map((weight, i) => weight * importance[i]),
    );
    return { flattening, path, curves, testGram, mixedGram };
  },
);

/** `flattenings` ascend from 0 to 1. Where the weights are all equal, one path serves them all. */
export async function judgePaths(
  request: Request,
  flattenings: number[],
  executor: Executor,
): Promise<JudgedPath[]> {
  const { importance } = request.problem;
  if (importance.some((weight) => weight !== importance[0])) {
    return Promise.all(flattenings.map((flattening) => executor.run(judgePath, { ...request, flattening })));
  }
  const plain = await executor.run(judgePath, { ...request, flattening: 0 });
  return flattenings.map((flattening) => ({ ...plain, flattening }));
}

/** The paths with Ĵ_test and IWSIC added as mean squared errors; unchanged where the noise cannot be estimated. */
export function withTestPointCriteria(
  paths: JudgedPath[],
  ridges: number[],
  testRows: number,
  knownNoiseVariance?: number,
): JudgedPath[] {
  const [plain, weighted] = [paths[0], paths[paths.length - 1]];
  const estimated = unbiasedNoiseVariance(plain.path);
  if (estimated === null) return paths;
  const noise = knownNoiseVariance ?? estimated;
  const leastSquares = yardstickOf(plain.path, plain.testGram, noise);
  const weightedLeastSquares = yardstickOf(weighted.path, plain.testGram, noise, weighted.mixedGram);
  const asMse = (sums: number[]): number[] => sums.map((total) => total / testRows + noise);
  return paths.map((judged) => ({
    ...judged,
    curves: {
      ...judged.curves,
      jtest: asMse(jTest(judged.path, leastSquares, ridges)),
      iwsic: asMse(jTest(judged.path, weightedLeastSquares, ridges, judged.mixedGram)),
    },
  }));
}
