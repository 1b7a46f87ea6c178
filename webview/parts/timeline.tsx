import type { VNode } from 'preact';
import type { Timeline } from '../../src/core/forecast/result';
import { formatCount, plural, quoteColumn } from '../../src/core/format';
import { METRIC_BY_ID } from '../../src/core/metrics/catalog';
import type { PartialReport } from '../../src/core/report/report';
import { leadOf, modelName } from '../../src/core/report/terms';
import type { Axis, PlotSpec, Series, Tone } from '../charts/spec';
import type { WithReport } from '../frame/context';
import type { Section } from '../frame/section';
import { Plot } from '../ui/plot';
import { Aside, Reason, Sentence } from '../widgets/sentences';
import { metricTitle, withoutBackticks } from '../wording';
import { metricAxis } from './forecast/backtest';

function summaryOf({ column, windows }: Timeline): string {
  const shifted = windows.filter((window) => window.shifted).length;
  const count = shifted ? `Inputs shifted in ${formatCount(shifted)}` : 'No input shifted in any';
  return `${count} of ${plural(windows.length, 'window')} of the test rows, in order of ${quoteColumn(column)}.`;
}

function windowAxis({ column, windows }: Timeline): Axis {
  return { label: column, categories: windows.map(({ label }) => label) };
}

function shiftPlot(timeline: Timeline): PlotSpec {
  const points = timeline.windows.map(({ label, rows, effect, column }, x) => ({
    x,
    y: effect,
    note: `${label}: ${plural(rows, 'row')}${column === null ? '' : `, most in ${column}`}`,
  }));
  const marked = points.filter(({ x }) => timeline.windows[x].shifted);
  return {
    title: 'Shift in each window',
    description: withoutBackticks(summaryOf(timeline)),
    x: windowAxis(timeline),
    y: { label: 'Largest shift of an input', min: 0 },
    series: [
      { label: 'Largest shift', kind: 'line', tone: 'ink', points },
      { label: 'More than chance', kind: 'points', tone: 'test', marked: true, points: marked },
    ],
  };
}

function metricPlot(timeline: Timeline, report: PartialReport): PlotSpec | null {
  const inWindows = timeline.windows.flatMap(({ metrics }) => metrics.map(({ metric }) => metric));
  const metric = [report.lead?.metric, report.segmentMetric].find((id) => id && inWindows.includes(id));
  const lead = metric && leadOf(report, metric);
  if (!lead) return null;
  const evaluations = timeline.windows.map((window) =>
    window.evaluations?.find((one) => one.metric === lead.metric),
  );
  const line = (label: string, tone: Tone, key: 'forecast' | 'combined'): Series => ({
    label,
    tone,
    kind: 'line',
    marked: true,
    points: timeline.windows.map(({ metrics }, x) => ({
      x,
      y: metrics.find((one) => one.metric === lead.metric)?.[key] ?? null,
    })),
  });
  const band: Series = {
    label: lead.observed ? '90% range with labels' : '90% range',
    kind: 'band',
    tone: lead.observed ? 'ink' : 'test',
    points: evaluations.map((own, x) => {
      const { low = null, high = null } = own?.combined ?? own?.forecast ?? {};
      return { x, y: high, low: low ?? undefined };
    }),
  };
  const allLabelled = lead.observed?.rows === report.data.test.rows;
  const series = [
    ...(band.points.some(({ y, low }) => y !== null && y !== low) ? [band] : []),
    line(lead.forecast.reliable ? 'Forecast' : 'Forecast (unreliable)', 'test', 'forecast'),
    ...(lead.observed ? [line(allLabelled ? 'Observed' : 'Combined with labels', 'ink', 'combined')] : []),
  ];
  const name = lead.observed ? metricTitle(lead.metric) : `Forecast ${METRIC_BY_ID[lead.metric].name}`;
  const y = metricAxis(lead.metric);
  return {
    title: `${name} of ${withoutBackticks(modelName(lead.model))} in each window`,
    description: 'For each window of the test rows, beside the training figure.',
    x: windowAxis(timeline),
    y,
    series,
    rules: lead.train === null ? [] : [{ axis: 'y', value: lead.train, label: 'training' }],
  };
}

function OverTime({ report }: WithReport): VNode | null {
  const { timeline } = report;
  if (!timeline) return null;
  const doubt = leadOf(report)?.forecast.reason;
  return (
    <>
      <Reason of={timeline} />
      {timeline.windows.length > 0 && (
        <>
          <Sentence text={summaryOf(timeline)} />
          {doubt && <Aside text={`The forecasts are unreliable. ${doubt}`} />}
          <div class="grid">
            <Plot spec={shiftPlot(timeline)} />
            <Plot spec={metricPlot(timeline, report)} />
          </div>
        </>
      )}
    </>
  );
}

export const timelineSection: Section = {
  id: 'time',
  title: 'Over time',
  part: 'timeline',
  applies: ({ timeline, data }) => timeline ?? (timeline === undefined && data.time !== null),
  Content: OverTime,
};
