import type { Role } from '../table/dataset';
import type { ColumnType } from '../options';
import type { PerSide } from '../sides';
import type { Status } from '../status';

export interface ColumnSide {
  /** A count of rows. */
  missing: number;
  /** Null for categories, text and a column with no values. */
  mean: number | null;
  sd: number | null;
  min: number | null;
  max: number | null;
}

/** Shares of each side's rows, in at most 30 bins or levels. */
export interface Distribution extends PerSide<number[]> {
  labels: string[];
  /** For numbers and dates, one more than the shares; the outer bins also hold what lies beyond them. */
  edges?: number[];
}

export interface ColumnReport extends PerSide<ColumnSide> {
  name: string;
  role: Role;
  type: ColumnType;
  /** Why it is left out. */
  reason?: string;
  /** Left out, and the `include` option would put it back. */
  canInclude?: boolean;
  shifted: boolean;
  /** The largest of KS distance, total variation and the difference in missing rate; null if not compared. */
  effect: number | null;
  /** `words` is for free text: the KS distance between a classifier's scores. */
  measure: 'ks' | 'total-variation' | 'missing-rate' | 'words' | null;
  /** The population stability index, over the training deciles or the levels, and the gaps. */
  psi: number | null;
  /** After Holm's correction. */
  pValue: number | null;
  /** How it moved, as a short phrase: "mean 10.5 → 11.2". */
  change: string;
  distribution: Distribution | null;
  /** Levels that training lacks (the commonest few), and the share of test rows that hold any. */
  unseen: { levels: string[]; share: number } | null;
}

/** An input, or free text that was tested like one. */
export const isComparedInput = ({ role, measure }: ColumnReport): boolean =>
  role === 'input' || measure === 'words';

export const isShiftedInput = (column: ColumnReport): boolean => column.shifted && isComparedInput(column);

/** How well a classifier tells held-out test rows from training rows. */
export interface JointShift {
  auc: number;
  pValue: number;
  detected: boolean;
}

export interface ShiftReport extends Status {
  detected: boolean;
  size: 'none' | 'small' | 'moderate' | 'large';
  /** Shifted inputs, largest first. */
  columns: string[];
  /** Null until the weights are ready. */
  joint: JointShift | null;
  /** Inputs that separate the files but had no bearing on the target. Weights, support and models leave them out. */
  setAside: string[];
  tooFewRows: boolean;
  /** Test rows whose inputs, or whose predictions by the leading model, a fault has changed. Absent with none. */
  brokenRows?: number;
  unsupportedRows: number;
  /** How many would be unsupported by chance, judging by held-out training rows. */
  expectedUnsupportedRows: number;
  /** More are unsupported than chance explains. */
  supportAlarm: boolean;
  /** Where the alarm stands: `little` if over half the test rows are unsupported, `none` if all are. */
  overlap: 'enough' | 'little' | 'none';
  /** Test rows whose inputs also stand in a training row. */
  duplicateRows: number;
}
