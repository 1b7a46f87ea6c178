import type { VNode } from 'preact';
import type { RelationReport } from '../../../src/core/checks/relation/result';
import type { ErrorReport, Evaluation, Plan } from '../../../src/core/forecast/result';
import { formatNumber, formatPercent, listWords } from '../../../src/core/format';
import { formatMetric, METRIC_BY_ID } from '../../../src/core/metrics/catalog';
import { leadOf, relationSummary } from '../../../src/core/report/terms';
import type { WithReport } from '../../frame/context';
import type { Section } from '../../frame/section';
import { Plot } from '../../ui/plot';
import { Table } from '../../ui/table';
import { Bar } from '../../widgets/bar';
import { usePaging } from '../../widgets/paging';
import { Aside, Notice, Reason, Sentence, Topic } from '../../widgets/sentences';
import { ColumnLink } from '../columns/reveal';
import { backtestPlot } from './backtest';
import { MetricsTable } from './metrics-table';

function Drivers({ drivers }: { drivers: ErrorReport['drivers'] }): VNode {
  const { items, pager } = usePaging(drivers, 6, 'columns behind the rise');
  const top = Math.max(1, ...drivers.map(({ share }) => share));
  return (
    <Topic title="Which columns raise the error" purpose="These may differ from the columns that moved most.">
      <Table
        label="Columns behind the rise"
        columns={[{ title: 'Column' }, { title: '' }, { title: 'Share of rise', numeric: true }]}
        rows={items.map(({ column, share }) => [
          <ColumnLink name={column} />,
          <Bar tone="test" length={share / top} />,
          formatPercent(share),
        ])}
      />
      {pager}
    </Topic>
  );
}

function RangeCause({ plan, lead: { metric, forecast } }: { plan: Plan; lead: Evaluation }): VNode {
  const { reasons, backtest } = plan;
  const { low = null, high = null } = forecast.ifUnchanged ?? {};
  const others = backtest?.by === 'time' ? 'period from the earlier ones' : 'block of groups from the others';
  return (
    <Topic title="Why the range is this wide" purpose="It is meant to hold nine times in ten on real shifts.">
      <Sentence
        text={`The test rows ${listWords(reasons, reasons.length)}, so the target may depend on the inputs in a new way. Only labels can show whether it does.`}
      />
      {low !== null && high !== null && (
        <Sentence
          text={`If that relation is unchanged, ${METRIC_BY_ID[metric].name} should lie from ${formatMetric(metric, low)} to ${formatMetric(metric, high)}.`}
        />
      )}
      <Plot spec={backtest && backtestPlot(backtest)} />
      {backtest && (
        <Aside
          text={`Within the training rows, we forecast each ${others}. Large misses there widen the range.`}
        />
      )}
    </Topic>
  );
}

function Relation({ relation, loss }: { relation: RelationReport; loss: string }): VNode | null {
  const summary = relationSummary(relation, loss);
  if (summary === undefined) return null;
  return (
    <Topic title="Was it the inputs or the relation?">
      {relation.changed ? <Notice level="caution" text={summary} /> : <Sentence text={summary} />}
      {summary !== relation.reason && <Reason of={relation} />}
    </Topic>
  );
}

function LastBlock({ mse, ratio, worse }: NonNullable<ErrorReport['lastBlock']>): VNode {
  const text = `On the last block of training rows, RMSE is ${formatNumber(Math.sqrt(mse))}, or ${Math.sqrt(ratio).toFixed(2)} times cross-validation’s.`;
  return (
    <Topic title="Does the error grow in time?">
      {worse ? <Notice level="caution" text={text} /> : <Sentence text={text} />}
    </Topic>
  );
}

function ForecastDetails({ report }: WithReport): VNode {
  const { evaluations = [], plan, error, classes, relation, data } = report;
  const lead = leadOf(report);
  if (!lead) {
    if (data.target === null) return <Aside text="No target is chosen, so there is no error to forecast." />;
    return error?.reason ? <Reason of={error} /> : <Aside text="There is no forecast for this target." />;
  }
  const drivers = (classes ?? error)?.drivers ?? [];
  return (
    // With labels the table has too many columns for half the width.
    <div class={lead.observed ? 'stack roomy' : 'grid'}>
      <MetricsTable evaluations={evaluations} lead={lead} />
      <div class={lead.observed ? 'grid' : 'stack roomy'}>
        {drivers.length > 0 && <Drivers drivers={drivers} />}
        {plan && plan.basis !== 'none' && lead.observed?.rows !== data.test.rows && (
          <RangeCause plan={plan} lead={lead} />
        )}
        {relation && <Relation relation={relation} loss={classes ? 'error rate' : 'MSE'} />}
        {!classes && !plan?.backtest && error?.lastBlock && <LastBlock {...error.lastBlock} />}
      </div>
    </div>
  );
}

export const forecastSection: Section = {
  id: 'error',
  title: 'Forecast',
  part: 'evaluations',
  Content: ForecastDetails,
};
