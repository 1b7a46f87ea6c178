// One model's metric across the batches, with its range, the reference, the limit, what was observed, and the alerts.
import { tableStem } from '../../src/core/formats/file-names';
import { plural } from '../../src/core/format';
import type { Alert, BatchEvaluation, BatchReport, MonitorReport } from '../../src/core/monitor/report';
import { modelName } from '../../src/core/report/terms';
import type { PlotSpec, Point, Series, Tone } from '../charts/spec';
import { metricAxis } from '../parts/forecast/backtest';
import { metricTitle, withoutBackticks } from '../wording';
import { type Figure, figureAmong, labelsText } from './figures';

export interface Shown extends Figure {
  said: 'now' | 'first';
  /** A value of the `by` column; null for all rows. */
  slice: string | null;
  /** The index of the first batch. */
  from: number;
}

/** Beyond so many batches, large markers would run together. */
const MOST_MARKED = 50;
const LONGEST_NAME = 18;
const ALERT_NAMES = { performance: 'Alert: worse', data: 'Alert: broken data' };

/** Names that differ do so at their ends. */
export function shortName(name: string): string {
  const stem = tableStem(name);
  return stem.length > LONGEST_NAME ? `…${stem.slice(1 - LONGEST_NAME)}` : stem;
}

interface Entry {
  x: number;
  note: string;
  batch: BatchReport;
  alerts: Alert['kind'][];
  evaluation?: BatchEvaluation;
  /** Every row has its label. */
  isKnown: boolean;
  reference: number | null;
  limit: number | null;
}

function entriesOf({ batches, periods }: MonitorReport, shown: Shown): Entry[] {
  return batches.slice(shown.from).map((batch, k) => {
    const part = shown.slice === null ? batch : batch.slices.find(({ value }) => value === shown.slice);
    // The reference's figure is of all its rows, so it is no measure of one slice.
    const base = shown.slice === null ? figureAmong(periods[batch.period].evaluations, shown) : undefined;
    const alerts = shown.slice === null ? [...new Set(batch.alerts.map(({ kind }) => kind))] : [];
    const rows = batch.state === 'unreadable' ? 'unreadable' : part ? labelsText(part) : 'no such row';
    return {
      x: shown.from + k + 1,
      note: [`${batch.name}: ${rows}`, ...alerts.map((kind) => ALERT_NAMES[kind])].join('. '),
      alerts,
      batch,
      evaluation: figureAmong(part?.evaluations, shown),
      isKnown: part !== undefined && part.labelledRows === part.rows,
      reference: base?.reference ?? null,
      limit: base?.limit ?? null,
    };
  });
}

export function metricPlot(
  report: MonitorReport,
  shown: Shown,
  open?: (batch: BatchReport) => void,
): PlotSpec {
  const { model, metric, said, slice } = shown;
  const entries = entriesOf(report, shown);
  const marked = entries.length <= MOST_MARKED;
  const series = (
    style: Omit<Series, 'points'>,
    valueOf: (entry: Entry) => number | null | undefined,
  ): Series => {
    const all = entries.map((entry): Point => {
      const { x, note, evaluation } = entry;
      return {
        x,
        note,
        y: valueOf(entry) ?? null,
        ...(style.kind === 'band' && { low: evaluation?.[said].low }),
      };
    });
    const points = style.kind === 'points' ? all.filter(({ y }) => y !== null) : all;
    return { ...style, points, onPick: open && ((index): void => open(report.batches[points[index].x - 1])) };
  };
  const alerted = (kind: Alert['kind'], tone: Tone): Series => ({
    label: ALERT_NAMES[kind],
    kind: 'strip',
    tone,
    points: entries
      .filter(({ alerts }) => alerts.includes(kind))
      .map(({ x, note }) => ({ x, note, y: null })),
  });
  const isAmongKnown = (x: number): boolean =>
    entries.slice(Math.max(0, x - shown.from - 2), x - shown.from + 1).every(({ isKnown }) => isKnown);
  const level = { kind: 'line', marked: entries.length === 1 } as const;
  const estimate = said === 'now' ? 'Estimate' : 'First estimate';
  const title = `${metricTitle(metric)} of ${withoutBackticks(modelName(model))}`;
  return {
    title: slice === null ? title : `${title}, in the rows of ${slice}`,
    description: `In each of ${plural(entries.length, 'batch', 'batches')}, with its 90% range, the reference and the limit.`,
    x: {
      label: 'Batch',
      min: shown.from + 0.5,
      max: report.batches.length + 0.5,
      format: (x) => (Number.isInteger(x) && x > 0 ? shortName(report.batches.at(x - 1)?.name ?? '') : ''),
    },
    y: metricAxis(metric),
    series: [
      series({ label: '90% range', kind: 'band', tone: 'test' }, ({ evaluation }) => evaluation?.[said].high),
      series({ label: 'Reference', tone: 'train', ...level }, ({ reference }) => reference),
      series({ label: 'Limit', tone: 'alert', ...level }, ({ limit }) => limit),
      series({ label: estimate, tone: 'test', dash: 'solid', kind: 'line', marked }, ({ evaluation, x }) =>
        // A line through hundreds of observed values would only hide them.
        !marked && said === 'now' && isAmongKnown(x) ? null : evaluation?.[said].estimate,
      ),
      series({ label: 'Observed', kind: 'points', tone: 'ink', marked }, (one) =>
        one.isKnown ? one.evaluation?.observed : null,
      ),
      series({ label: 'Observed in part', kind: 'points', tone: 'muted' }, (one) =>
        one.isKnown ? null : one.evaluation?.observed,
      ),
      alerted('performance', 'alert'),
      alerted('data', 'purple'),
    ].filter(({ kind, points }) => points.some(({ y }) => kind === 'strip' || y !== null)),
    rules: entries
      .filter(({ batch }, k) => k > 0 && batch.period !== entries[k - 1].batch.period)
      .map(({ x, batch }) => ({
        axis: 'x',
        value: x - 0.5,
        label: `new ${report.periods[batch.period].cause}`,
      })),
  };
}
