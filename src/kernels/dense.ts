// SIMD kernels over float64 arrays in this module's memory. Addresses are bytes; sizes are entries.

/** Adds a 4×4 tile's worth of Σₖ a[k][i]·b[k][j] to `c`. `aStep` moves along k, `aLane` along i. */
function addTile(
  a: usize,
  aStep: usize,
  aLane: usize,
  b: usize,
  bStep: usize,
  c: usize,
  cStep: usize,
  depth: i32,
): void {
  const c1 = c + cStep;
  const c2 = c1 + cStep;
  const c3 = c2 + cStep;
  let s00 = v128.load(c);
  let s01 = v128.load(c, 16);
  let s10 = v128.load(c1);
  let s11 = v128.load(c1, 16);
  let s20 = v128.load(c2);
  let s21 = v128.load(c2, 16);
  let s30 = v128.load(c3);
  let s31 = v128.load(c3, 16);
  const aLane2 = aLane * 2;
  const aLane3 = aLane * 3;
  for (; depth > 0; depth--) {
    const b0 = v128.load(b);
    const b1 = v128.load(b, 16);
    let factor = v128.load64_splat(a);
    s00 = f64x2.add(s00, f64x2.mul(factor, b0));
    s01 = f64x2.add(s01, f64x2.mul(factor, b1));
    factor = v128.load64_splat(a + aLane);
    s10 = f64x2.add(s10, f64x2.mul(factor, b0));
    s11 = f64x2.add(s11, f64x2.mul(factor, b1));
    factor = v128.load64_splat(a + aLane2);
    s20 = f64x2.add(s20, f64x2.mul(factor, b0));
    s21 = f64x2.add(s21, f64x2.mul(factor, b1));
    factor = v128.load64_splat(a + aLane3);
    s30 = f64x2.add(s30, f64x2.mul(factor, b0));
    s31 = f64x2.add(s31, f64x2.mul(factor, b1));
    a += aStep;
    b += bStep;
  }
  v128.store(c, s00);
  v128.store(c, s01, 16);
  v128.store(c1, s10);
  v128.store(c1, s11, 16);
  v128.store(c2, s20);
  v128.store(c2, s21, 16);
  v128.store(c3, s30);
  v128.store(c3, s31, 16);
}

/** C += A·B for A of rows×inner and B of inner×cols. `rows` and `cols` are multiples of 4. */
export function addProduct(a: usize, b: usize, c: usize, rows: i32, inner: i32, cols: i32): void {
  const aRow = (<usize>inner) << 3;
  const bRow = (<usize>cols) << 3;
  for (let from = 0; from < inner; from += 256) {
    const depth = min(256, inner - from);
    for (let j = 0; j < cols; j += 4) {
      for (let i = 0; i < rows; i += 4) {
        const tile = c + i * bRow + (j << 3);
        addTile(a + i * aRow + (from << 3), 8, aRow, b + from * bRow + (j << 3), bRow, tile, bRow, depth);
      }
    }
  }
}

/** C += AᵀB in the tiles on and above the diagonal, for A and B of rows×cols. `cols` is a multiple of 4. */
export function addUpperCross(a: usize, b: usize, c: usize, rows: i32, cols: i32): void {
  const row = (<usize>cols) << 3;
  for (let i = 0; i < cols; i += 4) {
    for (let j = i; j < cols; j += 4) {
      addTile(a + (i << 3), row, 8, b + (j << 3), row, c + i * row + (j << 3), row, rows);
    }
  }
}

/** Each row of `out` becomes that row of A times its factor. `cols` is even. */
export function scaleRows(a: usize, factors: usize, out: usize, rows: i32, cols: i32): void {
  for (let i = 0; i < rows; i++) {
    const factor = v128.load64_splat(factors + (i << 3));
    for (const end = a + (cols << 3); a < end; a += 16, out += 16) {
      v128.store(out, f64x2.mul(factor, v128.load(a)));
    }
  }
}

