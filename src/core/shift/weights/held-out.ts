import { concatenate, indicesWhere } from '../../numeric/buffers';
import { type Matrix, pickRows, stackRows } from '../../numeric/matrix';
import { exponentiate } from '../../numeric/products';
import { permutation, type Random } from '../../numeric/random';
import { indexOfMinimum, maximum, mean, variance } from '../../numeric/summary';
import { type PerSide, perSide, SIDES } from '../../sides';
import { equalRatio, type RatioModel } from './ratio';

const FOLDS = 4;
const FEWEST_ROWS = 2 * FOLDS;
/** No further fold is run once this many rows of each side have been held out. */
const ENOUGH_HELD_OUT = 1000;

/** One estimator, with the settings that it can choose among. */
export interface RatioFamily<Setting> {
  settings: Setting[];
  /** How many rows of a side it can afford in the search, and in the final fit. */
  rows: { search: number; fit: number };
  /** Fits every setting to `x`, and gives each one's log ratios at the rows of `heldOut`. */
  tryAll: (x: PerSide<Matrix>, heldOut: Matrix) => Float64Array[];
  fit: (x: PerSide<Matrix>, setting: Setting) => RatioModel;
}

/**
 * Each row's log loss when the ratio, scaled to mean 1 over the training rows, is read as the odds that the
 * row is a test row. The true ratio minimises it, and unlike a squared loss no single row can rule it.
 */
function rowLosses(logRatios: Float64Array, trainRows: number): PerSide<Float64Array> {
  // Left uncapped, one outlier would take all the weight and hide what the ratio knows of the other rows.
  const train = logRatios.subarray(0, trainRows).map((value) => Math.min(value, Math.log(trainRows)));
  const top = maximum(train);
  const level = top + Math.log(mean(exponentiate(train.map((value) => value - top))));
  const softplus = (z: number): number => (z > 30 ? z : Math.log(1 + Math.exp(z)));
  return {
    train: train.map((value) => softplus(value - level)),
    test: logRatios.subarray(trainRows).map((value) => softplus(level - value)),
  };
}

function heldOutLosses<Setting>(family: RatioFamily<Setting>, x: PerSide<Matrix>): PerSide<Float64Array>[] {
  let losses = family.settings.map(() => perSide((): Float64Array => new Float64Array(0)));
  for (let fold = 0; fold < FOLDS; fold++) {
    const rowsWhere = (matrix: Matrix, held: boolean): Matrix =>
      pickRows(
        matrix,
        indicesWhere(matrix.rows, (i) => (i % FOLDS === fold) === held),
      );
    const kept = perSide((side) => rowsWhere(x[side], false));
    const held = perSide((side) => rowsWhere(x[side], true));
    const before = losses;
    losses = family.tryAll(kept, stackRows(held.train, held.test)).map((logRatios, setting) => {
      const added = rowLosses(logRatios, held.train.rows);
      return perSide((side) => concatenate(before[setting][side], added[side]));
    });
    if (SIDES.every((side) => losses[0][side].length >= ENOUGH_HELD_OUT)) break;
  }
  return losses;
}

function beatsEqualWeights({ train, test }: PerSide<Float64Array>): boolean {
  const gain = 2 * Math.LN2 - mean(train) - mean(test);
  const standardError = Math.sqrt(variance(train) / train.length + variance(test) / test.length);
  // The best of many settings gains a little by luck, and a standard error from few rows is itself unsure.
  const margin = 1.75 + 15 / Math.min(train.length, test.length);
  return gain > margin * standardError + 1e-9;
}

/** Fits the setting with the least cross-validated loss, or gives equal weights if none is clearly better. */
export function tuneRatio<Setting>(
  family: RatioFamily<Setting>,
  x: PerSide<Matrix>,
  random: Random,
): RatioModel {
  if (x.train.cols === 0) return equalRatio('no inputs to compare');
  if (SIDES.some((side) => x[side].rows < FEWEST_ROWS)) return equalRatio('too few rows to compare');
  const order = perSide((side) => permutation(x[side].rows, random));
  const sample = (rows: number): PerSide<Matrix> =>
    perSide((side) => pickRows(x[side], order[side].subarray(0, rows)));
  const losses = heldOutLosses(family, sample(family.rows.search));
  const best = indexOfMinimum(losses.map(({ train, test }) => mean(train) + mean(test)));
  if (best < 0 || !beatsEqualWeights(losses[best])) return equalRatio('nothing did better on held-out rows');
  return family.fit(sample(family.rows.fit), family.settings[best]);
}
