// Example 1 of Yamazaki et al.: y = a·x + noise with a truth of 0, a standard normal prior and unit noise.
import { addMoments, type Moments, momentsOf } from '../core/learners/moments';
import { tabulate } from '../core/numeric/buffers';
import { asColumn } from '../core/numeric/matrix';
import { normal, seededRandom } from '../core/numeric/random';
import { posteriorOf, predictive, stochasticComplexity } from '../core/learners/ridge/bayes';
import { predictiveDivergence } from '../core/theory/generalization';
import { perSide, SIDES } from '../core/sides';
import type { Status } from '../core/status';
import { largestGaussianRatio } from '../core/shift/weights/gaussian-ratio';
import { errorsFromFreeEnergy, tabulated } from './free-energy';
import { expectation, gaussianRule } from './quadrature';
import type { Settings } from './settings';
import { type Simulation, Tally } from './simulation';

const SIZES = [2, 5, 10, 20, 50, 100, 200, 500];
const PRIOR = { mean: [0], precision: 1, noiseVariance: 1 };

export interface SlopeResult extends Status {
  /** The limits of n·G⁰ and n·G¹. */
  s0: number;
  s1: number;
  m: number | null;
  /** `g0` and `g1` are simulated; the exact values come from the stochastic complexity. */
  curve: { n: number; g0: number; g1: number; g0Exact: number; g1Exact: number; g0Error: number }[];
  trials: number;
}

/** SC is linear in (Σxy)², whose mean is S: one row at x = √S with y = 1 stands for the average sample. */
const freeEnergy = tabulated((sumOfSquares) => {
  const moments = momentsOf(asColumn(Float64Array.of(Math.sqrt(sumOfSquares))), Float64Array.of(1));
  return stochasticComplexity(moments, PRIOR) - Math.log(2 * Math.PI * Math.E) / 2;
});

function limitsOf({ trainSd, testSd }: Settings<'slope'>): Omit<SlopeResult, 'curve' | 'trials'> {
  const speeds = { s0: 1 / 2, s1: testSd ** 2 / (2 * trainSd ** 2) };
  const m = largestGaussianRatio({ mean: 0, sd: trainSd }, { mean: 0, sd: testSd });
  if (Number.isFinite(m)) return { ...speeds, m, status: 'ok' };
  const reason = 'M is infinite, as the test inputs are the wider, so only this direct calculation gives S₁.';
  return { ...speeds, m: null, status: 'unbounded', reason };
}

export function slopeExperiment(settings: Settings<'slope'>): Simulation<SlopeResult> {
  const sd = { train: settings.trainSd, test: settings.testSd };
  const rules = perSide((side) => gaussianRule({ mean: 0, sd: sd[side] }, Math.max(sd.train, sd[side] / 20)));
  const exact = SIZES.map((n) => errorsFromFreeEnergy(freeEnergy, n, sd));
  const errors = SIZES.map(() => perSide(() => new Tally()));
  const random = seededRandom(settings.seed, 'slope');

  function runTrial(): void {
    let moments: Moments | undefined;
    SIZES.forEach((n, k) => {
      const rows = n - (moments?.total ?? 0);
      const x = tabulate(rows, () => sd.train * normal(random));
      const more = momentsOf(
        asColumn(x),
        tabulate(rows, () => normal(random)),
      );
      moments = moments ? addMoments(moments, more) : more;
      const posterior = posteriorOf(moments, PRIOR);
      for (const side of SIDES) {
        const { mean, variance } = predictive(posterior, asColumn(rules[side].points));
        errors[k][side].add(
          expectation(rules[side], (_, i) => predictiveDivergence(mean[i] ** 2 + 1, variance[i], 1)),
        );
      }
    });
  }

  const result = (): SlopeResult => ({
    ...limitsOf(settings),
    curve: errors.map(({ train, test }, k) => ({
      n: SIZES[k],
      g0: train.mean,
      g1: test.mean,
      g0Exact: exact[k].train,
      g1Exact: exact[k].test,
      g0Error: train.standardError,
    })),
    trials: errors[0].train.count,
  });

  return { trials: settings.trials, runTrial, result };
}
