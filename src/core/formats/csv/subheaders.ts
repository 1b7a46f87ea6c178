// The rows between the header and the data: units, descriptions, or the further levels of pandas' columns.
import { kindOf } from '../readings';
import { columnOf, typicalRows, type HeadRow } from './head';
import { MOST_COLUMNS_JUDGED, valueColumns } from './header';

const MOST_SUBHEADERS = 3;
const FEWEST_ROWS_BELOW = 3;

/** Words or dashes over the numbers, and nothing that the rows below hold too. */
function isSubheader(row: HeadRow, below: HeadRow[]): boolean {
  const columns = valueColumns(typicalRows(below));
  if (columns.length < 2 || below.length < FEWEST_ROWS_BELOW) return false;
  const cells = row.texts.slice(0, MOST_COLUMNS_JUDGED);
  const isBlank = (cell: string): boolean => /^(|-|\[.*\])$/.test(cell);
  const isWord = (cell = ''): boolean => kindOf(cell) === 'word';
  if (cells.every((cell, j) => isBlank(cell) || (columns.includes(j) && isWord(cell)))) return true;
  const data = below.slice(MOST_SUBHEADERS - 1);
  const isOwn = (cell: string, j: number): boolean => isWord(cell) && !columnOf(data, j).includes(cell);
  return (
    columns.every((j) => isWord(row.texts[j])) && cells.every((cell, j) => isBlank(cell) || isOwn(cell, j))
  );
}

/** Under several levels of names, pandas gives the names of its index a row of their own. */
const namesIndex = (row: HeadRow, above: HeadRow): boolean =>
  row.span < above.span &&
  row.texts
    .slice(0, row.span)
    .every((cell, j) => kindOf(cell) === 'word' && (j === 0 || above.texts[j] === ''));

/** Takes those rows off `rest`. A name that repeats is told apart by the words under it. */
export function takeSubheaders<Row extends HeadRow>(
  header: Row,
  rest: Row[],
): { headings: string[]; rows: Row[] } {
  let headings = header.texts;
  const rows: Row[] = [];
  while (rest.length > 0 && rows.length < MOST_SUBHEADERS) {
    const [row] = rest;
    if (rows.length > 0 && header.texts[0] === '' && namesIndex(row, header)) {
      headings = headings.map((name, j) => (j < row.span ? row.texts[j] : name));
    } else if (isSubheader(row, rest.slice(1))) {
      const isVague = (name: string, all: string[]): boolean => all.indexOf(name) !== all.lastIndexOf(name);
      headings = headings.map((name, j, all) =>
        isVague(name, all) ? `${name} ${row.texts[j] ?? ''}`.trim() : name,
      );
    } else break;
    rows.push(...rest.splice(0, 1));
  }
  return { headings, rows };
}
