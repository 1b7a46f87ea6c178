// Vectors that a file holds as text, as pandas writes an embedding to CSV, become columns as other vectors do.
import { tabulate } from '../numeric/buffers';
import { ColumnBuilder, type ColumnCells, type LevelCells } from './column-builder';
import { checkRows, LIMITS } from './limits';
import { isMissing } from './numbers';
import type { ColumnRequest } from './readings';
import { parseCells } from './row-table';
import type { OpenSettings, TableHead, TableSource } from './table-source';

/** The column of the file that a column comes from, and which of its `width` entries it is. */
interface Origin {
  index: number;
  entry?: number;
  width?: number;
}

/** As Python, NumPy, JSON or PostgreSQL write a list of numbers. Null for any other text. */
function entriesOf(text: string): number[] | null {
  const inner = /^\s*[[{]([^]*)[\]}]\s*$/.exec(text)?.[1];
  const parts = inner
    ?.replace(/np\.\w+\(([^)]*)\)/g, '$1')
    .trim()
    .split(/[\s,]+/);
  return parts?.every((part) => isMissing(part) || Number.isFinite(Number(part)))
    ? parts.map((part) => (isMissing(part) ? NaN : Number(part)))
    : null;
}

/** 0 where the cells are something else. Lists of whole numbers are more likely tags or bins than measurements. */
function widthOf(cells: string[]): number {
  const filled = cells.filter((cell) => !isMissing(cell));
  const width = entriesOf(filled.at(0) ?? '')?.length ?? 0;
  const isVector = width > 1 && filled.every((cell) => entriesOf(cell)?.length === width);
  return isVector && filled.some((cell) => cell.includes('.')) ? width : 0;
}

/** Null where no column is a vector. */
function originsOf({ headings, samples }: TableHead, asText: string[] = []): Origin[] | null {
  let total = headings.length;
  const origins = headings.flatMap((name, index): Origin[] => {
    const width = asText.includes(name) ? 0 : widthOf(samples[index]);
    if (width === 0 || total + width > LIMITS.columns) return [{ index }];
    total += width;
    return Array.from({ length: width }, (_, entry) => ({ index, entry, width }));
  });
  return origins.length > headings.length ? origins : null;
}

/** The vectors in some cells, row after row. A cell of another length is a gap. */
function entriesIn(texts: string[], width: number): Float64Array {
  const all = new Float64Array(texts.length * width).fill(NaN);
  texts.forEach((text, row) => {
    const entries = entriesOf(text);
    if (entries?.length === width) all.set(entries, row * width);
  });
  return all;
}

/** Turns each column's texts into those of the columns that come from it. */
function spread(origins: Origin[], texts: string[][]): string[][] {
  let entries: Float64Array;
  return origins.map(({ index, entry, width = 0 }) => {
    if (entry === undefined) return texts[index];
    if (entry === 0) entries = entriesIn(texts[index], width);
    return texts[index].map((_, row) => String(entries[row * width + entry]).replace('NaN', ''));
  });
}

function spreadHead(head: TableHead, origins: Origin[]): TableHead {
  const each = <T>(values?: T[]): T[] | undefined => values && origins.map(({ index }) => values[index]);
  return {
    ...head,
    headings: origins.map(
      ({ index, entry }) => head.headings[index] + (entry === undefined ? '' : `[${entry}]`),
    ),
    samples: spread(origins, head.samples),
    declared: origins.map(({ index, entry }) => (entry === undefined ? head.declared?.[index] : 'number')),
    displays: each(head.displays),
    ranges: each(head.ranges),
  };
}

export function headWithVectors(head: TableHead): TableHead {
  const origins = originsOf(head);
  return origins ? spreadHead(head, origins) : head;
}

function entryColumn(request: ColumnRequest, values: Float64Array): ColumnCells {
  const builder = new ColumnBuilder(request, values.length);
  builder.add(
    parseCells(values, values.length, { name: '', type: 'number' }, builder.job, 0),
    values.length,
    0,
    0,
  );
  return builder.finish(values.length);
}

/** The first rows decide what is a vector. */
export function withWrittenVectors(table: TableSource, { asText, cellLimit }: OpenSettings): TableSource {
  const origins = originsOf(table.head, asText);
  if (!origins) return table;
  checkRows(table.name, table.mostRows - 1, origins.length, cellLimit);
  const locate = table.locate?.bind(table);
  return {
    ...table,
    head: spreadHead(table.head, origins),
    async read(requests, context) {
      const asked = new Map<number, ColumnRequest>();
      for (const request of requests) {
        const { index, width } = origins[request.index];
        asked.set(index, width ? { index, reading: { type: 'verbatim' } } : { ...request, index });
      }
      const { columns, index: rows } = await table.read([...asked.values()], context);
      const cellsOf = new Map([...asked.keys()].map((index, k) => [index, columns[k]]));
      let last: { index: number; entries: Float64Array } | undefined;
      const columnOf = (request: ColumnRequest): ColumnCells => {
        const { index, entry = 0, width } = origins[request.index];
        const cells = cellsOf.get(index) as ColumnCells;
        if (!width) return cells;
        const { levels, codes } = cells as LevelCells;
        // Columns are asked for in order, so one decoded vector serves all its entries.
        if (last?.index !== index) last = { index, entries: entriesIn(levels ?? [], width) };
        const { entries } = last;
        return entryColumn(
          request,
          tabulate(codes.length, (row) => entries[codes[row] * width + entry] ?? NaN),
        );
      };
      return { columns: requests.map(columnOf), index: rows };
    },
    async readRow(fileRow) {
      const cells = await table.readRow(fileRow);
      return spread(
        origins,
        table.head.headings.map((_, index) => [cells.at(index) ?? '']),
      ).flat();
    },
    locate:
      locate &&
      ((spots) =>
        locate(
          spots.map((spot) =>
            spot.column === undefined ? spot : { ...spot, column: origins[spot.column].index },
          ),
        )),
  };
}
