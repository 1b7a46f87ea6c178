// Reading one figure out of a monitor's report, and its wording.
import type { Interval } from '../../src/core/forecast/result';
import { formatCount, plural } from '../../src/core/format';
import { formatMetric } from '../../src/core/metrics/catalog';
import type { BatchReport } from '../../src/core/monitor/report';
import type { MetricId } from '../../src/core/options';

export interface Figure {
  model: string;
  metric: MetricId;
}

export const figureAmong = <T extends Figure>(
  all: T[] | undefined,
  { model, metric }: Figure,
): T | undefined => all?.find((one) => one.model === model && one.metric === metric);

export const rangeText = (metric: MetricId, { low, high }: Interval): string =>
  `${formatMetric(metric, low)} to ${formatMetric(metric, high)}`;

export function labelsText({ rows, labelledRows }: Pick<BatchReport, 'rows' | 'labelledRows'>): string {
  const labelled = labelledRows === 0 ? 'none' : labelledRows === rows ? 'all' : formatCount(labelledRows);
  return `${plural(rows, 'row')}, ${labelled} labelled`;
}

/** "a", or "a to c". */
export const spanText = (names: string[]): string => [...new Set([names[0], names.at(-1)])].join(' to ');
