// A monitor's report for a reader at a terminal. The report words; this only lays out.
import { formatCount, formatPercent, listWords, plural } from '../core/format';
import { METRIC_BY_ID } from '../core/metrics/catalog';
import type { BatchEvaluation, BatchReport, MonitorReport } from '../core/monitor/report';
import { shorten, styled } from './terminal';
import { intervalCell, LONGEST_NAME, metricCell } from './text-cells';
import { bullet, grid, paragraph, section, wrap } from './text-layout';

const LEVEL_STYLES = { ok: 'green', caution: 'yellow', alert: 'red' } as const;
const LATEST_BATCHES = 20;

const leadAmong = <T extends Pick<BatchEvaluation, 'model' | 'metric'>>(
  { lead }: MonitorReport,
  all: T[],
): T | undefined => all.find(({ model, metric }) => model === lead?.model && metric === lead.metric);

function figureCells(
  report: MonitorReport,
  { rows, labelledRows, evaluations }: Pick<BatchReport, 'rows' | 'labelledRows' | 'evaluations'>,
): string[] {
  const own = leadAmong(report, evaluations);
  const cells = own
    ? [own.first, own.now].flatMap((range) => [
        metricCell(own.metric, range.estimate),
        range.low < range.high ? intervalCell(own.metric, range) : '',
      ])
    : ['', '', '', ''];
  return [formatCount(rows), labelledRows > 0 ? formatPercent(labelledRows / rows) : '', ...cells];
}

const FIGURE_HEADINGS = ['Rows', 'Labelled', 'First said', 'Range', 'Now', 'Range'];

function batchesSection(report: MonitorReport, details: boolean): string[] {
  const { batches, periods, lead } = report;
  const shown = details ? batches : batches.slice(-LATEST_BATCHES);
  const rows = shown.map((batch) => [
    shorten(batch.name, LONGEST_NAME),
    ...figureCells(report, batch),
    batch.shift?.size === 'none' ? '' : (batch.shift?.size ?? ''),
    batch.state === 'sound' || batch.state === 'unknown' ? '' : batch.state,
    [...new Set(batch.alerts.map(({ kind }) => kind))].join(', '),
  ]);
  const standards = periods.slice(shown.at(0)?.period).map(({ reference, since, evaluations }) => {
    const own = leadAmong(report, evaluations);
    const limit = own && own.limit !== null ? `, and the limit is ${metricCell(own.metric, own.limit)}` : '';
    return own && `From ${since}: ${reference} has ${metricCell(own.metric, own.reference)}${limit}.`;
  });
  const earlier = batches.length - shown.length;
  return section(lead ? `Batches: ${METRIC_BY_ID[lead.metric].name} of ${lead.model}` : 'Batches', [
    ...grid(['Batch', ...FIGURE_HEADINGS, 'Shift', 'State', 'Alert raised'], rows, [1, 2, 3, 5]),
    ...paragraph(standards.filter(Boolean).join(' ')),
    ...paragraph(earlier > 0 && `Add --details for ${plural(earlier, 'earlier batch', 'earlier batches')}.`),
  ]);
}

function slicesSection(report: MonitorReport): string[] {
  const { name = '', slices = [] } = report.batches.at(-1) ?? {};
  const rows = slices.map((slice) => [shorten(slice.value, LONGEST_NAME), ...figureCells(report, slice)]);
  const by = listWords([...new Set(slices.map(({ column }) => column))]);
  return section(`${name} by ${by}`, grid([by, ...FIGURE_HEADINGS], rows, [1, 2, 3, 5]));
}

export function textMonitor(report: MonitorReport, details: boolean): string {
  const { verdict, retraining, notes } = report;
  const isUnsaid = (sentence: string): boolean => !verdict.sentences.includes(sentence);
  const sections = [
    [
      ...wrap(verdict.headline).map((line) => styled('bold', styled(LEVEL_STYLES[verdict.level], line))),
      ...paragraph(verdict.sentences.join(' ')),
    ],
    batchesSection(report, details),
    slicesSection(report),
    section(
      'Is it time to retrain?',
      paragraph(retraining && isUnsaid(retraining.message) && retraining.message),
    ),
    section(
      'Notes',
      notes
        .map(({ message }) => message)
        .filter(isUnsaid)
        .flatMap(bullet),
    ),
  ];
  return sections.flatMap((lines) => (lines.length > 0 ? `${lines.join('\n')}\n` : [])).join('\n');
}
