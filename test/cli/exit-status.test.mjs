import { copyFileSync, readFileSync } from 'node:fs';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readJson } from '../../scripts/run.mjs';
import { scratchFolders } from '../support/scratch.mjs';
import { CLI, covshift, INPUTS, makeRows, pairFiles, toCsv } from './run-cli.mjs';

const scratch = scratchFolders();
const folder = scratch({
  ...pairFiles(),
  'moved.csv': toCsv(makeRows(200, 'test', { mean: 0.8 }), INPUTS),
  'changed.csv': toCsv(makeRows(200, 'test', { offset: 2 })),
  'empty.csv': '',
  'open-quote.csv': 'id,a,b,kind\nx,1,2,red\ny,1,2,"red\n',
  'newer.covshift.json': '{"version": 9}',
  'guard.covshift.json': '{"version": 1, "train": "train.csv", "test": "moved.csv", "failOn": ["shift"]}',
  'zero.covshift.json': '{"version": 1, "train": "train.csv", "test": "a\\u0000.csv"}',
  'folder/a.csv': '',
});

test.each([
  [0, 'train.csv test.csv --fail-on shift --fail-on error-ratio=1.5', /shift is not met[^]*=1.5 is not met/],
  [
    1,
    'train.csv moved.csv --fail-on shift --fail-on error-ratio=1.5',
    /shift is met.*`a`[^]*=1.5 cannot be decided/,
  ],
  [4, 'train.csv moved.csv --fail-on error-ratio=1.5', /cannot be decided.*Labels for about \d+ test rows/],
  [0, 'train.csv moved.csv --fail-on error-ratio=1.5 --when-unsure pass', /cannot be decided/],
  [0, 'train.csv moved.csv --fail-on error-ratio=9', /is not met.*Nine times in ten/],
  [
    2,
    'train.csv moved.csv --fail-on error-ratio=1.5 --fail-on accuracy<0.5',
    /cannot be decided[^]*cannot be evaluated/,
  ],
  [1, 'train.csv test.csv --fail-on error-ratio=0.5', /is met\. The forecast test MSE/],
  [1, 'train.csv changed.csv --target y --fail-on error-ratio=5', /is met\. The observed test MSE/],
  [1, '--config guard.covshift.json', /shift is met/],
  [2, 'train.csv test.csv --no-target --fail-on error-ratio=2', /cannot be evaluated.*without a target/],
])('status %i, after the report, for %s', (expected, args, message) => {
  const { status, stdout, stderr } = covshift(folder, `analyze ${args} --basis linear --json --quiet`);
  expect(stderr).toMatch(message);
  expect(JSON.parse(stdout).schemaVersion).toBe(1);
  expect(status).toBe(expected);
});

test.each([
  ['analyze', /Name a training file/],
  ['analyze absent.csv', /absent\.csv does not exist/],
  ['analyze train.csv absent.csv', /absent\.csv does not exist/],
  ['analyze moved.csv', /no test rows.*--split/],
  ['analyze train.csv folder', /folder is a folder/],
  ['analyze empty.csv test.csv', /empty\.csv.*empty/],
  ['analyze train.csv open-quote.csv', /open-quote\.csv.*3|3.*open-quote\.csv/],
  ['analyze train.csv test.csv --target price', /price/],
  ['analyze train.csv test.csv --ignore price', /price/],
  ['analyze train.csv --split nonsense', /nonsense/],
  ['analyze train.csv test.csv --split last:20%', /not both/],
  ['analyze train.csv test.csv --basis cubic', /--basis.*linear/],
  ['analyze train.csv test.csv --threads 0', /threads/],
  ['analyze train.csv test.csv --frobnicate', /--frobnicate/],
  ['analyze train.csv test.csv extra.csv', /too many arguments/],
  ['analyze train.csv - --save-config a.covshift.json', /reads a pipe cannot be saved/],
  ['analyze - -', /Only one file/],
  ['analyze train.csv test.csv --basis linear --quiet --out train.csv', /would overwrite an input file/],
  ['analyze train.csv test.csv --basis linear --quiet --out moved.csv', /Cannot write/],
  ['analyze --config newer.covshift.json', /newer covshift/],
  ['analyze zero.covshift.json', /"test" must be a path with no zero byte/],
  ['predict train.csv test.csv', /train\.csv is not valid JSON/],
  ['predict newer.covshift.json test.csv', /newer\.covshift\.json/],
  ['frobnicate', /unknown command/],
])('status 2 and one line for %s', (args, cause) => {
  const { status, stdout, stderr } = covshift(folder, args);
  expect(stderr).toMatch(cause);
  expect(stderr).toMatch(/^error: [^\n]+\n$/);
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
});

