// `failOn`, for the newest batch. But for `alert`, it is the gate of an analysis, given the monitor's figures.
import { labelsToHalve } from '../forecast/labels/combine';
import type { Evaluation } from '../forecast/result';
import { plural } from '../format';
import { Z_90 } from '../numeric/distributions';
import { checkConditions, type ConditionResult, FEWEST_WINDOW_ROWS } from '../report/fail-on';
import type { PartialReport } from '../report/report';
import { faultsOf } from './alerts';
import type { Figure } from './history';
import type { Alert } from './report';
import { workingScale } from './scale';
import { combinedOf } from './series';
import type { Stream } from './stream';

function evaluationOf(stream: Stream, at: number, horizon: number, figure: Figure): Evaluation {
  const { model, metric, forecast, planFor } = figure;
  const reason = stream.history.batches[at].doubts.at(0)?.reason;
  const series = stream.seriesOf(at, figure);
  return {
    model,
    metric,
    train: stream.reference(at, figure),
    forecast: { ...forecast, planFor, reliable: reason === undefined, reason },
    observed: null,
    combined: series ? combinedOf(series, at, horizon) : null,
  };
}

function labellingOf(
  stream: Stream,
  at: number,
  horizon: number,
): { labelledRows: number; toHalve: number } | null {
  const [lead, batch] = [stream.lead(at), stream.history.batches[at]];
  const [series, range] = [lead && stream.seriesOf(at, lead), lead && stream.range(at, lead, horizon)];
  if (!series || !range) return null;
  const { forward } = workingScale(series.metric);
  const sd = (forward(range.high) - forward(range.low)) / (2 * Z_90);
  const labelledRows = at <= horizon ? batch.labelledRows : 0;
  return { labelledRows, toHalve: labelsToHalve(series.rowVariance, sd, labelledRows, batch.rows) };
}

/** Just the parts that the gate reads. */
function asReport(stream: Stream, at: number, horizon: number): PartialReport {
  const batch = stream.history.batches[at];
  const defects = faultsOf(batch).map(({ code, message }) => ({ kind: code, message }));
  return {
    task: stream.subjectOf(at)?.task ?? null,
    data: { defects, test: { rows: batch.rows } },
    shift: batch.shift,
    evaluations: batch.figures.map((figure) => evaluationOf(stream, at, horizon, figure)),
    lead: stream.lead(at),
    doubts: batch.doubts,
    labelling: labellingOf(stream, at, horizon),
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
    const { name, unreadable, rows } = stream.history.batches[at];
    if (condition === 'alert')
      return alerts.length > 0
        ? { condition, outcome: 'met', message: alerts.map(({ message }) => message).join(' ') }
        : { condition, outcome: 'clear', message: `No alert stands for ${name}.` };
    if (unreadable !== null && condition !== 'data')
      return { condition, outcome: 'unknown', message: unreadable };
    if (rows < FEWEST_WINDOW_ROWS && condition !== 'data')
      return {
        condition,
        outcome: 'doubtful',
        message: `${name} has only ${plural(rows, 'row')}: too few to decide anything.`,
      };
    return checkConditions(asReport(stream, at, horizon), [condition])[0];
  });
}
