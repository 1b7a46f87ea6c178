import { copyRows } from './vectors';

/** Replaces each Gaussian g, of an even count, by g + 0.2·g⁴ + 0.04·g¹⁶. */
export function bumpShape(values: usize, count: i32): void {
  // The floor keeps the powers clear of denormal numbers, which are very slow.
  const floor = f64x2.splat(1e-18);
  const middleShare = f64x2.splat(0.2);
  const narrowShare = f64x2.splat(0.04);
  for (const end = values + (count << 3); values < end; values += 16) {
    const wide = f64x2.add(v128.load(values), floor);
    const square = f64x2.mul(wide, wide);
    const middle = f64x2.mul(square, square);
    const eighth = f64x2.mul(middle, middle);
    const narrow = f64x2.mul(narrowShare, f64x2.mul(eighth, eighth));
    v128.store(values, f64x2.add(f64x2.add(wide, f64x2.mul(middleShare, middle)), narrow));
  }
}

/**
 * Writes rows of a design: given bumps, linear terms, hinges, products and a constant. `terms` holds a scale for
 * each input, then (feature, knot, scale) for each hinge, then (first, second, scale) for each product.
 * An input is named by its offset in bytes, as an i32 at the start of its slot.
 */
export function writeTerms(
  bumps: usize,
  bumpCount: i32,
  x: usize,
  rows: i32,
  cols: i32,
  terms: usize,
  hinges: i32,
  products: i32,
  out: usize,
): void {
  copyRows(out, bumpCount + cols + hinges + products + 1, bumps, bumpCount, rows, bumpCount);
  for (let i = 0; i < rows; i++, x += cols << 3, out += 8) {
    let term = terms;
    out += bumpCount << 3;
    for (let j = 0; j < cols; j++, term += 8, out += 8) {
      store<f64>(out, load<f64>(term) * load<f64>(x + (j << 3)));
    }
    for (let k = 0; k < hinges; k++, term += 24, out += 8) {
      const beyond = load<f64>(term, 16) * (load<f64>(x + load<i32>(term)) - load<f64>(term, 8));
      store<f64>(out, (beyond + abs(beyond)) * 0.5);
    }
    for (let k = 0; k < products; k++, term += 24, out += 8) {
      store<f64>(
        out,
        load<f64>(term, 16) * load<f64>(x + load<i32>(term)) * load<f64>(x + load<i32>(term, 8)),
      );
    }
    store<f64>(out, 1);
  }
}
