import type { Outcome } from '../../table/outcome';
import { pick, sharedFloat64, tabulate } from '../../numeric/buffers';
import type { Matrix } from '../../numeric/matrix';
import { normal, seededRandom } from '../../numeric/random';
import { dot, maximum, mean, unitOf } from '../../numeric/summary';

/** The scale on which the model is fitted: the target or log(target + offset), less `centre`, over `unit`. */
export interface TargetScale {
  log: boolean;
  /** 0, or 1 where some target is not positive. */
  offset: number;
  centre: number;
  /** 1, but for a target whose squares would overflow or vanish. */
  unit: number;
  /** A logarithm is held below this, so that a far extrapolation cannot overflow. */
  ceiling: number;
}

export interface ModelTarget {
  scale: TargetScale;
  /** For every training row. With three or more classes it is the first contrast among them. */
  y: Float64Array;
  /** For the sample's rows: `y`, then any further contrasts. */
  responses: Float64Array[];
}

/** The search's cost grows with the contrasts, and this many choose the basis and λ as well as all would. */
const MOST_CONTRASTS = 10;

/**
 * Orthogonal contrasts among the classes. Squared errors summed over all K − 1 of them equal those summed over
 * the K indicators; fewer are a random projection, scaled so that they do in expectation.
 */
export function classContrasts(classes: number, seed: number): Float64Array[] {
  const random = seededRandom(seed, 'contrasts');
  const count = Math.min(classes - 1, MOST_CONTRASTS);
  const found: Float64Array[] = [new Float64Array(classes).fill(1 / Math.sqrt(classes))];
  while (found.length <= count) {
    const next = tabulate(classes, () => normal(random));
    for (const earlier of found) {
      const overlap = dot(next, earlier);
      earlier.forEach((value, k) => (next[k] -= overlap * value));
    }
    const length = Math.sqrt(dot(next, next));
    found.push(next.map((value) => value / length));
  }
  return found.slice(1).map((contrast) => contrast.map((value) => value * Math.sqrt((classes - 1) / count)));
}

function scaled(target: Float64Array, log: boolean, sampleRows: Uint32Array): Omit<ModelTarget, 'responses'> {
  const offset = log && target.some((value) => value <= 0) ? 1 : 0;
  const unit = log ? 1 : unitOf(target);
  const y = sharedFloat64(target.length);
  for (let i = 0; i < y.length; i++) y[i] = log ? Math.log(target[i] + offset) : target[i] / unit;
  const centre = mean(pick(y, sampleRows));
  const ceiling = log ? maximum(y) + 10 : 0;
  for (let i = 0; i < y.length; i++) y[i] -= centre;
  return { scale: { log, offset, centre: centre * unit, unit, ceiling }, y };
}

/** What stands for each of two classes: its own value in a column of numbers, else 0 and 1. */
export function twoClassValues({ classes }: Outcome): number[] | null {
  return classes && classes.names.length <= 2 ? (classes.values ?? [0, 1]) : null;
}

export function modelTarget(outcome: Outcome, log: boolean, rows: Uint32Array, seed: number): ModelTarget {
  const labels = outcome.labels.train;
  const values = twoClassValues(outcome);
  if (values || !outcome.classes) {
    const target = scaled(values ? pick(values, labels) : labels, log && !values, rows);
    return { ...target, responses: [pick(target.y, rows)] };
  }
  const contrasts = classContrasts(outcome.classes.names.length, seed);
  const responses = contrasts.map((contrast) => {
    const response = pick(contrast, pick(labels, rows));
    const centre = mean(response);
    return response.map((value) => value - centre);
  });
  return { ...scaled(pick(contrasts[0], labels), false, rows), responses };
}

/** `smearing` lifts the exponential of a mean logarithm to a mean; the ends of an interval take none. */
export function inTargetUnits(
  value: number,
  { log, offset, centre, unit, ceiling }: TargetScale,
  smearing = 1,
): number {
  if (!log || !Number.isFinite(value)) return value * unit + centre;
  return smearing * Math.exp(Math.min(ceiling, value + centre)) - offset;
}

/** Duan's (1983) factor: the mean of the exponentials of the residuals, each held to three of their deviations. */
export function smearingOf({ scale, y }: Omit<ModelTarget, 'responses'>, heldOut: Float64Array): number {
  if (!scale.log) return 1;
  const residuals = y.map((value, i) => value - heldOut[i]).filter((residual) => !Number.isNaN(residual));
  const limit = 3 * Math.sqrt(dot(residuals, residuals) / residuals.length);
  return mean(residuals.map((residual) => Math.exp(Math.min(limit, residual))));
}

/** A ridge on the two classes' `values`, as the ridge on their indicators that it is. */
export function asIndicators(predictions: Float64Array, [first, second]: number[]): Matrix {
  const { length: rows } = predictions;
  const data = new Float64Array(2 * rows);
  for (let i = 0; i < rows; i++) {
    data[2 * i + 1] = (predictions[i] - first) / (second - first);
    data[2 * i] = 1 - data[2 * i + 1];
  }
  return { rows, cols: 2, data };
}
