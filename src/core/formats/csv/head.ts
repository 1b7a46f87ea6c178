import { LIMITS } from '../limits';
import { readRecords, type TextRecord } from './records';

/** A row near the top of a file or a sheet, with what tells a title, a header and data apart. */
export interface HeadRow {
  line: number;
  /** Only text has one. */
  record?: TextRecord;
  /** Trimmed. */
  texts: string[];
  /** How many cells are not empty. */
  filled: number;
  /** How many cells there are up to the last that is not empty. */
  span: number;
}

export type TextRow = Required<HeadRow>;

export function headRow(texts: string[], line: number): HeadRow {
  const span = texts.findLastIndex((cell) => cell !== '') + 1;
  return { line, texts, span, filled: texts.filter((cell) => cell !== '').length };
}

export interface HeadText {
  text: string;
  /** False when the file goes on, so that the last record may be cut. */
  whole: boolean;
  /** Where the records start, and on which line. */
  start: number;
  line: number;
}

export const FEWEST_HEAD_ROWS = 12;
export const MOST_HEAD_ROWS = 200;
const MOST_CELLS = 1500;
/** The search gives up after this many cells in blank rows, since a small archive can hold a hundred million. */
const MOST_BLANK_CELLS = 50_000;

/** The first records that are not blank: enough to guess from, and few enough to cost nothing. */
export function headRows(
  { text, whole, start, line }: HeadText,
  separator: string,
): { rows: TextRow[]; isGivenUp: boolean } {
  const rows: TextRow[] = [];
  let [cells, blanks] = [0, 0];
  for (const record of readRecords(text, separator, { start, line, mostCells: LIMITS.columns })) {
    if (!whole && record.next === text.length && record.cells.length <= LIMITS.columns) break;
    const texts = record.cells.map((cell) => cell.text.trim());
    if (texts.every((cell) => cell === '')) {
      if ((blanks += texts.length) >= MOST_BLANK_CELLS) break;
      continue;
    }
    rows.push({ ...headRow(texts, record.line), record });
    cells += texts.length;
    if (rows.length === MOST_HEAD_ROWS || (cells > MOST_CELLS && rows.length >= FEWEST_HEAD_ROWS)) break;
  }
  return { rows, isGivenUp: blanks >= MOST_BLANK_CELLS };
}

export const isComment = (row: HeadRow): boolean => row.texts[0].startsWith('#');

/** The rows with the commonest count of cells; on a tie, the widest. */
export function typicalRows<Row extends HeadRow>(rows: Row[]): Row[] {
  const plain = rows.filter((row) => !isComment(row));
  const byCount = new Map<number, Row[]>();
  for (const row of plain.length > 0 ? plain : rows) {
    byCount.set(row.texts.length, [...(byCount.get(row.texts.length) ?? []), row]);
  }
  const weight = (group: HeadRow[]): number => group.length * (group[0].texts.length > 1 ? 4 : 1);
  const groups = [...byCount.values()];
  return groups.sort((a, b) => weight(b) - weight(a) || b[0].texts.length - a[0].texts.length)[0] ?? [];
}

export const columnOf = (rows: HeadRow[], column: number): string[] =>
  rows.map((row) => row.texts[column] ?? '');
