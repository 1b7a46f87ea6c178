// One run of a monitor: new batches, new labels, what is first said of each batch, and the report.
import { hint } from '../../findings';
import { alertsNow, judgeArrivals } from '../../monitor/arrivals';
import type { Feed } from '../../monitor/feed';
import type { HistoryStore } from '../../monitor/history';
import { dropOldInputs, recentLabelled } from '../../monitor/inputs';
import type { MonitorOptions } from '../../monitor/options';
import type { MonitorReport } from '../../monitor/report';
import { adviseRetraining } from '../../monitor/retraining';
import { Stream } from '../../monitor/stream';
import { summarize } from '../../monitor/summarize';
import { StageCache } from '../../runtime/cache';
import { InputError } from '../../runtime/errors';
import { cancellable, inlineExecutor } from '../../runtime/executor';
import type { RunContext } from '../analysis';
import { levelNamer } from './level-names';
import type { Session } from './session';
import { takeBatches } from './take-batches';
import { takeLabels } from './take-labels';

async function advise({ store, options, context }: Session, stream: Stream, horizon: number): Promise<void> {
  const { history } = store;
  const [period, lead] = [history.periods.at(-1), stream.lead(history.batches.length - 1, options.metric)];
  const recent = recentLabelled(history, horizon);
  const basis = [lead?.metric, ...recent.map(({ tables }) => tables.rows)].join();
  if (basis === history.retraining?.basis) return;
  context.onProgress?.({ label: 'Trying a refitted model', fraction: 0.95 });
  const advice =
    period?.subject && lead
      ? await adviseRetraining(
          store,
          recent,
          { period, subject: period.subject, metric: lead.metric },
          context.executor,
        )
      : null;
  history.retraining = { basis, advice };
}

/** Rejects with `InputError` where the reference, the options or the history are at fault, and with `Cancelled`. */
export async function runMonitor(
  feed: Feed,
  options: MonitorOptions,
  store: HistoryStore,
  given: RunContext = {},
): Promise<MonitorReport> {
  const executor = cancellable(given.executor ?? inlineExecutor, given.isCancelled ?? (() => false));
  const context = { ...given, executor, cache: given.cache ?? new StageCache() };
  const session: Session = { feed, options, store, context, notes: [] };
  const { history } = store;
  await takeBatches(session);
  const period = history.periods.at(-1);
  const hasNoTarget = period?.subject === null && history.batches.at(-1)?.doubts.length === 0;
  if (hasNoTarget && options.target !== null && feed.labels.length > 0)
    throw new InputError('There are labels, but no target: name it.', { hints: [hint('target')] });
  await takeLabels(session);
  const stream = new Stream(history, options.tolerance);
  if (!period) return summarize(stream, options, [], session.notes);

  const [newest, delay] = [history.batches.length - 1, options.labelDelay ?? 0];
  const judging = { store, stream, delay, asked: options.metric, nameLevel: levelNamer(session) };
  await judgeArrivals(judging);
  const alerts = await alertsNow(judging, newest);
  await advise(session, stream, newest - delay);
  dropOldInputs(history, newest - delay);
  await store.commit();
  context.onProgress?.({ label: 'Done', fraction: 1 });
  return summarize(stream, options, alerts, session.notes);
}
