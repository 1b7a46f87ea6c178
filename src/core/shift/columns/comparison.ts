import type { ColumnReport } from '../result';

export interface ShiftTest {
  measure: NonNullable<ColumnReport['measure']>;
  effect: number;
  /** Before any correction for the other columns. */
  pValue: number;
}

/** What one column's values say, before the columns are judged together. */
export interface Comparison extends Pick<
  ColumnReport,
  'train' | 'test' | 'change' | 'distribution' | 'unseen' | 'psi'
> {
  /** Of the values that are not missing; null where a side has none, or where no test was asked for. */
  valueTest: ShiftTest | null;
  constantInTraining: boolean;
}

/** A distribution is drawn in at most this many bins or levels. */
export const MOST_BINS = 30;
