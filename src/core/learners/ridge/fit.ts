import { defineTask, type Executor } from '../../runtime/executor';
import type { Basis } from './bases';
import type { EncodedSample } from '../../encoding/sample';
import { pick } from '../../numeric/buffers';
import { amongAllRows, asColumn, type Matrix, matrixOf } from '../../numeric/matrix';
import { seededRandom } from '../../numeric/random';
import { multiply, times, transposeTimes } from '../../numeric/products';
import { momentsOfAllRows, predictAllRows, unmixed } from './all-rows';
import type { Selection } from './choose-ridge';
import { designOf } from './gaussian-bases';
import { type FitSettings, variancesOf } from './held-out';
import { leftOutResidual } from './leave-out';
import { flatten, RIDGES } from './problem';
import { coefficientsAt, errorRootAt, type RidgePath, ridgePath } from './ridge-path';
import type { Search } from './search';
import { leaveOut, sampleResiduals } from './training-predictions';

/** The model fitted to every training row. Its values are on the scale that it was fitted on. */
export interface Fit {
  basis: Basis;
  path: RidgePath;
  ridge: number;
  flattening: number;
  priorMean: Float64Array | null;
  /** The ridge fit, with no prior mean, that this one behaves as. */
  equivalent: FitSettings;
  /** Unmixed. */
  coefficients: Float64Array;
  /** For every training row, out of sample. A blend's member may have NaN beyond the sample. */
  heldOut: Float64Array;
  /** For the sample's training rows: the posterior variance of the fit there in units of σ², out of sample. */
  variance: Float64Array;
  /** That variance at any row a of the design is ‖aᵀR‖². */
  root: Matrix;
}

/** A row alone in its level has a variance set by λ only, which must not rule an average over rows. */
export const MOST_TRAINING_VARIANCE = 10;

/** With a prior centred on μ, intercept included, the fit is μ plus a ridge fit to what μ leaves over. */
export function coefficientsUnder(
  path: RidgePath,
  ridge: number,
  priorMean: Float64Array | null,
): Float64Array {
  if (!priorMean) return coefficientsAt(path, ridge);
  const explained = transposeTimes(path.directions, times(path.moments.gram, priorMean));
  const rotated = explained.map((value, k) => (path.projected[k] - value) / (path.values[k] + ridge));
  return times(path.directions, rotated).map((value, j) => value + priorMean[j]);
}

export const predictiveVariance = defineTask(
  'predictiveVariance',
  ({ basis, x, root }: { basis: Basis; x: Matrix; root: Matrix }) => variancesOf(designOf(basis, x), root),
);

/** The coefficients are mixed. */
const fitOfSample = defineTask(
  'fitOfSample',
  ({
    basis,
    x,
    root,
    coefficients,
  }: {
    basis: Basis;
    x: Matrix;
    root: Matrix;
    coefficients: Float64Array;
  }) => {
    const design = designOf(basis, x);
    return { variances: variancesOf(design, root), fitted: times(design, coefficients) };
  },
);

/** With the coefficients that makes a multiple of the kernels' four columns. A row's variance is then known to ±40%. */
const SKETCH_COLUMNS = 11;

/** A random projection of the columns of R, unmixed, which keeps each ‖aᵀR‖² in expectation. A saved model holds it. */
export function sketchOf({ basis, root }: Fit, seed: number): Matrix {
  if (root.cols <= SKETCH_COLUMNS) return unmixed(basis, root);
  const random = seededRandom(seed, 'variance sketch');
  const signs = matrixOf(
    root.cols,
    SKETCH_COLUMNS,
    () => (random() < 0.5 ? -1 : 1) / Math.sqrt(SKETCH_COLUMNS),
  );
  return unmixed(basis, multiply(root, signs));
}

export interface FitInputs {
  search: Search;
  sample: EncodedSample;
  /** Of every training row. */
  weights: Float64Array;
}

/** The path of every training row at each γ asked for. */
export function pathsOfAllRows(
  { search, sample, weights, flattenings }: FitInputs & { flattenings: number[] },
  executor: Executor,
): Promise<RidgePath[]> {
  const pass = { basis: search.chosen.basis, sources: sample.sources.train, y: search.target.y };
  return Promise.all(
    flattenings.map(async (flattening) => {
      const searched = search.paths.find((one) => one.flattening === flattening);
      if (searched && search.searched.y.length === sample.counts.train) return searched.paths[0];
      return ridgePath(await momentsOfAllRows({ ...pass, importance: weights, flattening }, executor), true);
    }),
  );
}

/** V at the sample's rows, scaled as in the fit to every row. */
function fittedWeights({ search, sample, weights }: FitInputs, flattening: number): Float64Array {
  return flattening > 0 && sample.rows.train.length < weights.length
    ? pick(flatten(weights, flattening), sample.rows.train)
    : flatten(search.problem.importance, flattening);
}

/** `paths` are those of all rows at the selection's γ, and then at its prior mean's, if it has one. */
export async function fitModel(
  inputs: FitInputs & {
    selection: Omit<Selection, 'choices' | 'criterion'>;
    paths: RidgePath[];
    isMember?: boolean;
  },
  executor: Executor,
): Promise<Fit> {
  const { search, sample, paths } = inputs;
  const { ridge, flattening, priorFlattening } = inputs.selection;
  const { basis } = search.chosen;
  const [path] = paths;
  const priorMean = priorFlattening === null ? null : coefficientsAt(paths[1], RIDGES[0]);
  const mixed = coefficientsUnder(path, ridge, priorMean);
  const coefficients = unmixed(basis, asColumn(mixed));
  // Under a free prior mean, a λ that outweighs the rows gives the least-squares fit, and its variance.
  const pulled = priorFlattening !== null && (priorFlattening === flattening || ridge > sample.counts.train);
  const equivalent = pulled ? { ridge: RIDGES[0], flattening: priorFlattening } : { ridge, flattening };
  const root = errorRootAt(paths[Number(pulled)], equivalent.ridge);

  const sampled = search.searched.y.length < sample.counts.train;
  const pass = { basis, sources: sample.sources.train, coefficients, variance: null };
  const [{ variances: inSample, fitted }, ofAll] = await Promise.all([
    executor.run(fitOfSample, { basis, x: sample.x.train, root, coefficients: mixed }),
    sampled
      ? !inputs.isMember && predictAllRows(pass, sample.counts.train, executor)
      : sampleResiduals({ search, executor }, equivalent).then((residuals) =>
          search.problem.y.map((value, i) => value - residuals[i]),
        ),
  ]);
  const heldOut = ofAll || amongAllRows(asColumn(fitted), sample.rows.train, sample.counts.train).data;
  const leverages = fittedWeights(inputs, equivalent.flattening).map((weight, i) => weight * inSample[i]);
  if (sampled) await leaveOut(heldOut, leverages, { search, sample, executor }, equivalent);
  const variance = inSample.map((value, i) =>
    Math.min(MOST_TRAINING_VARIANCE, leftOutResidual(value, leverages[i])),
  );
  const settings = { basis, path, ridge, flattening, priorMean, equivalent };
  return { ...settings, coefficients: coefficients.data, heldOut, variance, root };
}
