// monitor.json. Plain data that survives JSON. In sentences, column names stand between backticks.
import type { Interval } from '../forecast/result';
import type { MetricId, Task } from '../options';
import type { ExactFinding } from '../report/exact-findings';
import type { ConditionResult } from '../report/fail-on';
import type { ShiftReport } from '../shift/result';

export interface Alert {
  /** `performance`: the model is probably worse than the tolerance allows. `data`: the batch is broken. */
  kind: 'performance' | 'data';
  message: string;
  /** The name of the first batch in the unbroken run of those with this alert. */
  since: string;
  /** The broken columns, or those that moved most. */
  columns: string[];
  /** The rows where the loss is expected to have risen most, as in "`district` = Docklands". */
  segment: string | null;
}

/** One model in one metric on one batch. Ranges hold the truth 9 times in 10. */
export interface BatchEvaluation {
  model: string;
  metric: MetricId;
  /** Said when the batch arrived, and never rewritten. */
  first: Interval;
  /** With every label known today. Once each row has one, all three figures are the observed value. */
  now: Interval;
  /** On the labelled rows alone. */
  observed: number | null;
}

/** The rows of a batch that share one value of a `by` column, for the leading model and metric. */
interface BatchSlice {
  column: string;
  value: string;
  rows: number;
  labelledRows: number;
  evaluations: BatchEvaluation[];
}

export interface BatchReport {
  /** Unique in the history: the file's name, or the stretch that `every` cut. */
  name: string;
  /** The absolute path at which it was last seen, which may be gone. Null for a table in memory. */
  file: string | null;
  /** Where `every` cut it from that file: its data rows from 0, with `end` excluded, or its times in the same way. */
  cut: { by: 'row' | 'time'; start: number; end: number } | null;
  /** An index into `periods`. */
  period: number;
  /** 0 where it could not be read. */
  rows: number;
  labelledRows: number;
  /** As known now. `unknown` has no forecast, as where there is no target. */
  state: 'sound' | 'worse' | 'broken' | 'unreadable' | 'unknown';
  /** Null where it could not be read. A shift alone is no alert. */
  shift: Pick<ShiftReport, 'size' | 'columns'> | null;
  /** The user's models in the order given, or else ours. Empty with no forecast. */
  evaluations: BatchEvaluation[];
  slices: BatchSlice[];
  /** As raised when the batch arrived. */
  alerts: Alert[];
  /** Why its forecast is unreliable, if it is. */
  doubt: string | null;
  /** How many times its file was rewritten, and how many of its labels were changed. */
  rewrites: number;
  correctedLabels: number;
  /** Only where Spark or DuckDB sampled it or the reference: all its rows, and the largest counts over them. */
  exact?: { rows: number; findings: ExactFinding[] };
}

/** The batches that were judged against one reference, under one set of options. */
export interface Period {
  /** The reference's name, and its absolute path unless it was in memory. */
  reference: string;
  file: string | null;
  rows: number;
  /** The name of its first batch. */
  since: string;
  /** What set it apart from the period before. */
  cause: 'start' | 'reference' | 'options';
  /** `limit` is where the tolerance lies, in the metrics that follow from MSE or the error rate. */
  evaluations: { model: string; metric: MetricId; reference: number | null; limit: number | null }[];
}

/** One input across the batches. */
export interface ColumnHistory {
  name: string;
  /** For each batch: the size of its shift, from 0 to 1; null where it was not compared. */
  effects: (number | null)[];
  /** Indices into `batches`. */
  shifted: number[];
  broken: number[];
}

/** Our model, refitted with the recent labelled rows, against the leading model on later ones. */
export interface RetrainingAdvice {
  advice: 'retrain' | 'keep' | 'cannot-tell';
  message: string;
  metric: MetricId;
  /** On the later rows. */
  current: number;
  refitted: number;
  /** In the metric's units; above 0 where the refitted model is better. */
  gain: Interval;
  /** The names of the batches, and how many labelled rows of theirs were used. */
  fittedOn: { batches: string[]; rows: number };
  testedOn: { batches: string[]; rows: number };
}

/** Something about the history or the label files that the user should know, and that is no alert. */
export interface MonitorNote {
  code:
    | 'rewritten-batch'
    | 'corrected-labels'
    | 'unmatched-labels'
    | 'ambiguous-labels'
    | 'unreadable-labels'
    | 'new-period'
    | 'exact-counts';
  message: string;
  /** An absolute path. */
  file: string | null;
}

export interface MonitorReport {
  schemaVersion: 1;
  /** About the newest batch. The first sentence is the answer. */
  verdict: { level: 'ok' | 'caution' | 'alert'; headline: string; sentences: string[] };
  task: Task | null;
  target: string | null;
  /** Null with no forecast. */
  lead: { model: string; metric: MetricId } | null;
  tolerance: number;
  labelDelay: number | null;
  /** Those that stand for the newest batch, with the labels known today. `--fail-on alert` reads these. */
  alerts: Alert[];
  /** Each of `failOn`, judged on the newest batch. */
  conditions: ConditionResult[];
  /** Oldest first. */
  batches: BatchReport[];
  periods: Period[];
  /** The inputs that moved most, at most 40, with the broken ones first. */
  columns: ColumnHistory[];
  /** Null until two batches have enough labels. */
  retraining: RetrainingAdvice | null;
  notes: MonitorNote[];
}
