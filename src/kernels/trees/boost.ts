// A round of boosting, but for growing the tree. Links: identity, log (Poisson), logit, and softmax.
// TWEEDIE is the log link with variance μ^1.5: gradient (y − μ)/√μ, and curvature √μ.
// Scores and means are f64, `outputs` to a row. Under softmax `y` is the class's index.
import { exponentiate } from '../dense/exponential';

const TWEEDIE = -1;
const IDENTITY = 0;
const LOG = 1;
const LOGIT = 2;
const SOFTMAX = 3;
/** A Newton step is held within this, since a leaf of nearly certain rows has almost no curvature. */
const MAX_NEWTON_STEP = 4.0;

/** Writes every row's means, and returns the weighted loss of the rows from `heldFrom` on. */
export function writeMeans(
  link: i32,
  scores: usize,
  outputs: i32,
  rows: i32,
  means: usize,
  y: usize,
  weights: usize,
  heldFrom: i32,
): f64 {
  memory.copy(means, scores, (rows * outputs) << 3);
  if (link != IDENTITY) exponentiate(means, rows * outputs, 300);
  let loss = 0.0;
  for (let i = link < LOGIT ? heldFrom : 0; i < rows; i++) {
    const own = means + ((i * outputs) << 3);
    if (link == LOGIT) store<f64>(own, load<f64>(own) / (1 + load<f64>(own)));
    if (link == SOFTMAX) {
      let total = 0.0;
      for (let k = 0; k < outputs; k++) total += load<f64>(own + (k << 3));
      for (let k = 0, inverse = 1 / total; k < outputs; k++)
        store<f64>(own + (k << 3), load<f64>(own + (k << 3)) * inverse);
    }
    if (i < heldFrom) continue;
    const observed = load<f64>(y + (i << 3));
    const mean = load<f64>(link == SOFTMAX ? own + ((<i32>observed) << 3) : own);
    const chance = link == LOGIT && observed == 0 ? 1 - mean : mean;
    // Tweedie's deviance is 4(√y − √μ)²/√μ.
    const error = link == TWEEDIE ? Math.sqrt(observed) - Math.sqrt(mean) : observed - mean;
    const squared = link == TWEEDIE ? (error * error) / Math.sqrt(mean) : error * error;
    loss += load<f64>(weights + (i << 3)) * (link < LOGIT ? squared : -Math.log(chance + 1e-12));
  }
  return loss;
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
      for (let k = 0; k < outputs; k++) {
        const mean = f32x4.splat(<f32>max(1e-20, load<f64>(own + (k << 3))));
        gradient = f32x4.sub(gradient, f32x4.mul(mean, v128.load(sketch + (k << 4))));
      }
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
    let weight = load<f64>(weights + (i << 3));
    if (link == TWEEDIE) weight /= Math.sqrt(load<f64>(means + (i << 3)));
    const first = sums + ((<i32>load<u8>(leaves + i) * outputs) << 4);
    for (
      let k = 0, cell = first, own = means + ((i * outputs) << 3);
      k < outputs;
      k++, cell += 16, own += 8
    ) {
      const mean = load<f64>(own);
      store<f64>(cell, load<f64>(cell) - weight * mean);
      store<f64>(
        cell,
        load<f64>(cell, 8) + weight * (link == IDENTITY ? 1 : link <= LOG ? mean : mean * (1 - mean)),
        8,
      );
    }
    const cell = link == SOFTMAX ? first + ((<i32>observed) << 4) : first;
    store<f64>(cell, load<f64>(cell) + (link == SOFTMAX ? weight : weight * observed));
  }
  for (let at = 0; at < leafCount * outputs; at++) {
    const step = load<f64>(sums + (at << 4)) / (load<f64>(sums + (at << 4), 8) + penalty);
    const clipped = link == IDENTITY ? step : max(-MAX_NEWTON_STEP, min(MAX_NEWTON_STEP, step));
    store<f64>(values + (at << 3), quantum * nearest((rate * clipped) / quantum));
  }
}
