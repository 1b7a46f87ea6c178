import type { TextRange } from '../../findings';
import { kindOf } from '../readings';
import type { TableHead } from '../table-source';
import { columnOf, type HeadRow } from './head';
import { countPreamble, isHeader } from './header';
import { cellRanges, countLineBreaks } from './records';
import { takeSubheaders } from './subheaders';

export interface Columns extends TableHead {
  ranges: TextRange[];
  /** Lines with text above the table. */
  skippedLines: number;
  /** Rows under the header that are skipped. */
  unitsLines: number[];
}

/** R writes no name over its row names, so its header is one cell short of every row. */
function lacksRowName(header: HeadRow, body: HeadRow[]): boolean {
  const width = header.texts.length + 1;
  if (body.length < 2 || !body.every((row) => row.texts.length === width)) return false;
  // An unquoted decimal comma adds a cell too, but leaves a bare number first.
  const isRowName = ({ texts, record }: HeadRow, i: number): boolean =>
    texts[0] === String(i + 1) ||
    (record && record.cells[0].end - record.start > texts[0].length) ||
    kindOf(texts[0]) === 'word';
  const areDistinct = new Set(columnOf(body, 0)).size === body.length;
  return body.some((row) => row.span === width) && areDistinct && body.every(isRowName);
}

const lineAfter = (text: string, { line, record }: HeadRow): number =>
  line + 1 + countLineBreaks(record ? text.slice(record.start, record.cells.at(-1)?.end) : '');

/** Tells titles, header and data apart among the first rows. `headerRows` include those under the header. */
export function findColumns<Row extends HeadRow>(
  rows: Row[],
  headerLine?: number,
  text = '',
): Columns & { headerRows: Row[] } {
  const skippedLines = headerLine ? 0 : countPreamble(rows);
  const [first, ...below] = rows.slice(skippedLines);
  const hasHeader = headerLine === undefined ? isHeader(first, below) : headerLine > 0;
  const repeats = (row: HeadRow, others: HeadRow[]): boolean =>
    others.some(
      ({ texts }) => texts.length === row.texts.length && texts.every((cell, j) => cell === row.texts[j]),
    );
  const rest = below.filter((row) => !hasHeader || !repeats(row, [first]));
  const under = hasHeader ? takeSubheaders(first, rest) : { headings: first.texts.map(() => ''), rows: [] };
  const headerRows = hasHeader ? [first, ...under.rows] : [];
  const body = hasHeader ? rest.filter((row) => !repeats(row, under.rows)) : [first, ...rest];
  const headings = under.headings.map((cell, j) => (j ? cell : cell.replace(/^#\s+/, '')));
  const ranges = first.record ? cellRanges(text, first.record) : [];
  if (hasHeader && first.record && lacksRowName(first, body)) {
    headings.unshift('');
    ranges.unshift({ ...ranges[0], endLine: ranges[0].startLine, endColumn: 0 });
  }
  const fitting = body.filter((row) => row.span <= headings.length);
  const width = Math.max(hasHeader ? first.span : 0, ...fitting.map((row) => row.span));
  const whole = fitting.filter((row) => row.texts.length >= width);
  return {
    headerLine: hasHeader ? first.line : 0,
    headings: headings.slice(0, width),
    ranges: ranges.slice(0, width),
    skippedLines,
    unitsLines: under.rows.map((row) => row.line),
    headerRows,
    dataLine: hasHeader ? lineAfter(text, headerRows[headerRows.length - 1]) : first.line,
    samples: Array.from({ length: width }, (_, j) => columnOf(whole, j)),
  };
}
