// Row intervals: weighted conformal prediction on residuals divided by their predicted size (Lei et al., 2018).
import { assignFolds, type Folds } from '../../table/folds/folds';
import { forEachBlock } from '../../encoding/encode-rows';
import type { EncodedSample } from '../../encoding/sample';
import { screenFeatures } from '../../encoding/screening';
import { indicesWhere, pick, tabulate } from '../../numeric/buffers';
import { Z_90 } from '../../numeric/distributions';
import { asColumn, joinColumns, type Matrix, pickColumns, pickRows } from '../../numeric/matrix';
import { seededRandom } from '../../numeric/random';
import { effectiveRows, indexOfMinimum, weightedMean } from '../../numeric/summary';
import type { PerSide } from '../../sides';
import { type Calibration, calibrate, conformalQuantile, copiesPerRow, effectiveUnits } from '../conformal';
import { EXTRAPOLATED_COVERAGE, FARTHEST, UNEVEN_MARGIN, WIDENING } from '../tuned';
import { IDENTITY, logScale, type Scale } from './interval-scale';
import { jittered } from '../../reference/jitter';
import { rangeDistances } from './range-distance';
import { fitSpread, spreadAt, type SpreadModel } from '../../reference/spread-model';

const MOST_FEATURES = 12;
const SPREAD_FOLDS = 4;
/** The interval score is the width plus 2/α times any miss (Gneiting and Raftery, 2007). */
const MISS_PENALTY = 2 / 0.1;
/** Under this many effective rows, no interval is narrower than equal weights would make it. */
const FEWEST_EFFECTIVE_ROWS = 30;

export interface IntervalInputs {
  sample: EncodedSample;
  /** Of the sample's training rows, as is `variance`. */
  folds: Folds;
  /** The predictive variance in units of σ². */
  variance?: PerSide<Float64Array>;
  /** For every row, as are the rest. */
  y: Float64Array;
  prediction: PerSide<Float64Array>;
  weights: PerSide<Float64Array>;
  /** For test rows: extra expected squared error. */
  unseenCost: Float64Array | null;
  seed: number;
}

export interface Intervals {
  lower: Float64Array;
  upper: Float64Array;
}

export const openIntervals = (value: Float64Array): Intervals => ({
  lower: value.map(() => -Infinity),
  upper: value.map(() => Infinity),
});

/** Leaving out one row is not enough where its group or its copies stay in. */
function heldOutByUnit(x: Matrix, sizes: Float64Array, folds: Folds, seed: number): Float64Array {
  const foldOf = assignFolds(folds, SPREAD_FOLDS, seededRandom(seed, 'interval folds'));
  const heldOut = new Float64Array(sizes.length);
  for (let fold = 0; fold < SPREAD_FOLDS; fold++) {
    const [held, kept] = [true, false].map((is) =>
      indicesWhere(sizes.length, (i) => (foldOf[i] === fold) === is),
    );
    if (held.length === 0) continue;
    const { model } = fitSpread(pickRows(x, kept), pick(sizes, kept));
    spreadAt(model, pickRows(x, held)).forEach((size, k) => (heldOut[held[k]] = size));
  }
  return heldOut;
}

interface Fitted {
  scale: Scale;
  features: number[];
  model: SpreadModel;
  calibration: Calibration;
  /** The same scores, with equal weights. */
  unweighted: Calibration;
  /** The training rows' weighted mean interval score, in the target's units. */
  loss: number;
}

