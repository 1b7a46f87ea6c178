// Ordinary edits and choices, after which the page must still tell the truth.
import assert from 'node:assert/strict';
import { button, choose, copySample, goTo, list, openPanel, rerun, shows } from './panel-page.mjs';
import { editorOf, exportedReport, openFile, saveAs, savedAnalysis, verdict, writePair } from './steps.mjs';
import { testTable, trainTable } from './tables.cjs';

async function openChurn(vs, options = {}) {
  copySample(vs, 'churn');
  const saved = { version: 1, train: 'train.csv', test: 'test.csv', prediction: 'churn_probability' };
  vs.write('a.covshift.json', JSON.stringify({ ...saved, ...options }));
  await vs.contextMenu('a.covshift.json', 'Open Saved Analysis…');
  await verdict(vs, /accuracy/i);
  return vs.webview();
}

export default {
  async 'a threshold out of range is refused in its field, and a reversed model is announced'(vs) {
    const panel = await openChurn(vs, { basis: 'linear' });
    // With the user's model in the lead, a basis does not ask for the ridge alone.
    await shows(list(panel, 'Our model'), 'Blend of ridge and trees');
    await goTo(panel, 'Classes');
    await panel.getByRole('textbox', { name: 'Exact value' }).fill('50');
    await vs.page.keyboard.press('Enter');
    await panel.getByText('Enter a number from 0 to 1.').waitFor();
    await goTo(panel, 'Settings');
    await choose(panel, 'Positive class', 'no');
    await panel.getByText('your model is judged in reverse').waitFor();
    await vs.shot('reversed');
    const { options } = await rerun(panel, () => button(panel, 'Undo the choice').click());
    assert.deepEqual([options.positive, options.threshold], [undefined, undefined]);
  },

  async 'prices, a sample weight and a column to slice by give the cost of each slice'(vs) {
    const panel = await openChurn(vs);
    await goTo(panel, 'Settings');
    const prices = panel.getByRole('textbox', { name: 'Price of each outcome' });
    await prices.fill('fp=5, fn');
    await vs.page.keyboard.press('Enter');
    await panel.getByText('Price any of fp, fn, tp and tn').waitFor();
    await prices.fill('fp=5, fn=40');
    assert.equal((await rerun(panel, () => vs.page.keyboard.press('Enter'))).report.lead.metric, 'cost');
    await choose(panel, 'Sample weight', 'monthly_fee');
    const { report } = await choose(panel, 'Figures for each', 'contract');
    assert.deepEqual(
      report.slices.map(({ value }) => value),
      ['monthly', 'one year', 'two years'],
    );
    await panel.getByRole('table', { name: 'Slices' }).getByText('two years').waitFor();
    await vs.shot('terms');
    const { threshold } = report.classes.bestThreshold;
    const used = await rerun(panel, () => button(panel, 'Use the best threshold').click());
    assert.deepEqual(
      [used.options.threshold, used.report.classes.bestThreshold.threshold],
      [threshold, threshold],
    );
  },

  async 'a sentence that names predictions.csv has its button, and a swap breaks nothing'(vs) {
    writePair(vs, { test: testTable({ shift: 5 }) });
    const panel = await openPanel(vs);
    const start = () => button(panel.locator('.verdict'), 'Export predictions').first().click();
    assert.match(await saveAs(vs, start, 'Export', 'predictions.csv'), /^row,/);
    await vs.shot('export-button');
    const { report } = await rerun(panel, () => button(panel, 'Swap').click());
    assert.deepEqual([report.data.target, report.data.defects], [null, []]);
  },

  async 'an ignored column may be dropped from the files, and is ignored again when it returns'(vs) {
    writePair(vs);
    vs.write(
      'a.covshift.json',
      JSON.stringify({ version: 1, train: 'train.csv', test: 'test.csv', ignore: ['noise'] }),
    );
    await vs.contextMenu('a.covshift.json', 'Open Saved Analysis…');
    await verdict(vs);
    const columns = ['id', 'size', 'colour'];
    writePair(vs, {
      train: trainTable({ columns: [...columns, 'price'] }),
      test: testTable({ columns, rows: 77 }),
    });
    await vs.webview().getByText('77 test rows').first().waitFor();
    await verdict(vs);
    assert.equal((await savedAnalysis(vs, 'b.covshift.json')).ignore, undefined);
    writePair(vs);
    const { columns: back } = await exportedReport(vs);
    assert.equal(back.find(({ name }) => name === 'noise').role, 'ignored');
  },

  async 'a keystroke in a Windows-1252 file that is open as UTF-8 changes no level'(vs) {
    const accented = (csv) =>
      Buffer.from(
        csv.replaceAll('red', 'rosé').replaceAll('green', 'grün').replaceAll('blue', 'bläulich'),
        'latin1',
      );
    writePair(vs, { train: accented(trainTable()), test: accented(testTable({ shift: 0 })) });
    await openFile(vs, 'test.csv');
    const panel = await openPanel(vs);
    const before = await verdict(vs);
    const { report } = await rerun(panel, async () => {
      await editorOf(vs, 'test.csv').locator('.view-line').nth(2).click();
      await vs.page.keyboard.press('Control+End');
      await vs.page.keyboard.press('Enter');
    });
    assert.ok(report.shift.unsupportedRows < 10);
    assert.equal(await verdict(vs), before);
    await vs.page.locator('.notification-toast').getByText('test.csv is not UTF-8').waitFor();
    await vs.command('File: Revert File');
  },
};
