import type { VNode } from 'preact';
import { formatCount, formatNumber } from '../../../src/core/format';
import { THEORY_TERMS } from '../../../src/core/report/terms';
import type { WeightsReport } from '../../../src/core/shift/weights/result';
import type { PlotSpec } from '../../charts/spec';
import { usePage, type WithHost, type WithReport } from '../../frame/context';
import { Plot } from '../../ui/plot';
import { Table } from '../../ui/table';
import { Dropdown } from '../../ui/toolkit';
import { Bar } from '../../widgets/bar';
import { Glossary } from '../../widgets/glossary';
import { usePaging } from '../../widgets/paging';
import { Notice, Reason, Sentence, Topic } from '../../widgets/sentences';
import { choicesOf, WEIGHT_METHOD_NAMES, weightsName } from '../../wording';
import { ColumnLink } from '../columns/reveal';
import { WEIGHT_COLUMN, withRole } from '../settings/with-role';

const LARGEST = { name: 'Largest', purpose: 'The heaviest training row; the mean weight is 1' };
/** The balance bars span at least this distance, so that small ones look small. */
const LEAST_SPAN = 0.2;

function histogram({ histogram: { edges, counts }, largest }: WeightsReport): PlotSpec | null {
  if (counts.filter((count) => count > 0).length < 2) return null;
  const points = edges.map((x, index) => {
    const bin = Math.min(index, counts.length - 1);
    return { x, y: counts[bin], note: `${formatNumber(edges[bin])} to ${formatNumber(edges[bin + 1])}` };
  });
  return {
    title: 'Training rows by weight',
    description: `The weights average 1, and the largest is ${formatNumber(largest)}.`,
    x: { label: 'Weight', log: true },
    y: { label: 'Training rows', min: 0 },
    series: [{ label: 'Rows', kind: 'steps', tone: 'train', points }],
    rules: edges[0] < 1 && largest > 1 ? [{ axis: 'x', value: 1, label: '' }] : [],
  };
}

function Balance({ balance }: Pick<WeightsReport, 'balance'>): VNode {
  const top = Math.max(LEAST_SPAN, ...balance.flatMap(({ before, after }) => [before, after]));
  const { items, pager } = usePaging(
    balance.toSorted((a, b) => b.before - a.before),
    8,
    'balances',
  );
  return (
    <Topic
      title="Balance before and after weighting"
      purpose="Each input’s distance from the test rows, before (upper bar) and after. Under 0.1 is well balanced."
    >
      <Table
        label="Balance"
        columns={[
          { title: 'Column' },
          { title: '' },
          { title: 'Before', numeric: true },
          { title: 'After', numeric: true },
        ]}
        rows={items.map(({ column, before, after }) => [
          <ColumnLink name={column} />,
          <span class="pair">
            <Bar tone="muted" length={before / top} />
            <Bar tone="train" length={after / top} />
          </span>,
          before.toFixed(2),
          after.toFixed(2),
        ])}
      />
      {pager}
    </Topic>
  );
}

function MethodList({ host, report }: WithHost & WithReport): VNode {
  const columns = report.columns
    .filter(({ type, role }) => type === 'number' && role !== 'target' && role !== 'prediction')
    .map(({ name }) => ({ value: WEIGHT_COLUMN + name, label: `Column ${name}` }));
  const choose = (weights: string): void =>
    host.change(
      weights.startsWith(WEIGHT_COLUMN)
        ? withRole(host.options, report, weights.slice(WEIGHT_COLUMN.length), 'weight')
        : { weights },
    );
  return (
    <div class="fields">
      <Dropdown
        label="Weights"
        choices={[...choicesOf(WEIGHT_METHOD_NAMES), ...columns]}
        value={host.options.weights}
        onChange={choose}
      />
    </div>
  );
}

export function Weights({ report, weights }: WithReport & { weights: WeightsReport }): VNode {
  const { host } = usePage();
  const { status, method, tuning, reason, reliable, effectiveRows, largest, paretoK, paretoLimit, balance } =
    weights;
  const estimated = status === 'ok';
  return (
    <Topic title="Importance weights" purpose="They make the training rows resemble the test rows.">
      {estimated ? (
        <Sentence text={`Method: ${weightsName(method)}${tuning ? ` (${tuning})` : ''}.`} />
      ) : (
        <Reason of={weights} />
      )}
      {estimated && reason && <Notice level={reliable ? 'info' : 'caution'} text={reason} />}
      {host && <MethodList host={host} report={report} />}
      {estimated && (
        <div class="grid">
          <div class="stack roomy">
            <Plot spec={histogram(weights)} />
            <Glossary
              entries={[
                [
                  THEORY_TERMS.effectiveRows,
                  `${formatCount(effectiveRows)} of ${formatCount(report.data.train.rows)}`,
                ],
                [LARGEST, largest],
                [
                  THEORY_TERMS.paretoK,
                  paretoK === null
                    ? null
                    : `${formatNumber(paretoK, 2)}, limit ${formatNumber(paretoLimit, 2)}`,
                ],
              ]}
            />
          </div>
          {balance.length > 0 && <Balance balance={balance} />}
        </div>
      )}
    </Topic>
  );
}
