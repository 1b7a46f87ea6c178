// Grows and applies complete binary trees over binned rows. Node k has children 2k and 2k + 1; the root is 1.
// A split is two i32: a column, and the last bin that goes left. A histogram holds (Σ gradient, Σ curvature).

import { BINS } from './bins';

const COLUMN_BYTES = BINS * 16;

function accumulate(histogram: usize, row: usize, pair: v128, cols: i32): void {
  for (const end = row + cols; row < end; row++, histogram += COLUMN_BYTES) {
    const cell = histogram + ((<usize>load<u8>(row)) << 4);
    v128.store(cell, f64x2.add(v128.load(cell), pair));
  }
}

function totalOf(histogram: usize): v128 {
  let total = f64x2.splat(0);
  for (let bin = 0; bin < BINS; bin++) total = f64x2.add(total, v128.load(histogram + (bin << 4)));
  return total;
}

/** Stores a node's best split, and its children's totals. With no split worth making, all rows go left. */
function splitNode(
  histogram: usize,
  split: usize,
  totals: usize,
  cols: i32,
  leastLeaf: f64,
  penalty: f64,
): void {
  const total = totalOf(histogram);
  const gradient = f64x2.extract_lane(total, 0);
  const curvature = f64x2.extract_lane(total, 1);
  let best = ((gradient * gradient) / (curvature + penalty)) * (1 + 1e-9) + 1e-300;
  let bestLeft = total;
  store<i32>(split, 0);
  store<i32>(split, BINS, 4);
  for (let j = 0; j < cols && curvature >= 2 * leastLeaf; j++) {
    let left = f64x2.splat(0);
    for (let bin = 0; bin < BINS - 1; bin++) {
      left = f64x2.add(left, v128.load(histogram + j * COLUMN_BYTES + (bin << 4)));
      const leftCurvature = f64x2.extract_lane(left, 1);
      if (leftCurvature < leastLeaf) continue;
      if (curvature - leftCurvature < leastLeaf) break;
      const leftGradient = f64x2.extract_lane(left, 0);
      const rightGradient = gradient - leftGradient;
      const leftDivisor = leftCurvature + penalty;
      const rightDivisor = curvature - leftCurvature + penalty;
      const crossed =
        leftGradient * leftGradient * rightDivisor + rightGradient * rightGradient * leftDivisor;
      if (crossed <= best * leftDivisor * rightDivisor) continue;
      // The margin gives a tie to the first column, whatever the rounding.
      best = (crossed / (leftDivisor * rightDivisor)) * (1 + 1e-9);
      bestLeft = left;
      store<i32>(split, j);
      store<i32>(split, bin, 4);
    }
  }
  v128.store(totals, bestLeft);
  v128.store(totals, f64x2.sub(total, bestLeft), 16);
}

function childOf(node: i32, splits: usize, row: usize): i32 {
  const split = splits + (node << 3);
  return 2 * node + <i32>(<i32>load<u8>(row + load<i32>(split)) > load<i32>(split, 4));
}

/** 1 where the right child of `parent` is the lighter: only that child's histogram is counted from rows. */
function lighterSide(totals: usize, parent: i32): i32 {
  return <i32>(load<f64>(totals + (parent << 5), 24) < load<f64>(totals + (parent << 5), 8));
}

/**
 * Grows one tree on `count` chosen rows (i32 indices) with their (gradient, curvature) `pairs`. Leaves the
 * splits, and each node's totals. `nodes` has room for `count` i32, `histograms` for 2^depth nodes.
 */
export function growTree(
  bins: usize,
  cols: i32,
  chosen: usize,
  pairs: usize,
  count: i32,
  nodes: usize,
  histograms: usize,
  splits: usize,
  totals: usize,
  depth: i32,
  leastLeaf: f64,
  penalty: f64,
): void {
  const size = cols * COLUMN_BYTES;
  memory.fill(histograms, 0, size << depth);
  for (let level = 0; level < depth; level++) {
    for (let i = 0; i < count; i++) {
      const row = bins + load<i32>(chosen + (i << 2)) * cols;
      const node = level == 0 ? 1 : childOf(load<i32>(nodes + (i << 2)), splits, row);
      store<i32>(nodes + (i << 2), node);
      if (level == 0 || (node & 1) == lighterSide(totals, node >> 1)) {
        accumulate(histograms + node * size, row, v128.load(pairs + (i << 4)), cols);
      }
    }
    for (let node = 1 << level; node < 2 << level; node++) {
      const own = histograms + node * size;
      if (level > 0 && (node & 1) != lighterSide(totals, node >> 1)) {
        const parent = histograms + (node >> 1) * size;
        const sibling = histograms + (node ^ 1) * size;
        for (let at = 0; at < size; at += 16) {
          v128.store(own + at, f64x2.sub(v128.load(parent + at), v128.load(sibling + at)));
        }
      }
      splitNode(own, splits + (node << 3), totals + (node << 5), cols, leastLeaf, penalty);
    }
  }
}

/** Adds to each row's score `rate` times the Newton step of its leaf. */
export function applyTree(
  bins: usize,
  cols: i32,
  rows: i32,
  scores: usize,
  splits: usize,
  totals: usize,
  depth: i32,
  rate: f64,
  penalty: f64,
): void {
  for (let leaf = 1 << depth; leaf < 2 << depth; leaf++) {
    const at = totals + (leaf << 4);
    store<f64>(at, (rate * load<f64>(at)) / (load<f64>(at, 8) + penalty));
  }
  for (let i = 0; i < rows; i++, bins += cols, scores += 8) {
    let node = 1;
    for (let level = 0; level < depth; level++) node = childOf(node, splits, bins);
    store<f64>(scores, load<f64>(scores) + load<f64>(totals + (node << 4)));
  }
}
