// The palette's questions about models, sheets and labels, each followed into the panel.
import assert from 'node:assert/strict';
import { workbookOf } from '../support/table-files.mjs';
import { command, exportedReport, tabs, verdict, writePair } from './steps.mjs';
import { INPUTS, testTable, trainTable } from './tables.cjs';

async function answer(vs, title, placeholder, label) {
  await command(vs, title);
  await vs.quickPick(placeholder, label);
}

const rowsOf = (csv) =>
  csv
    .trimEnd()
    .split('\n')
    .map((line) => line.split(',').map((cell) => (Number.isNaN(Number(cell)) ? cell : Number(cell))));

/** Adds the logarithm of a good guess at the price, and a poor guess. */
const withGuesses = (csv) =>
  rowsOf(csv)
    .map((row, i) =>
      [...row, ...(i ? [Math.log(3 * row[1] + 4), Math.log(40 + row[2])] : ['fine', 'rough'])].join(),
    )
    .join('\n');

export default {
  async 'two models of a logarithm are compared, in the chosen metric'(vs) {
    writePair(vs, { train: withGuesses(trainTable()), test: withGuesses(testTable()) });
    await vs.analyze('train.csv');
    await verdict(vs);
    await command(vs, 'Compare Your Models…');
    for (const name of ['fine', 'rough']) await vs.quickPick('Tick the held-out', name);
    await vs.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
    await verdict(vs, /logarithm/);
    await answer(vs, 'Change Prediction Scale…', 'What does your model predict', 'Its logarithm');
    await answer(vs, 'Change Metric…', 'Which metric', 'MAE');
    await verdict(vs, /MAE/);
    const { evaluations } = await exportedReport(vs);
    const mae = (name) =>
      evaluations.find(({ model, metric }) => model === name && metric === 'mae').forecast.estimate;
    // The noise is uniform over 8, so its mean size is 2.
    assert.ok(Math.abs(mae('fine') - 2) < 0.5 && mae('rough') > 2 * mae('fine'));
  },

  async 'each side has its own sheet, which is asked for and can be changed'(vs) {
    const sheets = { 2022: rowsOf(trainTable({ rows: 70 })), 2023: rowsOf(trainTable({ rows: 90 })) };
    vs.write('train.xlsx', workbookOf(sheets));
    vs.write('test.xlsx', workbookOf({ 2024: rowsOf(testTable()) }));
    await vs.analyze('train.xlsx');
    await vs.quickPick('Which sheet holds the training', '2023');
    await vs.webview().getByText('train.xlsx, sheet 2023 90 training rows').waitFor();
    await answer(vs, 'Change Sheet…', 'Which sheet holds the training', '2022');
    await vs.webview().getByText('70 training rows').first().waitFor();
  },

  async 'two sheets of one workbook are compared, and swapped'(vs) {
    const sheets = { Old: rowsOf(trainTable()), Notes: [['by'], ['me']], New: rowsOf(testTable()) };
    vs.write('book.xlsx', workbookOf(sheets));
    await vs.analyze('book.xlsx');
    await vs.quickPick('Where are the rows', 'Another sheet of this workbook…');
    await vs.quickPick('Which sheet holds the training', 'Old');
    await vs.quickPick('Which sheet holds the test', 'New');
    await tabs(vs, 'book.xlsx (Old → New)').waitFor();
    await verdict(vs);
    await command(vs, 'Swap Training and Test Files');
    await vs.webview().getByText('book.xlsx, sheet New 120 training rows').waitFor();
  },

  async 'a file of test labels is joined by its ids'(vs) {
    writePair(vs);
    const labelled = rowsOf(testTable({ rows: 30, columns: [...INPUTS, 'price'] }));
    vs.write('known.csv', labelled.map((row) => [row[0], row[4]].join()).join('\n'));
    await vs.analyze('train.csv');
    await verdict(vs);
    await answer(vs, 'Change Test Labels File…', 'Which file holds labels', 'known.csv');
    await verdict(vs, /30 label/);
  },
};
