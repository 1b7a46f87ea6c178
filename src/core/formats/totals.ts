// What an engine such as Spark counted over all the rows of a table, of which it hands over only a sample.

export interface ColumnTotals {
  name: string;
  /** Nulls, and among numbers and dates whatever else stands for a missing value. */
  gaps: number;
  /** For numbers and dates; null where there is no value. */
  min?: number | null;
  max?: number | null;
  /** For test rows: those beyond each end of the training rows' range. */
  below?: number;
  above?: number;
  /** For a category: every text, with its rows. */
  levels?: [text: string, rows: number][];
}

export interface TableTotals {
  engine: string;
  rows: number;
  /** The rows that the sample kept for their labels. */
  labelled: number;
  /** Leaves out the columns that the engine could not count. */
  columns: ColumnTotals[];
}
