// The exact Kolmogorov-Smirnov distance without a full sort. A rising map spreads the values over buckets,
// whose counts give the gap between the two distributions at every bucket's edge. Only the few buckets
// inside which the gap could be wider still are then sorted.
import { clamp } from '../../numeric/summary';
import { type PerSide, perSide, SIDES } from '../../sides';
import { type Bulk, bulkOf } from './bulk';
import { asInt32, blockLength, columnKernels, forEachBlock } from './column-kernels';
import type { ShiftTest } from './comparison';
import { ksPValue } from './significance';
import { type NumberSamples, pValueWithTies } from './tied-ks';

/** A bucket, as the kernel lays it out in int32s: its latest value in two, then these. */
const [BUCKET_WORDS, CHANGES, TRAIN_COUNT, TEST_COUNT] = [6, 2, 3, 4];

interface Buckets {
  size: number;
  words: Int32Array;
  /** The address of each row's bucket. */
  ofRow: PerSide<number>;
  /** 1 for each bucket that must be sorted. */
  wanted: Uint8Array;
  block: Float64Array;
}

function fillBuckets(values: PerSide<Float64Array>, { centre, spread }: Bulk): Buckets {
  const rows = values.train.length + values.test.length;
  const size = clamp(Math.round(16 * Math.sqrt(rows)), 16, 24_000);
  const [block, buckets, wanted, ofTrainRow, ofTestRow] = columnKernels.scratch(
    blockLength(Math.max(values.train.length, values.test.length)),
    ((size + 1) * BUCKET_WORDS) / 2,
    Math.ceil((size + 1) / 8),
    ...SIDES.map((side) => Math.ceil(values[side].length / 4)),
  );
  const words = asInt32(buckets);
  const ofRow = { train: ofTrainRow.byteOffset, test: ofTestRow.byteOffset };
  const { fillBuckets: fill } = columnKernels.kernels;
  SIDES.forEach((side, index) => {
    forEachBlock(values[side], block, (count, start) =>
      fill(block.byteOffset, count, centre, spread, size, buckets.byteOffset, index, ofRow[side] + 2 * start),
    );
  });
  return { size, words, ofRow, wanted: new Uint8Array(wanted.buffer, wanted.byteOffset, size + 1), block };
}

function widestAtEdges({ size, words }: Buckets, step: PerSide<number>): number {
  let widest = 0;
  for (let b = 0, gap = 0; b < size; b++) {
    gap +=
      words[b * BUCKET_WORDS + TRAIN_COUNT] * step.train - words[b * BUCKET_WORDS + TEST_COUNT] * step.test;
    widest = Math.max(widest, Math.abs(gap));
  }
  return widest;
}

interface Candidate extends PerSide<number> {
  startingGap: number;
}

/** Marks the buckets that hold more than one value, and in which the gap could pass `widest`. */
function markCandidates(
  { size, words, wanted }: Buckets,
  step: PerSide<number>,
  widest: number,
): Candidate[] {
  const candidates: Candidate[] = [];
  for (let b = 0, at = 0, gap = 0; b < size; b++, at += BUCKET_WORDS) {
    const train = words[at + TRAIN_COUNT];
    const test = words[at + TEST_COUNT];
    if (words[at + CHANGES] > 1 && Math.max(gap + train * step.train, test * step.test - gap) > widest) {
      wanted[b] = 1;
      candidates.push({ train, test, startingGap: gap });
    }
    gap += train * step.train - test * step.test;
  }
  return candidates;
}

function sortedCandidates(
  values: Float64Array,
  ofRow: number,
  { wanted, block }: Buckets,
  count: number,
): Float64Array {
  const kept = new Float64Array(count);
  const rows = asInt32(block);
  for (let start = 0, at = 0; at < count; start += block.length) {
    const end = Math.min(values.length, start + block.length);
    const listed = columnKernels.kernels.listWanted(ofRow, start, end, wanted.byteOffset, rows.byteOffset);
    for (let k = 0; k < listed; k++) kept[at++] = values[rows[k]];
  }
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

function ksDistance(values: PerSide<Float64Array>, filled: PerSide<number>, bulk: Bulk): number {
  const buckets = fillBuckets(values, bulk);
  // Gaps are counted in units of 1/(n·m), which keeps them whole.
  const step = { train: filled.test, test: filled.train };
  let widest = widestAtEdges(buckets, step);
  const candidates = markCandidates(buckets, step, widest);
  const sorted = perSide((side) => {
    const count = candidates.reduce((total, candidate) => total + candidate[side], 0);
    return sortedCandidates(values[side], buckets.ofRow[side], buckets, count);
  });
  const used = { train: 0, test: 0 };
  for (const candidate of candidates) {
    const runs = perSide((side) => sorted[side].subarray(used[side], (used[side] += candidate[side])));
    widest = Math.max(widest, widestGap(runs, step, candidate.startingGap));
  }
  return widest / (filled.train * filled.test);
}

export function ksTest(numbers: NumberSamples): ShiftTest {
  const { values, samples, filled, designEffect } = numbers;
  const effect = ksDistance(values, filled, bulkOf(samples.train));
  const [n, m] = SIDES.map((side) => Math.max(1, Math.round(filled[side] / designEffect[side])));
  return { measure: 'ks', effect, pValue: pValueWithTies(ksPValue(effect, n, m), numbers) };
}
