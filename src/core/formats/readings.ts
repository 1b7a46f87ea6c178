import { parseDate, type DateOrder } from './dates';
import { isMissing, parseNumber, type DecimalMark } from './numbers';
import { CLOCK_UNITS, parseSeconds, splitUnit } from './quantities';
import { parseUnixTime } from './unix-time';

/** `unit` is dropped from each number; one of `CLOCK_UNITS` reads times as seconds. `unixUnit` is a count's milliseconds. */
export type ValueReading =
  { type: 'number'; way: DecimalMark; unit?: string } | { type: 'date'; way: DateOrder; unixUnit?: number };

/** How a column's cells become values. `verbatim` keeps every cell, where `category` keeps each level once. */
export type Reading = ValueReading | { type: 'category' | 'verbatim' };

export interface ColumnRequest {
  index: number;
  reading: Reading;
  /** More spellings of a missing value, in lower case. */
  missing?: string[];
}

export type CellKind = 'missing' | 'number' | 'date' | 'word';

export function parseValue(text: string, reading: ValueReading): number {
  if (reading.type === 'date') {
    const time = reading.unixUnit ? parseUnixTime(text, reading.unixUnit) : NaN;
    return Number.isNaN(time) ? parseDate(text, reading.way) : time;
  }
  const { way, unit } = reading;
  const number = parseNumber(text, way);
  if (unit === undefined || !Number.isNaN(number)) return number;
  if (CLOCK_UNITS.includes(unit)) return parseSeconds(text, unit);
  const quantity = splitUnit(text);
  return quantity?.unit === unit ? parseNumber(quantity.number, way) : NaN;
}

/** The same type, with the other decimal mark or the other order of day and month. */
export function otherWay(reading: ValueReading): ValueReading {
  return reading.type === 'number'
    ? { ...reading, way: reading.way === 'point' ? 'comma' : 'point' }
    : { ...reading, way: reading.way === 'mdy' ? 'dmy' : 'mdy' };
}

const PLAIN_NUMBER = /^-?\d{1,30}([.,]\d+)?$/;

/** What a trimmed cell could be, read in any way. */
export function kindOf(text: string): CellKind {
  if (PLAIN_NUMBER.test(text)) return 'number';
  if (isMissing(text)) return 'missing';
  if (!/[\d０-９]/.test(text)) return 'word';
  if (!Number.isNaN(parseNumber(text, 'point')) || !Number.isNaN(parseNumber(text, 'comma'))) return 'number';
  return Number.isNaN(parseDate(text, 'mdy')) && Number.isNaN(parseDate(text, 'dmy')) ? 'word' : 'date';
}

/** The kind of most of the cells that are not missing. */
export function prevailingKind(cells: string[]): CellKind {
  const counts = { missing: 0, number: 0, date: 0, word: 0 };
  const kinds = new Map([...new Set(cells)].map((cell) => [cell, kindOf(cell)]));
  for (const cell of cells) counts[kinds.get(cell) as CellKind]++;
  const filled = cells.length - counts.missing;
  if (filled === 0) return 'missing';
  if (2 * counts.number > filled) return 'number';
  return 2 * counts.date > filled ? 'date' : 'word';
}

const CLEAR_LEAD = 3;

/** How many more cells can be read only in this way than only in the other, up to a clear lead. */
export function votesFor(reading: ValueReading, cells: string[]): number {
  const other = otherWay(reading);
  let votes = 0;
  for (const cell of cells) {
    votes += Number(Number.isNaN(parseValue(cell, other))) - Number(Number.isNaN(parseValue(cell, reading)));
    if (Math.abs(votes) === CLEAR_LEAD) break;
  }
  return votes;
}
