// Which test rows to label, and whether the rows that have labels stand for the rest.
import { indicesBetween, indicesWhere, pick } from '../../numeric/buffers';
import { normalTail } from '../../numeric/distributions';
import { columnOf } from '../../numeric/matrix';
import { permutation, seededRandom } from '../../numeric/random';
import { ascendingOrder, clamp, mean, variance } from '../../numeric/summary';
import type { ModelForecast } from '../forecast';
import { atLabelledRows } from './labelled-rows';
import type { LabelledRows } from '../scored-model';
import type { ScoredSide } from '../scored-rows';

/** A seeded draw without replacement. It reads no labels, so a later run can redo it and know its rows. */
export interface Draw {
  /** Places among the scored test rows, in the order drawn. */
  order: Uint32Array;
  /** For each place, its chance at one draw over the mean chance. */
  rates: Float64Array;
}

/** This share of the chance is spread evenly, so that no inverse weight is large; the rest follows the loss. */
const EVEN_SHARE = 0.3;
/** Labels are taken as drawn if this share of them lies among twice as many of the first rows drawn. */
const DRAWN_SHARE = 0.8;
const SIGNIFICANCE = 0.01;
/** In standard deviations: a smaller difference between labelled and other rows does no harm. */
const LEAST_DIFFERENCE = 0.3;

/** Ordering by Exp(1)/rate draws each next row with a chance in proportion to its rate (Efraimidis and Spirakis, 2006). */
export function drawRows({ expectedLoss }: ScoredSide, seed: number): Draw {
  const [average, random] = [mean(expectedLoss), seededRandom(seed, 'rows to label')];
  const rates = expectedLoss.map(
    (loss) => EVEN_SHARE + (1 - EVEN_SHARE) * (average > 0 ? loss / average : 1),
  );
  return { order: ascendingOrder(rates.map((rate) => -Math.log(1 - random()) / rate)), rates };
}

/** Every test row: those drawn, and then at random those outside the sample or without a score. */
export function orderOfAllRows(
  { order }: Draw,
  { rows }: ScoredSide,
  count: number,
  seed: number,
): Uint32Array {
  const drawn = new Set(rows);
  const all = new Uint32Array(count);
  all.set(order.map((place) => rows[place]));
  all.set(
    permutation(count, seededRandom(seed, 'other rows to label')).filter((row) => !drawn.has(row)),
    rows.length,
  );
  return all;
}

/** The inverse of each labelled row's chance of being among the first drawn; null if they were not drawn. */
export function drawWeights({ order, rates }: Draw, { places }: LabelledRows): Float64Array | null {
  const first = new Set(order.subarray(0, 2 * places.length));
  const drawn = places.filter((place) => first.has(place)).length;
  if (3 * places.length > order.length || drawn < DRAWN_SHARE * places.length) return null;
  const pace = places.length / order.length;
  return Float64Array.from(places, (place) => -1 / Math.expm1(-pace * (first.has(place) ? rates[place] : 1)));
}

/** Whether the labelled rows' mean of the expected loss, the prediction and each input could be a random draw's. */
export function isRepresentative(
  { scored, testRows }: ModelForecast,
  labelled: LabelledRows,
  labelledCount: number,
): boolean {
  const { x, expectedLoss } = scored.test;
  const inSample = indicesWhere(labelled.places.length, (k) => labelled.places[k] < x.rows).map(
    (k) => labelled.places[k],
  );
  const tests = x.cols + 1;
  const differs = (all: Float64Array, own: Float64Array): boolean => {
    const [centre, sd] = [mean(all), Math.sqrt(variance(all))];
    // Held to three deviations, since the mean of a few heavy-tailed values is far from normal.
    const held = (values: Float64Array): number =>
      mean(values.map((value) => clamp((value - centre) / sd, -3, 3)));
    const difference = Math.abs(held(own) - held(all));
    const error = Math.sqrt((1 - labelledCount / testRows) / own.length);
    return (
      difference > LEAST_DIFFERENCE * (1 - labelledCount / testRows) &&
      2 * tests * normalTail(difference / error) < SIGNIFICANCE
    );
  };
  if (labelledCount === testRows) return true;
  if (differs(expectedLoss.map(Math.sqrt), atLabelledRows(expectedLoss, labelled).map(Math.sqrt)))
    return false;
  return !indicesBetween(0, x.cols).some((j) => {
    const all = columnOf(x, j);
    const outside = labelled.inputs ? columnOf(labelled.inputs.outside, j) : [];
    return differs(all, Float64Array.of(...pick(all, inSample), ...outside));
  });
}
