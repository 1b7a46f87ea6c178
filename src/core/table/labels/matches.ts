// The ways in which a file's labels may belong to rows: by a key, by `row`, or by position.
import { InputError } from '../../runtime/errors';
import { quoteCell } from '../../formats/wording';
import { isIdName } from '../roles/identifiers';
import { heldRowFinder } from '../rows/row-origins';
import { align, type Aligned, type ColumnPair, isMeasurement, variety } from './column-pairs';
import { wholeKeys } from './keys';
import type { LabelTable, RowTable, TextColumn } from './text-table';

export const NO_ROW = -1;
export const SEVERAL_ROWS = -2;
/** A table seldom has more columns that could each be its key. */
const MOST_KEYS = 3;

export interface Match {
  basis: 'key' | 'row' | 'position';
  key: ColumnPair[];
  /** What `row` counts from. */
  from?: number;
  /** For each data row of the labels: the rows' data row, `NO_ROW` or `SEVERAL_ROWS`. */
  rows: Int32Array;
  /** Where labels are shared: for each data row, the first with its key. */
  firstAlike?: Int32Array;
}

export function byKey(key: ColumnPair[], parts: Aligned[], table: RowTable): Match {
  const [own, theirs] = [
    wholeKeys(parts.map((part) => part.own)),
    wholeKeys(parts.map((part) => part.theirs)),
  ];
  const rowOf = new Map<string, number>();
  for (const row of table.fileRow) {
    if (!rowOf.has(theirs[row])) rowOf.set(theirs[row], row);
    else if (!table.sharesLabels || variety(key[0].theirs) < 0.05 || !isIdName(key[0].theirs.name))
      rowOf.set(theirs[row], SEVERAL_ROWS);
  }
  rowOf.delete('');
  const rowsOf = (keys: string[]): Int32Array => Int32Array.from(keys, (each) => rowOf.get(each) ?? NO_ROW);
  if (!table.sharesLabels) return { basis: 'key', key, rows: rowsOf(own) };
  const [rows, firstAlike] = [rowsOf(own), rowsOf(theirs)];
  // A key that both files repeat does not say which label is whose.
  const seen = new Set<number>();
  const shared = new Set(firstAlike.filter((first, row) => first !== row));
  return {
    basis: 'key',
    key,
    firstAlike,
    rows: rows.map((row) =>
      row >= 0 && shared.has(row) && seen.size === seen.add(row).size ? SEVERAL_ROWS : row,
    ),
  };
}

/** Adds columns to `first` for as long as they tell apart rows, or labels, that are still alike. */
async function completed(first: ColumnPair, others: ColumnPair[], table: RowTable): Promise<Match> {
  const [key, parts] = [[first], [await align(first)]];
  const repeats = (aligned: Aligned[]): number => {
    const theirs = wholeKeys(aligned.map((part) => part.theirs));
    return [wholeKeys(aligned.map((part) => part.own)), Array.from(table.fileRow, (row) => theirs[row])]
      .map((keys) => keys.filter((each) => each !== ''))
      .reduce((total, keys) => total + keys.length - new Set(keys).size, 0);
  };
  let left = parts[0].overlap > 0 ? repeats(parts) : 0;
  for (const pair of others) {
    if (left === 0) break;
    const part = await align(pair);
    const fewer = part.overlap > 0.5 ? repeats([...parts, part]) : left;
    if (fewer < left) [left] = [fewer, key.push(pair), parts.push(part)];
  }
  return byKey(key, parts, table);
}

/** The usual case, which needs no look-up: both files list the same ids in the same order. */
export async function byEqualIds(pairs: ColumnPair[], table: RowTable): Promise<Match[]> {
  const pair = pairs.at(0);
  if (!pair || !isIdName(pair.theirs.name) || variety(pair.theirs) < 0.9) return [];
  const [own, theirs] = [await pair.own.cells(), await pair.theirs.cells()];
  if (own.length !== table.lines.length || own.some((id, at) => id !== theirs[at])) return [];
  return [{ basis: 'key', key: [pair], rows: Int32Array.from(own, (_, at) => at) }];
}

/** `pairs` has the likeliest key first. */
export async function byEachKey(pairs: ColumnPair[], table: RowTable): Promise<Match[]> {
  const mayStandAlone = ({ theirs }: ColumnPair): boolean => !isMeasurement(theirs) && variety(theirs) > 0.9;
  const matches: Match[] = [];
  let rest = pairs;
  while (rest.length > 0 && matches.length < MOST_KEYS) {
    const [first, ...others] = rest;
    matches.push(await completed(first, others, table));
    // An id may be a labelling tool's own, and the true key stand after it.
    rest = mayStandAlone(first) && others.some(({ theirs }) => !isMeasurement(theirs)) ? others : [];
  }
  return matches;
}

/** From 0 as the exports count; and, where every line then has a row, from 1 as R does and from 2 as a sheet does. */
export async function byRowNumber(column: TextColumn, labels: LabelTable, table: RowTable): Promise<Match[]> {
  const numbers = (await column.cells()).map((text, at) => {
    if (text === '') return NaN;
    if (Number.isInteger(Number(text)) && Number(text) >= 0) return Number(text);
    const [file, line] = [labels.file, labels.lines[at]];
    throw new InputError(
      `\`row\` counts the rows from 0, but is ${quoteCell(text)} on line ${line} of ${file}.`,
      { file, line },
    );
  });
  const held = heldRowFinder(table);
  return [0, 1, 2]
    .filter((from) => from === 0 || !numbers.some((row) => row < from || row - from >= table.total))
    .map((from) => ({
      basis: 'row',
      key: [],
      from,
      rows: Int32Array.from(numbers, (row) => (row - from < table.total ? held(row - from) : NO_ROW)),
    }));
}

/** Row for row with the whole file, or with the rows used. A blank line is a missing label, if the counts then agree. */
export function byPosition({ lines, firstLine, mayBeHeadedByZero }: LabelTable, table: RowTable): Match[] {
  const held = heldRowFinder(table);
  const orders = [{ count: table.total, rowAt: held }];
  if (!table.rowNumbers) orders.push({ count: table.fileRow.length, rowAt: (at) => table.fileRow[at] });
  const placings = [(at: number): number => at, (at: number): number => lines[at] - firstLine];
  if (mayBeHeadedByZero) placings.push((at) => at - 1);
  for (const place of placings) {
    const order = orders.find(({ count }) => count === place(lines.length - 1) + 1);
    if (order)
      return [
        {
          basis: 'position',
          key: [],
          rows: Int32Array.from(lines, (_, at) => (place(at) < 0 ? NO_ROW : order.rowAt(place(at)))),
        },
      ];
  }
  return [];
}
