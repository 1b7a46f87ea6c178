// The best split of one leaf. A histogram cell is four f32: three sums of gradients, and the rows' weight.
// A split is eight i32: leaf, column, last bin that stays (−1 for a set), whether gaps move, and a set of 128 bits.
// Bin 0 holds the gaps. Rows that move form the next new leaf.

export const SPLIT_BYTES = 32;
/** A column's entry: its index, its count of bins, 1 for a category, and its histogram's offset in bytes. */
export const COLUMN_BYTES = 16;
/** Less weight than this is rounding left by subtracting histograms. */
const EMPTY: f32 = 1e-2;
/** Levels with less weight in a leaf are pooled, and means are shrunk by the second weight before sorting. */
const LEAST_LEVEL: f32 = 4;
const LEVEL_PRIOR: f32 = 10;
/** Sorting k levels of pure noise gains about 2/π of its variance for each; the first few are as free as a cut. */
const GAIN_PER_LEVEL: f32 = 0.64;
const FREE_LEVELS = 4;

/** For each cut that is tried: the sums on its left, and its score with the gaps on the right and on the left. */
const LEFTS = memory.data(16 * 136, 16);
const SCORES = memory.data(4 * 136, 16);
const SCORES_WITH_GAPS = memory.data(4 * 136, 16);
/** A level's key sorts as its mean gradient does, and ends in a byte that holds its bin. */
const KEYS = memory.data(4 * 136, 16);
const ORDER = memory.data(4 * 136, 16);
/** The bin that stands for all rare levels. */
const RARE = 255;

let leastLeaf: f32 = 1;
let penalty: f32 = 1;
let noise: f32 = 0;
let step = 1;
let phase = 0;

/** Only every `cutStep`-th cut of a column with many bins is tried, from `cutPhase` on. */
export function setRules(least: f32, shrinkage: f32, variance: f32, cutStep: i32, cutPhase: i32): void {
  leastLeaf = least;
  penalty = shrinkage;
  noise = variance;
  step = cutStep;
  phase = cutPhase;
}

export function weightOf(cell: v128): f32 {
  return f32x4.extract_lane(cell, 3);
}

function squaresOf(cell: v128): f32 {
  const squares = f32x4.mul(cell, cell);
  return f32x4.extract_lane(squares, 0) + f32x4.extract_lane(squares, 1) + f32x4.extract_lane(squares, 2);
}

function sumsOfSquares(x: v128, y: v128, z: v128): v128 {
  return f32x4.add(f32x4.add(f32x4.mul(x, x), f32x4.mul(y, y)), f32x4.mul(z, z));
}

export function scoreOf(cell: v128): f32 {
  return squaresOf(cell) / (weightOf(cell) + penalty);
}

/** Scores the first `count` of the lefts, each plus `extra`, four at a time. Returns the highest score. */
function scoreCuts(count: i32, extra: v128, total: v128, scores: usize): f32 {
  // The last four may run past the cuts, and nothing on the right scores 0.
  for (let k = count; k & 3; k++) v128.store(LEFTS + (k << 4), total);
  const least = f32x4.splat(leastLeaf);
  const penalties = f32x4.splat(penalty);
  let best = f32x4.splat(0);
  for (let at = LEFTS, end = LEFTS + (count << 4); at < end; at += 64, scores += 16) {
    const a = f32x4.add(v128.load(at), extra);
    const b = f32x4.add(v128.load(at, 16), extra);
    const c = f32x4.add(v128.load(at, 32), extra);
    const d = f32x4.add(v128.load(at, 48), extra);
    const lowAb = v128.shuffle<f32>(a, b, 0, 4, 1, 5);
    const lowCd = v128.shuffle<f32>(c, d, 0, 4, 1, 5);
    const highAb = v128.shuffle<f32>(a, b, 2, 6, 3, 7);
    const highCd = v128.shuffle<f32>(c, d, 2, 6, 3, 7);
    const x = v128.shuffle<f64>(lowAb, lowCd, 0, 2);
    const y = v128.shuffle<f64>(lowAb, lowCd, 1, 3);
    const z = v128.shuffle<f64>(highAb, highCd, 0, 2);
    const left = v128.shuffle<f64>(highAb, highCd, 1, 3);
    const right = f32x4.sub(v128.shuffle<f32>(total, total, 3, 3, 3, 3), left);
    const rightSquares = sumsOfSquares(
      f32x4.sub(v128.shuffle<f32>(total, total, 0, 0, 0, 0), x),
      f32x4.sub(v128.shuffle<f32>(total, total, 1, 1, 1, 1), y),
      f32x4.sub(v128.shuffle<f32>(total, total, 2, 2, 2, 2), z),
    );
    const leftDivisor = f32x4.add(left, penalties);
    const rightDivisor = f32x4.add(right, penalties);
    const score = v128.and(
      f32x4.div(
        f32x4.add(f32x4.mul(sumsOfSquares(x, y, z), rightDivisor), f32x4.mul(rightSquares, leftDivisor)),
        f32x4.mul(leftDivisor, rightDivisor),
      ),
      f32x4.ge(f32x4.pmin(left, right), least),
    );
    v128.store(scores, score);
    best = f32x4.pmax(best, score);
  }
  best = f32x4.pmax(best, v128.shuffle<f64>(best, best, 1, 0));
  return f32x4.extract_lane(f32x4.pmax(best, v128.shuffle<f32>(best, best, 1, 0, 1, 0)), 0);
}

function placeOf(score: f32, scores: usize): i32 {
  let k = 0;
  while (load<f32>(scores + (k << 2)) != score) k++;
  return k;
}

