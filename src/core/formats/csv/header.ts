import { columnOf, isComment, typicalRows, type HeadRow } from './head';
import { kindOf, prevailingKind } from '../readings';

export const MOST_COLUMNS_JUDGED = 40;

const isAllWords = (row: HeadRow): boolean =>
  row.texts.slice(0, MOST_COLUMNS_JUDGED).every((cell) => cell === '' || kindOf(cell) === 'word');

/** The columns in which most of these rows hold a number or a date, among the first and the last. */
export function valueColumns(body: HeadRow[]): number[] {
  const all = [...(body.at(0)?.texts.keys() ?? [])];
  return all
    .filter((j) => j < MOST_COLUMNS_JUDGED || j >= all.length - 2)
    .filter((j) => ['number', 'date'].includes(prevailingKind(columnOf(body.slice(0, 20), j))));
}

/** Whether a blank line follows this row but not the next. */
function standsApart(row: HeadRow, below: HeadRow[]): boolean {
  const [first, second, third] = [row, ...below.slice(0, 2)].map(({ line }) => line);
  return second - first > third - second && third - second === 1;
}

/** How many of the first rows are titles or comments. */
export function countPreamble(rows: HeadRow[]): number {
  const typical = typicalRows(rows);
  const span = Math.max(...typical.map((row) => row.span));
  const width = Math.max(...typical.map((row) => row.filled));
  const columns = valueColumns(typical.slice(1));
  const headsValues = (row: HeadRow): boolean => isAllWords(row) && columns.some((j) => row.texts[j]);
  const isPreamble = (row: HeadRow, i: number): boolean => {
    const below = rows.slice(i + 1, i + 11);
    if (below.length === 0) return false;

    if (isComment(row)) return row.span !== span || headsValues(below[0]) || /^#\s/.test(below[0].texts[0]);
    if (headsValues(below[0]) && (!isAllWords(row) || standsApart(row, below))) return true;
    // pandas leaves the names of its index empty.
    if (row.filled >= width || (row.texts[0] === '' && row.span === span)) return false;
    if (row.filled === 1) return kindOf(row.texts[row.span - 1]) !== 'number';
    return below.some((other) => other.filled > row.filled && headsValues(other));
  };
  return rows.findIndex((row, i) => !isPreamble(row, i));
}

/** Names such as 0, 1, 2 from pandas, or years, over rows that do not count up likewise. */
function countsUp(first: HeadRow, body: HeadRow[], columns: number[]): boolean {
  const isRun = (row: HeadRow): boolean => {
    const cells = columns.filter((j) => first.texts[j] !== '').slice(0, MOST_COLUMNS_JUDGED);
    const start = Number(row.texts[cells[0]]);
    return cells.length > 1 && cells.every((j) => row.texts[j] === String(start + j - cells[0]));
  };
  if (!isRun(first) || body.some(isRun)) return false;
  const start = Number(first.texts.find((cell) => /^\d+$/.test(cell)));
  const hasFractions = body.some((row) => columns.every((j) => !/^-?\d+$/.test(row.texts[j] ?? '')));
  return hasFractions || (columns.length > 2 && start === 0) || (start >= 1900 && start < 2100);
}

/** Whether the first row names the columns rather than holding data. */
export function isHeader(first: HeadRow, rest: HeadRow[]): boolean {
  const body = typicalRows(rest);
  if (body.length === 0) return first.texts.some((cell) => kindOf(cell) === 'word') && isMostlyWords(first);
  const columns = valueColumns(body);
  if (columns.length === 0) {
    const recurring = first.texts.filter((cell, j) => cell !== '' && columnOf(body, j).includes(cell));
    const isRepeated = body.some((row) => row.texts.every((cell, j) => cell === first.texts[j]));
    return 2 * recurring.length <= first.filled || (isRepeated && isOnlyRepeat(first, body));
  }
  const kinds = columns.map((j) => kindOf(first.texts[j] ?? ''));
  const namesByDate = kinds.some(
    (kind, k) => kind === 'date' && prevailingKind(columnOf(body, columns[k])) === 'number',
  );
  if (kinds.includes('word') || namesByDate || kinds.every((kind) => kind === 'missing')) return true;
  return first.texts.join() === ',0' || countsUp(first, body, columns);
}

const isMostlyWords = (row: HeadRow): boolean =>
  2 * row.texts.filter((cell) => kindOf(cell) === 'word').length > row.filled;

/** True when the row's cells come again only all together, as a header does in files joined end to end. */
function isOnlyRepeat(first: HeadRow, body: HeadRow[]): boolean {
  const shared = (row: HeadRow): number => row.texts.filter((cell, j) => cell === first.texts[j]).length;
  return first.filled > 1 && body.every((row) => [0, first.texts.length].includes(shared(row)));
}
