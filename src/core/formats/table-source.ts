// The boundary between the formats and the dataset: each format gives a `TableSource`.
import type { TextRange } from '../findings';
import type { FormatOverrides } from '../options';
import type { Executor } from '../runtime/executor';
import type { ColumnCells } from './column-builder';
import type { ColumnRequest } from './readings';

export type TableKind = 'csv' | 'parquet' | 'arrow' | 'xlsx' | 'jsonl' | 'folder' | 'memory';

export type CellType = 'number' | 'date' | 'category';

/** A column's type in a format that has types. Strings may still spell dates or measurements. */
export type DeclaredType = CellType | 'string';

/** How a typed column is shown to its owner. */
export interface Display {
  /** Such as Asia/Tokyo or +09:00. */
  zone?: string;
  /** A sheet shows its 0.12 as 12%. */
  isPercent?: boolean;
}

/** What the start of a table says of its columns. */
export interface TableHead {
  /** As written, but trimmed; empty for a column with no name. */
  headings: string[];
  /** Each column's first cells, trimmed. */
  samples: string[][];
  declared?: (DeclaredType | undefined)[];
  displays?: Display[];
  /** From 1; 0 with no header. */
  headerLine: number;
  /** The line after the header's rows. */
  dataLine: number;
  /** Of the header's cells, or else of the first row's. */
  ranges?: TextRange[];
  separator?: NonNullable<FormatOverrides['separator']>;
}

/** What was assumed of a file, or set aside, in opening it. */
export interface FileFacts {
  encoding?: string;
  /** Lines with text above the table. */
  skippedLines?: number;
  /** Rows of units or descriptions under the header. */
  unitsLines?: number[];
  /** Whether the last data row holds totals. */
  hasTotals?: boolean;
  footerLine?: number;
  /** A quote that would have taken in whole rows, and was read as text. */
  unclosedQuote?: { line: number; lastLine: number };
  /** The columns that hold lists or objects. */
  nested?: string[];
  /** The columns with formulas that have no stored value. */
  uncalculated?: string[];
  /** A folder's files that are no parts. */
  skippedFiles?: string[];
  sheet?: string;
  sheets?: string[];
  /** None was named, and there are several. */
  isSheetAssumed?: boolean;
  /** For a sample: how many data rows the whole table has, and how many were kept for their labels. */
  sample?: { of: number; labelled: number };
}

/** A file's data rows are its records but the blank ones; the table's rows are those of the right width. */
export interface RowIndex {
  /** For each data row. */
  lines: Uint32Array;
  /** For each data row of a sample: its index in the whole table. */
  rowNumbers?: Float64Array;
  /** For each of the table's rows: which data row it is. */
  fileRow: Uint32Array;
  /** The first data rows with too few or too many cells. */
  ragged: { fileRow: number; cells: number }[];
  /** Copies of the header among the rows. They are no data rows. */
  repeatedHeaders: number;
}

export interface ReadContext {
  executor: Executor;
  /** Called with the share of the table that has just been parsed. */
  onShare?: (share: number) => void;
}

/** A cell, a whole data row (no column) or a header (no row). */
export interface Spot {
  fileRow?: number;
  column?: number;
}

export interface TableSource {
  name: string;
  kind: TableKind;
  head: TableHead;
  facts: FileFacts;
  /** No fewer than the rows that `read` gives. */
  mostRows: number;
  /** One pass over the table, for these columns. */
  read(requests: ColumnRequest[], context: ReadContext): Promise<{ columns: ColumnCells[]; index: RowIndex }>;
  /** A data row's cells as text. Call `read` first. */
  readRow(fileRow: number): Promise<string[]>;
  /** A folder's parts, each named by its path. */
  parts?: TableSource[];
  /** The part and the line in it that hold a folder's data row. Call `read` first. */
  partOf?: (fileRow: number) => { file: string; line: number };
  /** The data row that has this place when a folder's part 10 follows its part 9. Call `read` first. */
  rowInNumberOrder?: (place: number) => number;
  /** Only where there is text to underline. Call `read` first. */
  locate?: (spots: Spot[]) => Promise<TextRange[]>;
}

/** How to open a table, whatever its format. */
export interface OpenSettings {
  format: FormatOverrides;
  sheet?: string;
  cellLimit?: number;
  /** Columns that stay text, though they look like vectors. */
  asText?: string[];
  /** Throws once the run is cancelled. */
  checkpoint?: () => void;
  /** How much text is parsed at a time. It never changes a result. */
  chunkBytes?: number;
}
