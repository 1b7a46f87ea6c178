// A slice's test loss, from sums over its rows. With l the loss, s its size, and e and t their forecasts,
//   estimate = (Σe / Σt over its test rows) · c,   c = (Σl / Σe) / (Σs / Σt) over its known rows,
// so that the known rows correct whatever the forecast misses there. They count equally: under uneven importance
// weights even a plainly bad slice would not stand out. Errors are worked on the log scale.
import type { Folds } from '../../table/folds/folds';
import { normalTail, Z_90 } from '../../numeric/distributions';
import { dot, mean } from '../../numeric/summary';
import type { Side } from '../../sides';
import type { RatioLoss } from '../forecast';
import { PART_LOG_SD } from '../parts/local-miss';

/** The known rows are the training rows, or the test rows that have a label. */
export interface Losses extends RatioLoss {
  known: Side;
  /** Without them the known rows count as independent. */
  folds?: Folds;
}

/** A slice needs this many test rows to be listed, and as many known ones for their losses to count. */
export const FEWEST_ROWS = 10;
export const SUMS = 11;
/** The places of a slice's sums. */
const [TEST_ROWS, TEST_E, TEST_T, KNOWN_ROWS, E, T, L, S, LL, LE, EE] = Array(SUMS).keys();
const PRIOR_VARIANCE = PART_LOG_SD ** 2;
/** Var(l)/E(l)² for the square of a normal error. */
const NORMAL_DISPERSION = 2;

export interface SliceEstimate {
  testRows: number;
  testSize: number;
  knownRows: number;
  knownLoss: number;
  testLoss: number;
  /** The test rows' forecast over the known rows'. */
  forecastRise: number;
  /** The standard error of log(testLoss). */
  error: number;
}

/** Adds each row's terms to the sums of its bin, which start at SUMS·(bin + 1). */
export function addByBin(sums: Float64Array, terms: Float64Array, rows: Uint32Array, bins: Uint8Array): void {
  for (let i = 0; i < rows.length; i++) {
    const from = SUMS * rows[i];
    const to = SUMS * (bins[rows[i]] + 1);
    const end = terms[from + KNOWN_ROWS] === 0 ? KNOWN_ROWS : SUMS;
    for (let k = terms[from] === 0 ? KNOWN_ROWS : 0; k < end; k++) sums[to + k] += terms[from + k];
  }
}

function writeTestTerms(terms: Float64Array, e: Float64Array, t: Float64Array): void {
  for (let i = 0, at = 0; i < e.length; i++, at += SUMS) {
    terms[at + TEST_ROWS] = 1;
    terms[at + TEST_E] = e[i];
    terms[at + TEST_T] = t[i];
  }
}

function writeKnownTerms(terms: Float64Array, [l, e, s, t]: Float64Array[]): void {
  for (let i = 0, at = 0; i < l.length; i++, at += SUMS) {
    if (Number.isNaN(l[i])) continue;
    terms[at + KNOWN_ROWS] = 1;
    terms[at + E] = e[i];
    terms[at + T] = t[i];
    terms[at + L] = l[i];
    terms[at + S] = s[i];
    terms[at + LL] = l[i] * l[i];
    terms[at + LE] = l[i] * e[i];
    terms[at + EE] = e[i] * e[i];
  }
}

/** Each row's terms of the sums: the training rows, then the test rows. */
export function termsOf({ loss, size, known }: Losses): Float64Array {
  const trainRows = loss.expected.train.length;
  const terms = new Float64Array(SUMS * (trainRows + loss.expected.test.length));
  const [ofTest, ofKnown] = [trainRows, known === 'train' ? 0 : trainRows].map((row) =>
    terms.subarray(SUMS * row),
  );
  writeTestTerms(ofTest, loss.expected.test, size.expected.test);
  writeKnownTerms(
    ofKnown,
    [loss.actual, loss.expected, size.actual, size.expected].map((own) => own[known]),
  );
  return terms;
}

/** Kish's design effect: the variance of a sum of residuals over whole units, against that over rows. */
function designEffect(residuals: Float64Array, folds?: Folds): number {
  if (!folds) return 1;
  const totals = new Float64Array(folds.units);
  residuals.forEach((value, i) => (totals[folds.unitOf[i]] += value));
  return Math.max(1, dot(totals, totals) / dot(residuals, residuals) || 1);
}

export function sliceEstimator({ loss, size, known, folds }: Losses): (sums: Float64Array) => SliceEstimate {
  const [actual, expected, sizes] = [loss.actual, loss.expected, size.expected].map((values) =>
    values[known].filter((_, i) => !Number.isNaN(loss.actual[known][i])),
  );
  const scale = mean(actual) / mean(expected);
  const residuals = actual.map((l, i) => l - scale * expected[i]);
  const meanSize = mean(sizes);
  // For each unit of size.
  const pooled = dot(residuals, residuals) / residuals.length / meanSize;
  const dispersion = Math.min(NORMAL_DISPERSION, (pooled * meanSize) / mean(actual) ** 2);
  const clustering = designEffect(residuals, folds);
  return (s) => {
    const ratio = s[L] / s[E];
    const c = ratio / (s[S] / s[T]);
    // The sandwich variance of log c, which a few like rows would understate: so neither the residuals' size nor
    // their size against the mean may fall below that of all rows, and a term in 1/n² allows for small n.
    const own = s[LL] - 2 * ratio * s[LE] + ratio * ratio * s[EE];
    const n = s[T] / meanSize / clustering;
    const sandwich = (clustering * Math.max(own, pooled * s[T])) / s[L] ** 2;
    const variance = Math.max(sandwich, dispersion / n) + (2 * NORMAL_DISPERSION) / n ** 2;
    const trust =
      s[KNOWN_ROWS] >= FEWEST_ROWS && c > 0 && Number.isFinite(c + variance)
        ? PRIOR_VARIANCE / (PRIOR_VARIANCE + variance)
        : 0;
    const forecast = s[TEST_E] / s[TEST_T];
    return {
      testRows: s[TEST_ROWS],
      testSize: s[TEST_T],
      knownRows: s[KNOWN_ROWS],
      knownLoss: s[L] / s[S],
      testLoss: forecast * (trust > 0 ? c ** trust : 1),
      forecastRise: forecast / (s[E] / s[T]),
      error: Math.sqrt((1 - trust) * PRIOR_VARIANCE),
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
 * A slice is listed because its z passed `limit`, which flatters it. So its interval's good end belongs k standard
 * errors away, where P(Z > k | Z > limit − z + k) = 5%: that is 1.64 for a z far past the limit, and is held at the
 * limit itself for one just past it. This is k as a factor on the usual distance.
 */
export function selectionStretch(z: number, limit: number): number {
  return crossing((k) => normalTail(k) / normalTail(limit - z + k), 0.05, Z_90, limit) / Z_90;
}
