// A stack of classifiers: p = softmax(Σₘ cₘ·sₘ + b). Each member's block of scores is `memberBytes` after the last.
import { exponentiate } from './exponential';
import { addScaled, dot } from './vectors';

/** Writes each row's p. `theta` holds the coefficients and then the intercepts. */
export function writeStack(
  members: usize,
  memberBytes: usize,
  count: i32,
  rows: i32,
  classes: i32,
  theta: usize,
  out: usize,
): void {
  const bytes = <usize>(classes << 3);
  const end = out + rows * bytes;
  for (let p = out; p < end; p += bytes, members += bytes) {
    for (let at: usize = 0; at < bytes; at += 8) store<f64>(p + at, load<f64>(theta + (count << 3) + at));
    for (let m = 0; m < count; m++)
      addScaled(p, members + m * memberBytes, load<f64>(theta + (m << 3)), classes);
    let largest = f64x2.splat(-Infinity);
    for (let at = p; at < p + bytes; at += 8) largest = f64x2.pmax(largest, v128.load64_splat(at));
    for (let at = p; at < p + bytes; at += 8) store<f64>(at, load<f64>(at) - f64x2.extract_lane(largest, 0));
  }
  exponentiate(out, rows * classes, 0);
  for (let p = out; p < end; p += bytes) {
    let total = 0.0;
    for (let at = p; at < p + bytes; at += 8) total += load<f64>(at);
    // The floor keeps later products clear of denormal numbers, which are very slow.
    for (let at = p, inverse = 1 / total; at < p + bytes; at += 8)
      store<f64>(at, load<f64>(at) * inverse + 1e-200);
  }
}

/**
 * Under each row's p: writes the members' mean scores, `count` to a row, and adds the weighted E[sₘ·z] to row m of
 * `second`, for z = (the members' scores from m on, the class's indicator). `work` has room for one row.
 */
export function addStackMoments(
  members: usize,
  memberBytes: usize,
  count: i32,
  rows: i32,
  classes: i32,
  p: usize,
  weights: usize,
  means: usize,
  second: usize,
  work: usize,
): void {
  const bytes = <usize>(classes << 3);
  for (let i = 0; i < rows; i++, p += bytes, members += bytes) {
    const weight = load<f64>(weights + (i << 3));
    for (let m = 0, row = second; m < count; m++, means += 8, row += (count + classes) << 3) {
      const own = members + m * memberBytes;
      for (let at: usize = 0; at < bytes; at += 16)
        v128.store(work + at, f64x2.mul(v128.load(p + at), v128.load(own + at)));
      store<f64>(means, dot(p, own, classes));
      addScaled(row + (count << 3), work, weight, classes);
      for (let other = m; other < count; other++) {
        const cell = row + (other << 3);
        store<f64>(cell, load<f64>(cell) + weight * dot(work, members + other * memberBytes, classes));
      }
    }
  }
}
