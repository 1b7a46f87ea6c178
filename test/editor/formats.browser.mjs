// Tables with no text: how they are chosen and followed, and where their findings lead.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { gzipSync } from 'node:zlib';
import { tableFromArrays, tableToIPC } from 'apache-arrow';
import { workbookOf } from '../support/table-files.mjs';
import { exportedRows, tabs, verdict } from './steps.mjs';
import { testTable, trainTable } from './tables.cjs';

function arrowOf(csv) {
  const [names, ...rows] = csv
    .trimEnd()
    .split('\n')
    .map((line) => line.split(','));
  const columns = names.map((name, j) => [
    name,
    rows.map((row) => (name === 'colour' ? row[j] : Number(row[j]))),
  ]);
  return tableToIPC(tableFromArrays(Object.fromEntries(columns)), 'file');
}

export default {
  async 'an Arrow file is followed, and its problem shows the row in the panel'(vs) {
    vs.write('train.arrow', arrowOf(trainTable()));
    vs.write('test.arrow', arrowOf(testTable()));
    await vs.analyze('train.arrow');
    await verdict(vs);
    vs.write('test.arrow', arrowOf(`${testTable({ shift: 0, rows: 40 })}7777,95.5,0.5,green\n`));
    await vs.problems();
    const problem = vs.page.locator('.markers-panel .monaco-list-row').filter({ hasText: '95.5' });
    await problem.locator('a.monaco-link').first().click();
    await vs.webview().locator('.row-values').getByText('7777').waitFor();
    await vs.shot('row-values');
    vs.write('test.arrow', arrowOf(testTable()));
    await vs.webview().locator('.row-values').waitFor({ state: 'detached' });
  },

  async "a part's problem names the part, and opens the row under its number in the sheet"(vs) {
    const [names, ...rows] = `${testTable({ shift: 0, rows: 40 })}7777,95.5,0.5,green`
      .split('\n')
      .map((line) => line.split(',').map((cell) => (Number.isNaN(Number(cell)) ? cell : Number(cell))));
    for (const side of ['train', 'test']) fs.mkdirSync(vs.path(side));
    vs.write('train/march.csv', trainTable());
    vs.write('test/april.csv', testTable({ shift: 0, rows: 30, seed: 5 }));
    vs.write('test/may.xlsx', workbookOf({ May: [['Sales'], [], names, ...rows] }));
    await vs.analyze('train');
    await verdict(vs);
    await vs.problems();
    const problem = vs.page
      .locator('.markers-panel .monaco-list-row')
      .filter({ hasText: /may\.xlsx:44: .*95\.5/ });
    await problem.locator('a.monaco-link').first().click();
    const card = vs.webview().locator('.row-values');
    await card.getByText('test/may.xlsx, row 44').waitFor();
    await card.getByText('7777').waitFor();
    await vs.shot('part-row');
  },

  async 'a folder of parts is analysed against a gzipped file'(vs) {
    fs.mkdirSync(vs.path('history'));
    for (const seed of [1, 3]) vs.write(`history/part-0000${seed}.csv`, trainTable({ seed }));
    vs.write('history/_SUCCESS', '');
    vs.write('today.csv.gz', gzipSync(testTable({ rows: 80 })));
    await vs.analyze('history');
    await vs.quickPick('Where are the rows', 'today.csv.gz');
    await tabs(vs, 'history → today.csv.gz').waitFor();
    await verdict(vs);
    await vs.webview().getByText('400 training rows').waitFor();
    vs.write('history/part-00004.csv', trainTable({ seed: 4 }));
    await vs.webview().getByText('600 training rows').waitFor();
    assert.equal(await exportedRows(vs, 'predictions.csv'), 80);
  },
};
