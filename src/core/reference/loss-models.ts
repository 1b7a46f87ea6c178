// Models of a regression model's loss at any row, fitted to its held-out residuals.
import { screenFeatures, screenForEach } from '../encoding/screening';
import {
  type BoostedTrees,
  type BoostingSettings,
  fitBoostedTrees,
  predictBoostedTrees,
} from '../learners/trees/cross-fit';
import { asColumn, joinColumns, type Matrix, pickColumns } from '../numeric/matrix';
import { seededRandom } from '../numeric/random';
import { clamp, dot, mean } from '../numeric/summary';
import { defineTask, type Executor } from '../runtime/executor';
import type { Folds } from '../table/folds/folds';
import { jittered } from './jitter';
import { fitSpread, spreadAt, type SpreadModel } from './spread-model';

/** What is known of some rows before their labels are. Training values are all out of sample. */
export interface LossInputs {
  x: Matrix;
  /** Of the model that is judged. */
  prediction: Float64Array;
  /** Another model's predictions. Where the two disagree, the judged one is likelier to be wrong. */
  yardstick: Float64Array | null;
  /** The predictive variance in units of σ², of either model: how far a row lies from the training rows. */
  variance: Float64Array;
}

export interface LossProblem extends LossInputs {
  residuals: Float64Array;
  folds: Folds;
  seed: number;
  /** For a model that is shown only as a comparison: fewer inputs, folds and trees. */
  isBrief?: boolean;
}

/** For each row. */
export interface LossParts {
  /** The residual's mean, and its mean distance from that. */
  bias: Float64Array;
  scatter: Float64Array;
  /** The squared residual, by trees and by a smooth model, each up to a factor. */
  direct: Float64Array;
  smooth: Float64Array;
}

export interface LossModels {
  residuals: Float64Array;
  features: number[];
  /** The share of the gap to the yardstick that the truth takes. Unlike trees, it extrapolates. */
  gapShare: number;
  trees: Record<'bias' | 'scatter' | 'direct', BoostedTrees>;
  smooth: SpreadModel;
  heldOut: LossParts;
}

const MOST_FEATURES = 24;
const BRIEF = { features: 10, pace: { folds: 2, rate: 0.3, rounds: 25, patience: 4 } };
/** Residuals this small are those of a perfect fit, and their squares would underflow. */
const NO_ERROR = 1e-100;

const boost = defineTask(
  'boost',
  ({ x, y, seed, ...settings }: { x: Matrix; y: Float64Array; seed: number } & Partial<BoostingSettings>) => {
    // With many rows a split is well judged from fewer of them, and larger steps are safe.
    const pace =
      y.length > 4000 ? { folds: 3, subsample: 0.4, rate: 0.18, patience: 6, rounds: 70, leastLeaf: 20 } : {};
    return fitBoostedTrees(x, y, seededRandom(seed, 'loss'), { ...pace, ...settings });
  },
);

const smoothLoss = defineTask('smoothLoss', ({ x, y }: { x: Matrix; y: Float64Array }) => fitSpread(x, y));

const gapOf = ({ prediction, yardstick }: LossInputs): Float64Array =>
  prediction.map((value, i) => (yardstick ? yardstick[i] - value : 0));

/** What each model sees. On the training rows `disguise` hides each row's own residual. */
function designsOf(
  inputs: LossInputs,
  { features, gapShare }: Pick<LossModels, 'features' | 'gapShare'>,
  disguise: (values: Float64Array, name: string) => Float64Array = (values) => values,
): {
  smoothBias: Float64Array;
  bias: Matrix;
  smooth: Matrix;
  given: (bias: Float64Array) => Record<'scatter' | 'direct', Matrix>;
} {
  const { prediction, yardstick, variance } = inputs;
  const gap = gapOf(inputs);
  const smoothBias = gap.map((value) => gapShare * value);
  const x = joinColumns(
    pickColumns(inputs.x, features),
    asColumn(disguise(prediction, 'prediction')),
    ...(yardstick ? [asColumn(disguise(yardstick, 'rival'))] : []),
  );
  const withSizeOf = (bias: Float64Array): Matrix =>
    joinColumns(x, asColumn(disguise(bias, 'bias').map(Math.abs)));
  return {
    smoothBias,
    bias: yardstick ? joinColumns(x, asColumn(disguise(gap, 'gap'))) : x,
    // The trees' bias is averaged over folds on the test side only, which would upset a model of its ranks.
    smooth: yardstick ? withSizeOf(smoothBias) : x,
    given(bias) {
      const direct = withSizeOf(bias);
      return { direct, scatter: joinColumns(direct, asColumn(variance)) };
    },
  };
}

const relevantFeatures = defineTask(
  'relevantFeatures',
  ({ x, residuals, isBrief }: Pick<LossProblem, 'x' | 'residuals' | 'isBrief'>): number[] => {
    const most = isBrief ? BRIEF.features : MOST_FEATURES;
    if (x.cols <= most) return screenFeatures(x, residuals, most);
    return screenForEach(x, [residuals, residuals.map(Math.abs)], most / 2);
  },
);

/** Null for a model that makes no error on any training row. */
export async function fitLossModels(problem: LossProblem, executor: Executor): Promise<LossModels | null> {
  const { residuals, seed, folds: units } = problem;
  if (residuals.every((residual) => Math.abs(residual) < NO_ERROR)) return null;
  const gap = gapOf(problem);
  const linear = {
    features: await executor.run(relevantFeatures, { x: problem.x, residuals, isBrief: problem.isBrief }),
    gapShare: clamp(dot(gap, residuals) / dot(gap, gap) || 0, 0, 1),
  };
  const x = designsOf(problem, linear, (values, name) => jittered(values, problem, seededRandom(seed, name)));
  const y = residuals.map((residual, i) => residual - x.smoothBias[i]);
  const settings = { seed, units, ...(problem.isBrief && BRIEF.pace) };
  const rest = await executor.run(boost, { x: x.bias, y, ...settings });
  const bias = rest.heldOut.map((value, i) => value + x.smoothBias[i]);
  const informed = x.given(bias);
  const losses = residuals.map((residual) => residual * residual);
  const unit = mean(losses) || 1;
  const [scatter, direct, smooth] = await Promise.all([
    // Absolute errors, since a few large squared ones would decide every split.
    executor.run(boost, {
      x: informed.scatter,
      y: residuals.map((e, i) => Math.abs(e - bias[i])),
      ...settings,
    }),
    executor.run(boost, {
      x: informed.direct,
      y: losses.map((loss) => loss / unit),
      ...settings,
      link: 'log',
    }),
    executor.run(smoothLoss, { x: x.smooth, y: losses }),
  ]);
  return {
    residuals,
    ...linear,
    trees: { bias: rest.model, scatter: scatter.model, direct: direct.model },
    smooth: smooth.model,
    heldOut: { bias, scatter: scatter.heldOut, direct: direct.heldOut, smooth: smooth.heldOut },
  };
}

export function predictLosses(models: LossModels, inputs: LossInputs): LossParts {
  const { trees, smooth } = models;
  const x = designsOf(inputs, models);
  const bias = predictBoostedTrees(trees.bias, x.bias).map((value, i) => value + x.smoothBias[i]);
  const informed = x.given(bias);
  return {
    bias,
    scatter: predictBoostedTrees(trees.scatter, informed.scatter),
    direct: predictBoostedTrees(trees.direct, informed.direct),
    smooth: spreadAt(smooth, x.smooth),
  };
}
