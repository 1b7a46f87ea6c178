import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, renameSync, utimesSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { root } from '../../scripts/run.mjs';
import { scratchFolders } from '../support/scratch.mjs';
import { serviceRows, streamFiles } from '../support/stream.mjs';
import { CLI, covshift, readCsv } from './run-cli.mjs';

const folderWith = scratchFolders();
const FILES = streamFiles([{}, { offset: 2 }, { offset: 2 }, { offset: 2 }], {
  rows: 100,
  referenceRows: 200,
});
const MONITOR =
  'monitor reference.csv batches --test-labels labels --prediction p --threads 1 --label-delay 1';

function start(folder, flags) {
  const child = spawn(process.execPath, [CLI, ...`${MONITOR} ${flags}`.split(' ')], { cwd: folder });
  let stdout = '';
  child.stdout.on('data', (chunk) => (stdout += chunk));
  return { child, ended: once(child, 'close').then(([status]) => ({ status, stdout })) };
}

test('a monitor prints its verdict, writes its files, is saved, and runs again from another place', () => {
  const folder = folderWith(FILES);
  const first = covshift(
    folder,
    `${MONITOR} --history h --fail-on alert --out out --save-config m.covshift-monitor.json`,
  );
  expect(first.status, first.stderr).toBe(1);
  expect(first.stdout).toMatch(/^The model is worse since 02\.csv\n/);
  expect(first.stderr).toContain('--fail-on alert is met.');
  expect(readdirSync(join(folder, 'out'))).toEqual(['history.csv', 'monitor.html', 'monitor.json']);
  const report = JSON.parse(readFileSync(join(folder, 'out/monitor.json'), 'utf8'));
  expect(
    readCsv(folder, 'out/history.csv').map((row) => [row.batch, row.metric, +row.first, +row.now_high]),
  ).toEqual(
    report.batches.flatMap(({ name, evaluations }) =>
      evaluations.map((one) => [name, one.metric, one.first.estimate, one.now.high]),
    ),
  );

  const moved = join(folderWith(), 'moved');
  renameSync(folder, moved);
  const again = covshift(root, [
    'monitor',
    join(moved, 'm.covshift-monitor.json'),
    '--json',
    '--tolerance',
    '9',
    '--out',
    join(moved, 'out'),
  ]);
  expect(again.status, again.stderr).toBe(0);
  const { batches, alerts } = JSON.parse(again.stdout);
  expect(alerts).toEqual([]);
  expect(batches.map((batch) => batch.alerts)).toEqual(report.batches.map((batch) => batch.alerts));
});

test.each([
  ['monitor reference.csv', 'Name a reference and its batches'],
  ['monitor reference.csv absent', 'absent: there is no such file or folder'],
  ['monitor reference.csv batches --tolerance 0.3', 'must be at least 1'],
  ['monitor reference.csv batches --every year', 'must be day, week, month or a number of rows'],
  ['monitor reference.csv batches/01.csv --every week', 'name its column of dates'],
])('"%s" ends with 2', (line, message) => {
  const { status, stderr } = covshift(folderWith(FILES), line);
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test('after a kill, two runs at once give the report of one undisturbed run', async () => {
  const folder = folderWith(FILES);
  const killed = start(folder, '--history h');
  await vi.waitUntil(() => existsSync(join(folder, 'h/history.json')), { timeout: 100_000, interval: 5 });
  killed.child.kill('SIGKILL');
  await killed.ended;
  // Spares the wait for a lock to grow stale, if the kill left one.
  if (existsSync(join(folder, 'h/.covshift.lock'))) utimesSync(join(folder, 'h/.covshift.lock'), 1, 1);
  const [one, other, plain] = await Promise.all(
    ['--json --history h', '--json --history h', '--json'].map((flags) => start(folder, flags).ended),
  );
  expect(plain.status).toBe(0);
  expect([one, other]).toEqual([plain, plain]);
});

test('the library takes named tables in memory, and knows them again by their content', async () => {
  const { monitor } = createRequire(import.meta.url)(join(root, 'dist/index.js'));
  const rows = [serviceRows(1, 100), serviceRows(2, 100)];
  const batches = rows.map((own, k) => ({
    name: `week ${k + 1}`,
    table: own.map((row) => ({ ...row, y: null })),
  }));
  const options = {
    reference: serviceRows(0, 200),
    target: 'y',
    prediction: 'p',
    history: join(folderWith(), 'h'),
  };
  await monitor({ ...options, batches: batches.slice(0, 1) }, { threads: 1 });
  const report = await monitor(
    { ...options, batches, testLabels: rows[0].map(({ id, y }) => ({ id, y })) },
    { threads: 1 },
  );
  expect(report.batches.map(({ name, labelledRows, rewrites }) => [name, labelledRows, rewrites])).toEqual([
    ['week 1', 100, 0],
    ['week 2', 0, 0],
  ]);
});
