import type { Side } from './sides';

export type Severity = 'error' | 'warning' | 'info';

/** Characters in a file, as an editor counts them: lines and UTF-16 columns, both from 0. */
export interface TextRange {
  startLine: number;
  startColumn: number;
  endLine: number;
  endColumn: number;
}

/** A cell, a whole row (no column) or a header (no row). `row` indexes the side's rows used. */
export interface CellAddress {
  side: Side;
  row?: number;
  column?: string;
}

export interface Place {
  /** The file's name, without its folder. */
  file: string;
  /** Which of the given files that is: two may share a name, and a split has only `train`. */
  source: Side | 'labels';
  /** From 1. */
  line: number;
  column?: string;
  range: TextRange;
}

export interface Remark {
  /** Stable, in kebab case; docs/input.md lists them all. */
  code: string;
  severity: Severity;
  message: string;
  /** Every column concerned, where a remedy applies to several, as with a leak. */
  columns?: string[];
}

/** What a stage says before its place in the file has been looked up. */
export interface DraftFinding extends Remark {
  at?: CellAddress;
}

export type Finding = Remark & Partial<Place>;

/** Findings of one code beyond this many are replaced by a count of the rest. */
export const FINDINGS_PER_CODE = 50;
