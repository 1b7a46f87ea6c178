// The gate of --fail-on. A report of an earlier release lacks some parts, and is judged by those that it has.
import { listColumns, plural } from '../format';
import { CONDITION, CONDITION_FORMS, type MetricId, type Options } from '../options';
import { judgeErrorRatio, judgeMetric, noForecast, type Outcome, unknown, type Window } from './limits';
import type { PartialReport } from './report';
import { leadOf } from './terms';

export interface ConditionResult extends Outcome {
  /** As it was given, such as `shift`, `error-ratio=1.5` or `rmse>40`. */
  condition: string;
}

/** With fewer rows than this, one row moves a share by five points. */
export const FEWEST_WINDOW_ROWS = 20;

/** Judges a report as `--fail-on` does: on all test rows, or on the latest window in time. */
export function checkConditions(
  report: PartialReport,
  conditions: readonly string[],
  window: Options['window'] = 'all',
): ConditionResult[] {
  return conditions.map((condition) => ({ condition, ...judge(report, condition, window) }));
}

/** The metric that a limit such as `rmse>40` names. */
export function metricOfCondition(condition: string): MetricId | undefined {
  return /^([\w-]+)[<>]/.exec(condition)?.[1] as MetricId | undefined;
}

function judge(report: PartialReport, condition: string, window: Options['window']): Outcome {
  if (!CONDITION.test(condition)) return unknown(`A condition must be ${CONDITION_FORMS}.`);
  if (condition === 'data') return judgeData(report);
  if (condition === 'unreliable') return judgeReliability(report);
  const last = window === 'last' ? report.timeline?.windows.at(-1) : null;
  if (last === undefined)
    return unknown(report.timeline?.reason ?? 'There is no latest window without a time column.');
  if (last && last.rows < FEWEST_WINDOW_ROWS) {
    const message = `The latest window, ${last.label}, has only ${plural(last.rows, 'row')}: too few to decide anything.`;
    return { outcome: 'doubtful', message };
  }
  if (condition === 'shift') return last ? judgeWindowShift(last) : judgeShift(report);
  const limit = Number(condition.split(/[<>=]/)[1]);
  const metric = metricOfCondition(condition);
  return metric
    ? judgeMetric(report, metric, { value: limit, sign: condition.includes('<') ? -1 : 1 }, last)
    : judgeErrorRatio(report, limit, last);
}

function judgeData({ data: { defects } }: PartialReport): Outcome {
  if (!Array.isArray(defects)) return unknown('This report does not say whether the data is whole.');
  if (defects.length === 0)
    return { outcome: 'clear', message: 'No column, rows or predictions are absent or unreadable.' };
  return { outcome: 'met', message: defects.map(({ message }) => message).join(' ') };
}

function judgeShift({ shift, classes }: PartialReport): Outcome {
  if (shift?.detected) {
    const where = shift.columns.length > 0 ? `, most in ${listColumns(shift.columns)}` : '';
    return { outcome: 'met', message: `The inputs shifted${where}.` };
  }
  if (classes?.priorShift) return { outcome: 'met', message: 'The classes’ shares changed.' };
  if (shift?.status !== 'ok') return unknown(shift?.reason ?? 'The inputs could not be compared.');
  if (shift.tooFewRows) return { outcome: 'doubtful', message: 'There are too few rows to tell a shift.' };
  return { outcome: 'clear', message: 'No shift was found.' };
}

function judgeWindowShift({ label, shifted, column }: Window): Outcome {
  if (!shifted) return { outcome: 'clear', message: `No shift was found in the latest window, ${label}.` };
  return {
    outcome: 'met',
    message: `The inputs shifted in the latest window, ${label}${column === null ? '' : `, most in ${listColumns([column])}`}.`,
  };
}

function judgeReliability(report: PartialReport): Outcome {
  const forecast = leadOf(report)?.forecast ?? report.error?.test;
  if (!forecast || forecast.estimate === null) return noForecast(report);
  if (forecast.reliable) return { outcome: 'clear', message: 'The forecast is reliable.' };
  const onlyFailures = report.doubts?.every(({ kind }) => kind === 'failed-check');
  return {
    outcome: onlyFailures ? 'unknown' : 'met',
    message: `The forecast is unreliable. ${forecast.reason ?? ''}`.trim(),
  };
}
