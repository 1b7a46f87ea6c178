import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { formatCount } from '../../src/core/format';
import { capitalized, modelName } from '../../src/core/report/terms';
import { Plot } from '../ui/plot';
import { type Choice, Dropdown } from '../ui/toolkit';
import { Aside } from '../widgets/sentences';
import { choicesOf, metricTitle, withoutBackticks } from '../wording';
import { opener, type PartProps } from './host';
import { metricPlot, type Shown } from './metric-plot';

interface OverTimeProps extends PartProps {
  from: number;
  /** How many of the newest batches are on show. */
  latest: number;
  onLatest: (count: number) => void;
}

const SPANS = [Infinity, 200, 50, 12];
const SAID = { now: 'As known now', first: 'As first said' };
const ALL_ROWS = '';

const distinct = <T,>(values: T[]): T[] => [...new Set(values)];

/** A list is left out where it has nothing to choose between. */
function Among<Value extends string>(props: {
  label: string;
  choices: Choice<Value>[];
  value: Value;
  onChange: (value: Value) => void;
}): VNode | null {
  return props.choices.length > 1 ? <Dropdown {...props} /> : null;
}

/** The plot, with the lists that choose what it shows. None of them runs anything again. */
export function OverTime({ report, host, from, latest, onLatest }: OverTimeProps): VNode {
  const [wanted, setWanted] = useState<Partial<Shown>>({});
  const want = (change: Partial<Shown>): void => setWanted({ ...wanted, ...change });
  const { batches, lead, tolerance, task } = report;
  const spans = SPANS.filter((count) => count === Infinity || count < batches.length).map((count) => ({
    value: String(count),
    label: count === Infinity ? `All ${formatCount(batches.length)}` : `The latest ${count}`,
  }));
  const span = (
    <Among
      label="Batches"
      choices={spans}
      value={String(latest)}
      onChange={(text) => onLatest(Number(text))}
    />
  );
  if (!lead) return <div class="fields screen-only">{span}</div>;

  const slices = batches.flatMap((batch) => batch.slices);
  const values = distinct(slices.map(({ value }) => value)).sort();
  const slice = values.find((value) => value === wanted.slice) ?? null;
  const evaluations = (slice === null ? batches : slices).flatMap((one) => one.evaluations);
  const models = distinct(evaluations.map(({ model }) => model));
  const model = models.find((one) => one === wanted.model) ?? lead.model;
  const metrics = distinct(evaluations.filter((one) => one.model === model).map(({ metric }) => metric));
  const metric =
    [wanted.metric, lead.metric, ...metrics].find((one) => one && metrics.includes(one)) ?? lead.metric;
  const said = wanted.said ?? 'now';
  const spec = metricPlot(report, { model, metric, said, slice, from }, opener(host));
  const notes = [
    said === 'now'
      ? 'A range holds the truth 9 times in 10, and closes as the labels arrive.'
      : 'These are the figures given as each batch arrived, which later labels never change.',
    spec.series.some(({ label }) => label === 'Limit') &&
      `The limit lies at ${tolerance} times the reference’s ${task === 'regression' ? 'MSE' : 'error rate'}.`,
    host && 'Click a batch for its full analysis.',
  ];
  return (
    <div class="over-time stack">
      <Plot spec={spec} />
      <div class="fields screen-only">
        <Among
          label="Model shown"
          choices={models.map((value) => ({ value, label: capitalized(withoutBackticks(modelName(value))) }))}
          value={model}
          onChange={(value) => want({ model: value })}
        />
        <Among
          label="Metric shown"
          choices={metrics.map((value) => ({ value, label: metricTitle(value) }))}
          value={metric}
          onChange={(value) => want({ metric: value })}
        />
        <Among
          label="Figures"
          choices={choicesOf(SAID)}
          value={said}
          onChange={(value) => want({ said: value })}
        />
        <Among
          label={slices.at(-1)?.column ?? ''}
          choices={[
            { value: ALL_ROWS, label: 'All rows' },
            ...values.map((value) => ({ value, label: value })),
          ]}
          value={slice ?? ALL_ROWS}
          onChange={(value) => want({ slice: value === ALL_ROWS ? null : value })}
        />
        {span}
      </div>
      <Aside text={notes.filter(Boolean).join(' ')} />
    </div>
  );
}
