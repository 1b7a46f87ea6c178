// A model's output is a function of its inputs. That function is learnt on the training rows, and on the test rows
// within their support it must fit about as well.
import { indicesBetween, indicesWhere, pick } from '../../numeric/buffers';
import { seededRandom } from '../../numeric/random';
import { clamp, dot, mean, quantileOfSorted, sum, variance } from '../../numeric/summary';
import { defineTask } from '../../runtime/executor';
import { type ColumnModel, drawValues, fitColumnModel, predictColumn } from './column-model';
import { spikesIn } from './default-value';
import { distinctOf, rankIn } from './distances';
import { isCalm } from './input-faults';
import { scaleOf } from './prediction-scales';
import {
  type Cells,
  FEWEST_VALUES,
  type InputProfile,
  inTermsOf,
  sampleOf,
  type TrainingProfile,
} from './profile';

/** One column of a model's output, and how it follows the inputs. Plain data, from the training rows alone. */
export interface Imitation {
  column: InputProfile;
  model: ColumnModel;
}

export type PredictionFault =
  | { kind: 'constant' | 'default'; value: number }
  | { kind: 'rounded'; values: number }
  /** Completes "look like". */
  | { kind: 'rescaled'; looksLike: string | null }
  | { kind: 'misaligned' | 'reversed' | 'changed' };

export const imitate = defineTask(
  'imitate',
  ({ profile, column }: { profile: TrainingProfile; column: InputProfile }): Imitation => ({
    column,
    model: fitColumnModel(profile, column),
  }),
);

/** How many times worse the fit must be, in ranks and in the column's own numbers: with still inputs, and without. */
const WORSE = { calm: { rank: 2, size: 1.5 }, shifted: { rank: 3, size: 4 } };
/** The rise in the ranks' squared error that counts, as a share of their variance. */
const LEAST_RISE = { calm: 0.1, shifted: 0.75 };
/** An imitation that explains less than this says little of a model's order. */
const LEAST_FIT = 0.3;
/** Shares of the imitation's correlation with the training predictions. */
const [ORDER_LOST, ORDER_KEPT] = [0.25, 0.75];
/** Shares of the rows. */
const [LEAST_SPIKE, NEARLY_ALL] = [0.04, 0.9];
/** In standard deviations of the training predictions. */
const SLIGHT = 0.1;
/** How far towards a fallback value its rows' imitation may lean, as a share of the way, where that is this far. */
const [MOST_PICKED, FAR_RANK] = [0.5, 0.1];
const CHANCE_Z = 4;
const RANK_VARIANCE = 1 / 12;

/** For some test rows: their predictions, the imitation's rank, and predictions of training rows with that rank. */
interface Rows {
  given: Float64Array;
  predicted: Float64Array;
  usual: Float64Array;
}

const someOf = (rows: Rows, places: Uint32Array): Rows => ({
  given: pick(rows.given, places),
  predicted: pick(rows.predicted, places),
  usual: pick(rows.usual, places),
});

function correlation(a: Float64Array, b: Float64Array): number {
  return (dot(a, b) / a.length - mean(a) * mean(b)) / Math.sqrt(variance(a) * variance(b)) || 0;
}

function ranksWorse(
  { given, predicted, usual }: Rows,
  sorted: Float64Array,
  inputs: keyof typeof WORSE,
): boolean {
  const [errors, usualErrors] = [given, usual].map((values) =>
    values.map((value, i) => (rankIn(sorted, value) - predicted[i]) ** 2),
  );
  const rise = errors.map((error, i) => error - usualErrors[i]);
  const least = Math.max(
    LEAST_RISE[inputs] * RANK_VARIANCE,
    CHANCE_Z * Math.sqrt(variance(rise) / rise.length),
  );
  return mean(errors) > WORSE[inputs].rank * mean(usualErrors) && mean(rise) > least;
}

const meanGap = (a: Float64Array, b: Float64Array): number =>
  mean(a.map((value, i) => Math.abs(value - b[i])));

/** Ranks alone would count it against a model that writes 0 for 0.001. */
const slightGap = (sorted: Float64Array): number => SLIGHT * Math.sqrt(variance(sorted));

function fitsWorse(rows: Rows, sorted: Float64Array, inputs: keyof typeof WORSE): boolean {
  const centres = rows.predicted.map((rank) => quantileOfSorted(sorted, clamp(rank, 0, 1)));
  const [size, usualSize] = [meanGap(rows.given, centres), meanGap(rows.usual, centres)];
  return (
    size > Math.max(WORSE[inputs].size * usualSize, slightGap(sorted)) && ranksWorse(rows, sorted, inputs)
  );
}

