// Figures as the text report's tables write them. One that is absent is an empty cell.
import { formatNumber } from '../core/format';
import { formatMetric } from '../core/metrics/catalog';
import type { MetricId } from '../core/options';

/** For names of columns, models and classes. */
export const LONGEST_NAME = 28;

type Figure = number | null | undefined;

export const figure = (value: Figure): string => (typeof value === 'number' ? formatNumber(value) : '');

export const metricCell = (metric: MetricId, value: Figure): string =>
  typeof value === 'number' ? formatMetric(metric, value) : '';

export function intervalCell(metric: MetricId, interval: { low: Figure; high: Figure } | null): string {
  const ends = [interval?.low, interval?.high].map((end) => metricCell(metric, end));
  return ends.includes('') || interval?.low === interval?.high ? '' : ends.join(' to ');
}
