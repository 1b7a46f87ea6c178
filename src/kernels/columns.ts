// SIMD passes over a block of one column. Addresses are bytes. A block of float64 is padded with NaN, which
// stands for a missing value, to a multiple of four entries.

/** Updates five pairs of lanes: the count, the sum and the sum of squares about `centre`, the least, the most. */
export function summarize(block: usize, count: i32, centre: f64, totals: usize): void {
  const centres = f64x2.splat(centre);
  const ones = f64x2.splat(1);
  let filled = v128.load(totals);
  let sum = v128.load(totals, 16);
  let squares = v128.load(totals, 32);
  let least = v128.load(totals, 48);
  let most = v128.load(totals, 64);
  for (const end = block + count * 8; block < end; block += 16) {
    const values = v128.load(block);
    const present = f64x2.eq(values, values);
    const offsets = v128.and(f64x2.sub(values, centres), present);
    filled = f64x2.add(filled, v128.and(ones, present));
    sum = f64x2.add(sum, offsets);
    squares = f64x2.add(squares, f64x2.mul(offsets, offsets));
    least = f64x2.pmin(least, values);
    most = f64x2.pmax(most, values);
  }
  v128.store(totals, filled);
  v128.store(totals, sum, 16);
  v128.store(totals, squares, 32);
  v128.store(totals, least, 48);
  v128.store(totals, most, 64);
}

/** Each position's whole part, held to [0, slots − 1], in the low half of its lane; `slots` for NaN. */
function slotsOf(positions: v128, slots: i32): v128 {
  const held = f64x2.pmin(f64x2.pmax(positions, f64x2.splat(0)), f64x2.splat(slots - 1));
  const whole = v128.bitselect(f64x2.floor(held), f64x2.splat(slots), f64x2.eq(positions, positions));
  // Adding 2⁵² leaves a whole number in the lowest bits.
  return f64x2.add(whole, f64x2.splat(4503599627370496));
}

function increment(address: usize, amount: i32): void {
  store<i32>(address, load<i32>(address) + amount);
}

/** Counts into `bins` + 1 int32s. The outer bins take what lies beyond them, and the extra one the gaps. */
export function countBins(
  block: usize,
  count: i32,
  start: f64,
  perUnit: f64,
  bins: i32,
  counts: usize,
): void {
  // The nudge keeps 0.3 out of the bin that ends at 0.30000000000000004.
  const nudge = f64x2.splat(1e-9);
  for (const end = block + count * 8; block < end; block += 16) {
    const scaled = f64x2.mul(f64x2.sub(v128.load(block), f64x2.splat(start)), f64x2.splat(perUnit));
    const slots = slotsOf(f64x2.add(scaled, nudge), bins);
    increment(counts + i32x4.extract_lane(slots, 0) * 4, 1);
    increment(counts + i32x4.extract_lane(slots, 2) * 4, 1);
  }
}

/** A bucket takes 24 bytes: its latest value, how often that changed, and a count for each side. */
function addToBucket(bucket: usize, value: f64, side: i32): void {
  increment(bucket + 8, i32(load<f64>(bucket) != value) | i32(load<i32>(bucket, 8) == 0));
  store<f64>(bucket, value);
  increment(bucket + 12 + side * 4, 1);
}

/** Spreads values over `size` buckets by the rising map d/(spread + |d|), and notes each row's as a uint16. */
export function fillBuckets(
  block: usize,
  count: i32,
  centre: f64,
  spread: f64,
  size: i32,
  buckets: usize,
  side: i32,
  ofRow: usize,
): void {
  const half = f64x2.splat(f64(size) / 2);
  for (const end = block + count * 8; block < end; block += 16, ofRow += 4) {
    const offsets = f64x2.sub(v128.load(block), f64x2.splat(centre));
    const squashed = f64x2.div(offsets, f64x2.add(f64x2.splat(spread), f64x2.abs(offsets)));
    const slots = slotsOf(f64x2.add(half, f64x2.mul(half, squashed)), size);
    const first = i32x4.extract_lane(slots, 0);
    const second = i32x4.extract_lane(slots, 2);
    store<i32>(ofRow, first | (second << 16));
    addToBucket(buckets + first * 24, load<f64>(block), side);
    addToBucket(buckets + second * 24, load<f64>(block, 8), side);
  }
}

/** Lists, as int32s, the rows from `start` to `end` whose bucket has a 1 among the bytes `wanted`. */
export function listWanted(ofRow: usize, start: i32, end: i32, wanted: usize, out: usize): i32 {
  let listed = 0;
  for (let row = start; row < end; row++) {
    store<i32>(out + listed * 4, row);
    listed += load<u8>(wanted + load<u16>(ofRow + row * 2));
  }
  return listed;
}

/** Lists, as int32s, the rows outside [low, high], and with `gapsToo` the missing ones. */
export function listOutside(
  block: usize,
  count: i32,
  low: f64,
  high: f64,
  gapsToo: i32,
  start: i32,
  out: usize,
): i32 {
  const gapMask = i64x2.splat(gapsToo ? -1 : 0);
  let listed = 0;
  for (let i = 0; i < count; i += 2) {
    const values = v128.load(block + i * 8);
    const beyond = v128.or(f64x2.lt(values, f64x2.splat(low)), f64x2.gt(values, f64x2.splat(high)));
    const lanes = i64x2.bitmask(v128.or(beyond, v128.and(f64x2.ne(values, values), gapMask)));
    if (lanes & 1) store<i32>(out + listed++ * 4, start + i);
    if (lanes & 2 && i + 1 < count) store<i32>(out + listed++ * 4, start + i + 1);
  }
  return listed;
}

function mix(hashes: usize, words: v128): void {
  const mixed = i32x4.mul(v128.xor(v128.load(hashes), words), i32x4.splat(0x9e3779b1));
  v128.store(hashes, v128.xor(mixed, i32x4.shr_u(mixed, 15)));
}

/** Mixes each row's cell into its int32 hash. Cells are int32 codes, or if `wide` float64. */
export function mixCells(block: usize, count: i32, wide: i32, hashes: usize): void {
  for (const end = hashes + count * 4; hashes < end; hashes += 16, block += wide ? 32 : 16) {
    if (wide) {
      // Adding zero turns -0 into 0; the comparison makes every NaN alike.
      const a = f64x2.add(v128.load(block), f64x2.splat(0));
      const b = f64x2.add(v128.load(block, 16), f64x2.splat(0));
      const first = v128.or(a, f64x2.ne(a, a));
      const second = v128.or(b, f64x2.ne(b, b));
      mix(hashes, i32x4.shuffle(first, second, 1, 3, 5, 7));
      mix(hashes, i32x4.shuffle(first, second, 0, 2, 4, 6));
    } else mix(hashes, v128.load(block));
  }
}
