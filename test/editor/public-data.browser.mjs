// On public tables, the editor gives the known answers, and the very report that the command line gives.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { hasShared, sharedPath } from '../support/shared.mjs';
import { command, exportedReport, verdict } from './steps.mjs';

const cli = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
const roleOf = (report, name) => report.columns.find((column) => column.name === name).role;

function copyTables(vs, ...names) {
  for (const name of names) vs.copy(sharedPath(`data/${name}`));
}

async function sameAsCommandLine(vs, ...args) {
  const settings = { cwd: vs.workspace, maxBuffer: 2 ** 26 };
  const { stdout } = await promisify(execFile)(
    process.execPath,
    [cli, 'analyze', ...args, '--json'],
    settings,
  );
  const report = await exportedReport(vs);
  // The command names its flags in a message, where the editor has buttons.
  assertClose(report, JSON.parse(stdout.replace(/ \(--[^)]*\)/g, '')), 'report');
  return report;
}

/** The editor brings its own Node, whose Math functions may round differently. */
function assertClose(actual, expected, path) {
  if (typeof actual === 'number' && typeof expected === 'number') {
    assert.ok(
      Math.abs(actual - expected) <= 1e-9 * Math.max(1, Math.abs(expected)),
      `${path}: ${actual}, ${expected}`,
    );
  } else if (actual && expected && typeof expected === 'object') {
    assert.deepEqual(Object.keys(actual), Object.keys(expected), path);
    for (const key of Object.keys(expected)) assertClose(actual[key], expected[key], `${path}.${key}`);
  } else {
    assert.equal(actual, expected, `${path}: ${actual}, ${expected}`);
  }
}

const scenarios = {
  async 'house prices have not shifted, but a garage was built in 2207'(vs) {
    const files = ['house-prices-train.csv', 'house-prices-test.csv'];
    copyTables(vs, ...files);
    await vs.analyze(files[0]);
    await verdict(vs);
    const report = await sameAsCommandLine(vs, ...files);
    assert.deepEqual([report.shift.detected, roleOf(report, 'Id')], [false, 'ignored']);
    assert.ok(Number.isFinite(report.bound.mseUpper));
    await vs.problems();
    const filter = vs.page.getByPlaceholder(/^Filter \(e\.g\./);
    await filter.fill('2207');
    await vs.eventually(async () => assert.match((await vs.problems()).join('\n'), /GarageYrBlt.*line 1134/));
    await vs.shot('house-prices');
    await filter.fill('');
  },

  async 'red wine is too far from white for a reliable forecast'(vs) {
    const files = ['winequality-white.csv', 'winequality-red.csv'];
    copyTables(vs, ...files);
    await vs.analyze(files[0]);
    await vs.quickPick('Where are the rows', files[1]);
    await vs.quickPick('do you predict', 'quality');
    await verdict(vs);
    const report = await sameAsCommandLine(vs, ...files, '--target', 'quality');
    assert.deepEqual([report.shift.size, report.error.test.reliable], ['large', false]);
  },

  async 'bike rentals leak, and then miss their forecast with no input shifted'(vs) {
    copyTables(vs, 'bike-day.csv');
    await vs.analyze('bike-day.csv');
    await vs.quickPick('Where are the rows', 'Split this file…');
    await vs.quickPick('Which rows', "By a column's value");
    await vs.quickPick('which column', 'yr');
    await vs.quickPick('yr is', '1');
    await vs.quickPick('do you predict', 'cnt');
    await verdict(vs, /registered/);
    await command(vs, 'Choose Input Columns…');
    for (const name of ['casual', 'registered']) await vs.quickPick('Tick the inputs', name);
    await vs.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
    const flags = ['--split', 'yr=1', '--target', 'cnt', '--ignore', 'casual,registered'];
    const report = await sameAsCommandLine(vs, 'bike-day.csv', ...flags);
    for (const name of ['instant', 'dteday', 'yr']) assert.equal(roleOf(report, name), 'ignored');
    assert.deepEqual(report.shift.columns, []);
    assert.ok(report.error.observed > 2 * report.error.test.ifUnchanged.high);
    assert.match(report.verdict.sentences[0], /observed/i);
  },
};

const skipped = Object.keys(scenarios).map((title) => [
  title,
  'the public tables are not beside the checkout',
]);
export default hasShared ? scenarios : Object.fromEntries(skipped);
