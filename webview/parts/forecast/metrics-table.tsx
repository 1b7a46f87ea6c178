import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Evaluation, Forecast } from '../../../src/core/forecast/result';
import { formatMetric } from '../../../src/core/metrics/catalog';
import { METRICS } from '../../../src/core/options';
import { capitalized, modelName } from '../../../src/core/report/terms';
import { usePage } from '../../frame/context';
import { Table } from '../../ui/table';
import { LinkButton } from '../../ui/text';
import { Dropdown } from '../../ui/toolkit';
import { Scrolls } from '../../widgets/scrolls';
import { Topic } from '../../widgets/sentences';
import { figureText, metricTitle, withoutBackticks } from '../../wording';

type Figure = Pick<Forecast, 'estimate'> & Partial<Pick<Forecast, 'low' | 'high'>>;

const COLUMNS: { title: string; figure: (evaluation: Evaluation) => Figure }[] = [
  { title: 'Training', figure: ({ train }) => ({ estimate: train }) },
  { title: 'Forecast', figure: ({ forecast }) => forecast },
  { title: 'If unchanged', figure: ({ forecast }) => ({ estimate: null, ...forecast.ifUnchanged }) },
  { title: 'Plan for', figure: ({ forecast }) => ({ estimate: forecast.planFor }) },
  { title: 'Observed', figure: ({ observed }) => ({ estimate: observed?.value ?? null }) },
  {
    title: 'Combined',
    figure: ({ combined }) => (combined && combined.low < combined.high ? combined : { estimate: null }),
  },
];

function cellOf({ metric }: Evaluation, { estimate, low, high }: Figure): ComponentChildren {
  const text = (value: number | null | undefined): string =>
    figureText(value, (known) => formatMetric(metric, known));
  if (estimate === null && typeof low === 'number')
    return <div class="aside">{`${text(low)} to ${text(high)}`}</div>;
  return [text(estimate), low !== high && <div class="aside">{`${text(low)} to ${text(high)}`}</div>];
}

/** One model in every metric. */
export function MetricsTable({ evaluations, lead }: { evaluations: Evaluation[]; lead: Evaluation }): VNode {
  const { host } = usePage();
  const [picked, setPicked] = useState<string>();
  const models = [...new Set(evaluations.map(({ model }) => model))];
  const model = models.find((one) => one === picked) ?? lead.model;
  const rows = METRICS.flatMap((metric) =>
    evaluations.filter((one) => one.model === model && one.metric === metric),
  );
  const columns = COLUMNS.filter(({ figure }) =>
    rows.some((row) => (figure(row).estimate ?? figure(row).low ?? null) !== null),
  );
  const nameOf = ({ metric }: Evaluation): ComponentChildren => {
    if (metric === lead.metric) return <b>{metricTitle(metric)}</b>;
    if (!host || model !== lead.model) return metricTitle(metric);
    return (
      <LinkButton title="Answer in this metric" onClick={() => host.change({ metric })}>
        {metricTitle(metric)}
      </LinkButton>
    );
  };
  return (
    <Topic
      title={`Every metric of ${modelName(model)}`}
      purpose="With 90% ranges. The forecast reads no test labels, and allows for a relation that drifts."
    >
      {models.length > 1 && (
        <div class="fields wide screen-only">
          <Dropdown
            label="Model to show"
            hideLabel
            choices={models.map((value) => ({
              value,
              label: capitalized(withoutBackticks(modelName(value))),
            }))}
            value={model}
            onChange={setPicked}
          />
        </div>
      )}
      <Scrolls label="Every metric">
        <Table
          label="Every metric"
          columns={[{ title: 'Metric' }, ...columns.map(({ title }) => ({ title, numeric: true }))]}
          rows={rows.map((row) => [nameOf(row), ...columns.map(({ figure }) => cellOf(row, figure(row)))])}
        />
      </Scrolls>
    </Topic>
  );
}
