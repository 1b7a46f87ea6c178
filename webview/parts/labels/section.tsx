// The labelling loop: each label that is entered narrows the estimate above the list.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Evaluation, Labelling } from '../../../src/core/forecast/result';
import { formatCount, plural } from '../../../src/core/format';
import { formatMetric, METRIC_BY_ID } from '../../../src/core/metrics/catalog';
import { leadOf } from '../../../src/core/report/terms';
import { usePage, type WithHost, type WithReport } from '../../frame/context';
import type { Section } from '../../frame/section';
import { LinkButton } from '../../ui/text';
import { Button } from '../../ui/toolkit';
import { MetricRanges } from '../../widgets/metric-ranges';
import { Aside, Notice } from '../../widgets/sentences';
import { metricTitle } from '../../wording';
import { forecastRange } from '../overview/lead-figure';
import { ConfirmedLink } from './confirmed-link';
import { LabelRow } from './row';
import { SetAside } from './set-aside';

/** How many rows without a label are on show after the last one that has one. */
const ROWS_AHEAD = 5;

function Estimate({ lead, labelling }: { lead: Evaluation; labelling: Labelling }): VNode {
  const { metric, forecast, combined } = lead;
  const { labelledRows, toHalve } = labelling;
  const planned =
    forecast.reliable && forecast.planFor !== null && `plan for ${formatMetric(metric, forecast.planFor)}`;
  return (
    <div class="label-estimate" aria-live="polite">
      <MetricRanges
        label={`Test ${METRIC_BY_ID[metric].name} without and with labels`}
        metric={metric}
        ranges={[
          {
            ...forecastRange(lead),
            label: `${metricTitle(metric)} forecast`,
            ...(planned && { note: planned }),
            limit: forecast.planFor,
            leads: false,
          },
          {
            estimate: null,
            ...combined,
            label: 'Combined',
            note: `with ${plural(labelledRows, 'label')}`,
            tone: 'ink',
            leads: true,
          },
        ]}
      />
      {toHalve !== null && (
        <Aside
          text={`About ${plural(toHalve, labelledRows > 0 ? 'more label' : 'label')} would halve the uncertainty.`}
        />
      )}
    </div>
  );
}

function Actions({ host, unfinished }: WithHost & { unfinished: boolean }): VNode {
  const { enteredLabels } = host.options;
  return (
    <div class="row">
      {unfinished && (
        <Button onClick={() => host.send({ type: 'export', kind: 'toLabel' })}>Export rows to label</Button>
      )}
      <Button onClick={() => host.send({ type: 'chooseTestLabels' })}>Load labels from a file…</Button>
      {enteredLabels.length > 0 && (
        <ConfirmedLink
          text="Clear entered labels"
          again={`Click again to clear ${plural(enteredLabels.length, 'label')}`}
          onConfirm={() => host.change({ enteredLabels: undefined })}
        />
      )}
    </div>
  );
}

function Labels({ report }: WithReport): VNode | null {
  const { labelling, classes, data } = report;
  const { host } = usePage();
  const [extra, setExtra] = useState(0);
  const lead = leadOf(report);
  if (!labelling || !lead) return null;
  const { rows } = labelling;
  const entered = new Set(host?.options.enteredLabels.map(({ row }) => row));
  const last = rows.findLastIndex(({ row, label }) => label !== null || entered.has(row));
  // A report that is passed on has no cells to show.
  const shown = labelling.columns.length > 0 ? rows.slice(0, last + 1 + ROWS_AHEAD + extra) : [];
  const unfinished = labelling.labelledRows < data.test.rows;
  return (
    <>
      {host && shown.length > 0 && (
        <p>Enter the true values of these rows, from the top. Each one corrects the forecast.</p>
      )}
      <div class="stack">
        <Estimate lead={lead} labelling={labelling} />
        {shown.length > 0 && (
          <div>
            <div class="label-row aside" aria-hidden="true">
              <span>Line</span>
              <span>Test rows, in the order to label them</span>
              <span class="name">{data.target}</span>
            </div>
            <ol class="label-rows" aria-label="Rows to label">
              {shown.map((entry) => (
                <LabelRow
                  key={entry.row}
                  entry={entry}
                  columns={labelling.columns}
                  classes={classes?.names}
                />
              ))}
            </ol>
          </div>
        )}
      </div>
      {shown.length > 0 && (
        <div class="pager">
          <span>{`${formatCount(shown.length)} of ${plural(data.test.rows, 'test row')}`}</span>
          {shown.length < rows.length && (
            <LinkButton onClick={() => setExtra(extra + 2 * ROWS_AHEAD)}>Show more</LinkButton>
          )}
        </div>
      )}
      {!labelling.representative && (
        <Notice
          level="info"
          text="The labelled rows differ from the rest, so read the combined figure and not their plain mean."
        />
      )}
      <SetAside target={data.target} />
      {host && <Actions host={host} unfinished={unfinished} />}
    </>
  );
}

export const labelsSection: Section = {
  id: 'labels',
  title: 'Labels',
  part: 'labelling',
  applies: ({ data, labelling }) => data.target !== null && labelling !== null,
  Content: Labels,
};
