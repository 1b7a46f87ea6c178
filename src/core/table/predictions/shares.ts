// For columns and matrices of probabilities.
import { sharedFloat64 } from '../../numeric/buffers';
import type { Matrix } from '../../numeric/matrix';
import { mean } from '../../numeric/summary';

/** Single precision can carry a probability this far past 0 or 1. */
const OVERSHOOT = 1e-6;

export const sharedMatrix = (rows: number, cols: number): Matrix => ({
  rows,
  cols,
  data: sharedFloat64(rows * cols),
});

export function liesWithin(values: Float64Array, low: number, high: number): boolean {
  for (let i = 0; i < values.length; i++)
    if (values[i] < low - OVERSHOOT || values[i] > high + OVERSHOOT) return false;
  return true;
}

/** Whether the guesses are nearer to the values, in squared error, than the values' own mean is. */
export function beatsMean(guesses: Float64Array, values: Float64Array): boolean {
  const rows = [...values.keys()].filter((i) => Number.isFinite(values[i] - guesses[i]));
  const centre = mean(rows.map((i) => values[i]));
  return mean(rows.map((i) => (values[i] - guesses[i]) ** 2 - (values[i] - centre) ** 2)) < 0;
}
