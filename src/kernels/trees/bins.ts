export const BINS = 32;

/** Writes a byte for each entry: how many of its column's BINS cuts, padded with infinity, lie below it. */
export function writeBins(x: usize, rows: i32, cols: i32, cuts: usize, bins: usize): void {
  for (let i = 0; i < rows; i++) {
    for (let j = 0, first = cuts; j < cols; j++, x += 8, bins++, first += BINS << 3) {
      const value = load<f64>(x);
      let cut = first + ((<usize>(load<f64>(first, 120) < value)) << 7);
      cut += (<usize>(load<f64>(cut, 56) < value)) << 6;
      cut += (<usize>(load<f64>(cut, 24) < value)) << 5;
      cut += (<usize>(load<f64>(cut, 8) < value)) << 4;
      cut += (<usize>(load<f64>(cut) < value)) << 3;
      store<u8>(bins, (cut - first) >> 3);
    }
  }
}
