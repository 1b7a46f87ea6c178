// Captions for the codes that the report and the options hold.
import type { Role } from '../src/core/table/dataset';
import type { ClassesReport } from '../src/core/forecast/result';
import { formatNumber } from '../src/core/format';
import { METRIC_BY_ID } from '../src/core/metrics/catalog';
import type { ColumnType, MetricId, Options, WEIGHT_METHODS } from '../src/core/options';
import { capitalized } from '../src/core/report/terms';
import type { Side } from '../src/core/sides';
import type { Choice } from './ui/toolkit';

export const SIDE_NAMES: Record<Side, string> = { train: 'Training', test: 'Test' };

const SOURCE_NAMES: Record<ClassesReport['source'], string> = {
  forecast: 'Forecast',
  combined: 'With labels',
  observed: 'Observed',
};

/** The test side is named for what its figures rest on. */
export function sideNames({ source }: Pick<ClassesReport, 'source'>): Record<Side, string> {
  return { train: 'Training', test: SOURCE_NAMES[source] };
}

export const ROLE_NAMES: Record<Role, string> = {
  input: 'Input',
  ignored: 'Left out',
  target: 'Target',
  prediction: 'Prediction',
  weight: 'Weight',
  group: 'Group',
};

export const TYPE_NAMES: Record<ColumnType, string> = {
  number: 'Number',
  category: 'Category',
  date: 'Date',
  text: 'Text',
};

export function choicesOf<Value extends string>(names: Record<Value, string>): Choice<Value>[] {
  return (Object.keys(names) as Value[]).map((value) => ({ value, label: names[value] }));
}

/** For a figure that may be withheld. */
export function figureText(
  value: number | null | undefined,
  format: (value: number) => string = formatNumber,
): string {
  return value === null || value === undefined ? '–' : format(value);
}

export function pText(pValue: number): string {
  return (pValue < 0.001 ? 'p < 0.001' : `p = ${formatNumber(pValue, 2)}`).replaceAll(' ', '\u00a0');
}

export function metricTitle(id: MetricId): string {
  return capitalized(METRIC_BY_ID[id].name);
}

/** For a plot or an attribute, where nothing can be set as code. */
export function withoutBackticks(text: string): string {
  return text.replaceAll('`', '');
}

export const MODEL_NAMES: Record<Options['model'], string> = {
  auto: 'Blend of ridge and trees',
  ridge: 'Ridge regression',
  trees: 'Boosted trees',
};

export const WEIGHT_METHOD_NAMES: Record<(typeof WEIGHT_METHODS)[number], string> = {
  auto: 'Automatic',
  logistic: 'Logistic',
  gaussian: 'Gaussian',
  ulsif: 'uLSIF',
  kliep: 'KLIEP',
  kmm: 'KMM',
  none: 'None',
};

/** For the `weights` option, or the report's method. */
export function weightsName(weights: string): string {
  const method = choicesOf(WEIGHT_METHOD_NAMES).find(({ value }) => value === weights);
  return method?.label ?? capitalized(weights.replace(':', ' '));
}
