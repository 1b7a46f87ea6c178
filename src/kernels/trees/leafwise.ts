// Grows a tree leaf by leaf, always splitting the leaf that gains most. Bins are bytes, column after column.
import { COLUMN_BYTES, scanLevels, scanNumber, scoreOf, setRules, SPLIT_BYTES, weightOf } from './split';

/** A leaf: its best split, then its first row, its end, its histograms' address and its gain. */
const LEAF_BYTES = SPLIT_BYTES + 16;
const LEAVES = memory.data(128 * LEAF_BYTES, 16);
const DEPTHS = memory.data(128);
const MOVES = memory.data(128);

let bins: usize = 0;
let stride = 0;
let columns: usize = 0;
let columnsEnd: usize = 0;
let gradients: usize = 0;
let histogramBytes: usize = 0;

function setTable(allBins: usize, rows: i32, table: usize, count: i32, rowGradients: usize): void {
  bins = allBins;
  stride = rows;
  columns = table;
  columnsEnd = table + count * COLUMN_BYTES;
  gradients = rowGradients;
  const last = columnsEnd - COLUMN_BYTES;
  histogramBytes = load<i32>(last, 12) + (load<i32>(last, 4) << 4);
}

function addTo(histogram: usize, bin: usize, gradient: v128): void {
  const cell = histogram + ((<usize>load<u8>(bin)) << 4);
  v128.store(cell, f32x4.add(v128.load(cell), gradient));
}

/** `from` and `to` are addresses in the list of rows. Three columns at a time share each row's loads. */
function accumulate(histograms: usize, from: usize, to: usize): void {
  memory.fill(histograms, 0, histogramBytes);
  const all = gradients;
  let entry = columns;
  for (; entry + 2 * COLUMN_BYTES < columnsEnd; entry += 3 * COLUMN_BYTES) {
    const first = bins + load<i32>(entry) * stride;
    const second = bins + load<i32>(entry, 16) * stride;
    const third = bins + load<i32>(entry, 32) * stride;
    const firstCells = histograms + load<i32>(entry, 12);
    const secondCells = histograms + load<i32>(entry, 28);
    const thirdCells = histograms + load<i32>(entry, 44);
    for (let at = from; at < to; at += 4) {
      const row = load<i32>(at);
      const gradient = v128.load(all + (row << 4));
      addTo(firstCells, first + row, gradient);
      addTo(secondCells, second + row, gradient);
      addTo(thirdCells, third + row, gradient);
    }
  }
  for (; entry < columnsEnd; entry += COLUMN_BYTES) {
    const own = bins + load<i32>(entry) * stride;
    const cells = histograms + load<i32>(entry, 12);
    for (let at = from; at < to; at += 4)
      addTo(cells, own + load<i32>(at), v128.load(all + (load<i32>(at) << 4)));
  }
}

function totalOf(histograms: usize): v128 {
  let total = f32x4.splat(0);
  for (let bin = load<i32>(columns, 4) - 1; bin >= 0; bin--)
    total = f32x4.add(total, v128.load(histograms + (bin << 4)));
  return total;
}

function scan(entry: usize, histograms: usize, total: v128, best: f32, split: usize): f32 {
  const histogram = histograms + load<i32>(entry, 12);
  const count = load<i32>(entry, 4);
  if (load<i32>(entry, 8)) return scanLevels(histogram, count, total, best, split);
  return scanNumber(histogram, count, total, best, split);
}

function describeLeaf(leaf: i32, from: usize, to: usize, histograms: usize, leastLeaf: f32): void {
  const record = LEAVES + leaf * LEAF_BYTES;
  const total = totalOf(histograms);
  // The margin keeps rounding from passing as a gain.
  const floor = scoreOf(total) * 1.0001 + 1e-12;
  let best = floor;
  for (let entry = columns; entry < columnsEnd && weightOf(total) >= 2 * leastLeaf; entry += COLUMN_BYTES) {
    const score = scan(entry, histograms, total, best, record);
    if (score > best) store<i32>(record, load<i32>(entry), 4);
    best = score;
  }
  store<i32>(record, leaf);
  store<usize>(record, from, 32);
  store<usize>(record, to, 36);
  store<usize>(record, histograms, 40);
  store<f32>(record, best - floor, 44);
}

