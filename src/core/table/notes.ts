import { FINDINGS_PER_CODE, type DraftFinding, type Finding, type Place } from '../findings';
import { formatCount } from '../format';
import { uniqueNames } from '../formats/names';
import type { Table } from '../formats/table';
import type { Spot } from '../formats/table-source';

export type SourceName = Place['source'];

export interface InputFile {
  source: SourceName;
  table: Table;
}

/** One column of one file. */
export interface Slot extends InputFile {
  index: number;
  /** For a labels file: its row for each training row, or -1. */
  alignment?: Int32Array;
}

export interface FileSpot extends InputFile, Spot {
  /** The column's name in the dataset. */
  name?: string;
}

export type Note = DraftFinding<FileSpot>;

export function headerOf({ source, table, index }: Slot, name: string): FileSpot {
  return { source, table, column: index, name };
}

/** `row` counts the rows of the slot's own table. */
export function cellOf(slot: Slot, name: string, row: number): FileSpot {
  return { ...headerOf(slot, name), fileRow: slot.table.index.fileRow[row] };
}

/** A place's data row. With no `row`, the one that starts on its line or, failing that, the last before it. */
export function spotAt(file: InputFile, { line, row }: Pick<Place, 'line' | 'row'>): FileSpot {
  const { lines, rowNumbers } = file.table.index;
  if (row === undefined) return { ...file, fileRow: lines.findLastIndex((start) => start <= line) };
  return { ...file, fileRow: rowNumbers ? rowNumbers.indexOf(row) : row < lines.length ? row : -1 };
}

/** With no text to point into, a row is named by its number, and in a folder by its part too. */
function placeWithoutText({ table, fileRow }: FileSpot): Pick<Place, 'line' | 'row'> {
  if (fileRow === undefined) return { line: Math.max(1, table.head.headerLine) };
  const { lines, rowNumbers } = table.index;
  return { line: lines[fileRow], row: rowNumbers?.[fileRow] ?? fileRow, ...table.source.partOf?.(fileRow) };
}

export async function locateAll(spots: FileSpot[]): Promise<Place[]> {
  const places = new Array<Place>(spots.length);
  for (const table of new Set(spots.map((spot) => spot.table))) {
    const positions = [...spots.keys()].filter((i) => spots[i].table === table);
    const ranges = await table.source.locate?.(positions.map((i) => spots[i]));
    positions.forEach((position, k) => {
      const { source, name } = spots[position];
      const column = name === undefined ? {} : { column: name };
      const file = { file: table.name, source };
      places[position] = ranges
        ? { ...file, line: ranges[k].startLine + 1, ...column, range: ranges[k] }
        : { ...file, ...placeWithoutText(spots[position]), ...column };
    });
  }
  return places;
}

/** A row's cells as its file has them; none where the spot is no row. */
export async function readRowAt({
  table,
  fileRow = -1,
}: FileSpot): Promise<{ columns: string[]; values: string[] }> {
  const columns = uniqueNames(table.head.headings);
  const cells = fileRow < 0 ? [] : await table.source.readRow(fileRow);
  return { columns, values: columns.map((_, j) => cells.at(j) ?? '') };
}

/** Takes turns among the columns and files, so that one bad column cannot hide the others. */
function fairShare(notes: Note[], count: number): Note[] {
  const seen = new Map<string, number>();
  const turns = notes.map(({ at }) => {
    const key = `${at?.source} ${at?.name}`;
    seen.set(key, (seen.get(key) ?? 0) + 1);
    return seen.get(key) ?? 0;
  });
  const kept = new Set([...notes.keys()].sort((a, b) => turns[a] - turns[b]).slice(0, count));
  return notes.filter((_, i) => kept.has(i));
}

function capped(notes: Note[]): Note[] {
  const total = notes.reduce((count, note) => count + 1 + (note.omitted ?? 0), 0);
  if (total <= FINDINGS_PER_CODE && total === notes.length) return notes;
  const shown = fairShare(notes, FINDINGS_PER_CODE - 1);
  const { code, severity } = notes[0];
  const message = `${formatCount(total - shown.length)} more findings of this kind (${code}) are not listed.`;
  return [...shown, { code, severity, message }];
}

export async function toFindings(notes: Note[]): Promise<Finding[]> {
  const codes = [...new Set(notes.map((note) => note.code))];
  const shown = codes.flatMap((code) => capped(notes.filter((note) => note.code === code)));
  const places = (await locateAll(shown.flatMap((note) => note.at ?? []))).values();
  return shown.map(({ code, severity, message, columns, fix, hints, at }) => ({
    code,
    severity,
    message,
    ...(columns && { columns }),
    ...(fix && { fix }),
    ...(hints && { hints }),
    ...(at && places.next().value),
  }));
}
