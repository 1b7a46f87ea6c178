import { addScaled, dot } from './vectors';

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