function fitOnScale(inputs: IntervalInputs, weights: Float64Array, scale: Scale): Fitted {
  const { sample, folds, y, prediction, variance, seed } = inputs;
  const { rows, x } = sample;
  const centres = pick(prediction.train, rows.train).map(scale.forward);
  const residuals = centres.map((value, i) => scale.forward(y[rows.train[i]]) - value);
  const sizes = residuals.map(Math.abs);
  const train = variance
    ? jittered(centres, { residuals, variance: variance.train }, seededRandom(seed, 'intervals'))
    : centres;
  const features = screenFeatures(x.train, sizes, MOST_FEATURES);
  const design = joinColumns(pickColumns(x.train, features), asColumn(train));
  const { model, heldOut } = fitSpread(design, sizes);
  const byUnit = (folds.by === 'group' || folds.by === 'repeat') && folds.units > 1;
  const expected = byUnit ? heldOutByUnit(design, sizes, folds, seed) : heldOut;
  // A quantile of few effective rows is often well short of the true one. Equal weights get no margin.
  const margin = 1 + UNEVEN_MARGIN * (effectiveUnits(weights, folds) ** -0.5 - weights.length ** -0.5) || 1;
  const scores = sizes.map((size, i) => (margin * size) / expected[i]);
  const calibration = calibrate(scores, weights);
  const unweighted = { scores: calibration.scores, cumulative: tabulate(scores.length, (i) => i + 1) };
  const quantile = conformalQuantile(calibration, 0);
  const losses = centres.map((centre, i) => {
    const [lower, upper] = [-1, 1].map((sign) => scale.back(centre + sign * quantile * expected[i]));
    const value = y[rows.train[i]];
    return upper - lower + MISS_PENALTY * Math.max(0, lower - value, value - upper);
  });
  return { scale, features, model, calibration, unweighted, loss: weightedMean(losses, weights) };
}

/**
 * Gives each test row's score limit. Where too few training rows are like the row for a conformal one, it gets a
 * high quantile of all the scores, widened by its distance from the training range. That has no guarantee.
 */
function rowQuantiles(
  { sample, folds, weights }: IntervalInputs,
  { calibration, unweighted }: Fitted,
  sampleWeights: Float64Array,
): (row: number) => number {
  const copies = copiesPerRow(folds);
  const hasCollapsed =
    effectiveRows(sampleWeights) < Math.min(FEWEST_EFFECTIVE_ROWS, sampleWeights.length / 2);
  const least = hasCollapsed ? conformalQuantile(unweighted, copies) : 0;
  const extrapolated = Math.max(
    conformalQuantile(unweighted, copies, EXTRAPOLATED_COVERAGE),
    conformalQuantile(calibration, 0),
  );
  let distances: Float64Array | undefined;
  return (row) => {
    const quantile = conformalQuantile(calibration, copies * weights.test[row]);
    if (quantile < Infinity) return Math.max(least, quantile);
    const distance = (distances ??= rangeDistances(sample))[row];
    return distance <= FARTHEST ? extrapolated * (1 + WIDENING * distance) : Infinity;
  };
}

/** Every test row's 90% interval; infinite for a row far outside the training rows, or with no prediction. */
export function conformalIntervals(inputs: IntervalInputs): Intervals {
  const { sample, y, prediction, weights, unseenCost } = inputs;
  const neverNegative = y.every((value) => value >= 0) && y.some((value) => value > 0);
  const sampleWeights = pick(weights.train, sample.rows.train);
  const fits = [IDENTITY, ...(neverNegative ? [logScale(y)] : [])].map((one) =>
    fitOnScale(inputs, sampleWeights, one),
  );
  const fitted = fits[Math.max(0, indexOfMinimum(fits.map(({ loss }) => loss)))];
  const { scale, features, model } = fitted;
  const quantileAt = rowQuantiles(inputs, fitted, sampleWeights);

  const centres = prediction.test.map(scale.forward);
  const halfWidths = new Float64Array(centres.length);
  const used = features.map((feature) => sample.sources.test[feature]);
  forEachBlock(used, { start: 0, end: centres.length }, (block, start, end) => {
    const expected = spreadAt(model, joinColumns(block, asColumn(centres.subarray(start, end))));
    for (let i = start; i < end; i++) halfWidths[i] = expected[i - start] * quantileAt(i);
  });
  const end = (sign: number): Float64Array =>
    tabulate(centres.length, (i) => {
      let value = scale.back(centres[i] + sign * halfWidths[i]);
      if (unseenCost?.[i]) {
        const extra = Z_90 * Math.sqrt(unseenCost[i]);
        value = prediction.test[i] + sign * Math.hypot(value - prediction.test[i], extra);
      }
      if (Number.isNaN(prediction.test[i])) return sign * Infinity;
      if (Number.isNaN(value)) value = sign * Infinity;
      return neverNegative ? Math.max(0, value) : value;
    });
  return { lower: end(-1), upper: end(1) };
}
