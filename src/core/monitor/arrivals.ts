// What is first said of each batch.
import { METRIC_BY_ID } from '../metrics/catalog';
import type { MetricId } from '../options';
import { alertsOf } from './alerts';
import type { HistoryStore } from './history';
import { recentLossRise } from './recent-loss';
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

/** Judges each batch that has just come, with the labels that are `delay` batches old or more. */
export async function judgeArrivals(
  store: HistoryStore,
  stream: Stream,
  delay: number,
  asked?: MetricId,
): Promise<void> {
  for (const [at, batch] of store.history.batches.entries()) {
    // A file that could not be read at first keeps that alert beside its new ones.
    const isNew = batch.alerts === null || batch.figures.at(0)?.first === null;
    if (isNew) await addRefits(store, stream, at, at - delay);
    for (const figure of batch.figures) figure.first ??= stream.range(at, figure, at - delay);
    for (const slice of batch.slices)
      for (const figure of slice.figures) figure.first ??= stream.range(at, figure, at - delay, slice);
    if (isNew) batch.alerts = [...(batch.alerts ?? []), ...alertsOf(stream, at, at - delay, asked)];
  }
}
