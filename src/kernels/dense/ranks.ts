/** Of one column's table: 64 ascending knots, then the start, rank and slope of the piece that ends at each. */
const TABLE_BYTES = 4 * 64 * 8;

/** Replaces each entry by its rank. The knots are padded with infinity, so the search needs no branch. */
export function writeRanks(x: usize, rows: i32, cols: i32, tables: usize): void {
  const row = (<usize>cols) << 3;
  for (let j = 0; j < cols; j++, tables += TABLE_BYTES) {
    for (let i = 0, at = x + (j << 3); i < rows; i++, at += row) {
      const value = load<f64>(at);
      let knot = tables + ((<usize>(load<f64>(tables, 248) < value)) << 8);
      knot += (<usize>(load<f64>(knot, 120) < value)) << 7;
      knot += (<usize>(load<f64>(knot, 56) < value)) << 6;
      knot += (<usize>(load<f64>(knot, 24) < value)) << 5;
      knot += (<usize>(load<f64>(knot, 8) < value)) << 4;
      knot += (<usize>(load<f64>(knot) < value)) << 3;
      store<f64>(at, load<f64>(knot, 1024) + (value - load<f64>(knot, 512)) * load<f64>(knot, 1536));
    }
  }
}
