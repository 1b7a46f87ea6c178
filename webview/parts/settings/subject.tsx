// What is predicted, by which models, and how it is judged.
import type { VNode } from 'preact';
import { METRICS, type MetricId } from '../../../src/core/options';
import { capitalized, leadOf } from '../../../src/core/report/terms';
import { usePage, type WithHost, type WithReport } from '../../frame/context';
import { Checkbox, Dropdown, TextField } from '../../ui/toolkit';
import { metricTitle } from '../../wording';
import { ColumnPicker, listOf, OptionList } from './controls';
import { PredictionControls } from './predictions';
import { TermControls } from './terms';
import { withRole } from './with-role';

function MetricList({ host, report }: WithHost & WithReport): VNode {
  const { metric } = host.options;
  const least = report.columns.find(({ role }) => role === 'target')?.train.min ?? null;
  const { classes, task } = report;
  const ranks = classes?.curves || classes?.calibration;
  // These are evaluated only when they are asked for. Every other metric is, if the model can have it.
  const onRequest: Partial<Record<MetricId, unknown>> = {
    rmsle: task === 'regression' && least !== null && least >= 0,
    auc: ranks,
    'average-precision': ranks,
    specificity: classes,
    'precision-at-top': classes?.curves,
  };
  const offered = METRICS.filter((id) => id === metric || Boolean(onRequest[id]) || leadOf(report, id));
  const automatic = !metric && report.lead ? `${metricTitle(report.lead.metric)} (auto)` : 'Automatic';
  return (
    <Dropdown<MetricId | ''>
      label="Metric"
      choices={[
        { value: '', label: automatic },
        ...offered.map((id) => ({ value: id, label: metricTitle(id) })),
      ]}
      value={metric ?? ''}
      onChange={(value) => host.change({ metric: value || undefined })}
    />
  );
}

export function Subject({ host }: WithHost): VNode {
  const { options } = host;
  const { report, status } = usePage().view;
  const target = options.target === undefined ? report?.data.target : options.target;
  const targetType = report?.columns.find(({ name }) => name === target)?.type;
  const group =
    options.group === undefined ? report?.columns.find(({ role }) => role === 'group')?.name : options.group;
  const hasTarget = Boolean(target) || (status === 'failed' && options.target !== null);
  const classes = report?.classes;
  const logged = options.targetTransform === 'log';
  return (
    <div class="fields">
      <ColumnPicker
        label="Target"
        none="None: shift only"
        offers={() => true}
        chosen={target}
        onChange={(name) => host.change(name ? withRole(options, report, name, 'target') : { target: null })}
      />
      {hasTarget && <PredictionControls host={host} />}
      {report && (report.lead ?? options.metric) && <MetricList host={host} report={report} />}
      {(targetType === 'number' || options.task !== 'auto') && (
        <OptionList
          host={host}
          label="Task"
          name="task"
          names={{
            auto:
              options.task === 'auto' && report?.task ? `${capitalized(report.task)} (auto)` : 'Automatic',
            regression: 'Regression',
            classification: 'Classification',
          }}
        />
      )}
      {classes && classes.positive !== null && (
        <Dropdown
          label="Positive class"
          choices={classes.names.map((name) => ({ value: name, label: name }))}
          value={classes.positive}
          onChange={(positive) => host.change({ positive, threshold: undefined })}
        />
      )}
      {hasTarget && <TermControls host={host} />}
      <ColumnPicker
        label="Rows grouped by"
        none="No groups"
        offers={({ role }) => role !== 'target' && role !== 'prediction'}
        chosen={group}
        onChange={(name) => host.change(name ? withRole(options, report, name, 'group') : { group: null })}
      />
      <ColumnPicker
        label="Time column"
        none="Detect"
        offers={({ type, role }) =>
          (type === 'date' || type === 'number') && role !== 'target' && role !== 'prediction'
        }
        chosen={options.time ?? report?.data.time}
        onChange={(time) => host.change({ time })}
      />
      {hasTarget && (
        <TextField
          label="Labels joined by"
          placeholder="Detect, or such as store, day"
          value={options.id.join(', ')}
          onChange={(text) => host.change({ id: listOf(text) })}
        />
      )}
      {(report?.task === 'regression' || logged) && (
        <Checkbox
          label="Fit the logarithm"
          checked={logged}
          onChange={(on) => host.change({ targetTransform: on ? 'log' : 'none' })}
        />
      )}
    </div>
  );
}
