import type { CellObject, Range, WorkBook, WorkSheet } from '@e965/xlsx';
import { InputError } from '../../runtime/errors';
import { listWords } from '../../format';
import { LIMITS } from '../limits';
import type { Cell, RowSource } from '../row-source';
import { isFilled, sheetRows, type SheetRow } from '../sheet';
import { decoding } from '../signatures';
import type { ByteSource } from '../source';
import type { OpenSettings } from '../table-source';
import { quoteCell } from '../wording';
import { readWorkbook, SSF } from './libraries';
import { inflatedWorkbook } from './workbook-archive';

/** Twice Excel's own limit. A row's number costs time even where the rows above it are empty. */
const LAST_ROW = 2 ** 21;

const isDateFormat = (SSF as { is_date: (format: string) => boolean }).is_date;

/** A date counts days from `dayZero`, in milliseconds since 1970. A time of day or a duration becomes seconds. */
function valueOf({ t: type, v: value, z = '' }: CellObject, dayZero: number): Cell {
  if (type === 'e' || type === 'z') return null;
  const format = String(z);
  if (typeof value !== 'number' || !isDateFormat(format)) return value;
  const milliseconds = Math.round(value * 86_400_000);
  const isTime = /\[[hms]+\]/i.test(format) || value < (/[dy]/i.test(format) ? 1 : 32);
  return isTime ? milliseconds / 1000 : new Date(dayZero + milliseconds);
}

/** A merged cell fills its range, but for a title or a note, which has its row to itself. */
function fillMerge(rows: (Cell[] | undefined)[], { s: start, e: end }: Range, width: number): void {
  const first = rows[start.r] ?? [];
  const isAlone = first.filter(isFilled).length === 1 && end.c > start.c;
  if (isAlone || !isFilled(first[start.c])) return;
  for (const cells of rows.slice(start.r, end.r + 1)) {
    for (let j = start.c; cells && j <= end.c && j < width; j++) cells[j] = first[start.c];
  }
}

/** Scripts leave a formula's value out, or write 0 for all and ask Excel to calculate them. */
function uncalculatedIn(book: WorkBook, grid: CellObject[][]): (cell: CellObject) => boolean {
  const isAsked = (book.Workbook as { CalcPr?: { fullCalcOnLoad?: string } } | undefined)?.CalcPr
    ?.fullCalcOnLoad;
  const areAll = /1|true/.test(isAsked ?? '') && grid.every((cells) => cells.every(({ f, v }) => !f || !v));
  return ({ f, F: range, t: type }) => (f ?? range) !== undefined && (areAll || type === 'z');
}

/** The rows that hold something. The library's lists have holes, which `map` keeps. */
function rowsOf(book: WorkBook, name: string): SheetRow[] {
  const sheet = book.Sheets[name] as WorkSheet | undefined;
  const grid = sheet?.['!data'] ?? [];
  const dayZero = book.Workbook?.WBProps?.date1904 ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, 30);
  const isUncalculated = uncalculatedIn(book, grid);
  const rows = grid.map((cells) =>
    cells.map((cell) => (isUncalculated(cell) ? NaN : valueOf(cell, dayZero))),
  );
  const width = Math.min(
    LIMITS.columns,
    rows.reduce((most, cells) => Math.max(most, cells.length), 0),
  );
  for (const range of sheet?.['!merges'] ?? []) fillMerge(rows, range, width);
  // A quoted or escaped sign does not scale the number.
  const isPercent = (cell?: CellObject): boolean =>
    String(cell?.z)
      .replace(/"[^"]*"|\\./g, '')
      .includes('%');
  return rows.flatMap((cells, i) =>
    cells.some(isFilled) ? { cells, line: i + 1, isPercent: (j: number) => isPercent(grid[i][j]) } : [],
  );
}

/** The named sheet, or else the first visible one that has more than one row. */
export async function workbookRows(
  source: ByteSource,
  { sheet: wanted, format }: OpenSettings,
): Promise<RowSource> {
  const { name: file } = source;
  const bytes = await decoding(file, 'a workbook', () => inflatedWorkbook(source));
  const open = (sheets: string | number): WorkBook =>
    readWorkbook(bytes, {
      sheets,
      sheetRows: LAST_ROW,
      dense: true,
      sheetStubs: true,
      cellNF: true,
      cellText: false,
      cellHTML: false,
    });
  return decoding(file, 'a workbook', () => {
    const book = open(wanted ?? 0);
    const sheets = book.SheetNames.filter((_, k) => !book.Workbook?.Sheets?.[k].Hidden);
    const named =
      wanted === undefined
        ? sheets
        : book.SheetNames.filter((name) => name.toLowerCase() === wanted.toLowerCase());
    for (const sheet of named) {
      const rows = rowsOf(sheet in book.Sheets ? book : open(sheet), sheet);
      if (rows.length > 1 || sheet === named.at(-1))
        return sheetRows(file, rows, { sheet, sheets, isSheetAssumed: named.length > 1 }, format.header);
    }
    const message = `${file} has no sheet ${quoteCell(wanted ?? '')}; it has ${listWords(sheets.map(quoteCell), 8)}.`;
    throw new InputError(message, { file });
  });
}
