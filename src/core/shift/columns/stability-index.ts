// The population stability index, Σ (q − p)·ln(q/p) over bins that hold the shares p in training and q in the test rows.
import { countBelow, quantileOfSorted, sum } from '../../numeric/summary';
import { type PerSide, perSide } from '../../sides';
import { sortedSample } from './bulk';

const BINS = 10;
/** The share that an empty bin is given, whose logarithm would be infinite. */
const LEAST_SHARE = 1e-4;
/** Rarer levels are pooled, or chance alone would give a column of many levels a large index. */
const RARE_LEVEL = 0.01;
/** On this many rows of each side, chance adds about 9·(2/n), or 0.0004. */
const MOST_ROWS = 50_000;

function indexOf(shares: PerSide<number[]>): number {
  const [p, q] = [shares.train, shares.test].map((own) => own.map((share) => Math.max(share, LEAST_SHARE)));
  return sum(p.map((share, bin) => (q[bin] - share) * Math.log(q[bin] / share)));
}

/** Over the training deciles, each closed on the right, and a bin for the gaps. `gaps` are shares of the rows. */
export function numbersStabilityIndex(values: PerSide<Float64Array>, gaps: PerSide<number>): number {
  const sorted = perSide((side) => sortedSample(values[side], MOST_ROWS));
  const deciles = Array.from({ length: BINS - 1 }, (_, k) => quantileOfSorted(sorted.train, (k + 1) / BINS));
  const edges = [...new Set(deciles)];
  return indexOf(
    perSide((side) => {
      const own = sorted[side];
      const ends = [...edges.map((edge) => own.length && countUpTo(own, edge)), own.length];
      const counts = ends.map((end, bin) => end - (ends[bin - 1] ?? 0));
      return [...counts.map((count) => ((1 - gaps[side]) * count) / own.length || 0), gaps[side]];
    }),
  );
}

const countUpTo = (sorted: Float64Array, value: number): number =>
  countBelow(sorted, value + Math.max(Math.abs(value) * Number.EPSILON, Number.MIN_VALUE));

/** `shares` are each level's, of all the rows; what they leave are gaps. */
export function levelsStabilityIndex(shares: PerSide<number[]>): number {
  const isCommon = (level: number): boolean =>
    Math.max(shares.train[level], shares.test[level]) >= RARE_LEVEL;
  return indexOf(
    perSide((side) => [
      ...shares[side].filter((_, level) => isCommon(level)),
      sum(shares[side].filter((_, level) => !isCommon(level))),
      1 - sum(shares[side]),
    ]),
  );
}
