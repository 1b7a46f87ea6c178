import type { ComponentChildren, VNode } from 'preact';
import type { Interval } from '../../src/core/forecast/result';
import { formatCount, listColumns } from '../../src/core/format';
import { formatMetric } from '../../src/core/metrics/catalog';
import type { BatchReport } from '../../src/core/monitor/report';
import type { MetricId } from '../../src/core/options';
import { capitalized } from '../../src/core/report/terms';
import { Table } from '../ui/table';
import { LinkButton, Prose } from '../ui/text';
import { Icon, type Level } from '../widgets/icon';
import { usePaging } from '../widgets/paging';
import { Scrolls } from '../widgets/scrolls';
import { Aside, Tag } from '../widgets/sentences';
import { metricTitle } from '../wording';
import { figureAmong, rangeText } from './figures';
import { opener, type PartProps } from './host';

const BATCHES_A_PAGE = 15;

const STATES: Record<BatchReport['state'], [Level, string]> = {
  sound: ['info', 'Not found worse'],
  worse: ['alert', 'Worse'],
  broken: ['alert', 'Broken data'],
  unreadable: ['alert', 'Unreadable'],
  unknown: ['info', 'No forecast'],
};

function RangeCell({ metric, range }: { metric: MetricId; range?: Interval }): VNode {
  if (!range) return <>–</>;
  return (
    <>
      {formatMetric(metric, range.estimate)}
      <div class="aside">{range.low === range.high ? 'observed' : rangeText(metric, range)}</div>
    </>
  );
}

function StateCell({ batch: { state, doubt, rows, labelledRows } }: { batch: BatchReport }): VNode {
  const [level, name] = STATES[state];
  return (
    <>
      {level === 'alert' && <Icon level={level} />} {name}
      {doubt !== null && labelledRows < rows && <Aside text={doubt} />}
    </>
  );
}

function shiftText({ shift }: BatchReport): string {
  if (!shift) return '–';
  return capitalized(shift.size) + (shift.columns.length > 0 ? `: ${listColumns(shift.columns, 2)}` : '');
}

/** Newest first. */
export function Batches({ report: { batches, lead }, host }: PartProps): VNode {
  const { items, pager } = usePaging(batches.toReversed(), BATCHES_A_PAGE, 'batches');
  const open = opener(host);
  const figures = lead ? (['first', 'now'] as const).map((said) => ({ ...lead, said })) : [];
  const columns = [
    { title: 'Batch' },
    { title: 'Rows', numeric: true },
    { title: 'Labelled', numeric: true },
    ...figures.map(({ metric, said }) => ({
      title: `${metricTitle(metric)}, ${said === 'now' ? 'now' : 'first said'}`,
      numeric: true,
    })),
    { title: 'State' },
    { title: 'Shift' },
  ];
  const rowOf = (batch: BatchReport): ComponentChildren[] => [
    <>
      {open ? <LinkButton onClick={() => open(batch)}>{batch.name}</LinkButton> : batch.name}
      {batch.rewrites > 0 && <Tag>rewritten</Tag>}
    </>,
    formatCount(batch.rows),
    <>
      {formatCount(batch.labelledRows)}
      {batch.correctedLabels > 0 && <div class="aside">{formatCount(batch.correctedLabels)} corrected</div>}
    </>,
    ...figures.map((one) => (
      <RangeCell metric={one.metric} range={figureAmong(batch.evaluations, one)?.[one.said]} />
    )),
    <StateCell batch={batch} />,
    <Prose text={shiftText(batch)} />,
  ];
  return (
    <>
      <Scrolls label="Batches">
        <Table
          label="Batches, newest first"
          columns={columns}
          rows={items.map(rowOf)}
          keys={items.map(({ name }) => name)}
        />
      </Scrolls>
      {pager}
    </>
  );
}
