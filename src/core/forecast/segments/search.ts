// The search for one slice: the best single conditions, each then narrowed by a second where that is clearly better.
import { writeTreeBins } from '../../encoding/tree-inputs';
import { Z_90 } from '../../numeric/distributions';
import type { Side } from '../../sides';
import type { Segment } from '../result';
import { type BinnedColumn, type Condition, MOST_BINS } from './conditions';
import { addByBin, FEWEST_ROWS, type SliceEstimate, SUMS } from './estimate';

export interface Search {
  columns: BinnedColumn[];
  /** From `termsOf`. Rows are numbered as there. */
  terms: Float64Array;
  estimate: (sums: Float64Array) => SliceEstimate;
  /** The sums over all the rows, and those rows as one slice. */
  totals: Float64Array;
  whole: SliceEstimate;
  /** The z that chance alone seldom reaches among all rules of one condition, and among all of two. */
  limits: [number, number];
}

export type Rule = { column: BinnedColumn; condition: Condition }[];

/** What a search is for. A plain slice has one condition, and may hold most of the rows. */
export type Goal = Segment['why'] | 'plain';

interface Candidate {
  rule: Rule;
  slice: SliceEstimate;
  standing: Standing;
  score: number;
}

interface Standing {
  /** What the slice's loss is compared with: that of the other test rows, or its own training loss. */
  ratio: number;
  z: number;
  limit: number;
}

/** Smaller slices are not worth a line, and larger ones are the rule rather than the exception. */
const [LEAST_SHARE, MOST_SHARE, MOST_PLAIN_SHARE] = [0.02, 1 / 2, 2 / 3];
/** A loss under this many times the rest is not worth a line, however many rows show it. */
const LEAST_RATIO = 1.3;
/** How many first conditions are narrowed, and by what factor a second one must raise the score. */
const [BEAM, LEAST_GAIN] = [3, 1.1];

/** Those of the rows whose bin, at the same place in `bins`, meets the condition. */
function meeting({ first, last }: Condition, bins: Uint8Array, rows: Uint32Array): Uint32Array {
  const kept = new Uint32Array(rows.length);
  let count = 0;
  for (let k = 0; k < rows.length; k++) {
    kept[count] = rows[k];
    // The sign bit of either difference rules the row out, with no branch to guess wrong.
    count += 1 - (((bins[k] - first) | (last - bins[k])) >>> 31);
  }
  return kept.slice(0, count);
}

/** The rows are numbered as those that are searched or, given a `side`, as that file's. */
export function rowsIn(rule: Rule, rows: Uint32Array, side?: Side): Uint32Array {
  return rule.reduce((kept, { column, condition }) => {
    const bins = new Uint8Array(kept.length);
    writeTreeBins([side ? column.sources[side] : { bins: column.bins }], kept, bins, 0);
    return meeting(condition, bins, kept);
  }, rows);
}

export function sumsOver(terms: Float64Array, rows: Uint32Array): Float64Array {
  const sums = new Float64Array(SUMS);
  for (let i = 0; i < rows.length; i++) for (let k = 0; k < SUMS; k++) sums[k] += terms[SUMS * rows[i] + k];
  return sums;
}

export function standingOf(
  { estimate, totals, whole, limits }: Search,
  sums: Float64Array,
  goal: Goal,
  conditions = 1,
): Standing {
  const [slice, limit] = [estimate(sums), limits[conditions - 1]];
  const measured = slice.knownRows >= FEWEST_ROWS;
  // With hardly any known rows there was no noise for the search to pick up.
  if (goal !== 'rise') {
    const rest = estimate(totals.map((total, k) => total - sums[k]));
    const ratio = slice.testLoss / rest.testLoss;
    return {
      ratio,
      z: Math.log(ratio) / Math.hypot(slice.error, rest.error),
      limit: measured ? limit : Z_90,
    };
  }
  // A few training rows can be easy by luck, so the forecast itself must rise too.
  const rise = measured ? Math.min(slice.testLoss / slice.knownLoss, slice.forecastRise) : 1;
  return {
    ratio: rise / Math.max(1, whole.testLoss / whole.knownLoss),
    z: Math.log(rise) / slice.error,
    limit,
  };
}

export function standsOut({ ratio, z, limit }: Standing): boolean {
  return ratio >= LEAST_RATIO && z >= limit;
}

/** A regression tree's criterion, excess·√(share/(1 − share)), on an excess one standard error below its estimate. */
function scoreOf(search: Search, sums: Float64Array, goal: Goal): number {
  const [slice, { whole }] = [search.estimate(sums), search];
  const [share, mass] = [slice.testRows / whole.testRows, slice.testSize / whole.testSize];
  if (slice.testRows < FEWEST_ROWS || share < LEAST_SHARE) return 0;
  if (share > (goal === 'plain' ? MOST_PLAIN_SHARE : MOST_SHARE) || !(mass < 1)) return 0;
  const usual = goal === 'rise' ? slice.testLoss / standingOf(search, sums, goal).ratio : whole.testLoss;
  return (slice.testLoss * Math.exp(-slice.error) - usual) * Math.sqrt(mass / (1 - mass)) || 0;
}

/** For each column, the best condition to add to `rule`, whose rows these are. Best first. */
function extensions(search: Search, rule: Rule, rows: Uint32Array, goal: Goal): Candidate[] {
  const sums = new Float64Array(SUMS);
  const below = new Float64Array(SUMS * (MOST_BINS + 1));
  const found = search.columns.flatMap((column) => {
    below.fill(0);
    addByBin(below, search.terms, rows, column.bins);
    for (let at = SUMS; at < below.length; at++) below[at] += below[at - SUMS];
    let best: Candidate | undefined;
    for (const condition of column.conditions) {
      for (let k = 0; k < SUMS; k++)
        sums[k] = below[SUMS * (condition.last + 1) + k] - below[SUMS * condition.first + k];
      const score = scoreOf(search, sums, goal);
      if (!(score > (best?.score ?? 0))) continue;
      const standing = standingOf(search, sums, goal, rule.length + 1);
      best = { rule: [...rule, { column, condition }], slice: search.estimate(sums), standing, score };
    }
    return best ?? [];
  });
  return found.sort((a, b) => b.score - a.score);
}

/** The narrower slice, if it scores clearly higher and the rows that it drops have clearly less loss. */
function narrowed(search: Search, wide: Candidate, rows: Uint32Array, goal: Goal): Candidate[] {
  if (wide.standing.z < Z_90) return [];
  const inside = rowsIn(wide.rule, rows);
  const narrow = extensions(search, wide.rule, inside, goal).at(0);
  if (!narrow || narrow.score < LEAST_GAIN * wide.score) return [];
  const kept = sumsOver(search.terms, rowsIn(narrow.rule, inside));
  const dropped = search.estimate(sumsOver(search.terms, inside).map((total, k) => total - kept[k]));
  const z =
    Math.log(narrow.slice.testLoss / dropped.testLoss) / Math.hypot(narrow.slice.error, dropped.error);
  return z >= search.limits[0] ? [narrow] : [];
}

/** The rules that stand out among these rows, best first. */
export function searchRules(search: Search, rows: Uint32Array, goal: Goal): Rule[] {
  const singles = extensions(search, [], rows, goal);
  const wide = goal === 'plain' ? [] : singles.slice(0, BEAM);
  return [...singles, ...wide.flatMap((one) => narrowed(search, one, rows, goal))]
    .filter(({ standing }) => standsOut(standing))
    .sort((a, b) => b.score - a.score)
    .map(({ rule }) => rule);
}
