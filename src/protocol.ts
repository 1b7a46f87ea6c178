// Every message between the extension host, the analysis panel and the analysis worker.
import type { Progress } from './core/service/analysis';
import type { ErrorDetails } from './core/runtime/errors';
import type { CellAddress, Place } from './core/findings';
import type { PeekedColumn } from './core/formats/peek';
import type { MonitorOptions } from './core/monitor/options';
import type { MonitorReport } from './core/monitor/report';
import type { FormatOverrides, Options, OptionsInput, EnteredLabel } from './core/options';
import type { PartialReport, Report } from './core/report/report';
import type { Side } from './core/sides';

export type ExportKind = 'html' | 'report' | 'predictions' | 'weights' | 'model' | 'toLabel';

export interface Failure extends ErrorDetails {
  /** One sentence. */
  message: string;
}

/** What to do with the entered labels that are set aside. */
export type LabelAction = 'apply' | 'discard';

export type PlaceInFile = Pick<Place, 'source' | 'line'> & Partial<Place>;

/** One row as the analysis read it. */
export interface RowValues {
  side: Side;
  file: string;
  /** From 1, as its owner counts: a sheet's row, a line of text, or else the row's own number. */
  line: number;
  /** Among the file's data rows, from 0, as in the exports and `enteredLabels`. */
  fileRow: number;
  /** A missing value is null. */
  cells: { column: string; value: string | null }[];
}

/** All that the panel shows. The host replays it on every "ready", since hidden webviews drop messages. */
export interface PanelState {
  runId: number;
  status: 'running' | 'done' | 'cancelled' | 'failed';
  /** Files are named by URI. The panel keeps these in its own state, to survive a reload. */
  options: Options;
  /** Entered labels that have no row, or are for another target. Those in use are among the options. */
  setAsideLabels: EnteredLabel[];
  /** For display. `test` is null with a split. */
  fileNames: { train: string; test: string | null };
  /** What tells it from other open analyses of files with the same names, such as its folder. */
  distinction: string | null;
  /** A file has changed since the report was made, and no new run has started. */
  outOfDate: boolean;
  progress: Progress | null;
  /** During a new run, the last run's report until the new one has something to say. */
  report: PartialReport | null;
  failure: Failure | null;
}

export type ToPanel =
  | { type: 'state'; state: PanelState }
  | { type: 'progress'; runId: number; progress: Progress }
  | { type: 'revealColumn'; column: string }
  /** Stands in for opening a file that has no text. `column` is the cell to mark. */
  | { type: 'showRow'; row: RowValues; column?: string };

export type FromPanel =
  | { type: 'ready' }
  /** `unset` names options to return to their defaults, since messages drop `undefined`. */
  | { type: 'changeOptions'; options: Partial<OptionsInput>; unset?: (keyof Options)[] }
  | { type: 'swap' }
  | { type: 'chooseTestRows' }
  | { type: 'chooseTestLabels' }
  | { type: 'chooseSheet' }
  /** An empty label takes the row's label away. */
  | { type: 'enterLabel'; fileRow: number; label: string }
  | { type: 'settleLabels'; action: LabelAction }
  | { type: 'cancel' }
  | { type: 'rerun' }
  | { type: 'openCell'; address: CellAddress }
  | { type: 'openPlace'; place: PlaceInFile }
  | { type: 'export'; kind: ExportKind }
  | { type: 'save' };

/** A file on disk, which the worker streams, or content that only the host can get: unsaved or virtual. */
export type FileInput = { path: string } | { name: string; content: string | Uint8Array };

export interface RunFiles {
  train: FileInput;
  test?: FileInput;
  labels?: FileInput;
  testLabels?: FileInput;
}

export interface TableHead {
  columns: PeekedColumn[];
  /** Empty but for a workbook. */
  sheets: string[];
}

/** A value at which a file could be split, and how many test rows that would give. */
export interface SplitPoint {
  value: string;
  rows: number;
  share: number;
}

export interface SplitColumn {
  name: string;
  /** The test rows hold one value, or have a date or number at least as large as one. */
  by: 'category' | 'date' | 'number';
}

export type WorkerRequest =
  | { type: 'run'; files: RunFiles; options: Options }
  | { type: 'monitor'; options: MonitorOptions }
  /** Writes the rows of a batch that was cut from a table. */
  | { type: 'cutBatch'; options: MonitorOptions; name: string; path: string }
  | { type: 'locate'; address: CellAddress }
  | { type: 'readRow'; source: Place['source']; file?: string; line: number; row?: number }
  | { type: 'pinLabels'; labels: EnteredLabel[] }
  /** Refuses if the analysis has no such export. */
  | { type: 'checkExport'; kind: ExportKind }
  /** With no path, the bytes come back for the host to write. */
  | { type: 'export'; kind: ExportKind; path: string | null }
  | { type: 'peek'; file: FileInput; format: FormatOverrides; sheet?: string }
  | { type: 'splitPoints'; file: FileInput; column: SplitColumn; options: Options };

export interface WorkerResults {
  run: Report;
  monitor: MonitorReport;
  cutBatch: null;
  locate: Place;
  readRow: RowValues;
  pinLabels: (EnteredLabel | null)[];
  checkExport: null;
  peek: TableHead;
  export: Uint8Array | null;
  splitPoints: SplitPoint[];
}

export interface WorkerSetup {
  /** Shared. Holds the id of the one run that is still wanted, so that any other value cancels. */
  wantedRun: Int32Array;
  threads: number | undefined;
}

export type RunEvent =
  | { type: 'progress'; progress: Progress }
  | { type: 'update'; report: PartialReport }
  | { type: 'stageTime'; stage: string; milliseconds: number };

export type ToWorker = WorkerRequest & { id: number };

export type FromWorker = { id: number } & (
  | RunEvent
  | { type: 'result'; result: WorkerResults[keyof WorkerResults] }
  | { type: 'cancelled' }
  | { type: 'badInput'; failure: Failure }
  | { type: 'fault'; message: string; stack?: string }
);
