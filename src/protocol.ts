// Every message between the extension host and the analysis panel.
import type { Progress } from './core/analysis';
import type { CellAddress, Place } from './core/findings';
import type { Options, OptionsInput } from './core/options';
import type { PartialReport } from './core/report';

export type ExportKind = 'html' | 'report' | 'predictions' | 'weights' | 'model';

export interface Failure {
  /** One sentence. */
  message: string;
  file?: string;
  line?: number;
}

/** All that the panel shows. The host replays it on every "ready", since hidden webviews drop messages. */
export interface PanelState {
  runId: number;
  status: 'running' | 'done' | 'cancelled' | 'failed';
  /** `train`, `test` and `labels` are URIs. The panel keeps these in its own state, to survive a reload. */
  options: Options;
  /** For display. `test` is null with a split. */
  fileNames: { train: string; test: string | null };
  progress: Progress | null;
  /** During a new run, the last run's report until the new one has something to say. */
  report: PartialReport | null;
  failure: Failure | null;
}

export type ToPanel =
  | { type: 'state'; state: PanelState }
  | { type: 'progress'; runId: number; progress: Progress }
  | { type: 'revealColumn'; column: string };

export type FromPanel =
  | { type: 'ready' }
  /** `unset` names options to return to their defaults, since messages drop `undefined`. */
  | { type: 'changeOptions'; options: Partial<OptionsInput>; unset?: (keyof Options)[] }
  | { type: 'swap' }
  | { type: 'chooseTestRows' }
  | { type: 'cancel' }
  | { type: 'rerun' }
  | { type: 'openCell'; address: CellAddress }
  | { type: 'openPlace'; place: Pick<Place, 'source' | 'line'> & Partial<Place> }
  | { type: 'export'; kind: ExportKind }
  | { type: 'save' };
