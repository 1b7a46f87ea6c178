// The ridge and the trees as one prediction: t + share·(r − t)/(1 + lean·v), with v the ridge's predictive variance.
import { sharedFloat64, tabulate } from '../numeric/buffers';
import { clamp, effectiveRows, mean, unitOf, weightedMean } from '../numeric/summary';

export interface Blend {
  /** The ridge's share at a row where it is sure. */
  share: number;
  lean: number;
  /** No training row's target is below 0, so no prediction is. */
  neverNegative: boolean;
}

/** For some rows, in the target's units. A model that has no trees has no variance either. */
export interface Members {
  ridge: Float64Array;
  trees: Float64Array | null;
  /** In units of σ². */
  variance: Float64Array | null;
}

/** Weights that leave fewer effective rows than this share would let a few rows choose for all. */
const LEAST_EFFECTIVE_SHARE = 0.5;
/** The ridge's share halves where its variance is this many times the members' usual squared difference. */
const VARIANCE_TO_HALVE = 6;
/** The deviation of a normal prior on the share, centred on ½. It matters only with few rows. */
const SHARE_DEVIATION = 0.2;

/** The weights by which held-out losses choose: √W, with further roots taken while it rests on too few rows. */
export function temperedWeights(importance: Float64Array): Float64Array {
  let weights = importance.map((weight) => Math.sqrt(Math.max(weight, 1e-30)));
  while (effectiveRows(weights) < LEAST_EFFECTIVE_SHARE * weights.length) weights = weights.map(Math.sqrt);
  const average = mean(weights);
  return weights.map((weight) => weight / average);
}

export function ridgeShareAt({ share, lean }: Blend, variance: number): number {
  return share / (1 + lean * variance);
}

export function applyBlend(blend: Blend, { ridge, trees, variance }: Members): Float64Array {
  const floor = blend.neverNegative ? 0 : -Infinity;
  const values = sharedFloat64(ridge.length);
  for (let i = 0; i < values.length; i++) {
    const smooth = Math.max(floor, ridge[i]);
    const stepped = trees ? Math.max(floor, trees[i]) : smooth;
    const share = ridgeShareAt(blend, variance ? variance[i] : 0);
    values[i] = share > 0 ? stepped + share * (smooth - stepped) : stepped;
  }
  return values;
}

/** From the members' held-out predictions of `y`, by weighted least squares. */
export function fitBlend(
  members: Record<keyof Members, Float64Array>,
  y: Float64Array,
  weights: Float64Array,
  neverNegative: boolean,
): Blend {
  const unit = unitOf(y);
  const [ridge, trees] = [members.ridge, members.trees].map((values) =>
    values.map((value, i) => (neverNegative ? Math.max(0, value) : value) / unit - y[i] / unit),
  );
  const average = (valueAt: (i: number) => number): number =>
    weightedMean(tabulate(y.length, valueAt), weights);
  const ridgeLoss = average((i) => ridge[i] ** 2);
  const distance = average((i) => (ridge[i] - trees[i]) ** 2);
  if (!(distance > 0)) return { share: 1 / 2, lean: 0, neverNegative };
  if (!Number.isFinite(distance)) return { share: 0, lean: 0, neverNegative };
  const lean = ridgeLoss / (VARIANCE_TO_HALVE * distance);
  const regressor = ridge.map((error, i) => (error - trees[i]) / (1 + lean * members.variance[i]));
  const noise = Math.min(
    ridgeLoss,
    average((i) => trees[i] ** 2),
  );
  const prior = noise / (effectiveRows(weights) * SHARE_DEVIATION ** 2);
  const share =
    (prior / 2 - average((i) => regressor[i] * trees[i])) / (prior + average((i) => regressor[i] ** 2));
  return { share: clamp(share, 0, 1), lean, neverNegative };
}
