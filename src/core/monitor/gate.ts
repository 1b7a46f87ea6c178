// `failOn`, for the newest batch. But for `alert`, it is the gate of an analysis, given the monitor's figures.
import { checkConditions, type ConditionResult } from '../report/fail-on';
import type { Evaluation } from '../forecast/result';
import type { PartialReport } from '../report/report';
import { badSide } from '../metrics/catalog';
import { faultsOf } from './alerts';
import type { Figure } from './history';
import type { Alert } from './report';
import { quantilesOf } from './series';
import type { Stream } from './stream';

function evaluationOf(stream: Stream, at: number, horizon: number, figure: Figure): Evaluation {
  const { model, metric, forecast, planFor, ifUnchanged, labelled } = figure;
  const { doubt } = stream.history.batches[at];
  const series = stream.seriesOf(at, figure);
  const quantile = series && quantilesOf(series, at, horizon);
  const range = stream.range(at, figure, horizon) ?? forecast;
  const isKnown = range.low === range.high && at <= horizon && labelled !== null;
  return {
    model,
    metric,
    train: stream.reference(at, figure),
    forecast: {
      ...range,
      planFor:
        series && quantile ? quantile(badSide(series.metric, range.estimate) > 0 ? 0.9 : 0.1) : planFor,
      ifUnchanged,
      reliable: doubt === null,
      ...(doubt !== null && { reason: doubt }),
    },
    observed: isKnown ? { value: range.estimate, rows: labelled.rows } : null,
    combined: isKnown ? range : null,
  } as Evaluation;
}

function asReport(stream: Stream, at: number, horizon: number): PartialReport {
  const batch = stream.history.batches[at];
  const subject = stream.subjectOf(at);
  const evaluations = batch.figures.map((figure) => evaluationOf(stream, at, horizon, figure));
  const mse = evaluations.findLast(({ metric }) => metric === 'mse');
  return {
    data: { defects: faultsOf(batch).map(({ code, message }) => ({ kind: code, message })) },
    shift: batch.shift && { ...batch.shift, status: 'ok' },
    evaluations,
    lead: stream.lead(at),
    doubts: batch.doubt === null ? [] : [{ kind: 'no-forecast', reason: batch.doubt }],
    classes: subject?.classes && {},
    error: mse && { train: mse.train, test: mse.forecast, observed: mse.observed?.value ?? null },
  } as unknown as PartialReport;
}

export function checkMonitor(
  stream: Stream,
  horizon: number,
  alerts: Alert[],
  failOn: string[],
): ConditionResult[] {
  const at = stream.history.batches.length - 1;
  return failOn.map((condition): ConditionResult => {
    if (at < 0) return { condition, outcome: 'unknown', message: 'There is no batch to judge.' };
    const { name, unreadable } = stream.history.batches[at];
    if (condition === 'alert')
      return alerts.length > 0
        ? { condition, outcome: 'met', message: alerts.map(({ message }) => message).join(' ') }
        : { condition, outcome: 'clear', message: `No alert stands for ${name}.` };
    if (unreadable !== null && condition !== 'data')
      return { condition, outcome: 'unknown', message: unreadable };
    return checkConditions(asReport(stream, at, horizon), [condition])[0];
  });
}
