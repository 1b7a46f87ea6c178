import type { FindingCode } from './finding-codes';
import type { FormatOverrides, OptionsInput } from './options';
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
  /** From 1: a line of text, a sheet's row, or else the row's own number. */
  line: number;
  /** The file's data row, from 0 as in the exports. Given only where there is no `range`. */
  row?: number;
  column?: string;
  /** Absent where the file has no text to underline. */
  range?: TextRange;
}

/** A change of options that answers a finding or an error. A list option comes with its whole new value. */
export interface Fix {
  title: string;
  options: Partial<OptionsInput>;
}

type Settable = OptionsInput & FormatOverrides;
export type OptionName = keyof Settable;

/** An option that a message is about. Sentences name none, since each shell spells them in its own way. */
export interface Hint {
  option: OptionName;
  /** The value to try, if one is known. For a list, the items to add. */
  value?: unknown;
}

export const hint = <Name extends OptionName>(option: Name, value?: Settable[Name]): Hint =>
  value === undefined ? { option } : { option, value };

export interface Finding extends Partial<Place> {
  code: FindingCode;
  severity: Severity;
  message: string;
  /** Every column concerned, where a remedy applies to several, as with a leak. */
  columns?: string[];
  fix?: Fix;
  hints?: Hint[];
}

/** A finding whose place in the file has not been looked up yet. */
export interface DraftFinding<At = CellAddress> extends Omit<Finding, keyof Place> {
  at?: At;
  /** How many more like it were counted but not kept. */
  omitted?: number;
}

/** Findings of one code beyond this many are replaced by a count of the rest. */
export const FINDINGS_PER_CODE = 50;
