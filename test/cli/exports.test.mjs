import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { beforeAll, describe, expect, test } from 'vitest';
import { expectClose } from '../support/close.mjs';
import { scratchFolders } from '../support/scratch.mjs';
import {
  CLI,
  covshift,
  HOMES,
  INPUTS,
  makeRows,
  pairFiles,
  parseCsv,
  readCsv,
  reportOf,
  toCsv,
} from './run-cli.mjs';

const scratch = scratchFolders();
const OLD_REPORT = '{ "schemaVersion": 1, "old": true }';
const numbers = (rows, name) => rows.map((row) => Number(row[name].replace('inf', 'Infinity')));
const total = (values) => values.reduce((sum, value) => sum + value, 0);

describe('two files with rows that cannot be used', () => {
  const train = makeRows(300, 'train');
  const testRows = makeRows(200, 'test', { mean: 0.5 });
  train[5].y = '';
  testRows[0].id = '=1+1';
  testRows[1].id = 'two\nlines, "quoted"';
  testRows[2].a = '40';
  const folder = scratch({ 'train.csv': toCsv(train), 'test.csv': `${toCsv(testRows, INPUTS)}short,1\n` });
  let report;
  beforeAll(() => {
    report = reportOf(folder, 'train.csv test.csv --basis linear --out out');
  });

  test('--out writes six files, and report.json is what --json prints', () => {
    const names = [
      'model.json',
      'predictions.csv',
      'report.html',
      'report.json',
      'to-label.csv',
      'weights.csv',
    ];
    expect(readdirSync(join(folder, 'out')).sort()).toEqual(names);
    expect(JSON.parse(readFileSync(join(folder, 'out/report.json'), 'utf8'))).toEqual(report);
    expect(readFileSync(join(folder, 'out/report.html'), 'utf8')).toContain(report.verdict.headline);
  });

  test('predictions.csv has every row of the test file, with its line and id', () => {
    const rows = readCsv(folder, 'out/predictions.csv');
    expect(Object.keys(rows[0])).toEqual(['row', 'line', 'id', 'prediction', 'lower', 'upper', 'supported']);
    expect(numbers(rows, 'row')).toEqual([...Array(201).keys()]);
    expect(numbers(rows, 'line').slice(0, 4)).toEqual([2, 3, 5, 6]);
    expect(rows.slice(0, 200).map(({ id }) => id)).toEqual([
      "'=1+1",
      ...testRows.slice(1).map(({ id }) => id),
    ]);
    expect(rows[2].supported).toBe('false');
    expect(rows[200]).toMatchObject({ prediction: '', lower: '-inf', upper: 'inf', supported: 'false' });
    expect(rows.filter(({ supported }) => supported === 'false').length).toBe(
      report.shift.unsupportedRows + 1,
    );
  });

  test('the predictions are near the truth, and their intervals hold most labels', () => {
    const [rows, truth] = [readCsv(folder, 'out/predictions.csv'), testRows].map((all) => all.slice(3, 200));
    expectClose(
      numbers(rows, 'prediction'),
      truth.map(({ a, b }) => 2 * a - b),
      0.5,
    );
    const [lower, upper] = ['lower', 'upper'].map((name) => numbers(rows, name));
    expect(truth.filter(({ y }, i) => lower[i] <= y && y <= upper[i]).length / truth.length).toBeGreaterThan(
      0.82,
    );
  });

  test('weights.csv has mean 1 over the rows used, and 0 for the row with no target', () => {
    const rows = readCsv(folder, 'out/weights.csv');
    expect(Object.keys(rows[0])).toEqual(['row', 'line', 'id', 'weight']);
    expect(rows.map(({ id }) => id)).toEqual(train.map(({ id }) => id));
    const weights = numbers(rows, 'weight');
    expect(weights[5]).toBe(0);
    expectClose(total(weights), 299);
    expectClose(299 ** 2 / total(weights.map((weight) => weight ** 2)), report.weights.effectiveRows, 1e-6);
  });

  test('predict gives the same rows and numbers from model.json', () => {
    const { status, stdout } = covshift(folder, 'predict out/model.json test.csv');
    expect(status).toBe(0);
    const [rows, exported] = [parseCsv(stdout), readCsv(folder, 'out/predictions.csv')];
    const keys = (all) => all.map(({ row, line, id, prediction }) => [row, line, id, prediction === '']);
    expect(keys(rows)).toEqual(keys(exported));
    expectClose(numbers(rows, 'prediction'), numbers(exported, 'prediction'));
  });

  test('predict names an input that the file lacks, and never writes over its inputs', () => {
    const lacking = covshift(folder, 'predict out/model.json -', {
      input: toCsv(testRows, ['id', 'a', 'kind']),
    });
    expect(lacking).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(/["`]b["`]/) });
    for (const input of ['test.csv', 'out/model.json']) {
      const { status, stderr } = covshift(folder, `predict out/model.json test.csv --out ${input}`);
      expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining('would overwrite') });
    }
  });
});

test.each(['quadratic', 'spline', 'gaussian'])(
  'a %s model of a logarithm, with gaps and new levels, can be reapplied',
  (basis) => {
    const folder = scratch();
    reportOf(folder, [...HOMES, '--basis', basis, '--target-transform', 'log', '--out', '.']);
    expect(covshift(folder, ['predict', 'model.json', HOMES[1], '--out', 'again.csv']).status).toBe(0);
    const [again, exported] = ['again.csv', 'predictions.csv'].map((name) =>
      numbers(readCsv(folder, name), 'prediction'),
    );
    expectClose(again, exported, 1e-6);
  },
);

test('with a split, both tables join back to the one file', () => {
  const folder = scratch({ 'all.csv': toCsv(makeRows(300, 'all')) });
  const report = reportOf(folder, 'all.csv --split kind=red --target y --basis linear --out out');
  const [all, predictions, weights] = ['all.csv', 'out/predictions.csv', 'out/weights.csv'].map((name) =>
    readCsv(folder, name),
  );
  const isTest = all.map(({ kind }) => kind === 'red');
  expect(predictions.map(({ prediction }) => prediction !== '')).toEqual(isTest);
  expect(weights.map(({ weight }) => weight === '0')).toEqual(isTest);
  expect(predictions.filter(({ supported }) => supported === 'false').length).toBe(
    report.shift.unsupportedRows,
  );
});

test('with no target there is no model, and the rows are still flagged', () => {
  const folder = scratch(pairFiles());
  reportOf(folder, 'train.csv test.csv --no-target --out out');
  expect(readdirSync(join(folder, 'out'))).not.toContain('model.json');
  expect(readCsv(folder, 'out/predictions.csv')[0]).toMatchObject({
    prediction: '',
    lower: '-inf',
    supported: 'true',
  });
});

test('an export that would replace an input stops them all', () => {
  const { 'train.csv': train, 'test.csv': test } = pairFiles();
  const folder = scratch({ 'train.csv': train, 'predictions.csv': test });
  expect(covshift(folder, 'analyze train.csv predictions.csv --basis linear --out .').status).toBe(2);
  expect(readdirSync(folder).sort()).toEqual(['predictions.csv', 'train.csv']);
  expect(readFileSync(join(folder, 'predictions.csv'), 'utf8')).toBe(test);
});

test.skipIf(process.platform === 'win32').each([
  ['by itself', {}],
  ['as a child, for a small heap', { NODE_OPTIONS: '--max-old-space-size=100' }],
])('Ctrl-C leaves the old exports and no drafts, when the command runs %s', async (_, env) => {
  const folder = scratch({ ...pairFiles(), 'out/report.json': OLD_REPORT });
  const names = () => readdirSync(join(folder, 'out')).sort();
  // A pipe that nobody reads holds the command up among its exports.
  execFileSync('mkfifo', [join(folder, 'out/weights.csv')]);
  const args = [CLI, ...'analyze train.csv test.csv --basis linear --out out'.split(' ')];
  const child = spawn(process.execPath, args, {
    cwd: folder,
    env: { ...process.env, ...env },
    stdio: 'ignore',
  });
  const closed = once(child, 'close');
  while (names().length === 2 && child.exitCode === null) await setTimeout(20);
  child.kill('SIGINT');
  const [status, signal] = await closed;
  expect(signal === 'SIGINT' || status === 130).toBe(true);
  expect([names(), readFileSync(join(folder, 'out/report.json'), 'utf8')]).toEqual([
    ['report.json', 'weights.csv'],
    OLD_REPORT,
  ]);
});

test.skipIf(process.platform !== 'linux')('a command that is killed leaves no child running', async () => {
  const folder = scratch({ ...pairFiles({}, 60), 'out/report.json': OLD_REPORT });
  execFileSync('mkfifo', [join(folder, 'out/weights.csv')]);
  const args = [CLI, ...'analyze train.csv test.csv --no-target --out out'.split(' ')];
  const env = { ...process.env, NODE_OPTIONS: '--max-old-space-size=100' };
  const parent = spawn(process.execPath, args, { cwd: folder, env });
  // The pipes close only once the child, which shares them, has ended too.
  const closed = once(parent, 'close');
  while (readdirSync(join(folder, 'out')).length === 2 && parent.exitCode === null) await setTimeout(20);
  parent.kill('SIGKILL');
  expect(await closed).toEqual([null, 'SIGKILL']);
  expect(readdirSync(join(folder, 'out')).sort()).toEqual(['report.json', 'weights.csv']);
});

test("a file of the user's own stops the exports, but an earlier run's are replaced", () => {
  const classes = (name) => toCsv(makeRows(80, name).map((row) => ({ ...row, y: row.y > 0 ? 'a|b' : 'a' })));
  const folder = scratch({
    'train.csv': classes('train'),
    'test.csv': classes('test'),
    'out/model.json': '{}',
  });
  const run = () => covshift(folder, 'analyze train.csv test.csv --target y --basis linear --out out');
  expect(run()).toMatchObject({ status: 2, stderr: expect.stringMatching(/model\.json would replace/) });
  expect(readdirSync(join(folder, 'out'))).toEqual(['model.json']);
  rmSync(join(folder, 'out/model.json'));
  expect([run().status, run().status]).toEqual([0, 0]);
  const sets = new Set(readCsv(folder, 'out/predictions.csv').map((row) => row.classes));
  expect(['a', 'a\\|b', 'a|a\\|b']).toEqual(expect.arrayContaining([...sets].filter(Boolean)));
  expect(sets).toContain('a\\|b');
});
