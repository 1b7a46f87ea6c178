// Where a problem is, in tables that have no text of their own.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { workbookOf } from '../support/table-files.mjs';
import { command, verdict } from './steps.mjs';
import { testTable, trainTable } from './tables.cjs';

export default {
  async "a problem names its part and line in a folder, and its sheet's row in a workbook"(vs) {
    const odd = `${testTable({ shift: 0, rows: 40, seed: 3 })}7777,95.5,0.5,green\n`;
    const opened = async (name) => {
      await vs.problems();
      const problem = vs.page.locator('.markers-panel .monaco-list-row').filter({ hasText: '95.5' });
      await problem.locator('a.monaco-link').first().click();
      await vs.webview().getByRole('dialog', { name }).getByText('7777').waitFor();
      return problem.first().getAttribute('aria-label');
    };
    fs.mkdirSync(vs.path('batch'));
    vs.write('batch/part-0.csv', testTable({ shift: 0 }));
    vs.write('batch/part-1.csv', odd);
    const cells = (line) => line.split(',').map((cell) => Number(cell) || cell);
    vs.write('book.xlsx', workbookOf({ Rows: odd.trimEnd().split('\n').map(cells) }));
    vs.write('train.csv', trainTable());
    vs.write('a.covshift.json', JSON.stringify({ version: 1, train: 'train.csv', test: 'batch' }));
    await vs.contextMenu('a.covshift.json', 'Open Saved Analysis…');
    await verdict(vs);
    assert.match(await opened('part-1.csv, line 42'), /part-1\.csv:42/);

    await command(vs, 'Change Test Rows…');
    await vs.quickPick('Where are the rows', 'book.xlsx');
    await vs.webview().getByText('41 test rows').first().waitFor();
    await verdict(vs);
    await opened('book.xlsx, row 42');
  },
};
