// How large a change in a metric is, judged and worded once.
import { formatNumber, formatPercent } from '../format';
import { formatDifference, METRIC_BY_ID, worseBy } from '../metrics/catalog';
import type { Metric } from '../metrics/metric';
import type { MetricId } from '../options';

export type ChangeSize = 'better' | 'none' | 'notable' | 'steep' | 'gross';

/** Factors on the size of a typical error, and falls in a metric that runs from 0 to 1. */
const STEPS: [size: ChangeSize, factor: number, fall: number][] = [
  ['gross', 1.5, 0.1],
  ['steep', 1.25, 0.05],
  ['notable', 1.05, 0.01],
];

/** How many times larger a typical error has become. A bias is judged by what it adds to `rmse`. */
function factorOf(metric: Metric, value: number, from: number, rmse: number): number {
  if (metric.better === 'zero') return Math.hypot(value, rmse) / Math.hypot(from, rmse);
  if (metric.task === 'regression')
    return (metric.toMeanLoss(value) / metric.toMeanLoss(from)) ** (1 / metric.power);
  // Gains can make a cost negative.
  return Math.sqrt(1 + (value - from) / Math.abs(from));
}

function sizeOfWorsening(id: MetricId, value: number, from: number, rmse: number): ChangeSize | undefined {
  const metric = METRIC_BY_ID[id];
  if (metric.better === 'higher') return STEPS.find(([, , fall]) => from - value >= fall)?.[0];
  return STEPS.find(([, least]) => factorOf(metric, value, from, rmse) >= least)?.[0];
}

/** Only a bias needs `rmse`, the model's in training. */
export function sizeOfChange(id: MetricId, value: number, from: number, rmse = 0): ChangeSize {
  return (
    sizeOfWorsening(id, value, from, rmse) ?? (sizeOfWorsening(id, from, value, rmse) ? 'better' : 'none')
  );
}

/** "1,978 too low". */
export const biasPhrase = (value: number): string =>
  `${formatNumber(Math.abs(value))} too ${value < 0 ? 'low' : 'high'}`;

export const isWorse = (size: ChangeSize | null): boolean =>
  size !== null && size !== 'none' && size !== 'better';

/** "RMSE up 18%", "accuracy down 4.2 points". */
export function changePhrase(id: MetricId, value: number, from: number): string {
  const { name, better, isShare } = METRIC_BY_ID[id];
  const way = value > from ? 'up' : 'down';
  if (better === 'zero') return `predictions ${biasPhrase(value)}`;
  if (better === 'higher' || isShare || from <= 0)
    return `${name} ${way} ${formatDifference(id, worseBy(id, value, from))}`;
  return `${name} ${way} ${formatPercent(Math.round(100 * Math.abs(value / from - 1)) / 100)}`;
}
