// Chooses the adapter for a source. Those that need a library are loaded only when one is met.
import { readLayout } from './csv/layout';
import { drawCsv } from './csv/sample';
import { openCsv } from './csv/table';
import { folderTable, withKeys } from './folder';
import { jsonLines } from './json-lines';
import { checkRows } from './limits';
import { memoryRows } from './memory';
import { Reservoir, type SamplePlan } from './reservoir';
import { drawRows } from './row-sample';
import type { RowSource } from './row-source';
import { headOfRows, rowTable } from './row-table';
import { kindOfFile, SIGNATURE_BYTES } from './signatures';
import { readBytes, type ByteSource, type FileSource, type MemorySource, type Source } from './source';
import { drained, forwardStore, streamedSource } from './streamed-source';
import type { OpenSettings, TableHead, TableSource } from './table-source';
import { withVectors } from './vectors';
import { headWithVectors, withWrittenVectors } from './written-vectors';

/** Delimited text, which has a reader of its own, or typed rows. */
type Adapter = { text: () => ByteSource } | { rows: RowSource };

/** An editor cannot show the characters of a gzip file. */
const asStored = (source: Source, table: TableSource): TableSource =>
  'inflate' in source ? { ...table, locate: undefined } : table;

/** With `isOnce`, a gzip stream is not kept, and each call of `text` starts it again. */
async function adapterFor(
  source: FileSource | MemorySource,
  settings: OpenSettings,
  isOnce: boolean,
): Promise<Adapter> {
  if ('data' in source) return { rows: await withVectors(memoryRows(source)) };
  const kept = 'unpack' in source ? source.unpack() : source;
  const text = (): ByteSource =>
    isOnce && 'inflate' in source ? streamedSource(source, source.inflate(), forwardStore()) : kept;
  const kind = kindOfFile(source.name, await readBytes(kept, 0, SIGNATURE_BYTES));
  if (kind === 'csv') return { text };
  if (kind === 'jsonl') return { rows: await withVectors(jsonLines(text, isOnce)) };
  const { arrowRows, parquetRows, workbookRows } = await import('./binary/index');
  const read = { arrow: arrowRows, parquet: parquetRows, xlsx: workbookRows }[kind];
  return { rows: await withVectors(await read(await drained(kept), settings)) };
}

async function openWhole(source: FileSource | MemorySource, settings: OpenSettings): Promise<TableSource> {
  const adapter = await adapterFor(source, settings, false);
  if ('rows' in adapter) return rowTable(adapter.rows, settings);
  return asStored(source, await openCsv(adapter.text(), settings));
}

/** Offers every row. Which are kept is known only once the last part has been offered. */
async function draw(
  source: FileSource | MemorySource,
  settings: OpenSettings,
  reservoir: Reservoir,
): Promise<() => Promise<TableSource>> {
  const adapter = await adapterFor(source, settings, true);
  if ('rows' in adapter) return drawRows(adapter.rows, settings, reservoir);
  const finish = await drawCsv(adapter.text, settings, reservoir);
  return async () => asStored(source, await finish());
}

/** Finds a table's rows, or a sample of them, and refuses it before any column takes memory if it is too large. */
export async function openTable(
  source: Source,
  settings: OpenSettings,
  plan?: SamplePlan,
): Promise<TableSource> {
  const files = 'parts' in source ? source.parts.map((part) => part.source) : [source];
  const reservoir = plan && new Reservoir(plan);
  const tables: TableSource[] = [];
  let rows = 0;
  const add = (table: TableSource): void => {
    checkRows(source.name, (rows += table.mostRows) - 1, table.head.headings.length, settings.cellLimit);
    tables.push(table);
  };
  const drawn = [];
  for (const file of files) {
    if (reservoir) drawn.push(await draw(file, settings, reservoir));
    else add(await openWhole(file, settings));
  }
  for (const finish of drawn) add(await finish());
  const table = withWrittenVectors('parts' in source ? folderTable(source, tables) : tables[0], settings);
  if (!reservoir || reservoir.seen <= reservoir.plan.rows) return table;
  const rowNumbers = Float64Array.from(reservoir.between(0, Infinity), ({ row }) => row);
  return {
    ...table,
    facts: { ...table.facts, sample: { of: reservoir.seen, labelled: reservoir.labelledCount } },
    async read(requests, context) {
      const { columns, index } = await table.read(requests, context);
      const lines = 'parts' in source ? index.lines.map((_, i) => rowNumbers[i] + 1) : index.lines;
      return { columns, index: { ...index, lines, rowNumbers } };
    },
  };
}

/** Reads only as much as shows the columns; a workbook's sheet is read whole. */
export async function peekHead(
  source: Source,
  settings: OpenSettings,
): Promise<{ head: TableHead; sheets?: string[] }> {
  if ('parts' in source) {
    const [first] = source.parts;
    return { head: withKeys((await peekHead(first.source, settings)).head, first.keys) };
  }
  const adapter = await adapterFor(source, settings, true);
  if ('rows' in adapter)
    return { head: headWithVectors(await headOfRows(adapter.rows)), sheets: adapter.rows.facts?.sheets };
  const head = headWithVectors(await readLayout(adapter.text(), settings.format));
  return { head: 'read' in source ? head : { ...head, ranges: undefined } };
}