/** Replaces each of an even count of values by its exponential, with arguments held to ±700. */
export function exponentiate(values: usize, count: i32): void {
  // Adding 1.5·2⁵² leaves the nearest integer in the low bits, ready to shift into an exponent.
  const rounder = f64x2.splat(6755399441055744.0 + 1023.0);
  for (const end = values + (count << 3); values < end; values += 16) {
    const x = f64x2.pmin(f64x2.pmax(v128.load(values), f64x2.splat(-700)), f64x2.splat(700));
    const shifted = f64x2.add(f64x2.mul(x, f64x2.splat(Math.LOG2E)), rounder);
    const twos = f64x2.sub(shifted, rounder);
    let r = f64x2.sub(x, f64x2.mul(twos, f64x2.splat(0.6931471803691238)));
    r = f64x2.sub(r, f64x2.mul(twos, f64x2.splat(1.9082149292705877e-10)));
    let series = f64x2.splat(1.0 / 479001600);
    series = f64x2.add(f64x2.mul(series, r), f64x2.splat(1.0 / 39916800));
    series = f64x2.add(f64x2.mul(series, r), f64x2.splat(1.0 / 3628800));
    series = f64x2.add(f64x2.mul(series, r), f64x2.splat(1.0 / 362880));
    series = f64x2.add(f64x2.mul(series, r), f64x2.splat(1.0 / 40320));
    series = f64x2.add(f64x2.mul(series, r), f64x2.splat(1.0 / 5040));
    series = f64x2.add(f64x2.mul(series, r), f64x2.splat(1.0 / 720));
    series = f64x2.add(f64x2.mul(series, r), f64x2.splat(1.0 / 120));
    series = f64x2.add(f64x2.mul(series, r), f64x2.splat(1.0 / 24));
    series = f64x2.add(f64x2.mul(series, r), f64x2.splat(1.0 / 6));
    series = f64x2.add(f64x2.mul(series, r), f64x2.splat(0.5));
    series = f64x2.add(f64x2.mul(series, r), f64x2.splat(1));
    series = f64x2.add(f64x2.mul(series, r), f64x2.splat(1));
    v128.store(values, f64x2.mul(series, i64x2.shl(shifted, 52)));
  }
}

