import { historyInMemory, type HistoryStore } from '../core/monitor/history';
import type { MonitorOptions } from '../core/monitor/options';
import type { MonitorReport } from '../core/monitor/report';
import type { RunContext } from '../core/service/analysis';
import { runMonitor } from '../core/service/monitor/monitor';
import { type GivenTables, openFeed } from './monitor-feed';
import type { Service } from './service';

export interface MonitorContext extends Pick<RunContext, 'isCancelled' | 'onProgress' | 'onStageTime'> {
  given?: GivenTables;
  cellLimit?: number;
  /** Where the options name no history: one from `historyInMemory`, so that the next run reads only what is new. */
  memory?: () => HistoryStore;
}

/** Runs the monitor once, on the files that `options` names. */
export function monitorFiles(
  service: Service,
  options: MonitorOptions,
  context: MonitorContext = {},
): Promise<MonitorReport> {
  const { given = new Map(), cellLimit, memory = historyInMemory(), ...rest } = context;
  return service.lend(async (lent) => {
    const feed = { ...(await openFeed(options, given, lent)), cellLimit };
    const run = (store: HistoryStore): Promise<MonitorReport> =>
      runMonitor(feed, options, store, { ...rest, ...lent });
    if (options.history === undefined) return run(memory());
    return (await import('./history-folder')).withHistory(options.history, run);
  });
}
