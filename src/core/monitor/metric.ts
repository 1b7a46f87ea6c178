import { METRIC_BY_ID } from '../metrics/catalog';
import { cost } from '../metrics/cost';
import type { Metric } from '../metrics/metric';
import { precisionAtTop } from '../metrics/precision-at-top';
import { type MetricId, type Options, pricesOf } from '../options';

/** A metric under a period's options, for a batch of so many rows. */
export function metricFrom(id: MetricId, options: Partial<Options>, rows: number): Metric {
  if (id === 'cost') return cost(pricesOf(options) ?? {});
  const { top } = options;
  if (id !== 'precision-at-top' || top === undefined) return METRIC_BY_ID[id];
  return precisionAtTop(
    String(top).endsWith('%') ? parseFloat(String(top)) / 100 : Math.min(1, Number(top) / rows),
  );
}
