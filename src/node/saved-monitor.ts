// NAME.covshift-monitor.json: a version, then the options, with paths relative to the file.
import { dirname, resolve } from 'node:path';
import { type MonitorOptions, parseMonitorOptions } from '../core/monitor/options';
import { parseSaved, portablePath, SAVED_ANALYSIS_VERSION } from './saved-analysis';

export const SAVED_MONITOR_SUFFIX = '.covshift-monitor.json';
export const SAVED_MONITOR_SIGNATURE = /^\uFEFF?\{(?=[^]*"version": ?\d)(?=[^]*"reference":)/;

function mapPaths(options: MonitorOptions, change: (path: string) => string): MonitorOptions {
  const { reference, batches, testLabels, labels, history } = options;
  return {
    ...options,
    reference: change(reference),
    batches: batches.map(change),
    testLabels: testLabels.map(change),
    ...(labels !== undefined && { labels: change(labels) }),
    ...(history !== undefined && { history: change(history) }),
  };
}

/** Options at their default are left out, so that the file shows only what was chosen. */
export function serializeMonitor(options: MonitorOptions, configPath: string): string {
  const { reference, batches, ...rest } = mapPaths(options, (path) => portablePath(path, configPath));
  const defaults = new Map(Object.entries(parseMonitorOptions({ reference, batches })));
  const chosen = Object.entries(rest).filter(
    ([name, value]) => JSON.stringify(value) !== JSON.stringify(defaults.get(name)),
  );
  return `${JSON.stringify({ version: SAVED_ANALYSIS_VERSION, reference, batches, ...Object.fromEntries(chosen) }, null, 2)}\n`;
}

export const parseMonitor = (text: string, configPath: string): MonitorOptions =>
  parseSaved(text, configPath, 'monitor', (options) =>
    mapPaths(parseMonitorOptions(options), (path) => resolve(dirname(configPath), path)),
  );

export const monitorPaths = ({ reference, labels, batches, testLabels }: MonitorOptions): string[] =>
  [reference, labels ?? [], batches, testLabels].flat();
