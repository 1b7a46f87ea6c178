// Two signs that a model saw its training labels. With t the prediction of our own cross-fitted trees, call
// d = prediction − t the model's departure from them. For classes, sums run over the indicators as well.
import { screenFeatures } from '../../encoding/screening';
import type { ScoredSide } from '../../forecast/scored-rows';
import { crossFitTrees } from '../../learners/trees/cross-fit';
import { columnOf, pickColumns } from '../../numeric/matrix';
import type { Random } from '../../numeric/random';
import { dot, effectiveRows, sum, weightedMean } from '../../numeric/summary';
import { type PerSide, perSide } from '../../sides';
import { responseOf } from '../responses';

export type CheckedRows = Pick<ScoredSide, 'x' | 'y' | 'scores' | 'weight'>;

const MOST_FEATURES = 24;
const TREES = { rate: 0.15, rounds: 80 };
/** Floors for what sampling does not explain: how far the slope and the log ratio vary among honest models. */
const [LEAST_SLOPE_ERROR, LEAST_RATIO_ERROR] = [0.03, 0.07];
/** The variance of the log of a mean of n sizes |d| is about this over n: π/2 − 1 for a normal d. */
const SIZE_VARIANCE = 0.6;

interface Memorisation {
  /** b = Σ(y − t)·d / Σd². It is 1 for a better honest model, and over 1 where d holds a part of y's noise. */
  slope: number;
  /** (b − 1) over its sandwich standard error. */
  slopeZ: number;
  /** log(mean |d| on training rows ÷ mean |d| on test rows) over its standard error. Honest d is alike on both. */
  departureZ: number;
  /** The trees' own mean squared residual under random folds, summed over the responses. */
  treeLoss: number;
}

/** log(training mean ÷ test mean) over its standard error. Weights W/(1 + W) and 1/(1 + W) match the inputs. */
export function logRatioZ(sizes: PerSide<Float64Array>, rows: PerSide<CheckedRows>): number {
  const train = rows.train.weight.map((weight) => weight / (1 + weight));
  const test = rows.test.weight.map((weight) => 1 / (1 + weight));
  const ratio = weightedMean(sizes.train, train) / weightedMean(sizes.test, test);
  return Math.log(ratio) / Math.sqrt(LEAST_RATIO_ERROR ** 2 + SIZE_VARIANCE / effectiveRows(test)) || 0;
}

export function measureMemorisation(
  rows: PerSide<CheckedRows>,
  responses: number[],
  random: Random,
): Memorisation {
  const { train, test } = rows;
  const sizes = perSide((side) => new Float64Array(rows[side].y.length));
  const [products, squares] = [sizes.train.slice(), sizes.train.slice()];
  let treeLoss = 0;
  for (const k of responses) {
    const y = responseOf(train, k);
    const features = screenFeatures(train.x, y, MOST_FEATURES);
    const trees = crossFitTrees(pickColumns(train.x, features), y, pickColumns(test.x, features), random, {
      ...TREES,
      ...(train.scores.cols > 1 && { link: 'logit' }),
    });
    columnOf(train.scores, k).forEach((score, i) => {
      const [departure, residual] = [score - trees.heldOut[i], y[i] - trees.heldOut[i]];
      sizes.train[i] += Math.abs(departure);
      products[i] += residual * departure;
      squares[i] += departure ** 2;
      treeLoss += residual ** 2 / y.length;
    });
    columnOf(test.scores, k).forEach((score, i) => (sizes.test[i] += Math.abs(score - trees.others[i])));
  }
  const slope = sum(products) / sum(squares);
  const influence = products.map((product, i) => product - slope * squares[i]);
  const slopeError = Math.max(LEAST_SLOPE_ERROR, Math.sqrt(dot(influence, influence)) / sum(squares));
  return { slope, slopeZ: (slope - 1) / slopeError, departureZ: logRatioZ(sizes, rows), treeLoss };
}
