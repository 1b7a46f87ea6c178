// The chosen model fitted again to parts of the training rows.
import type { RidgeMember } from '../learners/model/ridge-member';
import { defineTask } from '../runtime/executor';
import { type Basis, expand } from '../learners/ridge/bases';
import { momentsOf } from '../learners/moments';
import { pick, tabulate } from '../numeric/buffers';
import { inverseRoot, penalisedCholesky, solveCholesky } from '../numeric/decompose';
import { type Matrix, pickRows, rowsBetween, rowSquaredNorms } from '../numeric/matrix';
import { multiply, times } from '../numeric/products';
import { permutation, sampleIndices, seededRandom } from '../numeric/random';
import { effectiveRows, mean, variance } from '../numeric/summary';
import { MOST_TRAINING_VARIANCE } from '../learners/ridge/fit';
import { mixingOf } from '../learners/ridge/gaussian-bases';
import type { FitSettings } from '../learners/ridge/held-out';
import { flatten, type RegressionProblem } from '../learners/ridge/problem';
import { type PerSide, perSide } from '../sides';

export interface Refit extends FitSettings {
  problem: RegressionProblem;
  basis: Basis;
}

function fitRows(
  { problem, ridge, flattening }: Refit,
  design: Matrix,
  rows: Uint32Array,
): { lower: Matrix; coefficients: Float64Array } {
  const moments = momentsOf(
    pickRows(design, rows),
    pick(problem.y, rows),
    flatten(pick(problem.importance, rows), flattening),
  );
  const lower = penalisedCholesky(moments.gram, new Float64Array(design.cols).fill(ridge, 0, -1));
  return { lower, coefficients: solveCholesky(lower, moments.cross) };
}

/** How a fit to `rows` training rows differs from the fit to all of them, on each side. */
export interface SmallerFit {
  rows: number;
  extraLoss: PerSide<number>;
  fitVariance: PerSide<number>;
}

const HALVINGS = [16, 8, 4, 2];
const FEWEST_ROWS = 5;
const PROBE_ROWS = 600;
const VARIANCE_ROWS = 100;

/** `fitted` and `losses` are the whole model's: its mixed coefficients, and its held-out training losses. */
export const smallerFits = defineTask(
  'smallerFits',
  (request: Refit & { fitted: Float64Array; losses: Float64Array }): SmallerFit[] => {
    const { problem, basis, fitted, losses } = request;
    const count = problem.y.length;
    const mixing = mixingOf(basis);
    const design = expand(basis, problem.x.train, mixing);
    const random = seededRandom(problem.seed, 'learning curve');
    const order = permutation(count, random);
    const testRows = sampleIndices(problem.x.test.rows, PROBE_ROWS, random);
    const testProbe = expand(basis, pickRows(problem.x.test, testRows), mixing);

    function compare(start: number, size: number): Omit<SmallerFit, 'rows'> {
      const { lower, coefficients } = fitRows(request, design, order.subarray(start, start + size));
      const unseen = order.filter((_, place) => place < start || place >= start + size);
      const predicted = times(design, coefficients);
      const probes = { train: pickRows(design, unseen.subarray(0, PROBE_ROWS)), test: testProbe };
      const gap = coefficients.map((value, j) => value - fitted[j]);
      const disagreement = perSide((side) => mean(times(probes[side], gap).map((value) => value * value)));
      const extra = tabulate(
        unseen.length,
        (i) => (problem.y[unseen[i]] - predicted[unseen[i]]) ** 2 - losses[unseen[i]],
      );
      // The two fits' disagreement needs no labels, and is steadier than the losses: they count only beyond their noise.
      const train = Math.max(disagreement.train, mean(extra) - Math.sqrt(variance(extra) / extra.length));
      const root = inverseRoot(lower);
      const varianceOn = (probe: Matrix): number => {
        const fitVariance = rowSquaredNorms(
          multiply(rowsBetween(probe, 0, Math.min(probe.rows, VARIANCE_ROWS)), root),
        );
        return mean(fitVariance.map((value) => Math.min(MOST_TRAINING_VARIANCE, value)));
      };
      return {
        extraLoss: { train, test: disagreement.test + train - disagreement.train },
        fitVariance: perSide((side) => varianceOn(probes[side])),
      };
    }

    const effective = effectiveRows(flatten(problem.importance, request.flattening));
    return HALVINGS.filter((parts) => effective / parts >= FEWEST_ROWS).map((parts) => {
      const rows = Math.floor(count / parts);
      const repeats = Math.min(parts, design.cols > 60 || count > 4000 ? 2 : 8);
      const tries = Array.from({ length: repeats }, (_, k) => compare(k * rows, rows));
      const average = (key: 'extraLoss' | 'fitVariance'): PerSide<number> =>
        perSide((side) => mean(tries.map((one) => one[key][side])));
      return { rows, extraLoss: average('extraLoss'), fitVariance: average('fitVariance') };
    });
  },
);

/** Predictions for the last block from a fit to the rows before it. */
export const predictLastBlock = defineTask(
  'predictLastBlock',
  (request: Refit & { earlier: Uint32Array; last: Uint32Array }): Float64Array => {
    const design = expand(request.basis, request.problem.x.train, mixingOf(request.basis));
    return times(pickRows(design, request.last), fitRows(request, design, request.earlier).coefficients);
  },
);

export const refitOf = ({ search, fit }: RidgeMember): Refit => ({
  problem: search.problem,
  basis: fit.basis,
  ...fit.equivalent,
});
