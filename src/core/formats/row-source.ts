// What a format with typed values supplies. row-table.ts makes a `TableSource` of it.
import type { DeclaredType, Display, FileFacts, TableHead, TableKind } from './table-source';

/** In a column declared as dates, a number is milliseconds since 1970. */
export type Cell = string | number | bigint | boolean | Date | Uint8Array | null | undefined;

export interface ColumnInfo extends Display {
  name: string;
  /** Left out where the format has no types. */
  type?: DeclaredType | 'nested';
}

export interface RowBlock {
  rows: number;
  /** For each row, where that is not its number from 1. */
  lines?: number[];
  /** May be short: the rest is missing. */
  column(index: number): ArrayLike<Cell> | Promise<ArrayLike<Cell>>;
}

export interface RowSource {
  name: string;
  kind: TableKind;
  /** Where `rows` is unknown, the first scan may add columns and find some to be nested. */
  columns: ColumnInfo[];
  rows?: number;
  /** Where the table stands in a sheet, and what was set aside. */
  head?: Partial<TableHead>;
  facts?: FileFacts;
  totalsLine?: number;
  /** `mostRows` says that the caller will stop there. */
  scan(mostRows?: number): AsyncIterable<RowBlock> | Iterable<RowBlock>;
}

export const isNested = (value: unknown): boolean =>
  typeof value === 'object' && value !== null && !(value instanceof Date);

/** A cell as a CSV would spell it. */
export function textOf(cell: Cell, type?: ColumnInfo['type']): string {
  if (cell === null || cell === undefined || Number.isNaN(cell)) return '';
  if (cell instanceof Uint8Array)
    return Array.from(cell, (byte) => byte.toString(16).padStart(2, '0')).join('');
  if (!(cell instanceof Date) && !(type === 'date' && typeof cell === 'number')) return String(cell);
  const date = new Date(cell);
  return Number.isNaN(date.getTime()) ? '' : date.toISOString().replace(/(T00:00:00)?\.000Z$/, '');
}

/** Rows given as objects, as a block. Keys that are new join `columns`. */
export function objectBlock(rows: readonly object[], columns: ColumnInfo[]): RowBlock {
  const byName = new Map(columns.map((column) => [column.name, column]));
  const records = rows as readonly Record<string, Cell>[];
  for (const record of records) {
    for (const name of Object.keys(record)) {
      if (!byName.has(name)) byName.set(name, columns[columns.push({ name }) - 1]);
      if (isNested(record[name])) (byName.get(name) as ColumnInfo).type = 'nested';
    }
  }
  return {
    rows: rows.length,
    column(index) {
      const { name } = columns[index];
      return records.map((record) => (Object.hasOwn(record, name) ? record[name] : null));
    },
  };
}

const POWERS_OF_TEN = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

/** The shortest decimal that a 32-bit float stands for, so that its 0.1 equals the 0.1 of a CSV. */
export function widenFloat32(value: number): number {
  if (value === 0 || !Number.isFinite(value)) return value;
  const exponent = Math.floor(Math.log10(Math.abs(value)));
  for (let digits = 6; digits <= 9; digits++) {
    const power = digits - 1 - exponent;
    const scale = POWERS_OF_TEN[power];
    const isExact = power >= 0 && power < POWERS_OF_TEN.length;
    const decimal = isExact ? Math.round(value * scale) / scale : Number(value.toPrecision(digits));
    if (Math.fround(decimal) === value) return decimal;
  }
  return value;
}

/** Applies `convert` to the cells that are not missing. */
export function mapNumbers<T>(
  cells: ArrayLike<T | null | undefined>,
  convert: (cell: T) => number,
): Float64Array {
  const values = new Float64Array(cells.length);
  for (let i = 0; i < values.length; i++)
    values[i] = (cells[i] ?? null) === null ? NaN : convert(cells[i] as T);
  return values;
}
