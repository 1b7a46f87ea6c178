export function dot(a: usize, b: usize, count: i32): f64 {
  let first = f64x2.splat(0);
  let second = f64x2.splat(0);
  for (; count >= 4; count -= 4, a += 32, b += 32) {
    first = f64x2.add(first, f64x2.mul(v128.load(a), v128.load(b)));
    second = f64x2.add(second, f64x2.mul(v128.load(a, 16), v128.load(b, 16)));
  }
  first = f64x2.add(first, second);
  let total = f64x2.extract_lane(first, 0) + f64x2.extract_lane(first, 1);
  for (; count > 0; count--, a += 8, b += 8) total += load<f64>(a) * load<f64>(b);
  return total;
}

/** y += factor·x */
export function addScaled(y: usize, x: usize, factor: f64, count: i32): void {
  const factors = f64x2.splat(factor);
  for (; count >= 4; count -= 4, x += 32, y += 32) {
    v128.store(y, f64x2.add(v128.load(y), f64x2.mul(factors, v128.load(x))));
    v128.store(y, f64x2.add(v128.load(y, 16), f64x2.mul(factors, v128.load(x, 16))), 16);
  }
  for (; count > 0; count--, x += 8, y += 8) store<f64>(y, load<f64>(y) + factor * load<f64>(x));
}

/** out = A·v */
export function times(a: usize, rows: i32, cols: i32, vector: usize, out: usize): void {
  for (let i = 0; i < rows; i++, a += cols << 3) store<f64>(out + (i << 3), dot(a, vector, cols));
}

/** total += Aᵀ·v */
export function addTransposeTimes(a: usize, rows: i32, cols: i32, vector: usize, total: usize): void {
  for (let i = 0; i < rows; i++, a += cols << 3) addScaled(total, a, load<f64>(vector + (i << 3)), cols);
}

/** Copies `cols` entries of each row. Steps are in entries; `to` may be `from` if its step is no longer. */
export function copyRows(to: usize, toStep: i32, from: usize, fromStep: i32, rows: i32, cols: i32): void {
  for (let i = 0; i < rows; i++, to += toStep << 3, from += fromStep << 3) {
    let j = 0;
    for (; j + 1 < cols; j += 2) v128.store(to + (j << 3), v128.load(from + (j << 3)));
    if (j < cols) store<f64>(to + (j << 3), load<f64>(from + (j << 3)));
  }
}

/** Holds each entry between its column's limits. NaN stays. */
export function holdWithin(x: usize, rows: i32, cols: i32, lows: usize, highs: usize): void {
  for (let i = 0; i < rows; i++) {
    for (let at = 0; at < cols << 3; at += 8, x += 8) {
      const raised = f64x2.pmax(v128.load64_zero(x), v128.load64_zero(lows + at));
      v128.store64_lane(x, f64x2.pmin(raised, v128.load64_zero(highs + at)), 0);
    }
  }
}

/** An odd count spoils one more entry. */
export function square(values: usize, count: i32): void {
  for (const end = values + (count << 3); values < end; values += 16)
    v128.store(values, f64x2.mul(v128.load(values), v128.load(values)));
}
