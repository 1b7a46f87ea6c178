// A round of boosting, but for growing the tree. Links, from 0: identity, log (Poisson), logit, and softmax.
// TWEEDIE is the log link with variance μ^1.5: gradient (y − μ)/√μ, and curvature √μ.
// Means are f64, `outputs` to a row. They are carried from round to round, so that only the leaves' values need an
// exponential. Under logit the odds are carried too, since a chance near 1 has lost its digits.
// Under softmax `y` is the class's index.
import { exponentiate } from '../dense/exponential';
import { addLeafValues } from './apply';

const TWEEDIE = -1;
const IDENTITY = 0;
const LOGIT = 2;
const SOFTMAX = 3;
/** A Newton step is held within this, since a leaf of nearly certain rows has almost no curvature. */
const MAX_NEWTON_STEP = 4.0;
/** It keeps a chance clear of denormal numbers, which are very slow, even as an f32. */
const LEAST_SHARE = memory.data<f64>([1e-25]);

/** Multiplies one row's chances by their factors, and scales them to a sum of 1. */
function moveShares(shares: usize, factors: usize, count: i32): void {
  const pairs = (count & ~1) << 3;
  const last = count & 1 ? load<f64>(shares + pairs) * load<f64>(factors + pairs) : 0;
  let totals = f64x2.splat(0);
  for (let at = 0; at < pairs; at += 16) {
    const moved = f64x2.mul(v128.load(shares + at), v128.load(factors + at));
    v128.store(shares + at, moved);
    totals = f64x2.add(totals, moved);
  }
  const inverse = 1 / (f64x2.extract_lane(totals, 0) + f64x2.extract_lane(totals, 1) + last);
  const inverses = f64x2.splat(inverse);
  const floors = v128.load64_splat(LEAST_SHARE);
  for (let at = 0; at < pairs; at += 16)
    v128.store(shares + at, f64x2.add(f64x2.mul(v128.load(shares + at), inverses), floors));
  if (count & 1) store<f64>(shares + pairs, last * inverse + load<f64>(LEAST_SHARE));
}

/** Moves every row's means by the values of its leaf, and spoils those. */
export function moveMeans(
  link: i32,
  leaves: usize,
  rows: i32,
  values: usize,
  leafCount: i32,
  outputs: i32,
  odds: usize,
  means: usize,
): void {
  if (link == IDENTITY) return addLeafValues(leaves, rows, values, outputs, means);
  exponentiate(values, leafCount * outputs, 300);
  if (link == SOFTMAX) {
    for (let i = 0, bytes = outputs << 3; i < rows; i++, means += bytes)
      moveShares(means, values + <i32>load<u8>(leaves + i) * bytes, outputs);
    return;
  }
  const ones = f64x2.splat(1);
  for (const end = leaves + rows; leaves < end; leaves += 2, odds += 16, means += 16) {
    const first = v128.load64_zero(values + ((<usize>load<u8>(leaves)) << 3));
    const factors = v128.load64_lane(values + ((<usize>load<u8>(leaves, 1)) << 3), first, 1);
    const moved = f64x2.mul(v128.load(odds), factors);
    v128.store(odds, moved);
    v128.store(means, link == LOGIT ? f64x2.div(moved, f64x2.add(ones, moved)) : moved);
  }
}

/** Of the rows from `heldFrom` on. */
export function lossOf(link: i32, means: usize, outputs: i32, rows: i32, y: usize, heldFrom: i32): f64 {
  let loss = 0.0;
  // The chances are multiplied until they near the least double, so that few logarithms are taken.
  let product = 1.0;
  for (let i = heldFrom; i < rows; i++) {
    const observed = load<f64>(y + (i << 3));
    const mean = load<f64>(means + ((i * outputs + (link == SOFTMAX ? <i32>observed : 0)) << 3));
    if (link == TWEEDIE) {
      // Tweedie's deviance is 4(√y − √μ)²/√μ.
      const error = Math.sqrt(observed) - Math.sqrt(mean);
      loss += (error * error) / Math.sqrt(mean);
    } else if (link < LOGIT) loss += (observed - mean) * (observed - mean);
    else product *= (link == LOGIT ? abs(1 - observed - mean) : mean) + 1e-12;
    if (product > 1e-250) continue;
    loss -= Math.log(product);
    product = 1;
  }
  return loss - Math.log(product);
}

/** Lists each row below `rows` with the chance `share`, in order, and returns how many. `seed` is not 0. */
export function sampleRows(rows: i32, share: f64, seed: u32, chosen: usize): i32 {
  const limit = <u32>(share * 4294967295.0);
  let count = 0;
  for (let i = 0; i < rows; i++) {
    // Marsaglia's xorshift.
    seed ^= seed << 13;
    seed ^= seed >> 17;
    seed ^= seed << 5;
    store<i32>(chosen + (count << 2), i);
    count += <i32>(seed <= limit);
  }
  return count;
}

