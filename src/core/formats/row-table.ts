import { InputError } from '../runtime/errors';
import { indicesBetween } from '../numeric/buffers';
import { meaningOf, type ColumnJob, type Meaning, type ParsedColumn } from './cell-meanings';
import { ColumnBuilder } from './column-builder';
import { checkRows, checkWidth } from './limits';
import { textOf, type Cell, type ColumnInfo, type RowSource } from './row-source';
import type { DeclaredType, OpenSettings, TableHead, TableSource } from './table-source';
import { noteCell } from './tally';

const HEAD_ROWS = 200;
/** Bounds the memory for a column whose cells all differ. */
const MOST_MEANINGS = 1 << 14;
const PANDAS_INDEX = /^__index_level_\d+__$/;

export const flatColumns = ({ columns }: RowSource): number[] =>
  [...columns.keys()].filter((j) => columns[j].type !== 'nested');

export async function headOfRows(source: RowSource): Promise<TableHead> {
  const samples = new Map<number, string[]>();
  for await (const block of source.scan(HEAD_ROWS)) {
    if (block.rows === 0) continue;
    for (const j of flatColumns(source)) {
      const cells = await block.column(j);
      const text = (_: unknown, row: number): string => textOf(cells[row], source.columns[j].type).trim();
      samples.set(j, Array.from({ length: Math.min(block.rows, HEAD_ROWS) }, text));
    }
    break;
  }
  const flat = flatColumns(source);
  checkWidth(source.name, flat.length);
  return {
    headings: flat.map((j) => source.columns[j].name.trim().replace(PANDAS_INDEX, '')),
    samples: flat.map((j) => samples.get(j) ?? []),
    declared: flat.map((j) => source.columns[j].type as DeclaredType | undefined),
    displays: flat.map((j) => ({ zone: source.columns[j].zone, isPercent: source.columns[j].isPercent })),
    headerLine: 1,
    dataLine: 1,
    ...source.head,
  };
}

/** Values of the wanted type are taken as they are; every other cell goes by its text. */
export function parseCells(
  cells: ArrayLike<Cell>,
  rows: number,
  { type }: ColumnInfo,
  job: ColumnJob,
  at: number,
): ParsedColumn {
  const parsed: ParsedColumn = { tally: {}, levels: [] };
  const meanings = new Map<Cell, Meaning>();
  const takesNumbers = job.reading.type === (type === 'date' ? 'date' : 'number');
  for (let row = 0; row < rows; row++) {
    const cell = cells[row];
    const value = typeof cell === 'bigint' && Number.isSafeInteger(Number(cell)) ? Number(cell) : cell;
    if (takesNumbers && typeof value === 'number' && Number.isFinite(value)) {
      job.target[at + row] = value;
      continue;
    }
    let meaning = meanings.get(cell);
    if (!meaning) {
      if (meanings.size === MOST_MEANINGS) meanings.clear();
      meanings.set(cell, (meaning = meaningOf(textOf(cell, type), job, parsed.levels)));
    }
    job.target[at + row] = meaning.value;
    for (const trait of meaning.traits) noteCell(parsed.tally, trait, row, meaning.text);
  }
  return parsed;
}

async function countRows(source: RowSource, { cellLimit, checkpoint }: OpenSettings): Promise<number> {
  let rows = 0;
  for await (const block of source.scan()) {
    checkpoint?.();
    checkWidth(source.name, source.columns.length);
    checkRows(source.name, (rows += block.rows), source.columns.length, cellLimit);
  }
  return rows;
}

async function cellsOfRow(source: RowSource, row: number): Promise<string[]> {
  const texts: string[] = [];
  for await (const block of source.scan(row + 1)) {
    if (row < block.rows) {
      for (const j of flatColumns(source))
        texts.push(textOf((await block.column(j))[row], source.columns[j].type));
      break;
    }
    row -= block.rows;
  }
  return texts;
}

export async function rowTable(source: RowSource, settings: OpenSettings): Promise<TableSource> {
  const { name, kind, columns, totalsLine } = source;
  const rows = source.rows ?? (await countRows(source, settings));
  const flat = flatColumns(source);
  checkRows(name, rows, flat.length, settings.cellLimit);
  if (flat.length === 0) {
    const cause = columns.length > 0 ? 'has only columns of lists or objects' : 'is empty';
    throw new InputError(`${name} ${cause}.`, { file: name });
  }
  return {
    name,
    kind,
    head: await headOfRows(source),
    facts: {
      ...source.facts,
      hasTotals: totalsLine !== undefined,
      nested: columns.filter(({ type }) => type === 'nested').map((column) => column.name),
    },
    mostRows: rows,
    readRow: (row) => cellsOfRow(source, row),
    async read(requests, { executor, onShare }) {
      const builders = requests.map((request) => new ColumnBuilder(request, rows));
      const lines = indicesBetween(1, rows + (totalsLine ? 2 : 1)).fill(totalsLine ?? 0, rows);
      let at = 0;
      for await (const block of source.scan()) {
        for (const builder of builders) {
          executor.throwIfCancelled?.();
          const j = flat[builder.job.index];
          const parsed = parseCells(await block.column(j), block.rows, columns[j], builder.job, at);
          builder.add(parsed, block.rows, at, at);
          onShare?.(block.rows / Math.max(1, rows) / builders.length);
        }
        if (block.lines) lines.set(block.lines, at);
        at += block.rows;
      }
      const index = { lines, fileRow: indicesBetween(0, rows), ragged: [], repeatedHeaders: 0 };
      return { columns: builders.map((builder) => builder.finish(rows)), index };
    },
  };
}
