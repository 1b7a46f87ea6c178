// Three estimates of each row's loss, with different blind spots. None reads a test label.
import type { Folds } from '../../table/folds/folds';
import { defineTask, type Executor } from '../../runtime/executor';
import { screenFeatures } from '../../encoding/screening';
import { type BoostingSettings, crossFitTrees } from '../../learners/trees/cross-fit';
import { tabulate } from '../../numeric/buffers';
import { asColumn, joinColumns, type Matrix, pickColumns } from '../../numeric/matrix';
import { seededRandom } from '../../numeric/random';
import { clamp, dot, mean } from '../../numeric/summary';
import { type PerSide, perSide } from '../../sides';
import { jittered } from './jitter';
import { fitSpread, spreadAt } from './spread-model';

type Vectors = PerSide<Float64Array>;

/** The sample's rows. Training values are all out of sample. */
export interface LossProblem {
  x: PerSide<Matrix>;
  /** Of the model that is judged. */
  prediction: Vectors;
  residuals: Float64Array;
  /** Another model's predictions. Where the two disagree, the judged one is likelier to be wrong. */
  reference: Vectors | null;
  /** The predictive variance in units of σ², of either model: how far a row lies from the training rows. */
  variance: Vectors;
  importance: Float64Array;
  folds: Folds;
  seed: number;
}

/** One estimate of each row's loss, held out on the training side, and its share of the forecast. */
export interface LossModel {
  share: number;
  loss: Vectors;
}

export interface LossModels {
  squared: LossModel[];
  absolute: LossModel[];
  /** The mean squared error that is left once the residuals' own pattern is taken out. */
  noise: number;
}

const MOST_FEATURES = 24;
/** The first counts double, since it alone sees a bias grow beyond the training rows. */
const SHARES = { biasAndScatter: 0.5, direct: 0.25, smooth: 0.25 };
/** No row's scatter is taken as less than this share of the mean. */
const LEAST_SCATTER = 0.1;

interface TreeRequest {
  x: PerSide<Matrix>;
  y: Float64Array;
  seed: number;
  settings: Partial<BoostingSettings>;
}

const boost = defineTask('boost', ({ x, y, seed, settings }: TreeRequest): Vectors => {
  // With many rows a split is well judged from fewer of them, and larger steps are safe.
  const pace =
    y.length > 4000 ? { folds: 3, subsample: 0.4, rate: 0.18, patience: 6, rounds: 70, leastLeaf: 20 } : {};
  const { heldOut, others } = crossFitTrees(x.train, y, x.test, seededRandom(seed, 'loss'), {
    ...pace,
    ...settings,
  });
  return { train: heldOut, test: others };
});

const smoothLoss = defineTask('smoothLoss', ({ x, y }: { x: PerSide<Matrix>; y: Float64Array }): Vectors => {
  const { model, heldOut } = fitSpread(x, y);
  return { train: heldOut, test: spreadAt(model, x.test) };
});

const squared = (values: Float64Array): Float64Array => values.map((value) => value * value);

function mapped(
  vectors: Vectors,
  change: (value: number, i: number, side: keyof Vectors) => number,
): Vectors {
  return perSide((side) => {
    const values = vectors[side];
    return tabulate(values.length, (i) => change(values[i], i, side));
  });
}

/** Scaled so that its training rows' weighted mean is that of `actual`. */
function calibrated(model: Vectors, actual: Float64Array, weights: Float64Array): Vectors {
  const factor = dot(weights, actual) / dot(weights, model.train) || 1;
  return mapped(model, (value) => value * factor);
}

function withColumns(x: PerSide<Matrix>, ...columns: (Vectors | null)[]): PerSide<Matrix> {
  return perSide((side) =>
    joinColumns(x[side], ...columns.flatMap((column) => (column ? [asColumn(column[side])] : []))),
  );
}

function asFeature(
  { train, test }: Vectors,
  { residuals, variance, seed }: LossProblem,
  name: string,
): Vectors {
  return { train: jittered(train, { residuals, variance: variance.train }, seededRandom(seed, name)), test };
}

