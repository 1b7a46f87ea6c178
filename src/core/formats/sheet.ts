// The table in a sheet. Its titles, header and totals are found as in a CSV, and its cells keep their types.
import { InputError } from '../runtime/errors';
import { findColumns } from './csv/columns';
import { footerKind, MOST_FOOTER_LINES } from './csv/footer';
import { headRow, MOST_HEAD_ROWS } from './csv/head';
import { checkWidth } from './limits';
import { uniqueNames } from './names';
import { textOf, type Cell, type ColumnInfo, type RowSource } from './row-source';
import type { FileFacts } from './table-source';

export interface SheetRow {
  /** NaN stands for a formula that has no value. */
  cells: Cell[];
  line: number;
  isPercent: (column: number) => boolean;
}

export const isFilled = (cell: Cell): boolean =>
  typeof cell === 'string' ? cell.trim() !== '' : (cell ?? null) !== null && !Number.isNaN(cell);

const textsOf = ({ cells }: SheetRow, length: number): string[] =>
  Array.from({ length }, (_, j) => textOf(cells[j]).trim());

/** Takes totals and notes off the end of `rows`. */
function takeFooter(rows: SheetRow[], samples: string[][]): { totalsLine?: number; footerLine?: number } {
  const kinds: string[] = [];
  for (const row of rows.slice(1).slice(-MOST_FOOTER_LINES).reverse()) {
    const kind = footerKind(textsOf(row, samples.length), samples, kinds.length);
    if (!kind) break;
    kinds.unshift(kind);
  }
  if (kinds.length === MOST_FOOTER_LINES) return {};
  const lines = rows.splice(rows.length - kinds.length).map(({ line }) => line);
  return { totalsLine: kinds[0] === 'totals' ? lines.shift() : undefined, footerLine: lines.at(0) };
}

/** Only numbers need declaring, so that no decimal mark is sought in them. */
function columnOf(name: string, j: number, rows: SheetRow[]): ColumnInfo {
  const filled = rows.filter(({ cells }) => isFilled(cells[j]));
  const numbers = filled.filter(({ cells }) => typeof cells[j] === 'number');
  return {
    name,
    type: numbers.length === filled.length ? 'number' : undefined,
    isPercent: numbers.at(0)?.isPercent(j),
  };
}

export function sheetRows(name: string, all: SheetRow[], facts: FileFacts, header?: number): RowSource {
  const first = all.filter(({ line }) => line >= (header ?? 0)).slice(0, MOST_HEAD_ROWS);
  if (first.length === 0) throw new InputError(`${name} is empty.`, { file: name });
  const span = Math.max(...first.map(({ cells }) => cells.findLastIndex(isFilled) + 1));
  checkWidth(name, span);
  const headRows = first.map((row) => headRow(textsOf(row, span), row.line));
  const { headings, samples, headerLine, dataLine, headerRows, skippedLines, unitsLines } = findColumns(
    headRows,
    header,
  );
  const isData = ({ cells, line }: SheetRow): boolean =>
    line >= dataLine &&
    cells.slice(0, headings.length).some(isFilled) &&
    !headerRows.some(({ texts }) => texts.every((text, j) => text === textOf(cells[j]).trim()));
  const rows = all.filter(isData);
  const { totalsLine, footerLine } = takeFooter(rows, samples);
  const lines = rows.map(({ line }) => line);
  const uncalculated = uniqueNames(headings).filter((_, j) =>
    rows.some(({ cells }) => Number.isNaN(cells[j])),
  );
  return {
    name,
    kind: 'xlsx',
    columns: headings.map((heading, j) => columnOf(heading, j, rows)),
    rows: rows.length,
    head: { headerLine, dataLine },
    facts: { ...facts, skippedLines, unitsLines, footerLine, uncalculated },
    totalsLine,
    scan: () => [{ rows: rows.length, lines, column: (j) => rows.map(({ cells }) => cells[j]) }],
  };
}