/** A few values that hold far more rows than they do among the training rows of the same kind. */
function spikeFault(
  rows: Rows,
  { sorted, levels }: InputProfile,
  isSupported: boolean,
): PredictionFault | null {
  const [given, usual] = [rows.given.toSorted(), rows.usual.toSorted()];
  const spikes = spikesIn(usual, given).filter(({ share, usualShare }) => share - usualShare >= LEAST_SPIKE);
  if (spikes.length === 0) return null;
  const [{ value }, values] = [spikes[0], distinctOf(given)];
  const isProbability = !levels && sorted[0] >= 0 && sorted[sorted.length - 1] <= 1;
  if (isProbability && values.join() === '0,1' && distinctOf(usual).length > 2)
    return { kind: 'rounded', values: 2 };
  if (spikes.length > 1 && sum(spikes.map(({ share }) => share)) > NEARLY_ALL)
    return isSupported && !levels && fitsWorse(rows, sorted, 'calm')
      ? { kind: 'rounded', values: values.length }
      : null;
  const held = someOf(
    rows,
    indicesWhere(given.length, (i) => rows.given[i] === value),
  );
  // A fallback strikes rows of every kind. A score that is written as 1 when it is nearly so picks its rows.
  const centre = mean(rows.predicted);
  const way = rankIn(sorted, value) - centre;
  if (Math.abs(way) > FAR_RANK && (mean(held.predicted) - centre) / way > MOST_PICKED) return null;
  // Past the training rows, trees give one value to many rows by right.
  const couldSaturate = !isSupported && value !== 0 && variance(held.predicted) < RANK_VARIANCE / 4;
  if (
    couldSaturate ||
    meanGap(held.given, held.usual) <= slightGap(sorted) ||
    (values.length > 1 && !ranksWorse(held, sorted, 'calm'))
  )
    return null;
  return { kind: values.length === 1 ? 'constant' : 'default', value };
}

function orderFault(
  rows: Rows,
  { column, model }: Imitation,
  inputs: 'calm' | 'shifted' | 'unsupported',
): PredictionFault | null {
  const { given, predicted, usual } = rows;
  const [own, expected] = [given.toSorted(), usual.toSorted()];
  const usualOrder = correlation(
    usual.map((value) => rankIn(expected, value)),
    predicted,
  );
  const order =
    correlation(
      given.map((value) => rankIn(own, value)),
      predicted,
    ) / usualOrder;
  const canTell = usualOrder ** 2 > Math.max(LEAST_FIT, CHANCE_Z ** 2 / given.length);
  const looksLike = column.levels ? null : scaleOf(expected, own);
  if (inputs === 'unsupported') {
    const isRescaled =
      looksLike && canTell && order > ORDER_KEPT && fitsWorse(rows, column.sorted, 'shifted');
    return isRescaled ? { kind: 'rescaled', looksLike } : null;
  }
  const isLost = canTell && order < ORDER_LOST;
  const isImitated = correlation(model.response, model.heldOut) ** 2 > LEAST_FIT;
  const leniency = isLost || looksLike ? 'calm' : isImitated ? inputs : 'shifted';
  if (!fitsWorse(rows, column.sorted, leniency)) return null;
  if (isLost) return { kind: order < -ORDER_KEPT ? 'reversed' : 'misaligned' };
  return looksLike || (canTell && order > ORDER_KEPT && !column.levels)
    ? { kind: 'rescaled', looksLike }
    : { kind: 'changed' };
}

function isWithin({ values, sorted }: InputProfile, value: number): boolean {
  return Number.isNaN(value)
    ? sorted.length < values.length
    : value >= sorted[0] && value <= sorted[sorted.length - 1];
}

interface PredictionProblem {
  profile: TrainingProfile;
  imitation: Imitation;
  /** Of the same test rows, which all have a prediction. */
  inputs: Cells[];
  predictions: Cells;
}

export const findPredictionFault = defineTask(
  'findPredictionFault',
  ({ profile, imitation, inputs, predictions }: PredictionProblem): PredictionFault | null => {
    const { column, model } = imitation;
    const given = inTermsOf(column, predictions);
    if (Math.min(given.length, model.rows.length) < FEWEST_VALUES) return null;
    const cells = inputs.map((own, j) => inTermsOf(profile.inputs[j], own));
    const predicted = predictColumn(model, (j) => cells[j], given.length);
    const usual = drawValues(model, column.values, predicted, seededRandom(profile.seed, 'donors'));
    const supported = indicesWhere(given.length, (i) =>
      profile.inputs.every((input, j) => isWithin(input, cells[j][i])),
    );
    const isSupported = supported.length >= FEWEST_VALUES;
    const rows = someOf(
      { given, predicted, usual },
      isSupported ? supported : indicesBetween(0, given.length),
    );
    const state = !isSupported ? 'unsupported' : isCalm(profile, cells.map(sampleOf)) ? 'calm' : 'shifted';
    return spikeFault(rows, column, isSupported) ?? orderFault(rows, imitation, state);
  },
);
