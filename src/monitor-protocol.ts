// Every message between the extension host and a monitor's panel.
import type { MonitorOptions, MonitorOptionsInput } from './core/monitor/options';
import type { MonitorReport } from './core/monitor/report';
import type { PanelState } from './protocol';

/** All that the panel shows. The host replays it on every "ready", since hidden webviews drop messages. */
export interface MonitorState extends Pick<PanelState, 'status' | 'progress' | 'failure' | 'outOfDate'> {
  /** Files are named by absolute path. */
  options: MonitorOptions;
  /** The reference's, for the controls; empty where it cannot be read. */
  columns: string[];
  /** During a run, and after one that was cancelled, the last report. */
  report: MonitorReport | null;
}

export type MonitorPlace = 'reference' | 'batches' | 'testLabels' | 'history';
export type MonitorExport = 'html' | 'report' | 'history';
export type MonitorChange = Partial<MonitorOptionsInput>;

export type ToMonitor =
  { type: 'state'; state: MonitorState } | { type: 'progress'; progress: MonitorState['progress'] };

export type FromMonitor =
  | { type: 'ready' | 'rerun' | 'cancel' | 'save' }
  /** `unset` names options to return to their defaults, since messages drop `undefined`. */
  | { type: 'changeOptions'; options: MonitorChange; unset: string[] }
  | { type: 'choose'; place: MonitorPlace }
  /** Takes the options of an open analysis of the same reference. */
  | { type: 'adoptOptions' }
  | { type: 'openBatch'; name: string; column?: string }
  | { type: 'export'; kind: MonitorExport };
