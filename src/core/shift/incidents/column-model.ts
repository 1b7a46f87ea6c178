// What the other inputs say of one column: boosted trees, fitted on the training rows alone.
import { screenFeatures } from '../../encoding/screening';
import { type BoostedTrees, fitBoostedTrees, predictBoostedTrees } from '../../learners/trees/cross-fit';
import { indicesWhere, pick } from '../../numeric/buffers';
import { type Matrix, matrixOf } from '../../numeric/matrix';
import { type Random, seededRandom } from '../../numeric/random';
import { ascendingOrder, clamp, countBelow } from '../../numeric/summary';
import { type Folds, foldsOfRows } from '../../table/folds/folds';
import { rankIn } from './distances';
import type { Sample, TrainingProfile } from './profile';

/** Plain data. */
export interface ColumnModel {
  /** Places among the profile's inputs. */
  inputs: number[];
  trees: BoostedTrees;
  /** Places among the profile's rows: those that have a value. */
  rows: Uint32Array;
  /** The column's rank, so that a few wild values decide nothing. */
  response: Float64Array;
  heldOut: Float64Array;
}

const MOST_INPUTS = 16;
/** A value is drawn from this many training rows on either side. */
const DONORS = 5;
const BOOSTING = { folds: 3, rate: 0.25, rounds: 50, patience: 4 };

/** A gap is the lowest number. */
function designOf(columns: Float64Array[], rows: number): Matrix {
  return matrixOf(rows, columns.length, (i, j) =>
    Number.isNaN(columns[j][i]) ? -Number.MAX_VALUE / 2 : columns[j][i],
  );
}

/** `column` is one of the profile's inputs, or another column of the same rows. */
export function fitColumnModel(profile: TrainingProfile, column: Sample): ColumnModel {
  const rows = indicesWhere(column.values.length, (i) => !Number.isNaN(column.values[i]));
  const response = pick(column.values, rows).map((value) => rankIn(column.sorted, value));
  const designFor = (places: number[]): Matrix =>
    designOf(
      places.map((j) => pick(profile.inputs[j].values, rows)),
      rows.length,
    );
  const others = [...profile.inputs.keys()].filter((j) => profile.inputs[j] !== column);
  const inputs = screenFeatures(designFor(others), response, MOST_INPUTS).map((k) => others[k]);
  // Moments are dealt out like groups: a slow column could not be predicted for a whole block of time.
  const units: Folds = { ...foldsOfRows(profile.folds, rows), by: 'group' };
  const settings = units.units >= BOOSTING.folds ? { ...BOOSTING, units } : BOOSTING;
  const random = seededRandom(profile.seed, 'column model');
  const { model, heldOut } = fitBoostedTrees(designFor(inputs), response, random, settings);
  return { inputs, trees: model, rows, response, heldOut };
}

/** `cellsOf` gives the cells of the input at a place, in `rows` rows. */
export function predictColumn(
  { inputs, trees }: ColumnModel,
  cellsOf: (place: number) => Float64Array,
  rows: number,
): Float64Array {
  return predictBoostedTrees(trees, designOf(inputs.map(cellsOf), rows));
}

/**
 * For each prediction, the value of a training row that was predicted about the same: predictive mean matching
 * (Little, 1988). `values` are of the profile's rows.
 */
export function drawValues(
  { rows, heldOut }: ColumnModel,
  values: Float64Array,
  predicted: Float64Array,
  random: Random,
): Float64Array {
  const order = ascendingOrder(heldOut);
  const sorted = pick(heldOut, order);
  return predicted.map((prediction) => {
    const place = countBelow(sorted, prediction) + Math.floor((2 * random() - 1) * DONORS);
    return values[rows[order[clamp(place, 0, order.length - 1)]]];
  });
}
