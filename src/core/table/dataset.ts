import type { CellAddress, Finding, Place } from '../findings';
import type { ColumnType, FormatOverrides } from '../options';
import type { Folds } from './folds/folds';
import type { TableKind } from '../formats/table-source';
import type { SavedReading } from './cells/saved-reading';
import type { RowTable } from './labels/text-table';
import type { Outcome, Prediction } from './outcome';
import type { PerSide, Side } from '../sides';

export type Role = 'input' | 'target' | 'prediction' | 'weight' | 'group' | 'ignored';

interface ColumnBase {
  name: string;
  type: ColumnType;
  role: Role;
  /** Why the column is left out, as a short phrase. */
  reason?: string;
  /** For a column that is left out: whether any option could make it an input. */
  canInclude?: boolean;
  /** A file that lacks the column has only missing values in it. */
  present: PerSide<boolean>;
}

/** One value for each row used, in a shared buffer. NaN is missing; a date is milliseconds since 1970. */
export interface NumberColumn extends ColumnBase {
  type: 'number' | 'date';
  values: PerSide<Float64Array>;
}

/** One index into `levels` for each row used, in a shared buffer; -1 is missing. Text is never an input. */
export interface CategoryColumn extends ColumnBase {
  type: 'category' | 'text';
  levels: string[];
  codes: PerSide<Int32Array>;
}

export type DataColumn = NumberColumn | CategoryColumn;

export function isNumeric(column: DataColumn): column is NumberColumn {
  return column.type === 'number' || column.type === 'date';
}

export interface FileSummary {
  file: string;
  kind: TableKind;
  /** The workbook's sheet that was read, and all that it has. */
  sheet?: string;
  sheets?: string[];
  /** For a sample: the data rows in the whole file. The other counts are then the sample's. */
  sampledFrom?: number;
  /** Rows used on this side. */
  rows: number;
  /** Data rows in the file, used or not. */
  fileRows: number;
  /** Rows left out as ragged, or for want of a target or prediction. */
  leftOut: number;
  /** What the reader assumed or was told. */
  format: Required<FormatOverrides>;
}

export interface RowOrigins {
  /** For each data row of the file, used or not: its line, from 1. */
  lines: Uint32Array;
  /** For a sample, whose rows alone count as data rows here: each one's index in the whole file. Ascending. */
  rowNumbers?: Float64Array;
  /** For each row used: its index among the file's data rows. Ascending. */
  fileRow: Uint32Array;
}

export interface ValueRange {
  min: number;
  max: number;
}

/** One input, over all the rows of both tables. */
export interface ExactColumn {
  name: string;
  gaps: PerSide<number>;
  /** For numbers and dates: each side's range, and the test rows beyond each end of training's. */
  outside: (PerSide<ValueRange> & { below: number; above: number }) | null;
  /** For a category: the levels that training lacks, their test rows, and how many levels training has. */
  newLevels: {
    count: number;
    rows: number;
    commonest: { level: string; rows: number }[];
    known: number;
  } | null;
}

export interface ExactCounts {
  rows: PerSide<number>;
  /** The inputs that could be counted. */
  columns: ExactColumn[];
}

/** Both sides' rows, with one type and one role for each column. */
export interface Dataset {
  files: PerSide<FileSummary>;
  origins: PerSide<RowOrigins>;
  /** In the training file's order, then those that only the test file has. */
  columns: DataColumn[];
  inputs: DataColumn[];
  /** Never missing in a training row; missing in the test rows that have no label. */
  target: DataColumn | null;
  /** The target as the models see it; null where it is neither a number nor a class. */
  outcome: Outcome | null;
  /** The user's models, in the order given. None is missing in a training row. */
  predictions: Prediction[];
  /** Says which rows belong together. */
  group: DataColumn | null;
  /** The training rows that are copies of one another, where there are any to speak of. */
  repeats: Folds | null;
  weight: NumberColumn | null;
  /** The `time` option's column, else a date by which the training rows are ordered. */
  time: NumberColumn | null;
  /** The name of the column that identifies rows, for the exports. */
  id: string | null;
  /** The columns that together name a row in any file: the `id` option's, else the id column if it has a name. */
  key: string[];
  findings: Finding[];
  /** Reads those rows again, to find their characters. */
  locate(addresses: CellAddress[]): Promise<Place[]>;
  /** A row's cells as its file has them. */
  readRow(
    at: CellAddress | Pick<Place, 'source' | 'line' | 'row'>,
  ): Promise<{ columns: string[]; values: string[] }>;
  /** What `--sample` did, in a sentence for each file. */
  sampling: string[];
  /** Only where a side is an engine's sample. */
  exact?: ExactCounts;
  savedReading(): SavedReading;
  /** The test file's data row that has this place when a folder's parts are in the order of their numbers. */
  testRowInNumberOrder(place: number): number;
  /** The id column, or another, as written, for each data row of one side's file. */
  readIds(side: Side, name?: string): Promise<string[]>;
  /** For each data row of one side's file: `key` in one spelling, or ''. Keys may repeat. Null with no key. */
  readKeys(side: Side): Promise<string[] | null>;
  /** The columns that labels may repeat to say which row they are for. */
  rowTable(side: Side): RowTable;
}

/** How many of these rows have each code + 1, so that the gaps come first. */
export function countCodes({ levels, codes }: CategoryColumn, side: Side, rows: Uint32Array): Uint32Array {
  const [counts, own] = [new Uint32Array(levels.length + 1), codes[side]];
  for (let i = 0; i < rows.length; i++) counts[own[rows[i]] + 1]++;
  return counts;
}