test('status 3, with no stack trace, for a broken installation', () => {
  const lone = join(scratch(), 'cli.js');
  for (const name of ['cli.js', 'cli.code.js', 'charsets.js', 'charsets.code.js'])
    copyFileSync(join(CLI, '..', name), join(lone, '..', name));
  const args = [lone, ...'analyze train.csv test.csv --basis linear --out out'.split(' ')];
  const { status, stderr } = spawnSync(process.execPath, args, { cwd: folder, encoding: 'utf8' });
  expect(stderr).toMatch(/a fault of its own: The installation lacks/);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(status).toBe(3);
});

describe('with a small heap', () => {
  const env = { ...process.env, NODE_OPTIONS: '--max-old-space-size=40' };

  test('a run that fits keeps its output and status', () => {
    const args = 'analyze train.csv - --basis linear --json --fail-on shift';
    const input = readFileSync(join(folder, 'moved.csv'));
    const result = covshift(folder, args, { env, input });
    expect(result).toEqual({ ...covshift(folder, args, { input }), status: 1 });
  });

  const cell = (i, j) => `${'word'.repeat(10)} ${j} ${i}`;
  const texts = () =>
    Array.from({ length: 40_000 }, (_, i) => Array.from({ length: 20 }, (_, j) => cell(i, j)).join(',')).join(
      '\n',
    );

  test('status 3 for one that does not', () => {
    const args = 'analyze texts.csv --split last:50% --threads 1';
    const { status, stderr } = covshift(scratch({ 'texts.csv': texts() }), args, { env });
    expect(stderr).toMatch(/^covshift ran out of memory.*--sample/m);
    expect(status).toBe(3);
  });

  const inBash = (cwd, line) =>
    spawnSync('bash', ['-c', `"$0" "$1" ${line}`, process.execPath, CLI], { cwd, env, encoding: 'utf8' });

  test.skipIf(process.platform === 'win32')('status 3 for a pipe that does not', () => {
    const line = 'analyze <(cat texts.csv) --split last:50% --threads 1';
    const { status, stderr } = inBash(scratch({ 'texts.csv': texts() }), line);
    expect(stderr).toMatch(/^covshift ran out of memory/m);
    expect(status).toBe(3);
  });

  test
    .skipIf(process.platform === 'win32')
    .each([
      '<(cat train.csv) <(cat moved.csv)',
      'train.csv --test=<(cat moved.csv)',
      '--config - < guard.covshift.json',
    ])('the pipes of "%s" reach the run', (files) => {
    const { status, stderr } = inBash(folder, `analyze --basis linear --fail-on shift ${files}`);
    expect(stderr).toContain('--fail-on shift is met');
    expect(status).toBe(1);
  });
});

test('help and the version are no error, but no command is', () => {
  expect(covshift(folder, '--version')).toMatchObject({
    status: 0,
    stdout: `${readJson('package.json').version}\n`,
  });
  expect(covshift(folder, 'analyze --help')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('--fail-on'),
  });
  expect(covshift(folder, '')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Usage: covshift'),
  });
});