/** Stores the best cut in `split` if it scores above `best`, and returns the higher score. */
export function scanNumber(histogram: usize, bins: i32, total: v128, best: f32, split: usize): f32 {
  const gaps = v128.load(histogram);
  const hasGaps = weightOf(gaps) > EMPTY;
  const stride = bins > 8 * step ? step : 1;
  const first = 1 + (stride > 1 ? phase : 0);
  // The first left is empty: with the gaps, it parts those from all else.
  let left = f32x4.splat(0);
  let count = 1;
  v128.store(LEFTS, left);
  for (let bin = 1, due = first; bin < bins; bin++) {
    left = f32x4.add(left, v128.load(histogram + (bin << 4)));
    v128.store(LEFTS + (count << 4), left);
    const isDue = <i32>(bin == due);
    count += isDue;
    due += stride & -isDue;
  }
  const plain = scoreCuts(count, f32x4.splat(0), total, SCORES);
  const withGaps = hasGaps ? scoreCuts(count, gaps, total, SCORES_WITH_GAPS) : 0;
  if (!(plain > best || withGaps > best)) return best;
  best = max(plain, withGaps);
  const k = placeOf(best, withGaps > plain ? SCORES_WITH_GAPS : SCORES);
  const found = k == 0 ? 0 : first + (k - 1) * stride;
  // Gaps that training lacks follow the greater part of the rows.
  const isLeftLess = weightOf(v128.load(LEFTS + (k << 4))) * 2 < weightOf(total);
  const gapsMove = <i32>(hasGaps ? plain >= withGaps : isLeftLess);
  let next = found + 1;
  while (found > 0 && next < bins - 1 && load<f32>(histogram + (next << 4), 12) < EMPTY) next++;
  store<i32>(split, (found + next - 1) >> 1, 8);
  store<i32>(split, gapsMove, 12);
  return best;
}

function keyOf(cell: v128, centre: f32, bin: i32): i32 {
  const mean = (f32x4.extract_lane(cell, 0) - centre * weightOf(cell)) / (weightOf(cell) + LEVEL_PRIOR);
  const bits = reinterpret<i32>(mean);
  return ((bits ^ ((bits >> 31) >>> 1)) & ~255) | bin;
}

/** Each key's place is the count of those below it. That takes more steps than a sort, but no branch. */
function orderKeys(count: i32): void {
  const end = KEYS + (count << 2);
  v128.store(end, i32x4.splat(i32.MAX_VALUE));
  for (let at = KEYS; at < end; at += 16) {
    const keys = v128.load(at);
    let places = i32x4.splat(0);
    for (let other = KEYS; other < end; other += 4)
      places = i32x4.sub(places, i32x4.gt_s(keys, v128.load32_splat(other)));
    store<i32>(ORDER + (i32x4.extract_lane(places, 0) << 2), load<u8>(at));
    store<i32>(ORDER + (i32x4.extract_lane(places, 1) << 2), load<u8>(at, 4));
    store<i32>(ORDER + (i32x4.extract_lane(places, 2) << 2), load<u8>(at, 8));
    store<i32>(ORDER + (i32x4.extract_lane(places, 3) << 2), load<u8>(at, 12));
  }
}

/** Likewise for a category, whose levels are sorted by their mean gradient (Fisher, 1958). */
export function scanLevels(histogram: usize, bins: i32, total: v128, best: f32, split: usize): f32 {
  const centre = f32x4.extract_lane(total, 0) / weightOf(total);
  const least = f32x4.splat(LEAST_LEVEL);
  let rare = f32x4.splat(0);
  let count = 0;
  for (let bin = 0; bin < bins; bin++) {
    const cell = v128.load(histogram + (bin << 4));
    const isRare = f32x4.lt(v128.shuffle<f32>(cell, cell, 3, 3, 3, 3), least);
    rare = f32x4.add(rare, v128.and(cell, isRare));
    store<i32>(KEYS + (count << 2), keyOf(cell, centre, bin));
    count += 1 + i32x4.extract_lane(isRare, 0);
  }
  const hasRare = weightOf(rare) >= LEAST_LEVEL;
  if (hasRare) store<i32>(KEYS + (count++ << 2), keyOf(rare, centre, RARE));
  if (count < 2) return best;
  orderKeys(count);
  let left = f32x4.splat(0);
  let rarePlace = count;
  for (let k = 0; k < count; k++) {
    const bin = load<i32>(ORDER + (k << 2));
    if (bin == RARE) rarePlace = k;
    left = f32x4.add(left, bin == RARE ? rare : v128.load(histogram + (bin << 4)));
    v128.store(LEFTS + (k << 4), left);
  }
  const score = scoreCuts(count - 1, f32x4.splat(0), total, SCORES);
  const chance = noise * GAIN_PER_LEVEL * <f32>max(0, count - FREE_LEVELS);
  if (!(score - chance > best)) return best;
  const found = placeOf(score, SCORES);
  const rareMove = hasRare
    ? rarePlace > found
    : weightOf(v128.load(LEFTS + (found << 4))) * 2 < weightOf(total);
  store<i64>(split, 0xffffffff, 8);
  v128.store(split, i32x4.splat(rareMove ? -1 : 0), 16);
  for (let k = 0; k < count; k++) {
    const bin = load<i32>(ORDER + (k << 2));
    if (bin == RARE || k > found == rareMove) continue;
    store<u8>(split + (bin >> 3), load<u8>(split + (bin >> 3), 16) ^ (1 << ((<u8>bin) & 7)), 16);
  }
  return score - chance;
}
