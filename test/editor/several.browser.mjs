// With several analyses open, files that change and choices remembered, a command must still hit the right data.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import {
  command,
  errorMessage,
  exportedRows,
  openInFolder,
  savedAnalysis,
  tabs,
  verdict,
  writePair,
} from './steps.mjs';
import { testTable, trainTable } from './tables.cjs';

const BOTH = ['id', 'size', 'noise', 'colour', 'price'];

/** Writes FOLDER/train.csv and FOLDER/test.csv, the latter with that many rows. */
function writeFolder(vs, folder, rows) {
  fs.mkdirSync(vs.path(folder));
  vs.write(`${folder}/train.csv`, trainTable());
  vs.write(`${folder}/test.csv`, testTable({ rows }));
}

/** Opens the folder's pair in the active editor group, so that it covers the analysis before it. */
async function analyzeFolder(vs, folder) {
  const saved = { version: 1, train: `${folder}/train.csv`, test: `${folder}/test.csv` };
  vs.write(`${folder}.covshift.json`, JSON.stringify(saved));
  const before = await tabs(vs, '→').count();
  await vs.contextMenu(`${folder}.covshift.json`, 'Open Saved Analysis…');
  await tabs(vs, '→').nth(before).waitFor();
  await vs.eventually(() => verdict(vs));
}

async function openOneAndTwo(vs) {
  writeFolder(vs, 'one', 60);
  writeFolder(vs, 'two', 90);
  await analyzeFolder(vs, 'one');
  await analyzeFolder(vs, 'two');
}

const statusItem = (vs) => vs.page.locator('.statusbar-item[id*="covshift"]');

export default {
  async 'an analysis restored in a background tab owns its files'(vs) {
    await openOneAndTwo(vs);
    await vs.reload();
    await verdict(vs);
    await openInFolder(vs, 'one', 'test.csv');
    assert.equal(await exportedRows(vs, 'predictions.csv'), 60);
    await statusItem(vs).waitFor();
    await vs.problems();
    await vs.page.locator('.markers-panel [aria-level="1"][aria-label*="test.csv of folder one"]').waitFor();

    await command(vs, 'Analyze covariate shift');
    await tabs(vs, 'one · train.csv → test.csv').and(vs.page.locator('.active')).waitFor();
    await verdict(vs);
    assert.equal(await tabs(vs, '→').count(), 2);

    await tabs(vs, 'two · ').click();
    await vs.reload();
    await verdict(vs);
    await tabs(vs, 'one · ').click();
    assert.equal((await savedAnalysis(vs)).train, 'one/train.csv');
  },

  async 'saved analyses of one pair never share a tab name after a reload'(vs) {
    writePair(vs);
    const open = async (seed, count) => {
      vs.write(
        `${seed}.covshift.json`,
        JSON.stringify({ version: 1, train: 'train.csv', test: 'test.csv', seed }),
      );
      await vs.contextMenu(`${seed}.covshift.json`, 'Open Saved Analysis…');
      await tabs(vs, '→')
        .nth(count - 1)
        .waitFor();
      await vs.eventually(() => verdict(vs));
    };
    for (const seed of [1, 2, 3]) await open(seed, seed);
    await tabs(vs, '#1').click();
    await vs.reload();
    await verdict(vs);
    await tabs(vs, '#1').click({ button: 'middle' });
    await tabs(vs, '#1').waitFor({ state: 'detached' });
    await open(4, 3);
    const names = await tabs(vs, '→').allInnerTexts();
    assert.equal(new Set(names.map((name) => name.trim())).size, 3, String(names));
  },

  async "an export never replaces another analysis's input"(vs) {
    await openOneAndTwo(vs);
    await command(vs, 'Export Predictions…');
    await vs.answer('Export', vs.path('one/test.csv'));
    await vs.page.locator('.quick-input-widget').getByText('already exists').waitFor();
    await vs.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).first().click();
    await errorMessage(vs, 'test.csv is being analysed');
    assert.equal(fs.readFileSync(vs.path('one/test.csv'), 'utf8'), testTable({ rows: 60 }));
  },

  async 'a folder that is moved away or replaced is followed'(vs) {
    writeFolder(vs, 'B', 60);
    writeFolder(vs, 'new', 90);
    await analyzeFolder(vs, 'B');
    fs.renameSync(vs.path('B'), vs.path('old'));
    fs.renameSync(vs.path('new'), vs.path('B'));
    assert.equal(await exportedRows(vs, 'predictions.csv'), 90);
    fs.renameSync(vs.path('B'), vs.path('gone'));
    await verdict(vs, /does not exist/);
  },

  async 'without reruns, a changed file marks the report and is read before an export'(vs) {
    fs.mkdirSync(vs.path('.vscode'));
    vs.write(
      '.vscode/settings.json',
      JSON.stringify({ 'covshift.rerun': 'manual', 'window.title': 'By hand' }),
    );
    // The title shows when the settings have been read.
    await vs.eventually(async () => assert.match(await vs.page.title(), /By hand/));
    writePair(vs);
    await vs.analyze('train.csv');
    await verdict(vs);
    vs.write('test.csv', testTable({ rows: 70 }));
    const mark = vs.webview().getByText(/out of date/i);
    await mark.first().waitFor();
    assert.equal(await exportedRows(vs, 'predictions.csv'), 70);
    await mark.first().waitFor({ state: 'hidden' });
    vs.write('.vscode/settings.json', '{}');
    await vs.eventually(async () => assert.doesNotMatch(await vs.page.title(), /By hand/));
  },

  async 'a swap is undone by a swap, and never decides the next right-click'(vs) {
    writePair(vs, { train: trainTable({ columns: [...BOTH, 'pred'] }) });
    await vs.analyze('train.csv');
    await vs.quickPick('do you predict', 'price');
    await verdict(vs);
    const swap = async (title) => {
      await command(vs, 'Swap Training and Test Files');
      await tabs(vs, title).waitFor();
      await verdict(vs, /size/);
    };
    await swap('test.csv → train.csv');
    await swap('train.csv → test.csv');
    assert.equal((await savedAnalysis(vs)).target, 'price');
    await swap('test.csv → train.csv');
    await vs.command('View: Close All Editors');
    await vs.analyze('train.csv');
    await tabs(vs, 'train.csv → test.csv').waitFor();
    await verdict(vs);
  },
};
