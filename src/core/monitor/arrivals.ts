// What is first said of each batch.
import { METRIC_BY_ID } from '../metrics/catalog';
import type { MetricId } from '../options';
import { alertsOf } from './alerts';
import type { HistoryStore } from './history';
import { recentLossRise } from './recent-loss';
import type { Alert } from './report';
import { type LevelNamer, seenRise } from './seen-rise';
import { basisOfLabels, labelledNear } from './series';
import type { Stream } from './stream';

/** How far a metric moves on its working scale as the logarithm of MSE rises by 1; 0 where it does not follow. */
function movement(id: MetricId): number {
  const metric = METRIC_BY_ID[id];
  if (metric.task !== 'regression' || metric.signed || metric.scale === 'log') return 0;
  const [ofOne, ofTwo] = [1, 2].map(metric.fromMeanLoss);
  const exponent = metric.better === 'higher' ? -1 : Math.log2(ofTwo / ofOne);
  return (exponent * metric.power) / 2;
}

async function addRefits(store: HistoryStore, stream: Stream, at: number, horizon: number): Promise<void> {
  const rise = await recentLossRise(store, at, horizon);
  if (rise === null) return;
  for (const figure of store.history.batches[at].figures) {
    const series = stream.seriesOf(at, figure);
    const point = series?.points[at];
    if (!series || !point || figure.model !== stream.lead(at)?.model || movement(figure.metric) === 0)
      continue;
    const basis = basisOfLabels(labelledNear(series, at, horizon));
    point.refit = figure.refit = { miss: movement(figure.metric) * rise, basis };
  }
}

interface Judging {
  store: HistoryStore;
  stream: Stream;
  /** Only the labels that are so many batches old, or more, may be seen. */
  delay: number;
  asked: MetricId | undefined;
  nameLevel: LevelNamer;
}

export async function alertsNow(
  { store, stream, delay, asked, nameLevel }: Judging,
  at: number,
): Promise<Alert[]> {
  const horizon = at - delay;
  const seen = stream.isWorse(at, horizon) ? await seenRise(store, horizon, nameLevel) : null;
  return alertsOf(stream, at, horizon, { asked, seen });
}

/** Judges each batch that has just come. */
export async function judgeArrivals(judging: Judging): Promise<void> {
  const { store, stream, delay } = judging;
  for (const [at, batch] of store.history.batches.entries()) {
    // A file that could not be read at first keeps that alert beside its new ones.
    const isNew = batch.alerts === null || batch.figures.at(0)?.first === null;
    if (isNew) await addRefits(store, stream, at, at - delay);
    for (const figure of batch.figures) figure.first ??= stream.range(at, figure, at - delay);
    for (const slice of batch.slices)
      for (const figure of slice.figures) figure.first ??= stream.range(at, figure, at - delay, slice);
    if (isNew) batch.alerts = [...(batch.alerts ?? []), ...(await alertsNow(judging, at))];
  }
}
