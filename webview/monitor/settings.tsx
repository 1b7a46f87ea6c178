// The monitor's options. These controls stay after a failure, since they are what can mend it.
import type { VNode } from 'preact';
import * as v from 'valibot';
import { CALENDAR_STEPS, monitorOptionsSchema } from '../../src/core/monitor/options';
import {
  CLASS_METRICS,
  METRICS,
  type MetricId,
  predictionsOf,
  REGRESSION_METRICS,
} from '../../src/core/options';
import type { MonitorChange, MonitorExport, MonitorPlace } from '../../src/monitor-protocol';
import { listOf } from '../parts/settings/controls';
import { Field } from '../ui/field';
import { LinkButton } from '../ui/text';
import { Button, Dropdown, TextField } from '../ui/toolkit';
import { Aside } from '../widgets/sentences';
import { metricTitle } from '../wording';
import type { MonitorHost } from './host';

interface WithHost {
  host: MonitorHost;
}

const PLACES: Record<MonitorPlace, [label: string, none: string]> = {
  reference: ['Reference', ''],
  batches: ['Batches', ''],
  testLabels: ['Late labels', 'None'],
  history: ['History', 'Not stored'],
};
const EXPORTS: Record<MonitorExport, string> = {
  html: 'HTML report',
  report: 'JSON report',
  history: 'History as CSV',
};

/** Choices that another target would make senseless. */
const OF_A_TARGET = { task: undefined, metric: undefined, positive: undefined, threshold: undefined };

function Places({ host: { state, send } }: WithHost): VNode {
  return (
    <div class="fields">
      {(Object.keys(PLACES) as MonitorPlace[]).map((place) => {
        const [[label, none], paths] = [PLACES[place], [state.options[place] ?? []].flat()];
        const names = paths.map((path) => path.split(/[\\/]/).at(-1)).join(', ') || none;
        return (
          <Field label={label}>
            <LinkButton
              aria-label={`${label}: ${names}`}
              title={paths.join('\n')}
              onClick={() => send({ type: 'choose', place })}
            >
              {names}…
            </LinkButton>
          </Field>
        );
      })}
    </div>
  );
}

interface TypedProps extends WithHost {
  label: string;
  name: 'every' | 'labelDelay' | 'tolerance' | 'failOn';
  placeholder: string;
  read: (text: string) => unknown;
}

/** The option's own schema checks what is typed. */
function Typed({ host, label, name, placeholder, read }: TypedProps): VNode {
  const check = (text: string): string | undefined => {
    const issue = text ? v.safeParse(monitorOptionsSchema.entries[name], read(text)).issues?.[0] : undefined;
    return issue && (issue.message.startsWith('must') ? `It ${issue.message}.` : 'Enter a number.');
  };
  return (
    <TextField
      label={label}
      placeholder={placeholder}
      value={[host.state.options[name] ?? []].flat().join(', ')}
      check={check}
      onChange={(text) => host.change({ [name]: text ? read(text) : undefined })}
    />
  );
}

interface ColumnListProps extends WithHost {
  label: string;
  none: string;
  chosen: string | null | undefined;
  changeOf: (name: string | undefined) => MonitorChange;
}

function ColumnList({ host, label, none, chosen, changeOf }: ColumnListProps): VNode {
  const names = new Set([...host.state.columns, chosen ?? ''].filter(Boolean));
  const choices = [{ value: '', label: none }, ...[...names].map((name) => ({ value: name, label: name }))];
  return (
    <Dropdown
      label={label}
      choices={choices}
      value={chosen ?? ''}
      onChange={(name) => host.change(changeOf(name || undefined))}
    />
  );
}

export function Settings({ host }: WithHost): VNode {
  const { options, report } = host.state;
  const ofTask = !report?.task ? METRICS : report.task === 'regression' ? REGRESSION_METRICS : CLASS_METRICS;
  const metrics = [...new Set([...ofTask, ...(options.metric ? [options.metric] : [])])];
  const column = (label: string, none: string, name: 'time' | 'by'): VNode => (
    <ColumnList
      host={host}
      label={label}
      none={none}
      chosen={options[name]}
      changeOf={(value) => ({ [name]: value })}
    />
  );
  return (
    <>
      <Places host={host} />
      <div class="fields">
        <ColumnList
          host={host}
          label="Target"
          none={options.target === undefined && !report ? 'Detect' : 'None: shift only'}
          chosen={options.target === undefined ? report?.target : options.target}
          changeOf={(name) => ({
            ...OF_A_TARGET,
            target: name ?? null,
            ...(!name && { prediction: undefined }),
          })}
        />
        <ColumnList
          host={host}
          label="Your model’s predictions"
          none="None: judge our model"
          chosen={predictionsOf(options).at(-1)}
          changeOf={(prediction) => ({ prediction })}
        />
        <Dropdown<MetricId | ''>
          label="Leading metric"
          choices={[
            { value: '', label: 'Automatic' },
            ...metrics.map((id) => ({ value: id, label: metricTitle(id) })),
          ]}
          value={options.metric ?? ''}
          onChange={(metric) => host.change({ metric: metric || undefined })}
        />
        {column('Figures for each', 'All rows together', 'by')}
        {column('Time column', 'Detect', 'time')}
        <Typed
          host={host}
          label="Cut a table every"
          name="every"
          placeholder="day, week, month or rows"
          read={(text) => CALENDAR_STEPS.find((step) => step === text.toLowerCase()) ?? Number(text)}
        />
        <Typed
          host={host}
          label="Tolerance, times the loss"
          name="tolerance"
          placeholder="1.3"
          read={Number}
        />
        <Typed
          host={host}
          label="Label delay, in batches"
          name="labelDelay"
          placeholder="None"
          read={Number}
        />
        <Typed
          host={host}
          label="Fail a pipeline on"
          name="failOn"
          placeholder="Such as alert"
          read={listOf}
        />
      </div>
      <p class="aside">
        Every other option has its control in a batch’s analysis. Open one, change it there, and then{' '}
        <LinkButton onClick={() => host.send({ type: 'adoptOptions' })}>
          use that analysis’s settings
        </LinkButton>
        .
      </p>
    </>
  );
}

export function Sharing({ host: { state, send } }: WithHost): VNode {
  return (
    <>
      <div class="row">
        <Button primary onClick={() => send({ type: 'save' })}>
          Save monitor…
        </Button>
        {state.report &&
          (Object.keys(EXPORTS) as MonitorExport[]).map((kind) => (
            <Button onClick={() => send({ type: 'export', kind })}>{EXPORTS[kind]}…</Button>
          ))}
      </div>
      <Aside text="A saved monitor opens here again, and runs in a pipeline as `covshift monitor NAME.covshift-monitor.json`." />
      {state.options.history === undefined && (
        <Aside text="Choose a history under Settings first, or each run judges every batch afresh and forgets what it said." />
      )}
    </>
  );
}
