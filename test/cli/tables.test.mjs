import { describe, expect, test } from 'vitest';
import { root, runNode } from '../../scripts/run.mjs';
import { scratchFolders } from '../support/scratch.mjs';
import { hasShared, sharedPath } from '../support/shared.mjs';
import { columnOf, HOMES, readCsv, reportOf } from './run-cli.mjs';

const scratch = scratchFolders();

describe('the samples', () => {
  const labelled = scratch();
  runNode('scripts/samples.mjs', '--labelled', labelled);

  test.each(['homes', 'sinc'])('%s is what its generator writes', (name) => {
    expect(readCsv(labelled, name, 'train.csv')).toEqual(readCsv(root, 'media/samples', name, 'train.csv'));
    expect(readCsv(labelled, name, 'test.csv')).toMatchObject(
      readCsv(root, 'media/samples', name, 'test.csv'),
    );
  });

  test('homes shifts, and its error rises as forecast without a look at the test labels', () => {
    const { shift, error, findings } = reportOf(root, HOMES);
    expect(shift.columns).toEqual(expect.arrayContaining(['area_m2', 'district']));
    expect(findings.map(({ code }) => code)).toContain('unseen-category');
    expect(error.test.reliable).toBe(true);
    expect(error.test.estimate).toBeGreaterThan(1.3 * error.train);
    const checked = reportOf(labelled, 'homes/train.csv homes/test.csv --target price_k').error;
    expect(checked.test).toEqual(error.test);
    expect(checked.observed).toBeGreaterThan(error.test.ifUnchanged.low);
    expect(checked.observed).toBeLessThan(error.test.ifUnchanged.high);
  });
});

describe.skipIf(!hasShared)('public tables', () => {
  const data = sharedPath('data');

  test('house prices: no shift, a finite bound, and a garage built in 2207', () => {
    const report = reportOf(data, 'house-prices-train.csv house-prices-test.csv');
    expect(report.data.target).toBe('SalePrice');
    expect(report.shift.detected).toBe(false);
    expect(columnOf(report, 'Id').role).toBe('ignored');
    expect(report.bound.mseUpper).toBeGreaterThan(report.error.test.estimate);
    expect(report.findings).toContainEqual(
      expect.objectContaining({ file: 'house-prices-test.csv', line: 1134, column: 'GarageYrBlt' }),
    );
  });

  test('white wine against red: a large shift, and a forecast marked unreliable', () => {
    const { shift, error } = reportOf(data, 'winequality-white.csv winequality-red.csv --target quality');
    expect(shift).toMatchObject({ detected: true, size: 'large' });
    expect(error.test.reliable).toBe(false);
  });

  test('bike hire by year: no input shifted, and the verdict leads with the observed error', () => {
    const report = reportOf(data, 'bike-day.csv --target cnt --split yr=1 --ignore casual,registered');
    for (const name of ['instant', 'dteday', 'yr']) expect(columnOf(report, name).role).toBe('ignored');
    expect(report.columns.filter(({ role, shifted }) => role === 'input' && shifted)).toEqual([]);
    expect(report.shift.detected).toBe(false);
    expect(report.error.observed).toBeGreaterThan(3 * report.error.test.ifUnchanged.high);
    expect(report.verdict.sentences[0]).toMatch(/observed/i);
  });
});
