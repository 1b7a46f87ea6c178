// Matrix products in 4×4 tiles. Both factors are first packed into panels: four lanes side by side for each
// step of the sum, so that a tile reads two unbroken runs of memory.

/** Adds the sum over two panels' steps to the tile at `c`, whose rows are `cRow` bytes apart. */
function addTile(a: usize, b: usize, depth: i32, c: usize, cRow: usize): void {
  let s00 = v128.load(c);
  let s01 = v128.load(c, 16);
  let s10 = v128.load(c + cRow);
  let s11 = v128.load(c + cRow, 16);
  let s20 = v128.load(c + 2 * cRow);
  let s21 = v128.load(c + 2 * cRow, 16);
  let s30 = v128.load(c + 3 * cRow);
  let s31 = v128.load(c + 3 * cRow, 16);
  for (const end = a + (depth << 5); a < end; a += 32, b += 32) {
    const b0 = v128.load(b);
    const b1 = v128.load(b, 16);
    let factor = v128.load64_splat(a);
    s00 = f64x2.add(s00, f64x2.mul(factor, b0));
    s01 = f64x2.add(s01, f64x2.mul(factor, b1));
    factor = v128.load64_splat(a, 8);
    s10 = f64x2.add(s10, f64x2.mul(factor, b0));
    s11 = f64x2.add(s11, f64x2.mul(factor, b1));
    factor = v128.load64_splat(a, 16);
    s20 = f64x2.add(s20, f64x2.mul(factor, b0));
    s21 = f64x2.add(s21, f64x2.mul(factor, b1));
    factor = v128.load64_splat(a, 24);
    s30 = f64x2.add(s30, f64x2.mul(factor, b0));
    s31 = f64x2.add(s31, f64x2.mul(factor, b1));
  }
  v128.store(c, s00);
  v128.store(c, s01, 16);
  v128.store(c + cRow, s10);
  v128.store(c + cRow, s11, 16);
  v128.store(c + 2 * cRow, s20);
  v128.store(c + 2 * cRow, s21, 16);
  v128.store(c + 3 * cRow, s30);
  v128.store(c + 3 * cRow, s31, 16);
}

/** A panel for every four columns, with each row times its factor; `factors` may be null. */
export function packColumns(a: usize, rows: i32, cols: i32, factors: usize, panels: usize): void {
  const panel = rows << 5;
  for (let i = 0; i < rows; i++) {
    const factor = factors ? load<f64>(factors + (i << 3)) : 1;
    const both = f64x2.splat(factor);
    let to = panels + (i << 5);
    for (let j = 0; j < cols; j += 4, to += panel) {
      const from = a + ((i * cols + j) << 3);
      if (j + 4 <= cols) {
        v128.store(to, f64x2.mul(both, v128.load(from)));
        v128.store(to, f64x2.mul(both, v128.load(from, 16)), 16);
      } else {
        for (let k = 0; k < 4; k++) {
          store<f64>(to + (k << 3), j + k < cols ? factor * load<f64>(from + (k << 3)) : 0);
        }
      }
    }
  }
}

/** A panel for every four rows. Lanes past the last row hold whatever follows it in memory. */
export function packRows(a: usize, rows: i32, cols: i32, panels: usize): void {
  const row = (<usize>cols) << 3;
  for (let i = 0; i < rows; i += 4, a += 3 * row) {
    for (const end = a + row; a < end; a += 8, panels += 32) {
      v128.store(panels, v128.load64_lane(a + row, v128.load64_zero(a), 1));
      v128.store(panels, v128.load64_lane(a + 3 * row, v128.load64_zero(a + 2 * row), 1), 16);
    }
  }
}

/** Writes each panel's depth less its trailing zeros, as i32: that halves the work on a triangular factor. */
export function measurePanels(panels: usize, depth: i32, cols: i32, depths: usize): void {
  for (let j = 0; j < cols; j += 4, panels += depth << 5) {
    let used = depth << 2;
    while (used > 0 && load<f64>(panels + ((used - 1) << 3)) == 0) used--;
    store<i32>(depths + j, (used + 3) >> 2);
  }
}

/** C = A·B, from A's rows and B's columns in panels. C's rows are `stride` apart, and come in fours. */
export function multiplyPanels(
  a: usize,
  b: usize,
  depths: usize,
  rows: i32,
  depth: i32,
  cols: i32,
  c: usize,
  stride: i32,
): void {
  memory.fill(c, 0, (((rows + 3) & ~3) * stride) << 3);
  for (let j = 0; j < cols; j += 4) {
    const used = load<i32>(depths + j);
    for (let i = 0; i < rows; i += 4) {
      addTile(a + ((i * depth) << 3), b + ((j * depth) << 3), used, c + ((i * stride + j) << 3), stride << 3);
    }
  }
}

/** C += AᵀB in the tiles on and above the diagonal, from the columns of both in panels. */
export function addUpperCross(a: usize, b: usize, depth: i32, cols: i32, c: usize, stride: i32): void {
  for (let i = 0; i < cols; i += 4) {
    for (let j = i; j < cols; j += 4) {
      addTile(
        a + ((i * depth) << 3),
        b + ((j * depth) << 3),
        depth,
        c + ((i * stride + j) << 3),
        stride << 3,
      );
    }
  }
}
