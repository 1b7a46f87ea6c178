import type { TextRange } from '../findings';
import { decode } from './encoding';
import { LIMITS } from './limits';
import { rangeIn, readRecords } from './records';
import { readBytes } from './source';
import type { Table } from './table';

/** A cell, a whole data row (no column) or a header (no row). */
export interface Spot {
  fileRow?: number;
  column?: number;
}

/** Rows this near one another are fetched in one read. */
const WINDOW_BYTES = 1 << 15;

function headerRange({ file }: Table, column?: number): TextRange {
  const { ranges } = file.layout;
  if (column !== undefined) return ranges[column];
  const { endLine, endColumn } = ranges[ranges.length - 1];
  return { ...ranges[0], endLine, endColumn };
}

function rangeInRow(table: Table, text: string, line: number, column?: number): TextRange {
  const record = readRecords(text, table.file.separator, { line, mostCells: LIMITS.columns }).next().value;
  if (!record) return { startLine: line - 1, startColumn: 0, endLine: line - 1, endColumn: 0 };
  const cell = column === undefined ? undefined : record.cells.at(column);
  const { start, end } = cell ?? { start: 0, end: record.cells[record.cells.length - 1].end };
  return rangeIn(text, record, start, end);
}

/** Reads those rows again, to find their characters. */
export async function locateSpots(table: Table, spots: Spot[]): Promise<TextRange[]> {
  const { source, byteEncoding } = table.file;
  const { offsets, lines } = table.index;
  const rows = [...new Set(spots.flatMap((spot) => spot.fileRow ?? []))].sort((a, b) => a - b);
  const texts = new Map<number, string>();
  let window: { start: number; bytes: Uint8Array } = { start: 0, bytes: new Uint8Array() };
  for (const row of rows) {
    const start = offsets[row];
    const end = Math.min(offsets.at(row + 1) ?? source.size, start + LIMITS.rowBytes);
    if (end > window.start + window.bytes.length) {
      window = { start, bytes: await readBytes(source, start, Math.max(end - start, WINDOW_BYTES)) };
    }
    texts.set(row, decode(window.bytes.subarray(start - window.start, end - window.start), byteEncoding));
  }
  return spots.map(({ fileRow, column }) =>
    fileRow === undefined
      ? headerRange(table, column)
      : rangeInRow(table, texts.get(fileRow) ?? '', lines[fileRow], column),
  );
}
