import { formatNumber } from '../format';
import type { MetricId } from '../options';
import { bias, mae, wape } from './absolute-error';
import { accuracy, balancedAccuracy } from './accuracy';
import { auc } from './auc';
import { averagePrecision } from './average-precision';
import { cost } from './cost';
import type { Metric } from './metric';
import { precisionAtTop } from './precision-at-top';
import { f1, precision, recall, specificity } from './precision-recall';
import { brier, logLoss } from './scoring-rules';
import { mse, r2, rmse, rmsle } from './squared-error';

/** The share of the rows that precision at the top takes, unless another is given. */
export const USUAL_TOP = 0.1;

/** Cost and precision at the top stand here for their names: `classMetrics` makes them from the options. */
export const METRIC_BY_ID: Record<MetricId, Metric> = {
  rmse,
  mse,
  mae,
  rmsle,
  r2,
  wape,
  bias,
  accuracy,
  'balanced-accuracy': balancedAccuracy,
  auc,
  f1,
  precision,
  recall,
  specificity,
  'average-precision': averagePrecision,
  'precision-at-top': precisionAtTop(USUAL_TOP),
  cost: cost({}),
  'log-loss': logLoss,
  brier,
};

/** "86.4%" for a share, and "0.912" or "54,446" otherwise. */
export function formatMetric(id: MetricId, value: number): string {
  return METRIC_BY_ID[id].isShare ? `${formatNumber(Math.round(1000 * value) / 10)}%` : formatNumber(value);
}

/** The size of a difference between two values: a share's is in points. */
export function formatDifference(id: MetricId, difference: number): string {
  const size = Math.abs(difference);
  if (!METRIC_BY_ID[id].isShare) return formatNumber(size, 2);
  const points = formatNumber(Math.round(1000 * size) / 10, 2);
  return `${points} ${points === '1' ? 'point' : 'points'}`;
}

/** Whether the metric gets worse upward from `value`, or downward. */
export function badSide({ better }: Pick<Metric, 'better'>, value: number): 1 | -1 {
  return better === 'lower' || (better === 'zero' && value >= 0) ? 1 : -1;
}

/** How far `value` lies on the bad side of `from`; negative where it is better. */
export function worseBy(id: MetricId, value: number, from: number): number {
  const metric = METRIC_BY_ID[id];
  return badSide(metric, value) * value - badSide(metric, from) * from;
}
