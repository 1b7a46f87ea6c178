import type { Status } from '../../status';

/** What test labels say about the cause of a change in error. */
export interface RelationReport extends Status {
  changed: boolean;
  /** The windows and segments in which it changed, and those whose labels could not rule that out. */
  changedIn: string[];
  openIn: string[];
  /** The share of the labelled test rows that have training rows to be compared with. */
  testedShare: number;
  pValue: number | null;
  cause: 'none' | 'inputs' | 'relation' | 'both';
  /** Test less training MSE, or error rate, in two parts. Both are 0 where nothing is found to have moved. */
  fromInputs: number | null;
  fromRelation: number | null;
  d1: number | null;
  d2: number | null;
  /** The row and column of Yamazaki et al.'s Table 1 that apply, and their bound on B₁. */
  table1: { row: string; biased: boolean; statement: string } | null;
}