/** Σₖ chanceₖ·sketchₖ, in two chains so that neither waits for the last sum. */
function sketched(chances: usize, count: i32, sketch: usize): v128 {
  let even = f32x4.splat(0);
  let odd = even;
  for (; count > 1; count -= 2, chances += 16, sketch += 32) {
    const pair = f32x4.demote_f64x2_zero(v128.load(chances));
    even = f32x4.add(even, f32x4.mul(v128.shuffle<f32>(pair, pair, 0, 0, 0, 0), v128.load(sketch)));
    odd = f32x4.add(odd, f32x4.mul(v128.shuffle<f32>(pair, pair, 1, 1, 1, 1), v128.load(sketch, 16)));
  }
  if (count > 0) even = f32x4.add(even, f32x4.mul(f32x4.splat(<f32>load<f64>(chances)), v128.load(sketch)));
  return f32x4.add(even, odd);
}

/**
 * Writes the chosen rows' histogram cells, and returns the variance of their gradients. Under softmax a row's
 * gradients are projected onto three directions: `sketch` holds four f32 for each class, the last of them 0.
 */
export function writeGradients(
  link: i32,
  means: usize,
  outputs: i32,
  y: usize,
  weights: usize,
  chosen: usize,
  count: i32,
  sketch: usize,
  gradients: usize,
): f32 {
  let squares = f32x4.splat(0);
  for (let at = 0; at < count; at++) {
    const i = load<i32>(chosen + (at << 2));
    const observed = load<f64>(y + (i << 3));
    const own = means + ((i * outputs) << 3);
    const curvature = link == TWEEDIE ? Math.sqrt(load<f64>(own)) : 1;
    let gradient = f32x4.replace_lane(f32x4.splat(0), 0, <f32>((observed - load<f64>(own)) / curvature));
    if (link == SOFTMAX) {
      gradient = v128.load(sketch + ((<i32>observed) << 4));
      gradient = f32x4.sub(gradient, sketched(own, outputs, sketch));
    }
    const cell = f32x4.mul(
      f32x4.replace_lane(gradient, 3, <f32>curvature),
      f32x4.splat(<f32>load<f64>(weights + (i << 3))),
    );
    squares = f32x4.add(squares, f32x4.mul(cell, f32x4.replace_lane(gradient, 3, 1)));
    v128.store(gradients + (i << 4), cell);
  }
  return f32x4.extract_lane(squares, 0) / (f32x4.extract_lane(squares, 3) + 1e-20);
}

function addPair(cell: usize, gradient: f64, curvature: f64, weight: f64): void {
  const pair = f64x2.replace_lane(f64x2.splat(gradient), 1, curvature);
  v128.store(cell, f64x2.add(v128.load(cell), f64x2.mul(pair, f64x2.splat(weight))));
}

/** Adds −p and p·(1 − p) for each class, times the weight. */
function addShares(cells: usize, chances: usize, count: i32, weight: f64): void {
  const weights = f64x2.splat(-weight);
  for (; count > 1; count -= 2, chances += 16, cells += 32) {
    const p = v128.load(chances);
    const gradients = f64x2.mul(p, weights);
    const curvatures = f64x2.sub(f64x2.mul(gradients, p), gradients);
    v128.store(cells, f64x2.add(v128.load(cells), v128.shuffle<f64>(gradients, curvatures, 0, 2)));
    v128.store(cells, f64x2.add(v128.load(cells, 16), v128.shuffle<f64>(gradients, curvatures, 1, 3)), 16);
  }
  if (count > 0) addPair(cells, -load<f64>(chances), load<f64>(chances) * (1 - load<f64>(chances)), weight);
}

/** Each leaf's Newton step over the chosen rows, times `rate`, in multiples of `quantum`. `sums` is work space. */
export function writeLeafValues(
  link: i32,
  means: usize,
  outputs: i32,
  y: usize,
  weights: usize,
  chosen: usize,
  count: i32,
  leaves: usize,
  leafCount: i32,
  sums: usize,
  values: usize,
  rate: f64,
  penalty: f64,
  quantum: f64,
): void {
  memory.fill(sums, 0, (leafCount * outputs) << 4);
  for (let at = 0; at < count; at++) {
    const i = load<i32>(chosen + (at << 2));
    const observed = load<f64>(y + (i << 3));
    const weight = load<f64>(weights + (i << 3));
    const own = means + ((i * outputs) << 3);
    const first = sums + ((<i32>load<u8>(leaves + i) * outputs) << 4);
    if (link == SOFTMAX) {
      addShares(first, own, outputs, weight);
      addPair(first + ((<i32>observed) << 4), 1, 0, weight);
      continue;
    }
    const mean = load<f64>(own);
    const curvature = link == IDENTITY ? 1 : link == LOGIT ? mean * (1 - mean) : mean;
    addPair(first, observed - mean, curvature, link == TWEEDIE ? weight / Math.sqrt(mean) : weight);
  }
  for (let at = 0; at < leafCount * outputs; at++) {
    const step = load<f64>(sums + (at << 4)) / (load<f64>(sums + (at << 4), 8) + penalty);
    const clipped = link == IDENTITY ? step : max(-MAX_NEWTON_STEP, min(MAX_NEWTON_STEP, step));
    store<f64>(values + (at << 3), quantum * nearest((rate * clipped) / quantum));
  }
}