function dot(a: usize, b: usize, count: i32): f64 {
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
function addScaled(y: usize, x: usize, factor: f64, count: i32): void {
  const factors = f64x2.splat(factor);
  for (; count >= 4; count -= 4, x += 32, y += 32) {
    v128.store(y, f64x2.add(v128.load(y), f64x2.mul(factors, v128.load(x))));
    v128.store(y, f64x2.add(v128.load(y, 16), f64x2.mul(factors, v128.load(x, 16))), 16);
  }
  for (; count > 0; count--, x += 8, y += 8) store<f64>(y, load<f64>(y) + factor * load<f64>(x));
}

/** Turns two rows of a length that is a multiple of 4 through the angle with this cosine and sine. */
function rotate(x: usize, y: usize, cosine: f64, sine: f64, count: i32): void {
  const c = f64x2.splat(cosine);
  const s = f64x2.splat(sine);
  for (const end = x + (count << 3); x < end; x += 32, y += 32) {
    const x0 = v128.load(x);
    const y0 = v128.load(y);
    const x1 = v128.load(x, 16);
    const y1 = v128.load(y, 16);
    v128.store(x, f64x2.sub(f64x2.mul(c, x0), f64x2.mul(s, y0)));
    v128.store(y, f64x2.add(f64x2.mul(s, x0), f64x2.mul(c, y0)));
    v128.store(x, f64x2.sub(f64x2.mul(c, x1), f64x2.mul(s, y1)), 16);
    v128.store(y, f64x2.add(f64x2.mul(s, x1), f64x2.mul(c, y1)), 16);
  }
}

/**
 * One Householder step: clears row k beyond its first off-diagonal entry, which it returns, and leaves
 * there the reflector v, scaled so that the reflection is I − vvᵀ. Only the upper triangle is used.
 */
function reflect(a: usize, work: usize, k: i32, size: i32, row: usize): f64 {
  const count = size - k - 1;
  const v = a + k * row + ((k + 1) << 3);
  const first = load<f64>(v);
  const rest = dot(v + 8, v + 8, count - 1);
  if (rest < 1e-280) {
    memory.fill(v, 0, count << 3);
    return first;
  }
  const length = copysign(sqrt(rest + first * first), first);
  store<f64>(v, first + length);
  const scale = 1 / sqrt(length * (first + length));
  for (let i = 0; i < count; i++) store<f64>(v + (i << 3), load<f64>(v + (i << 3)) * scale);

  memory.fill(work, 0, count << 3);
  for (let i = 0; i < count; i++) {
    const at = i << 3;
    const diagonal = v + (i + 1) * row + at;
    store<f64>(work + at, load<f64>(work + at) + dot(diagonal, v + at, count - i));
    addScaled(work + at + 8, diagonal + 8, load<f64>(v + at), count - i - 1);
  }
  addScaled(work, v, -0.5 * dot(work, v, count), count);
  for (let i = 0; i < count; i++) {
    const at = i << 3;
    const diagonal = v + (i + 1) * row + at;
    addScaled(diagonal, work + at, -load<f64>(v + at), count - i);
    addScaled(diagonal, v + at, -load<f64>(work + at), count - i);
  }
  return -length;
}

/** One implicitly shifted QL sweep over entries `low` to `high` of the tridiagonal matrix (d, e). */
function sweep(d: usize, e: usize, vectors: usize, low: i32, high: i32, stride: i32): void {
  const coupling = load<f64>(e + (low << 3));
  const gap = (load<f64>(d + ((low + 1) << 3)) - load<f64>(d + (low << 3))) / (2 * coupling);
  const shift = load<f64>(d + (low << 3)) - coupling / (gap + copysign(sqrt(gap * gap + 1), gap));
  let pivot = load<f64>(d + (high << 3)) - shift;
  let sine = 1.0;
  let cosine = 1.0;
  let carried = 0.0;
  for (let i = high - 1; i >= low; i--) {
    const bulge = sine * load<f64>(e + (i << 3));
    const kept = cosine * load<f64>(e + (i << 3));
    const radius = sqrt(bulge * bulge + pivot * pivot);
    store<f64>(e + ((i + 1) << 3), radius);
    const below = load<f64>(d + ((i + 1) << 3)) - carried;
    if (radius == 0) {
      store<f64>(d + ((i + 1) << 3), below);
      store<f64>(e + (high << 3), 0);
      return;
    }
    sine = bulge / radius;
    cosine = pivot / radius;
    const mixed = (load<f64>(d + (i << 3)) - below) * sine + 2 * cosine * kept;
    carried = sine * mixed;
    store<f64>(d + ((i + 1) << 3), below + carried);
    pivot = cosine * mixed - kept;
    rotate(vectors + ((i * stride) << 3), vectors + (((i + 1) * stride) << 3), cosine, sine, stride);
  }
  store<f64>(d + (low << 3), load<f64>(d + (low << 3)) - carried);
  store<f64>(e + (low << 3), pivot);
  store<f64>(e + (high << 3), 0);
}

/**
 * Eigenvalues (into d) and eigenvectors (into the rows of zeroed `vectors`) of a symmetric matrix whose
 * largest entry is about 1. Rows are `stride` apart, a multiple of 4. False if it does not converge.
 */
export function symmetricEigen(a: usize, vectors: usize, d: usize, e: usize, size: i32, stride: i32): bool {
  const row = (<usize>stride) << 3;
  for (let k = 0; k < size - 1; k++) store<f64>(e + (k << 3), reflect(a, d, k, size, row));
  store<f64>(e + ((size - 1) << 3), 0);
  for (let k = size - 1; k >= 0; k--) {
    store<f64>(d + (k << 3), load<f64>(a + k * row + (k << 3)));
    store<f64>(vectors + k * row + (k << 3), 1);
    const v = a + k * row + ((k + 1) << 3);
    for (let i = k + 1; i < size; i++) {
      const tail = vectors + i * row + ((k + 1) << 3);
      addScaled(tail, v, -dot(tail, v, size - k - 1), size - k - 1);
    }
  }
  for (let low = 0; low < size; low++) {
    for (let sweeps = 0; ; sweeps++) {
      let high = low;
      for (; high < size - 1; high++) {
        const scale = 1 + abs(load<f64>(d + (high << 3))) + abs(load<f64>(d + ((high + 1) << 3)));
        if (abs(load<f64>(e + (high << 3))) <= 1e-16 * scale) break;
      }
      if (high == low) break;
      if (sweeps == 100) return false;
      sweep(d, e, vectors, low, high, stride);
    }
  }
  return true;
}

/** Overwrites the lower triangle with L, where LLᵀ is the matrix. False unless it is positive definite. */
export function cholesky(a: usize, size: i32, stride: i32): bool {
  const row = (<usize>stride) << 3;
  for (let i = 0; i < size; i++) {
    const current = a + i * row;
    for (let j = 0; j <= i; j++) {
      const earlier = a + j * row;
      const left = load<f64>(current + (j << 3)) - dot(current, earlier, j);
      if (j == i && !(left > 0)) return false;
      store<f64>(current + (j << 3), j == i ? sqrt(left) : left / load<f64>(earlier + (j << 3)));
    }
    memory.fill(current + ((i + 1) << 3), 0, (size - i - 1) << 3);
  }
  return true;
}

/** Writes the inverse of a lower triangle into zeroed `out`. */
export function invertLower(lower: usize, out: usize, size: i32, stride: i32): void {
  const row = (<usize>stride) << 3;
  for (let i = 0; i < size; i++) {
    const inverse = 1 / load<f64>(lower + i * row + (i << 3));
    for (let k = 0; k < i; k++) {
      addScaled(out + i * row, out + k * row, -inverse * load<f64>(lower + i * row + (k << 3)), k + 1);
    }
    store<f64>(out + i * row + (i << 3), inverse);
  }
}
