import { expect, test } from 'vitest';
import { reportSchema } from '../../../scripts/report-schema.mjs';
import { readJson } from '../../../scripts/run.mjs';
import { runAnalysis } from '../../support/analyze.mjs';
import { schemaErrors } from '../../support/report-schema.mjs';
import { csvOf, noise, optionsOf, sourcesOf } from '../../support/tables.mjs';

const COMPILE_TIMEOUT_MS = 120_000;

test(
  'media/report.schema.json is current: run "npm run generate" after changing the report',
  () => expect(readJson('media/report.schema.json')).toEqual(reportSchema()),
  COMPILE_TIMEOUT_MS,
);

test('the schema passes a report, and fails one with a lost number or field', async () => {
  const files = {
    train: csvOf({ x: noise, y: (i) => noise(-i) }, 60),
    test: csvOf({ x: (i) => noise(3 * i) }, 40),
  };
  const { report } = await runAnalysis(sourcesOf(files), optionsOf({ basis: 'linear' }));
  expect(schemaErrors(report)).toEqual([]);
  for (const lost of [NaN, Infinity, null]) {
    const weights = { ...report.weights, effectiveRows: lost };
    expect(schemaErrors({ ...report, weights })).toEqual(['/weights/effectiveRows must be number']);
  }
  expect(schemaErrors({ ...report, verdict: undefined })).toEqual([" must have required property 'verdict'"]);
});
