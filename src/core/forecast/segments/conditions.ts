// The conditions from which a segment's rule is made: a level, a gap, or one side of a round cut.
import {
  type CategoryColumn,
  countCodes,
  type DataColumn,
  isNumeric,
  type NumberColumn,
} from '../../table/dataset';
import { type BinSource, writeTreeBins } from '../../encoding/tree-inputs';
import { formatDate, formatNumber, quoteColumn } from '../../format';
import { indicesWhere, pick } from '../../numeric/buffers';
import { sortAscending } from '../../numeric/sorting';
import { type PerSide, perSide } from '../../sides';

/** Holds in the bins from `first` to `last`. */
export interface Condition {
  text: string;
  first: number;
  last: number;
}

export interface BinnedColumn {
  name: string;
  /** For any rows of the files. Bin 0 is a gap. */
  sources: PerSide<BinSource>;
  /** For the rows that are searched: the training rows, then the test rows. */
  bins: Uint8Array;
  conditions: Condition[];
}

type Binning = Pick<BinnedColumn, 'sources' | 'conditions'>;

export const MOST_BINS = 32;
/** Each neighbouring pair of these quantiles of the test rows gets one cut between them. */
const QUANTILES = [
  0.01, 0.03, 0.05, 0.08, 0.11, 0.15, 0.2, 0.25, 0.3, 0.37, 0.45, 0.55, 0.63, 0.7, 0.75, 0.8, 0.85, 0.89,
  0.92, 0.95, 0.97, 0.99,
];
const DAY_HOUR_MINUTE_MS = [86_400_000, 3_600_000, 60_000];

/** The number with fewest digits from `low` up to, but not at, `high`. */
export function roundNumber(low: number, high: number): number {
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

function binNumbers({ type, values }: NumberColumn, sample: Uint32Array): Binning {
  const sorted = sortAscending(pick(values.test, sample).filter(Number.isFinite));
  const isDate = type === 'date';
  const cuts = cutsOf(sorted, isDate ? roundDate : roundNumber);
  // A date at the cut belongs to the later side.
  const limits = Float64Array.from(cuts, (cut) => (isDate ? cut - 0.5 : cut));

  const isBit = (value: number): boolean => value === 0 || value === 1 || Number.isNaN(value);
  const isFlag = cuts.length === 1 && values.train.every(isBit) && values.test.every(isBit);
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
  return { sources: perSide((side) => ({ values: values[side], cuts: limits })), conditions };
}

/** The test rows' commonest levels get a bin each, and the rest share the last. */
function binLevels(column: CategoryColumn, rows: PerSide<Uint32Array>): Binning {
  const { levels, codes } = column;
  const counts = countCodes(column, 'test', rows.test).subarray(1);
  const common = [...indicesWhere(levels.length, (code) => counts[code] > 0)]
    .sort((a, b) => counts[b] - counts[a] || (levels[a] < levels[b] ? -1 : 1))
    .slice(0, MOST_BINS - 2);
  const byCode = new Uint8Array(levels.length + 1).fill(MOST_BINS - 1, 1);
  common.forEach((code, k) => (byCode[code + 1] = k + 1));
  const conditions = common.map((code, k) => ({
    text: `= ${levels[code].replaceAll('`', "'")}`,
    first: k + 1,
    last: k + 1,
  }));
  return { sources: perSide((side) => ({ codes: codes[side], binOf: byCode })), conditions };
}

/** The cuts are set on `sample`, some of the test rows. */
export function binColumn(column: DataColumn, rows: PerSide<Uint32Array>, sample: Uint32Array): BinnedColumn {
  const { sources, conditions: own } = isNumeric(column)
    ? binNumbers(column, sample)
    : binLevels(column, rows);
  const bins = new Uint8Array(rows.train.length + rows.test.length);
  writeTreeBins([sources.train], rows.train, bins, 0);
  writeTreeBins([sources.test], rows.test, bins.subarray(rows.train.length), 0);
  const conditions = [...own, { text: 'is empty', first: 0, last: 0 }].map((one) => ({
    ...one,
    text: `${quoteColumn(column.name)} ${one.text}`,
  }));
  return { name: column.name, sources, bins, conditions };
}
