// The leading model's training figure, forecast, limit to plan for and labels, on one scale.
import type { VNode } from 'preact';
import type { Evaluation } from '../../../src/core/forecast/result';
import { plural } from '../../../src/core/format';
import { formatMetric, METRIC_BY_ID } from '../../../src/core/metrics/catalog';
import { leadOf, modelName } from '../../../src/core/report/terms';
import type { WithReport } from '../../frame/context';
import { Prose } from '../../ui/text';
import { Icon } from '../../widgets/icon';
import { MetricRanges } from '../../widgets/metric-ranges';
import type { Range } from '../../widgets/range-table';
import { figureText, metricTitle } from '../../wording';

export function forecastRange({ forecast, combined }: Evaluation): Range {
  const unreliable = (
    <>
      <Icon level="caution" /> unreliable
    </>
  );
  const note = forecast.estimate === null ? 'not defined' : forecast.reliable ? '90% range' : unreliable;
  return { ...forecast, label: 'Forecast', note, tone: 'test', leads: !combined };
}

function rangesOf(evaluation: Evaluation, testRows: number): Range[] {
  const { train, forecast, observed, combined } = evaluation;
  const ranges: Range[] = [{ label: 'Training', note: 'held-out rows', tone: 'train', estimate: train }];
  if (observed?.rows === testRows) {
    const actual: Range = { label: 'Observed', note: 'all test rows', tone: 'ink', estimate: observed.value };
    return [...ranges, forecastRange(evaluation), { ...actual, leads: true }];
  }
  ranges.push(forecastRange(evaluation));
  // Labels measure the drift that this limit only allows for.
  if (forecast.planFor !== null && !combined)
    ranges.push({
      label: 'Plan for',
      note: 'a bad case',
      tone: 'test',
      estimate: null,
      limit: forecast.planFor,
    });
  if (observed)
    ranges.push({
      label: 'Observed',
      note: plural(observed.rows, 'label'),
      tone: 'muted',
      estimate: observed.value,
    });
  if (combined)
    ranges.push({ ...combined, label: 'Combined', note: 'with the labels', tone: 'ink', leads: true });
  return ranges;
}

/** A second metric, in one line. */
function Beside({ evaluation }: { evaluation: Evaluation }): VNode {
  const { metric, train, forecast, combined } = evaluation;
  const text = (value: number | null): string => figureText(value, (known) => formatMetric(metric, known));
  const { estimate, low, high } = combined ?? forecast;
  return (
    <p class="beside">
      <b>{metricTitle(metric)}</b> {text(train)} in training, <b>{text(estimate)}</b>{' '}
      {combined ? 'with the labels' : 'forecast'}
      {low !== high && <span class="muted">{` (${text(low)} to ${text(high)})`}</span>}
    </p>
  );
}

export function LeadFigure({ report }: WithReport): VNode | null {
  const lead = leadOf(report);
  if (!lead) return null;
  const auc = lead.metric === 'auc' ? undefined : leadOf(report, 'auc');
  return (
    <div class="figures stack">
      <h2>
        <Prose text={`${metricTitle(lead.metric)} of ${modelName(lead.model)}`} />
      </h2>
      <MetricRanges
        label={`Training and test ${METRIC_BY_ID[lead.metric].name}`}
        metric={lead.metric}
        ranges={rangesOf(lead, report.data.test.rows)}
      />
      {auc && <Beside evaluation={auc} />}
    </div>
  );
}
