// Values into bins, and the sums by which columns are screened.
/** A step of a binary search. In vector lanes, the comparison needs no branch. */
function stepOn(at: usize, value: v128, step: usize): usize {
  return at + ((<usize>i32x4.extract_lane(f64x2.lt(v128.load64_zero(at + step - 8), value), 0)) & step);
}

function binAt(offset: usize, value: usize): u8 {
  return isNaN(load<f64>(value)) ? 0 : <u8>(offset >> 3) + 1;
}

/**
 * Writes a byte for each value: 0 for NaN, else 1 plus the count of cuts below it. `slots` is a power of two, and
 * those past the cuts hold infinity. `count` is rounded up to 4.
 */
export function writeBins(values: usize, count: i32, cuts: usize, slots: i32, out: usize): void {
  // Four searches at a time, since each step waits for the last.
  for (const end = out + count; out < end; out += 4, values += 32) {
    let first = cuts;
    let second = cuts;
    let third = cuts;
    let fourth = cuts;
    for (let step = <usize>(slots << 2); step >= 8; step >>= 1) {
      first = stepOn(first, v128.load64_zero(values), step);
      second = stepOn(second, v128.load64_zero(values, 8), step);
      third = stepOn(third, v128.load64_zero(values, 16), step);
      fourth = stepOn(fourth, v128.load64_zero(values, 24), step);
    }
    store<u8>(out, binAt(first - cuts, values));
    store<u8>(out, binAt(second - cuts, values + 8), 1);
    store<u8>(out, binAt(third - cuts, values + 16), 2);
    store<u8>(out, binAt(fourth - cuts, values + 24), 3);
  }
}

/**
 * Adds each row's terms, of an even `width`, to its bin in every column. A column has eight bins in `sums`, and eight slots in
 * `cuts`. Each fold has sums of its own, and `folds` holds each row's as an f64.
 */
export function addBinSums(
  x: usize,
  rows: i32,
  cols: i32,
  cuts: usize,
  terms: usize,
  width: i32,
  folds: usize,
  sums: usize,
): void {
  const bytes = <usize>(width << 3);
  for (let i = 0; i < rows; i++, terms += bytes) {
    let column = sums + <usize>load<f64>(folds + (i << 3)) * cols * (bytes << 3);
    for (let own = cuts, end = cuts + (cols << 6); own < end; own += 64, x += 8, column += bytes << 3) {
      const value = v128.load64_splat(x);
      const below = i64x2.add(
        i64x2.add(f64x2.lt(v128.load(own), value), f64x2.lt(v128.load(own, 16), value)),
        i64x2.add(f64x2.lt(v128.load(own, 32), value), f64x2.lt(v128.load(own, 48), value)),
      );
      const cell = column - bytes * <usize>(i32x4.extract_lane(below, 0) + i32x4.extract_lane(below, 2));
      for (let at: usize = 0; at < bytes; at += 16)
        v128.store(cell + at, f64x2.add(v128.load(cell + at), v128.load(terms + at)));
    }
  }
}

/** Adds to `sums` the first four powers of each column's entries, held within ±`clip`. */
export function addPowerSums(x: usize, rows: i32, cols: i32, clip: f64, sums: usize): void {
  const low = f64x2.splat(-clip);
  const high = f64x2.splat(clip);
  const ones = f64x2.splat(1);
  for (let i = 0; i < rows; i++) {
    for (let own = sums, end = sums + (cols << 5); own < end; own += 32, x += 8) {
      const held = f64x2.pmin(f64x2.pmax(v128.load64_splat(x), low), high);
      const powers = f64x2.mul(held, v128.shuffle<f64>(ones, held, 0, 2));
      v128.store(own, f64x2.add(v128.load(own), powers));
      v128.store(own, f64x2.add(v128.load(own, 16), f64x2.mul(powers, f64x2.mul(held, held))), 16);
    }
  }
}
