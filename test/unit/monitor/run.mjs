import { join } from 'node:path';
import { parseMonitorOptions } from '../../../src/core/monitor/options';
import { inlineExecutor } from '../../../src/core/runtime/executor';
import { monitorFiles } from '../../../src/node/monitor-files';
import { Service } from '../../../src/node/service';

/** One for all tests of a file, so that a reference is fitted once. */
const service = new Service(inlineExecutor);

/** Monitors the stream in `folder`. Paths in `options` are within it. */
export function monitorIn(folder, options = {}, context = {}) {
  const all = {
    reference: 'reference.csv',
    batches: 'batches',
    testLabels: 'labels',
    prediction: 'p',
    ...options,
  };
  for (const name of ['reference', 'batches', 'testLabels', 'history']) {
    const paths = [all[name] ?? []].flat().map((path) => join(folder, path));
    all[name] = Array.isArray(all[name]) ? paths : paths[0];
  }
  return monitorFiles(context.service ?? service, parseMonitorOptions(all), context);
}

export const leadOf = ({ lead }, batch) =>
  batch.evaluations.find(({ model, metric }) => model === lead.model && metric === lead.metric);

/** What was said of each batch as it came. */
export const firstSaid = ({ batches }) =>
  batches.map(({ name, alerts, evaluations }) => ({
    name,
    alerts,
    first: evaluations.map(({ first }) => first),
  }));

/** A report but for the folder that it was made in. */
export const anywhere = (report) =>
  JSON.parse(JSON.stringify(report, (key, value) => (key === 'file' ? null : value)));

export const only = (files, pattern) =>
  Object.fromEntries(Object.entries(files).filter(([name]) => pattern.test(name)));
