// The search for one slice: the best single conditions, each then narrowed by a second where that is clearly better.
import { indicesWhere } from '../../numeric/buffers';
import { Z_90 } from '../../numeric/distributions';
import type { Segment } from '../result';
import { type BinnedColumn, type Condition, MOST_BINS } from './conditions';
import { addByBin, type SliceEstimate, SUMS } from './estimate';

export interface Search {
  columns: BinnedColumn[];
  /** From `termsOf`. Rows are numbered as there. */
  terms: Float64Array;
  estimate: (sums: Float64Array) => SliceEstimate;
  /** All the rows as one slice. */
  whole: SliceEstimate;
  /** The z that chance alone seldom reaches among all rules of one condition, and among all of two. */
  limits: [number, number];
}

export type Rule = { column: BinnedColumn; condition: Condition }[];

interface Candidate {
  rule: Rule;
  slice: SliceEstimate;
  score: number;
}

interface Standing {
  /** What the slice's loss is compared with: the whole test loss, or its own training loss. */
  ratio: number;
  z: number;
  limit: number;
}

export const FEWEST_ROWS = 10;
/** Smaller slices are not worth a line, and larger ones are the rule rather than the exception. */
const [LEAST_SHARE, MOST_SHARE] = [0.02, 0.5];
/** A loss under this many times the rest is not worth a line, however many rows show it. */
const LEAST_RATIO = 1.3;
/** How many first conditions are narrowed, and by what factor a second one must raise the score. */
const [BEAM, LEAST_GAIN] = [3, 1.1];

export function rowsIn(rule: Rule, rows: Uint32Array): Uint32Array {
  return rule.reduce(
    (kept, { column: { bins }, condition: { first, last } }) =>
      indicesWhere(kept.length, (k) => bins[kept[k]] >= first && bins[kept[k]] <= last).map((k) => kept[k]),
    rows,
  );
}

export function sumsOver(terms: Float64Array, rows: Uint32Array): Float64Array {
  const sums = new Float64Array(SUMS);
  for (const row of rows) for (let k = 0; k < SUMS; k++) sums[k] += terms[SUMS * row + k];
  return sums;
}

export function standingOf(
  { whole, limits }: Search,
  slice: SliceEstimate,
  why: Segment['why'],
  conditions = 1,
): Standing {
  const limit = limits[conditions - 1];
  const measured = slice.trainRows >= FEWEST_ROWS;
  // With hardly any training rows there was no noise for the search to pick up.
  if (why === 'worst') {
    const ratio = slice.testLoss / whole.testLoss;
    return { ratio, z: Math.log(ratio) / slice.error, limit: measured ? limit : Z_90 };
  }
  // A few training rows can be easy by luck, so the forecast itself must rise too.
  const rise = measured ? Math.min(slice.testLoss / slice.trainLoss, slice.forecastRise) : 1;
  return {
    ratio: rise / Math.max(1, whole.testLoss / whole.trainLoss),
    z: Math.log(rise) / slice.error,
    limit,
  };
}

export function standsOut({ ratio, z, limit }: Standing): boolean {
  return ratio >= LEAST_RATIO && z >= limit;
}

/** A regression tree's criterion, excess·√(share/(1 − share)), on an excess one standard error below its estimate. */
function scoreOf(search: Search, slice: SliceEstimate, why: Segment['why']): number {
  const share = slice.testRows / search.whole.testRows;
  if (slice.testRows < FEWEST_ROWS || share < LEAST_SHARE || share > MOST_SHARE) return 0;
  const excess = slice.testLoss * (Math.exp(-slice.error) - 1 / standingOf(search, slice, why).ratio);
  return excess * Math.sqrt(share / (1 - share)) || 0;
}

/** For each column, the best condition to add to `rule`, whose rows these are. Best first. */
function extensions(search: Search, rule: Rule, rows: Uint32Array, why: Segment['why']): Candidate[] {
  const { terms } = search;
  const sums = new Float64Array(SUMS);
  const below = new Float64Array(SUMS * (MOST_BINS + 1));
  const found = search.columns.flatMap((column) => {
    below.fill(0);
    addByBin(below, terms, rows, column.bins);
    for (let at = SUMS; at < below.length; at++) below[at] += below[at - SUMS];
    let best: Candidate | undefined;
    for (const condition of column.conditions) {
      for (let k = 0; k < SUMS; k++)
        sums[k] = below[SUMS * (condition.last + 1) + k] - below[SUMS * condition.first + k];
      const slice = search.estimate(sums);
      const score = scoreOf(search, slice, why);
      if (score > (best?.score ?? 0)) best = { rule: [...rule, { column, condition }], slice, score };
    }
    return best ?? [];
  });
  return found.sort((a, b) => b.score - a.score);
}

/** The narrower slice, if it scores clearly higher and the rows that it drops have clearly less loss. */
function narrowed(search: Search, wide: Candidate, rows: Uint32Array, why: Segment['why']): Candidate[] {
  if (standingOf(search, wide.slice, why).z < Z_90) return [];
  const inside = rowsIn(wide.rule, rows);
  const narrow = extensions(search, wide.rule, inside, why).at(0);
  if (!narrow || narrow.score < LEAST_GAIN * wide.score) return [];
  const kept = sumsOver(search.terms, rowsIn(narrow.rule, inside));
  const dropped = search.estimate(sumsOver(search.terms, inside).map((total, k) => total - kept[k]));
  const z =
    Math.log(narrow.slice.testLoss / dropped.testLoss) / Math.hypot(narrow.slice.error, dropped.error);
  return z >= search.limits[0] ? [narrow] : [];
}

/** The rules that stand out among these rows, best first. */
export function searchRules(search: Search, rows: Uint32Array, why: Segment['why']): Rule[] {
  const singles = extensions(search, [], rows, why);
  return [...singles, ...singles.slice(0, BEAM).flatMap((wide) => narrowed(search, wide, rows, why))]
    .filter(({ rule, slice }) => standsOut(standingOf(search, slice, why, rule.length)))
    .sort((a, b) => b.score - a.score)
    .map(({ rule }) => rule);
}
