import type { MetricId } from '../options';
import type { Metric } from './metric';

const CAUSES: Partial<Record<MetricId, string>> = {
  auc: 'their labels are all of one class',
  'average-precision': 'none is of the positive class',
  recall: 'none is of the positive class',
  specificity: 'all are of the positive class',
  precision: 'none is predicted positive',
  f1: 'none is positive, or predicted so',
  r2: 'their target does not vary',
  wape: 'their target is always 0',
};

/** Why so many test rows give a metric no value. */
export function whyUndefined({ id, name }: Metric, rows: number): string {
  const cause = rows === 1 ? 'one row is too few' : (CAUSES[id] ?? 'they have no weight');
  return `The test rows have no ${name}, since ${cause}.`;
}
