// The paths that a user takes to the answers: a classifier, and round the labelling loop.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import {
  assertAccessible,
  assertFitsSideColumn,
  button,
  choose,
  copySample,
  goTo,
  hasFocus,
  list,
  openPanel,
  pixelsOf,
  plot,
  rerun,
  shows,
  topOf,
} from './panel-page.mjs';
import { writePassengers, writeSales } from './panel-tables.mjs';

const JARGON = /[\u0370-\u03ff]|Ĵ|G[⁰¹]|\b(IW)?SC\b|Pareto|Gaussian|--[a-z]|jtest/;

const evaluationOf = ({ evaluations, lead }, metric = lead.metric) =>
  evaluations.find((one) => one.model === lead.model && one.metric === metric);
const widthOf = ({ low, high }) => high - low;

async function assertPlainAnswers(panel) {
  const topics = await panel.locator('.answer').evaluateAll((all) => all.map(({ dataset }) => dataset.topic));
  assert.deepEqual(topics, ['data', 'error', 'model', 'rows', 'labels']);
  const text = await panel.locator('main').innerText();
  assert.doesNotMatch(text, JARGON);
  const sentences = text.split(/(?<=\.)\s+|\n/).filter((one) => one.endsWith('.') && one.length > 40);
  assert.deepEqual(
    sentences.filter((one, index) => sentences.indexOf(one) < index),
    [],
  );
  assert.ok(await panel.locator('.verdict').evaluate((card) => card.offsetHeight < 1.5 * innerHeight));
}

