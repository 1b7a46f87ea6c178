// What pandas notes in Parquet and Arrow files, beside the columns.
import { parseLooseJson } from '../json-lines';
import type { RowBlock, RowSource } from '../row-source';

interface RangeIndex {
  name: string | number | null;
  start: number;
  stop: number;
  step: number;
}

interface PandasNotes {
  columns?: { field_name: string; pandas_type: string }[];
  index_columns?: (string | RangeIndex)[];
}

export const pandasNotes = (json = '{}'): PandasNotes => parseLooseJson(json) as PandasNotes;

/** An index of consecutive numbers is stored only in the notes, which pandas too ignores if their length is wrong. */
export async function withRangeIndex(
  source: RowSource,
  { index_columns: indexes = [] }: PandasNotes,
): Promise<RowSource> {
  const range = indexes.find((index) => typeof index !== 'string');
  if (typeof range?.name !== 'string' || source.columns.some(({ name }) => name === range.name))
    return source;
  const { name, start, stop, step } = range;
  let rows = source.rows ?? 0;
  if (source.rows === undefined) for await (const block of source.scan()) rows += block.rows;
  if (rows !== Math.ceil((stop - start) / step)) return source;
  async function* scan(mostRows?: number): AsyncGenerator<RowBlock> {
    let before = 0;
    for await (const block of source.scan(mostRows)) {
      const first = start + step * before;
      const index = (): Float64Array => new Float64Array(block.rows).map((_, row) => first + step * row);
      yield { ...block, column: (j) => (j === 0 ? index() : block.column(j - 1)) };
      before += block.rows;
    }
  }
  return { ...source, columns: [{ name, type: 'number' }, ...source.columns], rows, scan };
}

const DAY = 86_400_000;
const MONTHS = 'JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC'.split(' ');
const WEEKDAYS = 'SUN MON TUE WED THU FRI SAT'.split(' ');
/** In milliseconds, under the names of pandas 1 and of later versions. */
const PERIODS: Partial<Record<string, number>> = {
  ...{ D: DAY, H: 3_600_000, T: 60_000, S: 1000, L: 1, U: 1e-3, N: 1e-6 },
  ...{ h: 3_600_000, min: 60_000, s: 1000, ms: 1, us: 1e-3, ns: 1e-6 },
};

/** When a period starts. It is stored as a count from 1970, and `Q-MAR` means quarters of a year that ends in March. */
export function periodStart(frequency: string): (count: number) => number {
  const [unit, end = 'DEC'] = frequency.replace(/^\d+/, '').split('-');
  const months = { Y: 12, A: 12, Q: 3, M: 1 }[unit];
  if (months) return (count) => Date.UTC(1970, months * count + MONTHS.indexOf(end) - 11);
  if (unit === 'W') return (count) => DAY * (7 * count - 10 + WEEKDAYS.indexOf(end));
  if (unit === 'B') return (count) => DAY * (count + 2 * Math.floor((count + 3) / 5));
  return (count) => count * (PERIODS[unit] ?? NaN);
}
