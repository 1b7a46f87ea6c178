// The exact Kolmogorov-Smirnov distance without a full sort. A rising map spreads the values over buckets,
// whose counts give the gap between the two distributions at every bucket's edge. Only the few buckets
// inside which the gap could be wider still are then sorted.
import { clamp } from '../numeric/summary';
import { type PerSide, perSide } from '../sides';
import type { Bulk } from './bulk';
import type { ShiftTest } from './comparison';
import { ksPValue } from './significance';

interface Buckets {
  counts: Int32Array;
  /** Each row's bucket; a missing value has the one past the last. */
  ofRow: Uint16Array;
}

/** The latest value that each bucket took, and how often that changed: once, if it holds only ties. */
interface Ties {
  latest: Float64Array;
  changes: Int32Array;
}

function fillBuckets(values: Float64Array, { centre, spread }: Bulk, { latest, changes }: Ties): Buckets {
  const size = latest.length;
  const counts = new Int32Array(size);
  const ofRow = new Uint16Array(values.length);
  const half = (size - 1) / 2;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (value !== value) {
      ofRow[i] = size;
      continue;
    }
    const offset = value - centre;
    const bucket = (half + half * (offset / (spread + Math.abs(offset)))) | 0;
    ofRow[i] = bucket;
    counts[bucket]++;
    if (latest[bucket] !== value) {
      latest[bucket] = value;
      changes[bucket]++;
    }
  }
  return { counts, ofRow };
}

/** How many values lie before each bucket, and last of all their number. */
function runningTotals(counts: Int32Array): Float64Array {
  const totals = new Float64Array(counts.length + 1);
  for (let b = 0; b < counts.length; b++) totals[b + 1] = totals[b] + counts[b];
  return totals;
}

function sortedValuesOf(values: Float64Array, { counts, ofRow }: Buckets, wanted: Uint8Array): Float64Array {
  let size = 0;
  for (let b = 0; b < counts.length; b++) size += wanted[b] * counts[b];
  const kept = new Float64Array(size);
  for (let i = 0, at = 0; at < size; i++) if (wanted[ofRow[i]] === 1) kept[at++] = values[i];
  return kept.sort();
}

/** The widest gap met in merging two ascending runs. Each side's values move the gap by its `step`. */
function widestGap(runs: PerSide<Float64Array>, step: PerSide<number>, startingGap: number): number {
  const { train, test } = runs;
  let widest = 0;
  for (let i = 0, j = 0; i < train.length && j < test.length;) {
    const value = Math.min(train[i], test[j]);
    while (i < train.length && train[i] === value) i++;
    while (j < test.length && test[j] === value) j++;
    widest = Math.max(widest, Math.abs(startingGap + i * step.train - j * step.test));
  }
  return widest;
}

function ksDistance(values: PerSide<Float64Array>, bulk: Bulk): number {
  const size = clamp(Math.round(12 * Math.sqrt(values.train.length + values.test.length)), 16, 16_384);
  const ties = { latest: new Float64Array(size).fill(NaN), changes: new Int32Array(size) };
  const buckets = perSide((side) => fillBuckets(values[side], bulk, ties));
  const before = perSide((side) => runningTotals(buckets[side].counts));
  // Gaps are counted in units of 1/(n·m), which keeps them whole.
  const [n, m] = [before.train[size], before.test[size]];
  const gap = (trainEdge: number, testEdge: number): number =>
    before.train[trainEdge] * m - before.test[testEdge] * n;

  let widest = 0;
  for (let b = 1; b < size; b++) widest = Math.max(widest, Math.abs(gap(b, b)));
  const wanted = new Uint8Array(size + 1);
  for (let b = 0; b < size; b++) {
    if (ties.changes[b] > 1 && Math.max(gap(b + 1, b), -gap(b, b + 1)) > widest) wanted[b] = 1;
  }

  const sorted = perSide((side) => sortedValuesOf(values[side], buckets[side], wanted));
  const used = { train: 0, test: 0 };
  for (let b = wanted.indexOf(1); b >= 0; b = wanted.indexOf(1, b + 1)) {
    const runs = perSide((side) =>
      sorted[side].subarray(used[side], (used[side] += buckets[side].counts[b])),
    );
    widest = Math.max(widest, widestGap(runs, { train: m, test: n }, gap(b, b)));
  }
  return widest / (n * m);
}

/** NaN is skipped; `filled` counts the other values, of which each side needs one. */
export function ksTest(values: PerSide<Float64Array>, filled: PerSide<number>, bulk: Bulk): ShiftTest {
  const effect = ksDistance(values, bulk);
  return { measure: 'ks', effect, pValue: ksPValue(effect, filled.train, filled.test) };
}