export default {
  'a 0/1 target asks nothing, answers in accuracy and AUC, and has a threshold to drag': async (vs) => {
    writePassengers(vs);
    const panel = await openPanel(vs);
    const figures = await panel.locator('.figures').innerText();
    assert.match(figures, /Accuracy of our model[^]*Forecast[^]*\d%[^]*AUC 0\.[789]/);
    await assertPlainAnswers(panel);
    for (const name of ['Class shares', 'Expected confusion matrix'])
      await panel.getByRole('table', { name }).waitFor();
    await plot(panel, 'Calibration').waitFor();

    const roc = plot(panel, 'ROC curve').locator('canvas');
    await roc.evaluate((canvas) => canvas.scrollIntoView({ block: 'center' }));
    const readout = panel.getByRole('table', { name: 'At this threshold' });
    const [text, drawing] = [await readout.innerText(), await pixelsOf(plot(panel, 'Precision-recall'))];
    const { x, y, width, height } = await roc.boundingBox();
    const { mouse } = vs.page;
    await mouse.move(x + 0.3 * width, y + 0.3 * height);
    await mouse.down();
    await mouse.move(x + 0.7 * width, y + 0.05 * height, { steps: 4 });
    await vs.eventually(async () => assert.notEqual(await readout.innerText(), text));
    await vs.eventually(async () =>
      assert.notEqual(await pixelsOf(plot(panel, 'Precision-recall')), drawing),
    );
    const dragged = await rerun(panel, () => mouse.up());
    assert.ok(dragged.options.threshold < 0.4);
    assert.equal(dragged.report.classes.threshold, dragged.options.threshold);
    const recall = evaluationOf(dragged.report, 'recall').forecast.estimate;
    assert.ok(recall > 0.8);
    await readout
      .getByRole('row', { name: 'Forecast' })
      .getByText(`${+(100 * recall).toFixed(1)}%`)
      .waitFor();

    const slider = panel.getByRole('slider', { name: 'Threshold' });
    const raised = await rerun(panel, () => slider.press('ArrowRight'));
    assert.ok(raised.options.threshold > dragged.options.threshold);
    assert.ok(await hasFocus(slider));
    const lowered = await rerun(panel, () => roc.press('ArrowRight'));
    assert.ok(lowered.options.threshold < raised.options.threshold);
    const best = await rerun(panel, () => button(panel, 'Use the best threshold').click());
    assert.equal(best.options.threshold, lowered.report.classes.bestThreshold.threshold);
    assert.ok(evaluationOf(best.report).forecast.estimate > evaluationOf(lowered.report).forecast.estimate);

    await vs.eventually(() => assertAccessible(panel));
    await assertFitsSideColumn(vs, panel);
  },

  'a shifted regression gets five plain answers': async (vs) => {
    copySample(vs, 'homes');
    const panel = await openPanel(vs);
    assert.match(
      await panel.locator('.figures').innerText(),
      /RMSE of our model[^]*Training[^]*Forecast[^]*Plan for/,
    );
    await assertPlainAnswers(panel);
  },

  'labels typed beside the rows narrow the estimate, and so does a filled-in to-label.csv': async (vs) => {
    const truth = writeSales(vs);
    const panel = await openPanel(vs);
    await goTo(panel, 'Labels');
    const rows = panel.getByRole('list', { name: 'Rows to label' }).getByRole('listitem');
    const { keyboard } = vs.page;
    await rows.first().getByRole('textbox').fill('many');
    await keyboard.press('Enter');
    await panel.getByText('Enter a number, such as').waitFor();
    assert.ok(await hasFocus(rows.first().locator('vscode-text-field')), 'The focus left a refused label.');
    await rows.first().getByRole('textbox').fill('');

    const states = [];
    for (let index = 0; index < 8; index++) {
      const [row, next] = [rows.nth(index), rows.nth(index + 1).locator('vscode-text-field')];
      const sale = truth[Number(await row.getByRole('button').textContent()) - 2];
      await row.getByText(sale.shop, { exact: true }).waitFor();
      await keyboard.type(sale.sales);
      let top;
      const enter = async () => {
        await keyboard.press('Enter');
        top = await topOf(next);
      };
      states.push(await rerun(panel, enter));
      await panel
        .locator('.label-estimate')
        .getByText(`with ${index + 1} label`)
        .waitFor();
      assert.ok(await hasFocus(next), 'The focus did not stay in the next row.');
      assert.ok(Math.abs((await topOf(next)) - top) < 2, 'The row moved on the page.');
      assert.equal(await row.getByRole('textbox').inputValue(), sale.sales);
    }
    const { options, report } = states.at(-1);
    for (const { row, label } of options.enteredLabels) assert.equal(label, truth[row].sales);
    assert.deepEqual(evaluationOf(report).forecast, evaluationOf(states[0].report).forecast);
    assert.ok(widthOf(evaluationOf(report).combined) < widthOf(evaluationOf(states[0].report).combined));
    assert.notEqual(report.verdict.level, 'alert');
    await panel.locator('.figures').getByText('Combined').waitFor();

    await button(panel.locator('#labels'), 'Export rows to label').click();
    await vs.answer('Export', vs.path('to-label.csv'));
    await vs.eventually(() => assert.match(readFileSync(vs.path('to-label.csv'), 'utf8'), /sales/));
    const [header, ...lines] = readFileSync(vs.path('to-label.csv'), 'utf8').trim().split(/\r?\n/);
    const [rowAt, salesAt] = ['row', 'sales'].map((name) => header.split(',').indexOf(name));
    const filled = lines.map((line, index) => {
      const cells = line.split(',');
      return index < 80 ? cells.with(salesAt, truth[cells[rowAt]].sales) : cells;
    });
    vs.write('to-label.csv', [header, ...filled].join('\n'));
    const loaded = await rerun(panel, async () => {
      await button(panel, 'Load labels from a file…').click();
      await vs.quickPick('label', 'to-label.csv');
    });
    assert.equal(loaded.report.labelling.labelledRows, 80);
    assert.ok(widthOf(evaluationOf(loaded.report).combined) < widthOf(evaluationOf(report).combined));
  },

  'a class is labelled from a list, and can be taken back': async (vs) => {
    writePassengers(vs);
    const panel = await openPanel(vs);
    await goTo(panel, 'Labels');
    const rows = panel.getByRole('list', { name: 'Rows to label' }).getByRole('listitem');
    const line = await rows.nth(2).getByRole('button').textContent();
    const name = `Label for line ${line}`;
    const { options, report } = await choose(panel, name, '1');
    assert.deepEqual(
      options.enteredLabels.map(({ row, label }) => [row, label]),
      [[line - 2, '1']],
    );
    assert.equal(evaluationOf(report).observed.rows, 1);
    await shows(list(rows.nth(2), name), '1');
    assert.ok(await hasFocus(list(panel, name)));
    assert.equal(evaluationOf((await choose(panel, name, 'No label')).report).combined, null);
  },
};
