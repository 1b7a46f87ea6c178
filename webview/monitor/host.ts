import type { BatchReport, MonitorReport } from '../../src/core/monitor/report';
import type { FromMonitor, MonitorChange, MonitorState } from '../../src/monitor-protocol';

/** The extension, as the page sees it. */
export interface MonitorHost {
  state: MonitorState;
  send: (message: FromMonitor) => void;
  /** An option that is undefined returns to its default. */
  change: (options: MonitorChange) => void;
}

export interface PartProps {
  report: MonitorReport;
  /** monitor.html has none. */
  host: MonitorHost | null;
}

export function hostOf(state: MonitorState, send: MonitorHost['send']): MonitorHost {
  const change = (options: MonitorChange): void => {
    const entries: [string, unknown][] = Object.entries(options);
    const unset = entries.filter(([, value]) => value === undefined).map(([name]) => name);
    send({ type: 'changeOptions', options, unset });
  };
  return { state, send, change };
}

/** Opens a batch's full analysis, where there is a host to do it. */
export function opener(
  host: MonitorHost | null,
): ((batch: BatchReport, column?: string) => void) | undefined {
  return host ? ({ name }, column): void => host.send({ type: 'openBatch', name, column }) : undefined;
}
