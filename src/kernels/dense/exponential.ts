// Constants are read from memory, since V8 would build each one anew in every turn of a loop.
// Adding the rounder, 1.5·2⁵² + 1023, leaves the nearest integer in the low bits, ready to shift into an exponent.
const REDUCTION = memory.data<f64>([
  -700, 1.4426950408889634, 6755399441056767, 0.6931471803691238, 1.9082149292705877e-10,
]);
const TAYLOR = memory.data<f64>([
  1.0,
  1.0,
  1.0 / 2,
  1.0 / 6,
  1.0 / 24,
  1.0 / 120,
  1.0 / 720,
  1.0 / 5040,
  1.0 / 40320,
  1.0 / 362880,
  1.0 / 3628800,
  1.0 / 39916800,
  1.0 / 479001600,
]);

function pairAt(terms: usize, r: v128): v128 {
  return f64x2.add(v128.load64_splat(terms), f64x2.mul(v128.load64_splat(terms, 8), r));
}

/** Replaces each value by its exponential, held from −700 to `ceiling`. An odd count spoils one more entry. */
export function exponentiate(values: usize, count: i32, ceiling: f64): void {
  const highest = f64x2.splat(ceiling);
  for (const end = values + (count << 3); values < end; values += 16) {
    const raised = f64x2.pmax(v128.load(values), v128.load64_splat(REDUCTION));
    const x = f64x2.pmin(raised, highest);
    const rounder = v128.load64_splat(REDUCTION, 16);
    const shifted = f64x2.add(f64x2.mul(x, v128.load64_splat(REDUCTION, 8)), rounder);
    const twos = f64x2.sub(shifted, rounder);
    const rough = f64x2.sub(x, f64x2.mul(twos, v128.load64_splat(REDUCTION, 24)));
    const r = f64x2.sub(rough, f64x2.mul(twos, v128.load64_splat(REDUCTION, 32)));
    // Estrin's scheme: short independent chains, where Horner's is one long one.
    const r2 = f64x2.mul(r, r);
    const r4 = f64x2.mul(r2, r2);
    const low = f64x2.add(pairAt(TAYLOR, r), f64x2.mul(r2, pairAt(TAYLOR + 16, r)));
    const middle = f64x2.add(pairAt(TAYLOR + 32, r), f64x2.mul(r2, pairAt(TAYLOR + 48, r)));
    const high = f64x2.add(pairAt(TAYLOR + 64, r), f64x2.mul(r2, pairAt(TAYLOR + 80, r)));
    const tail = f64x2.add(high, f64x2.mul(r4, v128.load64_splat(TAYLOR, 96)));
    const series = f64x2.add(low, f64x2.mul(r4, f64x2.add(middle, f64x2.mul(r4, tail))));
    v128.store(values, f64x2.mul(series, i64x2.shl(shifted, 52)));
  }
}
