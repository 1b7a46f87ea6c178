// Applies a tree to 64 rows at a time: each split in turn moves some rows of its leaf to the next new one.
import { SPLIT_BYTES } from './split';

/** In memory, since V8 would build a literal anew for each use. */
const CONSTANTS = memory.data<u8>([1, 2, 4, 8, 16, 32, 64, 128, 15]);

/** Less one and compared without sign, a gap is the highest bin. Adding 128 lets a signed comparison do that. */
function pastCut(bins: v128, offset: v128, limit: v128): v128 {
  return i8x16.gt_s(i8x16.add(bins, offset), limit);
}

function inSet(bins: v128, set: v128, bits: v128, fifteens: v128): v128 {
  const bit = i8x16.swizzle(bits, v128.and(bins, fifteens));
  return i8x16.eq(v128.and(i8x16.swizzle(set, v128.and(i16x8.shr_u(bins, 3), fifteens)), bit), bit);
}

function moved(leaves: v128, moves: v128, parent: v128, child: v128): v128 {
  return i8x16.max_u(leaves, v128.and(v128.and(moves, child), i8x16.eq(leaves, parent)));
}

/** Writes each row's leaf as a byte. Columns are `stride` bytes apart, and `rows` is rounded up to 64. */
export function findLeaves(
  bins: usize,
  stride: i32,
  rows: i32,
  splits: usize,
  count: i32,
  leaves: usize,
): void {
  const bits = v128.load64_splat(CONSTANTS);
  const fifteens = v128.load8_splat(CONSTANTS, 8);
  for (const end = leaves + rows; leaves < end; leaves += 64, bins += 64) {
    let a = i8x16.splat(0);
    let b = a;
    let c = a;
    let d = a;
    for (let k = 1, split = splits; k <= count; k++, split += SPLIT_BYTES) {
      const parent = v128.load8_splat(split);
      const child = i8x16.splat(<i8>k);
      const own = bins + load<i32>(split, 4) * stride;
      const last = load<i32>(split, 8);
      if (last >= 0) {
        const shift = 128 - load<i32>(split, 12);
        const offset = i8x16.splat(<i8>shift);
        const limit = i8x16.splat(<i8>(last + shift));
        a = moved(a, pastCut(v128.load(own), offset, limit), parent, child);
        b = moved(b, pastCut(v128.load(own, 16), offset, limit), parent, child);
        c = moved(c, pastCut(v128.load(own, 32), offset, limit), parent, child);
        d = moved(d, pastCut(v128.load(own, 48), offset, limit), parent, child);
      } else {
        const set = v128.load(split, 16);
        a = moved(a, inSet(v128.load(own), set, bits, fifteens), parent, child);
        b = moved(b, inSet(v128.load(own, 16), set, bits, fifteens), parent, child);
        c = moved(c, inSet(v128.load(own, 32), set, bits, fifteens), parent, child);
        d = moved(d, inSet(v128.load(own, 48), set, bits, fifteens), parent, child);
      }
    }
    v128.store(leaves, a);
    v128.store(leaves, b, 16);
    v128.store(leaves, c, 32);
    v128.store(leaves, d, 48);
  }
}

/** Adds to each row's `outputs` scores those of its leaf. Both are f64. */
export function addLeafValues(leaves: usize, rows: i32, values: usize, outputs: i32, scores: usize): void {
  const end = leaves + rows;
  if (outputs == 1) {
    for (; leaves + 1 < end; leaves += 2, scores += 16) {
      const first = v128.load64_zero(values + ((<usize>load<u8>(leaves)) << 3));
      const both = v128.load64_lane(values + ((<usize>load<u8>(leaves, 1)) << 3), first, 1);
      v128.store(scores, f64x2.add(v128.load(scores), both));
    }
  }
  for (const bytes = outputs << 3; leaves < end; leaves++) {
    let value = values + <usize>load<u8>(leaves) * bytes;
    const last = scores + bytes - 8;
    for (; scores < last; scores += 16, value += 16)
      v128.store(scores, f64x2.add(v128.load(scores), v128.load(value)));
    if (scores > last) continue;
    store<f64>(scores, load<f64>(scores) + load<f64>(value));
    scores += 8;
  }
}
