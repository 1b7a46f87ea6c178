// Signs of a fit in sample that need no model of ours: exact labels, no errors, or errors that cancel exactly.
import type { ScoredRows } from '../../forecast/scored-rows';
import { indicesWhere, pick } from '../../numeric/buffers';
import { type Matrix, pickRows, rowOf, rowSquaredNorms } from '../../numeric/matrix';
import { dot, maximum, mean, variance } from '../../numeric/summary';
import { type PerSide, perSide } from '../../sides';
import { type CheckedRows, logRatioZ } from './memorisation';
import { residualsOf } from '../responses';
import { rowKeys } from '../row-keys';

/** The z that one sign needs, where the loss has vanished as well. */
export const LEAST_SINGLE_Z = 3;
/** To make no error is remarkable only where our model makes this many. */
export const FEWEST_OWN_ERRORS = 15;
/** A squared residual below this share of the target's variance is rounding. */
const ROUNDING = 1e-8;
/** A model gives back its labels if it misses under this share of the rows that ours misses. */
const EXACT_MISSES = 0.03;
/** An error rate that counts as none, since a few rows may have the same inputs and different classes. */
const NO_ERRORS = 0.001;
/** Held-out residuals give a χ² with two degrees of freedom, which is below this once in 2·10⁷. */
const LEAST_SQUARES_CHI_SQUARE = 1e-7;

/** Least squares leaves residuals r with Σr = 0 and Σr·prediction = 0, far more exactly than chance could. */
export function isLeastSquaresFit({ train }: ScoredRows): boolean {
  const residuals = residualsOf(train, 0);
  const centre = mean(train.prediction);
  const centred = train.prediction.map((value) => value - centre);
  const explained =
    residuals.length * mean(residuals) ** 2 + dot(residuals, centred) ** 2 / dot(centred, centred);
  return explained / variance(residuals) < LEAST_SQUARES_CHI_SQUARE;
}

export function errorCount(y: Float64Array, scores: Matrix): number {
  return y.filter((label, i) => rowOf(scores, i)[label] < maximum(rowOf(scores, i))).length;
}

/** A classifier that is right on every training row, and yet less sure of the test rows, by 1 − Σp². */
export function isSureOnlyOfTraining(rows: PerSide<CheckedRows>): boolean {
  const impurity = perSide((side) => rowSquaredNorms(rows[side].scores).map((norm) => Math.max(0, 1 - norm)));
  return (
    errorCount(rows.train.y, rows.train.scores) <= NO_ERRORS * rows.train.y.length &&
    logRatioZ(impurity, rows) <= -LEAST_SINGLE_Z
  );
}

/** As a nearest neighbour does, but for rows with the same inputs and different labels, which no model can fit. */
export function returnsLabels({ x, y, scores }: CheckedRows, own: Matrix, spread: number): boolean {
  const keys = rowKeys(x);
  const labelOf = new Map<number, number>();
  keys.forEach((key, i) => labelOf.set(key, (labelOf.get(key) ?? y[i]) === y[i] ? y[i] : NaN));
  const rows = indicesWhere(y.length, (i) => labelOf.get(keys[i]) === y[i]);
  const misses = rows.filter(
    (i) => (scores.cols > 1 ? 1 - rowOf(scores, i)[y[i]] : scores.data[i] - y[i]) ** 2 > ROUNDING * spread,
  );
  const ownMisses = scores.cols > 1 ? errorCount(pick(y, rows), pickRows(own, rows)) : rows.length;
  return ownMisses >= FEWEST_OWN_ERRORS && misses.length < EXACT_MISSES * ownMisses;
}
