// How much the held-out squared error of one response rises when each of some columns is hidden.
import type { Folds } from '../../table/folds/folds';
import { screenFeatures } from '../../encoding/screening';
import { seededRandom } from '../../numeric/random';
import { dot, maximum, mean, sum } from '../../numeric/summary';
import { defineTask } from '../../runtime/executor';
import { type Cells, compactDesign, predictHiding } from './hide-columns';

/** To bound the time, the trees see this many of the inputs that say most of the response, and the forced ones. */
const MOST_INPUTS = 20;
/** A rise counts from this many standard errors, or this share of the loss. */
const [RISE_Z, LARGE_RISE] = [2.5, 0.05];
/** So does a trend that the trees missed, from this many. */
const TREND_Z = 3;

export interface Problem {
  columns: Cells[];
  /** Places among `columns`: those to measure if they pass the screening, and those to measure in any case. */
  asked: number[];
  forced: number[];
  folds: Folds;
  seed: number;
}

/** Whether the terms' sum is `z` standard errors from 0, with each unit counted once. */
function isSignificant(terms: Float64Array, { unitOf, units }: Folds, z: number): boolean {
  const centre = mean(terms);
  const byUnit = new Float64Array(units);
  terms.forEach((term, i) => (byUnit[unitOf[i]] += term - centre));
  return sum(terms) ** 2 > z ** 2 * dot(byUnit, byUnit);
}

/** The fall in squared error from a line or a parabola in a number, whichever is larger, if it is significant. */
function trendGain(residuals: Float64Array, cells: Cells, folds: Folds): number {
  if (!('values' in cells)) return 0;
  const present = cells.values.filter((value) => !Number.isNaN(value));
  const centre = mean(present);
  const span = maximum(present.map((value) => Math.abs(value - centre)));
  const line = cells.values.map((value) => (value - centre) / span || 0);
  const meanSquare = dot(line, line) / line.length;
  const gains = [line, line.map((value) => value ** 2 - meanSquare)].map((term) => {
    const products = term.map((value, i) => value * residuals[i]);
    return isSignificant(products, folds, TREND_Z) ? sum(products) ** 2 / dot(term, term) : 0;
  });
  return maximum(gains);
}

/** The lists follow the columns asked for. One that screening left out changes nothing when it is hidden. */
export interface Measured {
  known: Float64Array;
  hidden: Float64Array[];
  /** The rise in mean squared error, and that as a share. */
  rises: number[];
  shares: number[];
}

export const measureResponse = defineTask(
  'measure-response',
  (input: Problem & { y: Float64Array }): Measured => {
    const { columns, asked, forced, folds, seed, y } = input;
    const random = seededRandom(seed, 'worth');
    const screened = screenFeatures(compactDesign(columns, y, folds, random), y, MOST_INPUTS);
    const kept = [...new Set([...screened, ...forced])];
    const measured = asked.filter((place) => kept.includes(place));
    const places = measured.map((place) => kept.indexOf(place));
    const { known, hidden, draws } = predictHiding(
      kept.map((place) => columns[place]),
      y,
      places,
      folds,
      random,
    );
    const residuals = y.map((value, i) => value - known[i]);
    const loss = dot(residuals, residuals);
    const rises = asked.map((place) => {
      const k = measured.indexOf(place);
      if (k < 0) return 0;
      const left = y.map((value, i) => value - hidden[k][i]);
      const added = left.map((value, i) => (value ** 2 - residuals[i] ** 2) / (1 + 1 / draws));
      const rise = sum(added);
      const counts = rise > LARGE_RISE * loss || isSignificant(added, folds, RISE_Z);
      return Math.max(counts ? rise : 0, trendGain(left, columns[place], folds)) / y.length;
    });
    const shares = rises.map((rise) => (rise > 0 ? (rise * y.length) / loss : 0));
    return { known, hidden: asked.map((place) => hidden[measured.indexOf(place)] ?? known), rises, shares };
  },
);
