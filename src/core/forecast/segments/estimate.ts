// A slice's mean test loss, from sums over its rows. With l the held-out loss, e its forecast and w the weight,
//   estimate = (mean of e over its test rows) · c,   c = Σw·l / Σw·e over its training rows,
// so that the training rows correct whatever the forecast misses there. Errors are worked on the log scale.
import type { Folds } from '../../table/folds/folds';
import { normalTail, Z_90 } from '../../numeric/distributions';
import { dot, mean } from '../../numeric/summary';
import type { PerSide } from '../../sides';
import type { Interval } from '../result';

export interface Losses {
  /** Held out, for each training row. */
  loss: Float64Array;
  expectedLoss: PerSide<Float64Array>;
  /** Of the training rows. */
  weights: Float64Array;
  /** Without them the training rows count as independent. */
  folds?: Folds;
}

export const SUMS = 13;
/** The places of a slice's sums. */
const [TEST_ROWS, TEST_E, TRAIN_ROWS, E, L, LL, WL, WE, W, WW, WWLL, WWLE, WWEE] = Array(SUMS).keys();
/** The prior variance of log c, which is all that is known of a slice with no training rows: within 3 times, at 90%. */
const PRIOR_VARIANCE = (Math.log(3) / Z_90) ** 2;
/** Var(l)/E(l)² for the square of a normal error. */
const NORMAL_DISPERSION = 2;

export interface SliceEstimate {
  testRows: number;
  trainRows: number;
  trainLoss: number;
  testLoss: number;
  /** The test rows' mean forecast over the training rows'. */
  forecastRise: number;
  /** The standard error of log(testLoss). */
  error: number;
  /** Var(l)/E(l)² among its rows. */
  dispersion: number;
}

/** Adds each row's terms to the sums of its bin, which start at SUMS·(bin + 1). A row has only its own side's. */
export function addByBin(sums: Float64Array, terms: Float64Array, rows: Uint32Array, bins: Uint8Array): void {
  for (let i = 0; i < rows.length; i++) {
    const from = SUMS * rows[i];
    const to = SUMS * (bins[rows[i]] + 1);
    if (terms[from] === 0) {
      for (let k = TRAIN_ROWS; k < SUMS; k++) sums[to + k] += terms[from + k];
    } else {
      sums[to + TEST_ROWS]++;
      sums[to + TEST_E] += terms[from + TEST_E];
    }
  }
}

/** Each row's terms of the sums: the training rows, then the test rows. */
export function termsOf({ loss, expectedLoss, weights }: Losses): Float64Array {
  const terms = new Float64Array(SUMS * (loss.length + expectedLoss.test.length));
  loss.forEach((l, i) => {
    const [e, w] = [expectedLoss.train[i], weights[i]];
    terms.set(
      [1, e, l, l * l, w * l, w * e, w, w * w, (w * l) ** 2, w * w * l * e, (w * e) ** 2],
      SUMS * i + TRAIN_ROWS,
    );
  });
  expectedLoss.test.forEach((e, i) => terms.set([1, e], SUMS * (loss.length + i)));
  return terms;
}

export function isErrorRate(loss: Float64Array): boolean {
  return loss.every((value) => value === 0 || value === 1);
}

/** Kish's design effect: the variance of a sum of residuals over whole units, against that over rows. */
function designEffect(residuals: Float64Array, folds?: Folds): number {
  if (!folds) return 1;
  const totals = new Float64Array(folds.units);
  residuals.forEach((value, i) => (totals[folds.unitOf[i]] += value));
  return Math.max(1, dot(totals, totals) / dot(residuals, residuals) || 1);
}

export function sliceEstimator({ loss, expectedLoss, folds }: Losses): (sums: Float64Array) => SliceEstimate {
  const scale = mean(loss) / mean(expectedLoss.train);
  const residuals = loss.map((l, i) => l - scale * expectedLoss.train[i]);
  const pooled = dot(residuals, residuals) / loss.length;
  const dispersion = isErrorRate(loss) ? 0 : Math.min(NORMAL_DISPERSION, pooled / mean(loss) ** 2);
  // A slice's few training rows seldom hold one of the rare huge errors that its test rows may.
  const tails = isErrorRate(loss) ? 0 : pooled / mean(expectedLoss.train.map((e) => (scale * e) ** 2));
  const clustering = designEffect(residuals, folds);
  return (s) => {
    const c = s[WL] / s[WE];
    // The sandwich variance of log c, which a few like rows would understate: so neither the residuals' size nor
    // their size against the mean may fall below that of all rows, and a term in 1/n² allows for small n.
    const own = s[WWLL] - 2 * c * s[WWLE] + c * c * s[WWEE];
    const n = s[W] ** 2 / s[WW] / clustering;
    const sandwich = (clustering * Math.max(own, pooled * s[WW])) / s[WL] ** 2;
    const variance = Math.max(sandwich, dispersion / n) + (2 * NORMAL_DISPERSION) / n ** 2;
    const trust = c > 0 && Number.isFinite(c + variance) ? PRIOR_VARIANCE / (PRIOR_VARIANCE + variance) : 0;
    const trainLoss = s[L] / s[TRAIN_ROWS];
    return {
      testRows: s[TEST_ROWS],
      trainRows: s[TRAIN_ROWS],
      trainLoss,
      testLoss: (s[TEST_E] / s[TEST_ROWS]) * (trust > 0 ? c ** trust : 1),
      forecastRise: s[TEST_E] / s[TEST_ROWS] / (s[E] / s[TRAIN_ROWS]),
      error: Math.sqrt((1 - trust) * PRIOR_VARIANCE),
      dispersion:
        clustering *
        Math.max(
          tails,
          (s[LL] / trainLoss ** 2 - s[TRAIN_ROWS] + NORMAL_DISPERSION) / s[TRAIN_ROWS] || NORMAL_DISPERSION,
        ),
    };
  };
}

/** Where a falling function crosses `level`, by bisection. */
function crossing(falling: (x: number) => number, level: number, low: number, high: number): number {
  for (let step = 0; step < 30; step++) {
    const middle = (low + high) / 2;
    if (falling(middle) > level) low = middle;
    else high = middle;
  }
  return low;
}

/** Bonferroni's limit: the z that the best of so many slices exceeds by chance once in twenty searches. */
export function searchLimit(slices: number): number {
  return crossing(normalTail, 0.05 / Math.max(1, slices), 0, 10);
}

/**
 * A 90% interval for the mean loss of the slice's `rows` test rows. A slice is listed because its z passed `limit`,
 * which flatters it. So the lower end is k standard errors down, where P(Z > k | Z > limit − z + k) = 5%: that is
 * 1.64 for a z far past the limit, and is held at the limit itself for one just past it.
 */
export function sliceInterval(slice: SliceEstimate, rows: number, z: number, limit: number): Interval {
  const { testLoss, error, dispersion } = slice;
  const steps = crossing((k) => normalTail(k) / normalTail(limit - z + k), 0.05, Z_90, limit);
  const [down, up] = [steps, Z_90].map((k) => Math.hypot(k * error, Z_90 * Math.sqrt(dispersion / rows)));
  return {
    estimate: testLoss * Math.exp((up - down) / 2),
    low: testLoss * Math.exp(-down),
    high: testLoss * Math.exp(up),
  };
}
