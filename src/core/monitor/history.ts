// What a monitor remembers. history.json holds a `History`, and rows lie in the tables that it names.
import type { Doubt, Interval } from '../forecast/result';
import type { DecisionRule } from '../metrics/measure';
import type { MetricId, Options, Task } from '../options';
import { InputError } from '../runtime/errors';
import type { ShiftReport } from '../shift/result';
import type { Classes, Prediction } from '../table/outcome';
import type { Alert, BatchReport, MonitorNote, Period, RetrainingAdvice } from './report';

export const HISTORY_VERSION = 1;

/** One model in one metric, on a batch or a slice of it. */
export interface Figure {
  model: string;
  metric: MetricId;
  /** The rows that the model scores. */
  rows: number;
  /** From the inputs alone. */
  forecast: Interval;
  planFor: number | null;
  /** The miss that a loss model of recent batches expects. It holds while `basis` still sums up their labels. */
  refit?: { miss: number; basis: number };
  /** Null until the batch is judged. */
  first: Interval | null;
  labelled: {
    rows: number;
    /** Null where these rows do not define the metric. */
    observed: number | null;
    /** The forecast for these rows alone. */
    expected: number;
    /** How many times the reference's sampling variance they have, as a few huge errors give. */
    spread: number;
  } | null;
}

export interface SliceRecord {
  column: string;
  value: string;
  rows: number;
  labelledRows: number;
  figures: Figure[];
}

/** A way in which a batch is broken. */
export interface Fault {
  code: string;
  message: string;
  columns: string[];
}

/** Tells whether a table has changed: by `stamp` without reading it, and else by the `digest` of its content. */
export interface Fingerprint {
  stamp: string | null;
  digest: string;
}

export interface BatchRecord
  extends
    Fingerprint,
    Pick<
      BatchReport,
      'name' | 'file' | 'cut' | 'period' | 'rows' | 'labelledRows' | 'rewrites' | 'correctedLabels' | 'exact'
    > {
  /** Why its latest content could not be read. What an earlier content gave is kept. */
  unreadable: string | null;
  shift:
    | (Pick<ShiftReport, 'status' | 'size' | 'columns' | 'detected' | 'tooFewRows'> & {
        /** The least of the inputs', after Holm's correction. */
        pValue: number;
        effects: [column: string, effect: number][];
      })
    | null;
  faults: Fault[];
  /** About the leading model's forecast, gravest first. */
  doubts: Doubt[];
  segment: string | null;
  figures: Figure[];
  slices: SliceRecord[];
  /** Null until it is judged. */
  alerts: Alert[] | null;
  /** Its rows are new, and have not met the labels that came before them. */
  isUnjoined: boolean;
  /** The names of its tables: see rows.ts and inputs.ts. */
  tables: { rows: string | null; inputs: string | null };
}

/** What the reference says of one model in one metric. Variances are on the metric's working scale. */
export interface Yardstick {
  model: string;
  metric: MetricId;
  reference: number | null;
  rowVariance: number;
  /** How far the metric moves for one unit of drift. */
  driftUnit: number;
}

/** What is predicted, and by which models. */
export interface Subject {
  target: string;
  task: Task;
  classes: Classes | null;
  /** The last one leads. */
  models: { name: string; kind: Prediction['kind']; rule: DecisionRule }[];
  metric: MetricId;
}

export interface PeriodRecord extends Fingerprint, Pick<Period, 'reference' | 'file' | 'rows' | 'cause'> {
  /** Those that shape a forecast. */
  options: Partial<Options>;
  /** The columns that identify a row. */
  key: string[];
  subject: Subject | null;
  yardsticks: Yardstick[];
  /** The name of its table of inputs. */
  inputs: string | null;
}

export interface LabelFileRecord extends Fingerprint {
  name: string;
  file: string | null;
  /** Why some or all of its labels were not used. */
  problems: Pick<MonitorNote, 'code' | 'message'>[];
}

export interface History {
  version: typeof HISTORY_VERSION;
  periods: PeriodRecord[];
  /** Oldest first. */
  batches: BatchRecord[];
  labelFiles: LabelFileRecord[];
  /** Labels whose rows have not come. */
  waiting: { table: string; rows: number; from: string[] } | null;
  /** `basis` names all that the advice was worked out from. */
  retraining: { basis: string; advice: RetrainingAdvice | null } | null;
}

export const emptyHistory = (): History => ({
  version: HISTORY_VERSION,
  periods: [],
  batches: [],
  labelFiles: [],
  waiting: null,
  retraining: null,
});

export function tablesOf({ periods, batches, waiting }: History): Set<string> {
  const names = [
    ...periods.map(({ inputs }) => inputs),
    ...batches.flatMap(({ tables }) => [tables.rows, tables.inputs]),
    waiting?.table ?? null,
  ];
  return new Set(names.filter((name) => name !== null));
}

/** Columns of one length. */
export type Columns = Record<string, Float64Array | string[]>;

/** The history cannot be read or written. That is never a batch's fault, and ends the run. */
export class HistoryError extends InputError {}

/** Where a history lives. A table never changes, and nothing lasts until `commit`. */
export interface HistoryStore {
  readonly history: History;
  read(table: string, columns?: string[]): Promise<Columns>;
  /** Gives the new table's name. */
  add(columns: Columns): Promise<string>;
  /** Keeps `history` as it now stands, whole or not at all, and drops the tables that it no longer names. */
  commit(): Promise<void>;
}

/** Opens a history that lasts as long as this function. A run that fails leaves it as it was last committed. */
export function historyInMemory(): () => HistoryStore {
  const tables = new Map<string, Columns>();
  let [committed, added] = [JSON.stringify(emptyHistory()), 0];
  return () => {
    const history = JSON.parse(committed) as History;
    return {
      history,
      read: (table) => Promise.resolve(tables.get(table) ?? {}),
      add(columns) {
        tables.set(String(++added), columns);
        return Promise.resolve(String(added));
      },
      commit() {
        committed = JSON.stringify(history);
        const named = tablesOf(history);
        for (const name of tables.keys()) if (!named.has(name)) tables.delete(name);
        return Promise.resolve();
      },
    };
  };
}
