import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { monitorSchema } from '../../../src/node/analysis-schema';
import { parseMonitor, serializeMonitor } from '../../../src/node/saved-monitor';

// People keep these files, so this one is never edited.
const VERSION_1 = {
  version: 1,
  reference: '../reference.csv',
  batches: ['batches', 'late/07.csv'],
  prediction: 'p',
  testLabels: ['labels'],
  failOn: ['alert', 'auc<0.8'],
  history: '.covshift',
  labelDelay: 2,
  tolerance: 1.5,
};

test('a saved monitor of version 1 opens with its paths beside it, and is saved as it was', () => {
  const path = resolve('/models/churn/watch.covshift-monitor.json');
  const options = parseMonitor(JSON.stringify(VERSION_1), path);
  expect([options.reference, options.history]).toEqual([
    resolve('/models/reference.csv'),
    resolve('/models/churn/.covshift'),
  ]);
  expect(JSON.parse(serializeMonitor(options, path))).toEqual(VERSION_1);
});

test('media/monitor.schema.json is current: run "npm run generate" after changing an option', () => {
  const committed = readFileSync(new URL('../../../media/monitor.schema.json', import.meta.url), 'utf8');
  expect(JSON.parse(committed)).toEqual(monitorSchema());
});
