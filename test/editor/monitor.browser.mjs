// A monitor in the editor: set up from a click, followed as files arrive, and handed on.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { assertAccessible, assertFitsSideColumn, button, choose, ROOT, useTheme } from './panel-page.mjs';
import { command, saveAs, tabs, verdict } from './steps.mjs';

const SAMPLE = `${ROOT}media/samples/service`;
const drop = (vs, name) => vs.copy(`${SAMPLE}/${name}`, name);
const rowOf = (vs, name) => vs.webview().locator('#batches tbody tr').filter({ hasText: name });
const cellsOf = (vs, name) => rowOf(vs, name).locator('td').allInnerTexts();
const statusBar = (vs, text) => vs.page.locator('.statusbar-item').filter({ hasText: text });
const linesOf = (name) => fs.readFileSync(`${SAMPLE}/${name}`, 'utf8').trimEnd().split('\n');

async function startMonitor(vs) {
  for (const folder of ['batches', 'labels']) fs.mkdirSync(vs.path(folder));
  for (const name of ['reference.csv', 'batches/week-01.csv', 'labels/week-01.csv']) drop(vs, name);
  await vs.contextMenu('batches', 'Monitor covariate shift');
  await vs.quickPick('named like a prediction', "My model's predictions");
  await verdict(vs, 'week-01.csv');
}

async function setTolerance(vs, text) {
  const field = vs.webview().getByRole('textbox', { name: 'Tolerance' });
  await field.fill(text);
  await field.press('Enter');
}

/** Counted from the sample's own files. */
function accuracyOf(name) {
  const [rows, labels] = ['batches', 'labels'].map((folder) => linesOf(`${folder}/${name}`).slice(1));
  const right = rows.filter((row, i) => Number(row.split(',').at(-1)) >= 0.5 === labels[i].endsWith('yes'));
  return `${Math.round((1000 * right.length) / rows.length) / 10}%`;
}

export default {
  async 'the sample shows its incident and its drift, in either theme'(vs) {
    await command(vs, 'Open Samples');
    await vs.quickPick('Which sample', 'A model in service');
    await verdict(vs, 'The model is worse');
    const panel = vs.webview();
    for (const theme of ['Dark 2026', 'Light 2026']) {
      await useTheme(vs, panel, theme);
      await assertAccessible(panel);
      await vs.shot(`monitor-${theme}`);
    }
    await panel.getByRole('heading', { name: 'Broken data: week-07.csv to week-08.csv' }).waitFor();
  },

  async 'a batch and then its labels are dropped into the watched folders'(vs) {
    await startMonitor(vs);
    drop(vs, 'batches/week-02.csv');
    await verdict(vs, 'week-02.csv');
    const [, labelled, first, now] = await cellsOf(vs, 'week-02.csv');
    assert.deepEqual([labelled, now], ['0', first]);
    assert.match(first, /% to .*%/);

    drop(vs, 'labels/week-02.csv');
    await rowOf(vs, 'week-02.csv').getByText('observed').waitFor();
    const later = await cellsOf(vs, 'week-02.csv');
    assert.deepEqual(later.slice(1, 3), ['500', first]);
    assert.equal(later[3].split('\n')[0], accuracyOf('week-02.csv'));

    await button(rowOf(vs, 'week-02.csv'), 'week-02.csv').click();
    await tabs(vs, 'reference.csv → week-02.csv').waitFor();
    await vs.webview().getByText('500 test rows').first().waitFor();

    // The monitor's tab is now hidden.
    drop(vs, 'batches/week-07.csv');
    await statusBar(vs, /Monitor: monthly_fee broke in week-07/).waitFor();
    await vs.page.locator('.notification-toast').getByText('broke in week-07').waitFor();
    await vs.eventually(async () =>
      assert.ok((await vs.problems()).some((row) => /^Error: `monthly_fee`/.test(row))),
    );
    await statusBar(vs, 'Monitor:').click();
    await verdict(vs, 'broke in week-07.csv');
    await vs.shot('monitor-alert');
    await assertFitsSideColumn(vs, vs.webview());
  },

  async 'a changed option is saved, runs in a pipeline and outlasts a reload'(vs) {
    await startMonitor(vs);
    await setTolerance(vs, '1.5');
    await vs.webview().getByText('The limit lies at 1.5 times').waitFor();
    const name = 'weekly.covshift-monitor.json';
    const saved = await saveAs(vs, () => command(vs, 'Save Monitor…'), 'Save monitor', name);
    assert.deepEqual(JSON.parse(saved), {
      version: 1,
      reference: 'reference.csv',
      batches: ['batches'],
      testLabels: ['labels'],
      prediction: 'churn_probability',
      tolerance: 1.5,
    });
    const exported = await saveAs(
      vs,
      () => button(vs.webview(), 'JSON report…').click(),
      'Export',
      'monitor.json',
    );
    const printed = execFileSync(process.execPath, [
      `${ROOT}dist/cli.js`,
      'monitor',
      vs.path(name),
      '--json',
    ]);
    assert.deepEqual(JSON.parse(exported).batches, JSON.parse(printed).batches);

    await vs.reload();
    await vs.webview().getByText('The limit lies at 1.5 times').waitFor();
    await vs.command('View: Close All Editors');
    await statusBar(vs, 'Monitor:').waitFor({ state: 'hidden' });
    await vs.contextMenu(name, 'Open Saved Monitor…');
    await vs.webview().getByText('The limit lies at 1.5 times').waitFor();
  },

  async 'a table is cut into batches, and one opens in full and lends its settings'(vs) {
    drop(vs, 'reference.csv');
    vs.write(
      'log.csv',
      [...linesOf('batches/week-01.csv'), ...linesOf('batches/week-02.csv').slice(1, 301), ''].join('\n'),
    );
    await vs.contextMenu('log.csv', 'Monitor covariate shift');
    await vs.quickPick('What does this table hold', 'Rows in service');
    await vs.quickPick('Which file holds the reference', 'reference.csv');
    await vs.quickPick('How much is one batch', '500 rows');
    await vs.quickPick('named like a prediction', "My model's predictions");
    await vs.quickPick('Where do the labels arrive', 'Nowhere');
    await verdict(vs, 'rows 501');
    const canvas = vs.webview().locator('.over-time canvas');
    const { width, height } = await canvas.boundingBox();
    await canvas.click({ position: { x: 0.8 * width, y: height / 3 } });
    await tabs(vs, 'reference.csv → rows-501').waitFor();
    await vs.webview().getByText('300 test rows').first().waitFor();
    await verdict(vs, 'accuracy');

    await choose(vs.webview(), 'Metric', 'AUC');
    await tabs(vs, 'Monitor:').click();
    await button(vs.webview(), 'use that analysis’s settings').click();
    await vs.webview().getByText('AUC of your model').waitFor();

    await button(vs.webview(), 'History: Not stored').click();
    await vs.quickPick('Where should the history be kept', '.covshift');
    await vs.eventually(() => assert.ok(fs.existsSync(vs.path('.covshift/.gitignore'))));
    await setTolerance(vs, '2');
    await vs.quickPick('Should this change go into the history', 'No, try it out');
    await button(vs.webview(), 'History: Not stored').waitFor();
  },
};
