import type { Plan } from '../../../src/core/forecast/result';
import { plural } from '../../../src/core/format';
import { formatMetric, METRIC_BY_ID } from '../../../src/core/metrics/catalog';
import type { MetricId } from '../../../src/core/options';
import type { Axis, PlotSpec, Series, Tone } from '../../charts/spec';
import { metricTitle } from '../../wording';

/** An error's axis starts at 0. */
export function metricAxis(metric: MetricId): Axis {
  const { better, isShare } = METRIC_BY_ID[metric];
  return {
    label: metricTitle(metric),
    min: better === 'lower' ? 0 : undefined,
    format: isShare ? (value): string => formatMetric(metric, value) : undefined,
  };
}

export function backtestPlot({ by, column, metric, blocks }: NonNullable<Plan['backtest']>): PlotSpec {
  const series = (label: string, tone: Tone, key: 'forecast' | 'observed'): Series => ({
    label,
    tone,
    // Groups have no order, so nothing joins them.
    kind: by === 'time' ? 'line' : 'points',
    marked: true,
    points: blocks.map((block, x) => ({
      x,
      y: block[key],
      note: `${block.label}: ${plural(block.rows, 'row')}`,
    })),
  });
  return {
    title: `How the forecast would have done on ${by === 'time' ? 'past periods' : 'the training groups'}`,
    description: `Forecast and observed ${METRIC_BY_ID[metric].name} in ${plural(blocks.length, 'block')} of the training rows.`,
    x: { label: column, categories: blocks.map(({ label }) => label) },
    y: metricAxis(metric),
    series: [series('Forecast', 'test', 'forecast'), series('Observed', 'ink', 'observed')],
  };
}
