import type { Executor } from '../../runtime/executor';
import type { Finding } from '../../findings';
import type { ColumnType, FormatOverrides, Options } from '../../options';
import type { Source } from '../../formats/source';
import { Table } from '../../formats/table';
import type { DataColumn, RowOrigins } from '../dataset';
import { fileNotes } from '../file-notes';
import { followLevels, unitChange } from '../cells/follow-reading';
import { joinColumns, type JoinedColumn } from './join';
import { requireNamed } from './lookup';
import { toFindings, type Note } from '../notes';
import { hasHeader, isUnnamed, matchByName, namedSlots, type Pair } from './pairs';
import { isCounterName, isIdName } from '../roles/identifiers';
import type { SavedReading } from '../cells/saved-reading';

export interface LoadedColumns {
  /** In the order asked for, with the file's rows on the test side. */
  columns: DataColumn[];
  rows: number;
  origins: RowOrigins;
  /** As written, for each data row of the file. */
  ids: { name: string; values: string[] } | null;
  findings: Finding[];
}

interface ColumnSettings extends Partial<Pick<Options, 'sheet' | 'missing' | 'sample' | 'seed'>> {
  cellLimit?: number;
  /** `isPartial` marks the levels of a model that saved no reading: it has no term for one of them. */
  reading?: SavedReading & { isPartial?: boolean };
}

/** A file that is not Unicode is most likely in the encoding that the analysis was told. */
async function readTable(
  source: Source,
  format: FormatOverrides,
  executor: Executor,
  settings: ColumnSettings & { asText: string[] },
): Promise<Table> {
  const { sheet, cellLimit, asText, reading, sample: rows, seed = 1 } = settings;
  const missing = [...(reading?.missing ?? []), ...(settings.missing ?? [])];
  const context = {
    executor,
    sheet,
    cellLimit,
    asText,
    missing,
    sample: rows === undefined ? undefined : { rows, seed },
  };
  const table = await Table.read(source, format, context);
  const [own, saved] = [table.source.facts.encoding ?? 'utf-8', reading?.encoding ?? 'utf-8'];
  const isSettled =
    format.encoding !== undefined || own === saved || [own, saved].some((name) => name.startsWith('utf'));
  return isSettled ? table : Table.read(source, { ...format, encoding: saved }, context);
}

function asSaved(
  { name, data, cells, notes }: JoinedColumn,
  reading?: ColumnSettings['reading'],
): { column: DataColumn; notes: Note[] } {
  const saved = reading?.columns.find((column) => column.name === name);
  const [[slot, own]] = cells;
  if (saved && 'values' in own) return { column: data, notes: [...notes, ...unitChange(slot, own, saved)] };
  if (!saved?.levels || !('levels' in data)) return { column: data, notes };
  const followed = followLevels(slot, data, saved.levels, reading?.isPartial ?? false);
  return { ...followed, notes: [...notes, ...followed.notes] };
}

/** The columns that a saved model needs, from a file of new rows. */
export async function loadColumns(
  source: Source,
  wanted: { name: string; type: ColumnType }[],
  format: FormatOverrides,
  executor: Executor,
  settings: ColumnSettings = {},
): Promise<LoadedColumns> {
  const { reading } = settings;
  const table = await readTable(source, format, executor, {
    ...settings,
    asText: wanted.map(({ name }) => name),
  });
  const file = { source: 'test', table } as const;
  const slots = namedSlots(file);
  const isPositional = !hasHeader(file) && slots.length === wanted.length;
  const pairs = wanted.map(({ name }, j): Pair => ({ name, test: isPositional ? slots[j] : undefined }));
  if (!isPositional) matchByName(pairs, file);
  for (const pair of pairs) pair.test ??= requireNamed(slots, pair.name, table.name);
  const given = new Map(pairs.map((pair, j) => [pair, wanted[j].type]));
  const joined = await joinColumns(
    pairs,
    given,
    { train: 0, test: table.rows },
    { executor, types: [], reading },
  );
  const followed = joined.map((column) => asSaved(column, reading));
  const others = slots.filter((slot) => !pairs.some((pair) => pair.test?.index === slot.index));
  const id =
    others.find(({ name }) => isIdName(name)) ??
    others.find((slot) => isUnnamed(slot) || isCounterName(slot.name));
  return {
    columns: followed.map(({ column }) => column),
    rows: table.rows,
    origins: { lines: table.index.lines, fileRow: table.index.fileRow, rowNumbers: table.index.rowNumbers },
    ids: id ? { name: id.name, values: await table.verbatim(id.index, { executor }) } : null,
    findings: await toFindings([...fileNotes(file), ...followed.flatMap((column) => column.notes)]),
  };
}