/** The residuals' mean at each row: a share of the gap to the reference, which can extrapolate, and then trees. */
async function systematicError(
  problem: LossProblem,
  x: PerSide<Matrix>,
  executor: Executor,
): Promise<{ bias: Vectors; smoothBias: Vectors }> {
  const { prediction, reference, residuals, seed } = problem;
  const gap = mapped(prediction, (value, i, side) => (reference ? reference[side][i] - value : 0));
  const weighted = gap.train.map((value, i) => value * Math.sqrt(problem.importance[i]));
  const share = clamp(dot(weighted, residuals) / dot(weighted, gap.train) || 0, 0, 1);
  const y = residuals.map((residual, i) => residual - share * gap.train[i]);
  const rest = await executor.run(boost, {
    x: withColumns(x, reference && asFeature(gap, problem, 'gap')),
    y,
    seed,
    settings: { units: problem.folds },
  });
  const smoothBias = mapped(gap, (value) => share * value);
  return { bias: mapped(rest, (value, i, side) => value + smoothBias[side][i]), smoothBias };
}

function relevantFeatures({ x, residuals }: LossProblem): number[] {
  if (x.train.cols <= MOST_FEATURES) return screenFeatures(x.train, residuals, MOST_FEATURES);
  const lists = [residuals, residuals.map(Math.abs)].map((y) =>
    screenFeatures(x.train, y, MOST_FEATURES / 2),
  );
  return [...new Set(lists.flat())].sort((a, b) => a - b);
}

export async function fitLossModels(problem: LossProblem, executor: Executor): Promise<LossModels> {
  const { residuals, seed } = problem;
  const features = relevantFeatures(problem);
  const x = withColumns(
    perSide((side) => pickColumns(problem.x[side], features)),
    asFeature(problem.prediction, problem, 'prediction'),
    problem.reference && asFeature(problem.reference, problem, 'rival'),
  );
  const { bias, smoothBias } = await systematicError(problem, x, executor);
  const withSizeOf = (values: Vectors): PerSide<Matrix> =>
    withColumns(x, mapped(asFeature(values, problem, 'bias'), Math.abs));
  const informed = withSizeOf(bias);
  const leftOver = residuals.map((residual, i) => Math.abs(residual - bias.train[i]));
  const losses = squared(residuals);
  const unit = mean(losses) || 1;

  const [sizes, direct, smooth] = await Promise.all([
    // Absolute errors, since a few large squared ones would decide every split.
    executor.run(boost, {
      x: withColumns(informed, problem.variance),
      y: leftOver,
      seed,
      settings: { units: problem.folds },
    }),
    executor.run(boost, {
      x: informed,
      y: losses.map((loss) => loss / unit),
      seed,
      settings: { link: 'log', units: problem.folds },
    }),
    // The trees' bias is averaged over folds on the test side only, which would upset a model of its ranks.
    executor.run(smoothLoss, { x: problem.reference ? withSizeOf(smoothBias) : x, y: losses }),
  ]);
  const equal = new Float64Array(losses.length).fill(1);
  const roots = problem.importance.map(Math.sqrt);
  const floor = LEAST_SCATTER * mean(leftOver);
  const scatter = mapped(sizes, (size) => Math.max(size, floor));
  const noise = calibrated(
    mapped(scatter, (size) => size ** 2),
    squared(leftOver),
    equal,
  );
  const absolute = (model: Vectors): Vectors => calibrated(model, residuals.map(Math.abs), roots);
  return {
    squared: [
      {
        share: SHARES.biasAndScatter,
        loss: mapped(noise, (variance, i, side) => variance + bias[side][i] ** 2),
      },
      {
        share: SHARES.direct,
        loss: calibrated(
          mapped(direct, (value) => value * unit),
          losses,
          roots,
        ),
      },
      { share: SHARES.smooth, loss: calibrated(smooth, losses, equal) },
    ],
    absolute: [
      // E|b + ε| is about √(b² + (E|ε|)²), and exactly so where either is 0.
      {
        share: SHARES.biasAndScatter,
        loss: absolute(mapped(scatter, (size, i, side) => Math.hypot(size, bias[side][i]))),
      },
      { share: SHARES.direct, loss: absolute(mapped(direct, Math.sqrt)) },
      { share: SHARES.smooth, loss: absolute(mapped(smooth, Math.sqrt)) },
    ],
    noise: mean(squared(leftOver)),
  };
}
