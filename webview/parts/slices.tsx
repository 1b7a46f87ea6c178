// Every figure for each value of one column.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { plural, quoteColumn } from '../../src/core/format';
import { formatMetric } from '../../src/core/metrics/catalog';
import type { MetricId } from '../../src/core/options';
import { capitalized, modelName, sliceName } from '../../src/core/report/terms';
import type { Evaluation } from '../../src/core/forecast/result';
import type { WithReport } from '../frame/context';
import type { Section } from '../frame/section';
import { Dropdown } from '../ui/toolkit';
import { MetricRanges } from '../widgets/metric-ranges';
import { usePaging } from '../widgets/paging';
import type { Range } from '../widgets/range-table';
import { Topic } from '../widgets/sentences';
import { metricTitle, withoutBackticks } from '../wording';

const PAGE_SIZE = 12;

function rangeOf(
  label: string,
  rows: number,
  { metric, train, forecast, observed, combined }: Evaluation,
): Range {
  const notes = [
    plural(rows, 'row') + (observed && observed.rows < rows ? `, ${plural(observed.rows, 'label')}` : ''),
    train === null ? 'none in training' : `${formatMetric(metric, train)} in training`,
  ];
  const { estimate, low, high } = combined ?? forecast;
  return { label, note: notes.join('; '), tone: 'test', estimate, low, high, training: train };
}

function Slices({ report: { slices = [], evaluations = [], lead, data } }: WithReport): VNode | null {
  const [picked, setPicked] = useState<{ model?: string; metric?: MetricId }>({});
  const { items, pager } = usePaging(slices, PAGE_SIZE, 'slices');
  if (!lead || slices.length === 0) return null;
  const models = [...new Set(evaluations.map(({ model }) => model))];
  const model = models.find((one) => one === picked.model) ?? lead.model;
  const metrics = evaluations.filter((one) => one.model === model).map(({ metric }) => metric);
  const metric = [picked.metric, lead.metric].find((one) => one && metrics.includes(one)) ?? metrics[0];
  const shown = (all: Evaluation[]): Evaluation[] =>
    all.filter((one) => one.model === model && one.metric === metric);
  const [whole] = shown(evaluations);
  const ranges = items.flatMap((slice) =>
    shown(slice.evaluations).map((own) => rangeOf(sliceName(slice), slice.rows, own)),
  );
  const basis = whole.combined
    ? whole.combined.low < whole.combined.high
      ? 'Given the labels, with 90% ranges'
      : 'Observed'
    : 'Forecast, with 90% ranges';
  return (
    <div class="grid halves">
      <Topic
        title={`${metricTitle(metric)} of ${modelName(model)} for each ${quoteColumn(slices[0].column)}`}
        purpose={`${basis}. The ring is the same slice in training.`}
      >
        <div class="fields screen-only">
          <Dropdown
            label="Metric of the slices"
            hideLabel
            choices={metrics.map((value) => ({ value, label: metricTitle(value) }))}
            value={metric}
            onChange={(value) => setPicked({ ...picked, metric: value })}
          />
          <Dropdown
            label="Model of the slices"
            hideLabel
            choices={models.map((value) => ({
              value,
              label: capitalized(withoutBackticks(modelName(value))),
            }))}
            value={model}
            onChange={(value) => setPicked({ ...picked, model: value })}
          />
        </div>
        <MetricRanges
          label="Slices"
          metric={metric}
          ranges={[...ranges, { ...rangeOf('All test rows', data.test.rows, whole), tone: 'muted' }]}
        />
        {pager}
      </Topic>
    </div>
  );
}

export const slicesSection: Section = {
  id: 'slices',
  title: 'Slices',
  part: 'slices',
  applies: ({ slices }) => slices?.length,
  Content: Slices,
};
