// The conditions from which a segment's rule is made: a level, a gap, or one side of a round cut.
import { type CategoryColumn, type DataColumn, isNumeric, type NumberColumn } from '../../table/dataset';
import { formatDate, formatNumber, quoteColumn } from '../../format';
import { concatenate, pick } from '../../numeric/buffers';
import { countBelow } from '../../numeric/summary';
import type { PerSide } from '../../sides';

/** Holds in the bins from `first` to `last`. */
export interface Condition {
  text: string;
  first: number;
  last: number;
}

export interface BinnedColumn {
  name: string;
  /** For the training rows, then the test rows. Bin 0 is a gap. */
  bins: Uint8Array;
  conditions: Condition[];
}

export const MOST_BINS = 32;
/** Each neighbouring pair of these quantiles of the test rows gets one cut between them. */
const QUANTILES = [
  0.01, 0.03, 0.05, 0.08, 0.11, 0.15, 0.2, 0.25, 0.3, 0.37, 0.45, 0.55, 0.63, 0.7, 0.75, 0.8, 0.85, 0.89,
  0.92, 0.95, 0.97, 0.99,
];
const DAY_HOUR_MINUTE_MS = [86_400_000, 3_600_000, 60_000];

/** The number with fewest digits from `low` up to, but not at, `high`. */
function roundNumber(low: number, high: number): number {
  for (let power = Math.ceil(Math.log10(Math.max(-low, high))), tries = 0; tries < 15; power--, tries++) {
    for (const step of [10 ** power, 10 ** power / 2]) {
      const cut = +(Math.ceil(low / step) * step).toPrecision(15) + 0;
      if (cut >= low && cut < high) return cut;
    }
  }
  return low;
}

/** The start of a year, month, day, hour or minute after `low` and no later than `high`. */
function roundDate(low: number, high: number): number {
  const date = new Date(high);
  const starts = [0, date.getUTCMonth()].map((month) => Date.UTC(date.getUTCFullYear(), month));
  const finer = DAY_HOUR_MINUTE_MS.map((step) => Math.floor(high / step) * step);
  return [...starts, ...finer].find((start) => start > low && start <= high) ?? high;
}

function cutsOf(sorted: Float64Array, round: (low: number, high: number) => number): number[] {
  const edges = [...new Set(QUANTILES.map((share) => sorted[Math.floor(share * sorted.length)]))];
  return edges.slice(1).map((high, k) => round(edges[k], high));
}

function binNumbers(
  { name, type, values }: NumberColumn,
  rows: PerSide<Uint32Array>,
  sample: Uint32Array,
): BinnedColumn {
  const sorted = pick(values.test, sample).filter(Number.isFinite).sort();
  const isDate = type === 'date';
  const cuts = cutsOf(sorted, isDate ? roundDate : roundNumber);
  // A date at the cut belongs to the later side.
  const limits = Float64Array.from(cuts, (cut) => (isDate ? cut - 0.5 : cut));
  const all = concatenate(pick(values.train, rows.train), pick(values.test, rows.test));
  const bins = new Uint8Array(all.length);
  for (let i = 0; i < all.length; i++) if (!Number.isNaN(all[i])) bins[i] = 1 + countBelow(limits, all[i]);

  const isFlag = cuts.length === 1 && all.every((value) => value === 0 || value === 1 || Number.isNaN(value));
  const sides = (cut: number): string[] => {
    if (isDate) return [`before ${formatDate(cut)}`, `from ${formatDate(cut)}`];
    return isFlag ? ['= 0', '= 1'] : [`≤ ${formatNumber(cut, 15)}`, `> ${formatNumber(cut, 15)}`];
  };
  const conditions = cuts.flatMap((cut, k) => {
    const [below, above] = sides(cut);
    return [
      { text: below, first: 1, last: k + 1 },
      { text: above, first: k + 2, last: cuts.length + 1 },
    ];
  });
  return { name, bins, conditions };
}

/** The test rows' commonest levels get a bin each, and the rest share the last. */
function binLevels({ name, levels, codes }: CategoryColumn, rows: PerSide<Uint32Array>): BinnedColumn {
  const counts = new Map<number, number>();
  for (const row of rows.test) counts.set(codes.test[row], (counts.get(codes.test[row]) ?? 0) + 1);
  counts.delete(-1);
  const common = [...counts].sort((a, b) => b[1] - a[1]).slice(0, MOST_BINS - 2);
  const binOf = new Map([[-1, 0], ...common.map(([code], k): [number, number] => [code, k + 1])]);
  const all = concatenate(pick(codes.train, rows.train), pick(codes.test, rows.test));
  const bins = new Uint8Array(all.map((code) => binOf.get(code) ?? MOST_BINS - 1));
  const conditions = common.map(([code], k) => ({
    text: `= ${levels[code].replaceAll('`', "'")}`,
    first: k + 1,
    last: k + 1,
  }));
  return { name, bins, conditions };
}

/** The cuts are set on `sample`, some of the test rows. */
export function binColumn(column: DataColumn, rows: PerSide<Uint32Array>, sample: Uint32Array): BinnedColumn {
  const binned = isNumeric(column) ? binNumbers(column, rows, sample) : binLevels(column, rows);
  const conditions = [...binned.conditions, { text: 'is empty', first: 0, last: 0 }];
  return {
    ...binned,
    conditions: conditions.map((one) => ({ ...one, text: `${quoteColumn(column.name)} ${one.text}` })),
  };
}