/** Puts the rows that stay first, both parts in their order, and returns where the others start. */
function partition(split: usize, from: usize, to: usize, work: usize): usize {
  const last = load<i32>(split, 8);
  if (last < 0) {
    for (let bin = 0; bin < 128; bin++)
      store<u8>(MOVES + bin, ((load<u8>(split + (bin >> 3), 16) >> ((<u8>bin) & 7)) & 1) << 2);
  } else {
    memory.fill(MOVES, 4, 128);
    memory.fill(MOVES, 0, last + 1);
    store<u8>(MOVES, load<i32>(split, 12) << 2);
  }
  const own = bins + load<i32>(split, 4) * stride;
  let staying = from;
  let moving = work;
  for (let at = from; at < to; at += 4) {
    const row = load<i32>(at);
    const moves = <usize>load<u8>(MOVES + load<u8>(own + row));
    store<i32>(staying, row);
    store<i32>(moving, row);
    staying += 4 - moves;
    moving += moves;
  }
  memory.copy(staying, work, moving - work);
  return staying;
}

/**
 * Grows one tree on `count` rows (i32, reordered in place) over the columns in `table`, writes its splits, adds
 * each one's gain to its column's f64 in `gains`, and returns how many there are. `histograms` has room for
 * `mostLeaves` sets, and `work` for one more than `count` rows.
 */
export function growLeafwise(
  allBins: usize,
  binStride: i32,
  table: usize,
  tableColumns: i32,
  rowGradients: usize,
  rows: usize,
  count: i32,
  histograms: usize,
  gains: usize,
  leastLeaf: f32,
  penalty: f32,
  variance: f32,
  work: usize,
  splits: usize,
  mostLeaves: i32,
  mostDepth: i32,
  cutStep: i32,
  cutPhase: i32,
): i32 {
  setTable(allBins, binStride, table, tableColumns, rowGradients);
  setRules(leastLeaf, penalty, variance, cutStep, cutPhase);
  accumulate(histograms, rows, rows + (count << 2));
  describeLeaf(0, rows, rows + (count << 2), histograms, leastLeaf);
  store<u8>(DEPTHS, 0);
  let leaves = 1;
  for (; leaves < mostLeaves; leaves++, splits += SPLIT_BYTES) {
    let record = LEAVES;
    for (let other = LEAVES; other < LEAVES + leaves * LEAF_BYTES; other += LEAF_BYTES) {
      if (load<f32>(other, 44) > load<f32>(record, 44)) record = other;
    }
    if (!(load<f32>(record, 44) > 0)) break;
    memory.copy(splits, record, SPLIT_BYTES);
    if (load<i32>(splits, 8) >= 0) v128.store(splits, i32x4.splat(0), 16);
    const gain = gains + (load<i32>(record, 4) << 3);
    store<f64>(gain, load<f64>(gain) + load<f32>(record, 44));
    const depth = load<u8>(DEPTHS + load<i32>(record)) + 1;
    store<u8>(DEPTHS + load<i32>(record), depth);
    store<u8>(DEPTHS + leaves, depth);
    store<f32>(record, 0, 44);
    store<f32>(LEAVES + leaves * LEAF_BYTES, 0, 44);
    if (leaves + 1 == mostLeaves || <i32>depth == mostDepth) continue;

    const from = load<usize>(record, 32);
    const to = load<usize>(record, 36);
    const parent = load<usize>(record, 40);
    const middle = partition(splits, from, to, work);
    // Only the smaller part is counted; the other is the parent less that.
    const fewerStay = middle - from < to - middle;
    const fresh = histograms + leaves * histogramBytes;
    accumulate(fresh, fewerStay ? from : middle, fewerStay ? middle : to);
    for (let at: usize = 0, end = histogramBytes; at < end; at += 16) {
      v128.store(parent + at, f32x4.sub(v128.load(parent + at), v128.load(fresh + at)));
    }
    describeLeaf(load<i32>(splits), from, middle, fewerStay ? fresh : parent, leastLeaf);
    describeLeaf(leaves, middle, to, fewerStay ? parent : fresh, leastLeaf);
  }
  return leaves - 1;
}

/** Writes to `gains` what the best single split on each column in `table` would gain. */
export function writeRootGains(
  allBins: usize,
  binStride: i32,
  table: usize,
  tableColumns: i32,
  rowGradients: usize,
  rows: usize,
  count: i32,
  histograms: usize,
  gains: usize,
  leastLeaf: f32,
  penalty: f32,
  variance: f32,
): void {
  setTable(allBins, binStride, table, tableColumns, rowGradients);
  setRules(leastLeaf, penalty, variance, 8, 3);
  accumulate(histograms, rows, rows + (count << 2));
  const total = totalOf(histograms);
  for (let entry = columns; entry < columnsEnd; entry += COLUMN_BYTES) {
    store<f64>(gains + (load<i32>(entry) << 3), scan(entry, histograms, total, 0, LEAVES));
  }
}
