// From each row's expected loss to the test rows' mean loss, and how far that may be out.
import { tabulate } from '../../numeric/buffers';
import { dot, effectiveRows, mean, quantileOfSorted, sum, variance } from '../../numeric/summary';
import { type PerSide, perSide } from '../../sides';
import { designEffect, tailStretch } from '../forecast';
import type { Folds } from '../../table/folds/folds';
import { SKEWNESS_SHORTFALL, TAIL_SHORTFALL, UNSEEN_BIAS } from '../tuned';
import type { LossEstimate } from './loss-estimates';

export interface LossForecast {
  /** Of the scored training rows. */
  loss: Float64Array;
  /** For the scored rows; the test side's mean is the forecast. */
  expected: PerSide<Float64Array>;
  /** The standard deviation of log(truth ÷ forecast). */
  logSd: number;
  /** What rare large losses add to that, on the high side alone. */
  tailSd: number;
  /** The part of `logSd` that is this model's extrapolation. */
  ownSd: number;
  /** The squared coefficient of variation of a row's loss about its expected one. */
  scatter: number;
}

/** The sample's rows, and what the whole files add to them. */
export interface LossSetting {
  /** Of the training rows. */
  residuals: Float64Array;
  importance: Float64Array;
  folds: Folds;
  /** The predictive variance in units of σ², if the model has no yardstick to be compared with. */
  variance: PerSide<Float64Array> | null;
  /** The weighted mean loss over every training row, divided by that over the sample's. */
  correction: number;
  /** How many times larger the squared error is on rows as new as the test rows than on the training rows. */
  optimism: number;
  testRows: number;
  /** For the scored test rows: 1 where the weight passes that of every training row, else 0. */
  beyond: Float64Array;
  /** For the same rows: the squared error that new gaps and levels add. */
  unseenCost: Float64Array | null;
}

/** Half of what normal errors give: 2 for a square, and π/2 − 1 for a size. */
const LEAST_SCATTER = { 1: 0.25, 2: 0.5 };
/** The optimism was measured on our model, so another's is known only to half of it, or to this, in the logarithm. */
const MOST_OPTIMISM_SD = 0.4;
/** The cost of a new gap or level is known only to within this factor, in the logarithm. */
const UNSEEN_COST_SD = 0.7;

/** A bias beyond the training rows, and the model's variance where it passes what any but the farthest 5% of training rows show. */
function extrapolation({ variance, beyond }: LossSetting): Float64Array {
  if (!variance) return beyond.map(() => 1);
  const seen = quantileOfSorted(variance.train.slice().sort(), 0.95);
  return variance.test.map(
    (value, i) => ((beyond[i] ? UNSEEN_BIAS.factor : 1) * (1 + Math.max(value, seen))) / (1 + seen),
  );
}

/** Of the training rows' weighted mean loss. */
const effectiveSampleSize = (trainLoss: Float64Array, importance: Float64Array): number =>
  effectiveRows(trainLoss.map((loss, i) => loss * importance[i]));

/**
 * Few rows seldom hold their share of the rare large squared errors, so a mean over n of them usually falls
 * short, by about 1/√n of itself. This makes up for the rows that weighting loses; without a shift it is 1.
 */
function missedTail(trainLoss: Float64Array, importance: Float64Array): number {
  const shortfall = effectiveSampleSize(trainLoss, importance) ** -0.5 - effectiveRows(trainLoss) ** -0.5;
  return Math.exp(TAIL_SHORTFALL * Math.max(0, shortfall));
}

/**
 * The variance of log(truth ÷ forecast) that sampling gives. Losses scatter about their expected values, both
 * in the training rows that the forecast leans on and in the test rows.
 */
function samplingError(
  { importance, folds, testRows: allTestRows }: LossSetting,
  { loss, expected }: Pick<LossForecast, 'loss' | 'expected'>,
  power: 1 | 2,
): { scatter: number; logVariance: number; tailSd: number } {
  const roots = importance.map(Math.sqrt);
  const surprises = loss.map((value, i) => value - expected.train[i]);
  const squares = (values: Float64Array): number =>
    dot(
      roots,
      values.map((value) => value * value),
    );
  const scatter = Math.max(LEAST_SCATTER[power], squares(surprises) / squares(expected.train));
  const trainRows = effectiveSampleSize(expected.train, importance);
  const testRows = (effectiveRows(expected.test) * allTestRows) / expected.test.length;
  const unsampled = 1 / expected.test.length - 1 / allTestRows;
  const sampling = (unsampled * variance(expected.test)) / mean(expected.test) ** 2;
  const ofRows = scatter * (1 / trainRows + 1 / testRows);
  const skewness = Math.max(
    0,
    sum(surprises.map((value) => value ** 3)) / dot(surprises, surprises) ** 1.5 || 0,
  );
  const stretch = tailStretch(Math.min(1, SKEWNESS_SHORTFALL * skewness));
  return {
    scatter,
    logVariance: designEffect(surprises, folds) * ofRows + sampling,
    tailSd: Math.sqrt(ofRows * (stretch ** 2 - 1)),
  };
}

/** The mean of |residual|^power to expect on the test rows, if the relation is unchanged. */
export function forecastLoss(whole: LossSetting, models: LossEstimate[], power: 1 | 2): LossForecast {
  const { residuals, importance } = whole;
  const loss = residuals.map((residual) => Math.abs(residual) ** power);
  const growth = extrapolation(whole).map((factor) => (whole.optimism * factor) ** (power / 2));
  const logs = models.map(({ loss: { test } }) =>
    Math.log((whole.correction * dot(test, growth)) / test.length),
  );
  const expected = perSide((side) =>
    tabulate(models[0].loss[side].length, (i) =>
      models.reduce((total, model) => total + model.share * model.loss[side][i], 0),
    ),
  );
  const tail =
    missedTail(
      expected.train.map((value) => value ** (2 / power)),
      importance,
    ) **
    (power / 2);
  const estimate =
    Math.exp(
      dot(
        logs,
        models.map(({ share }) => share),
      ),
    ) * tail;
  const factor = (estimate * growth.length) / dot(expected.test, growth);
  expected.test = expected.test.map((value, i) => {
    const [usual, cost] = [value * growth[i] * factor, whole.unseenCost?.[i] ?? 0];
    // A normal error of variance c has a mean size of √(2c/π).
    return power === 2 ? usual + cost : Math.sqrt(usual ** 2 + (2 * cost) / Math.PI);
  });
  const { scatter, logVariance, tailSd } = samplingError(whole, { loss, expected }, power);
  const unseen = whole.unseenCost ? UNSEEN_COST_SD * (1 - estimate / mean(expected.test)) : 0;
  const bias = whole.variance ? UNSEEN_BIAS.spread * mean(whole.beyond) : 0;
  const ownSd = (power / 2) * Math.hypot(bias, Math.min(MOST_OPTIMISM_SD, Math.log(whole.optimism) / 2));
  const logSd = Math.sqrt(logVariance + variance(logs) + ownSd ** 2 + unseen ** 2);
  return { loss, expected, logSd, tailSd, ownSd, scatter };
}

/** For a model that makes no error on any training row. */
export function noLoss({ residuals, beyond }: LossSetting): LossForecast {
  const expected = { train: residuals.map(() => 0), test: beyond.map(() => 0) };
  return { loss: expected.train, expected, logSd: 0, tailSd: 0, ownSd: 0, scatter: 0 };
}
