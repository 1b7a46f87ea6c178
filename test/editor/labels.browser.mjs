// Labels typed into the panel, with a target that is found by itself. None is lost, and none changes rows.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { button, goTo, openPanel, rerun } from './panel-page.mjs';
import { command, savedAnalysis, tabs, verdict, writePair } from './steps.mjs';
import { testTable, trainTable } from './tables.cjs';

const KEYLESS = ['size', 'noise', 'colour'];
const linesOf = (csv) => csv.trimEnd().split('\n');

function reversed(csv) {
  const [header, ...rows] = linesOf(csv);
  return [header, ...rows.toReversed(), ''].join('\n');
}

/** Labels the next rows of the list, and gives the state after the last. */
async function enter(vs, panel, from, count) {
  await goTo(panel, 'Labels');
  let state;
  for (let index = from; index < from + count; index++) {
    const fields = panel.getByRole('list', { name: 'Rows to label' }).getByRole('textbox');
    const values = await fields.evaluateAll((all) => all.map(({ value }) => value));
    await fields.nth(values.indexOf('')).fill(String(50 + index));
    state = await rerun(panel, () => vs.page.keyboard.press('Enter'));
  }
  return state;
}

/** Each label in use, with the text of its row. */
const labelled = ({ options }, csv) =>
  Object.fromEntries(options.enteredLabels.map(({ row, label }) => [label, linesOf(csv)[row + 1]]));

async function closePanel(vs) {
  await vs.command('View: Close All Editors');
  await tabs(vs, '→').waitFor({ state: 'detached' });
}

/** Moves or copies these files into a new folder, and goes there. */
async function takeTo(vs, folder, names, take) {
  await closePanel(vs);
  fs.mkdirSync(vs.path(folder));
  for (const name of names) take(vs.path(name), vs.path(`${folder}/${name}`));
}

async function openSaved(vs, name, labels) {
  await command(vs, 'Open Saved Analysis…');
  await vs.quickPick('Which analysis', name);
  await verdict(vs, new RegExp(`${labels} label`));
  return vs.webview();
}

export default {
  async 'a saved analysis keeps its labels when it is copied, extended and saved again'(vs) {
    writePair(vs);
    await enter(vs, await openPanel(vs), 0, 3);
    assert.equal((await savedAnalysis(vs)).target, undefined);
    await takeTo(vs, 'copy', ['train.csv', 'test.csv', 'a.covshift.json'], fs.copyFileSync);
    const panel = await openSaved(vs, 'copy/a.covshift.json', 3);
    assert.equal((await enter(vs, panel, 3, 1)).report.labelling.labelledRows, 4);
    await rerun(panel, () => vs.write('copy/test.csv', testTable({ rows: 121 })));
    assert.equal((await enter(vs, panel, 4, 1)).report.labelling.labelledRows, 5);
    const { enteredLabels } = await savedAnalysis(vs, 'b.covshift.json');
    assert.deepEqual(enteredLabels.map(({ label }) => label).sort(), ['50', '51', '52', '53', '54']);
  },

  async 'saved labels stay on their rows when a file with no key is sorted'(vs) {
    const test = testTable({ columns: KEYLESS });
    writePair(vs, { train: trainTable({ columns: [...KEYLESS, 'price'] }), test });
    const before = labelled(await enter(vs, await openPanel(vs), 0, 3), test);
    await savedAnalysis(vs);
    await takeTo(vs, 'sorted', ['train.csv', 'a.covshift.json'], fs.copyFileSync);
    vs.write('sorted/test.csv', reversed(test));
    const panel = await openSaved(vs, 'sorted/a.covshift.json', 3);
    const after = await rerun(panel, () => command(vs, 'Run Again'));
    assert.deepEqual(labelled(after, reversed(test)), before);
    for (const { row, label } of after.options.enteredLabels)
      assert.equal(
        await panel.getByRole('textbox', { name: `Label for line ${row + 2}`, exact: true }).inputValue(),
        label,
      );
  },

  async 'labels that were never saved follow their files to another folder, in a window with none'(vs) {
    writePair(vs);
    await enter(vs, await openPanel(vs), 0, 2);
    await takeTo(vs, 'moved', ['train.csv', 'test.csv'], fs.renameSync);
    vs.write('moved/a.covshift.json', JSON.stringify({ version: 1, train: 'train.csv', test: 'test.csv' }));
    const home = vs.page.url();
    await vs.page.goto(new URL('?ew=true', home).href);
    await command(vs, 'Open Saved Analysis…');
    const input = vs.page.locator('.quick-input-box input');
    await vs.page.locator('.quick-input-list').getByText('..', { exact: true }).waitFor();
    await vs.eventually(async () => {
      await input.fill(vs.path('moved/a.covshift.json'), { timeout: 2000 });
      await input.press('Enter');
      await input.waitFor({ state: 'hidden', timeout: 2000 });
    });
    await verdict(vs, /2 label/);
    await closePanel(vs);
    await vs.page.goto(home);
    await vs.ready();
  },

  async 'a label whose row is gone is shown, saved, and can be applied or discarded'(vs) {
    writePair(vs);
    const panel = await openPanel(vs);
    await enter(vs, panel, 0, 2);
    const rewrite = (seed) => rerun(panel, () => vs.write('test.csv', testTable({ seed })));
    const counts = ({ report, setAsideLabels }) => [report.labelling.labelledRows, setAsideLabels.length];
    assert.deepEqual(counts(await rewrite(5)), [0, 2]);
    await panel.getByText('Set aside: 2 labels').waitFor();
    assert.equal((await savedAnalysis(vs)).enteredLabels.length, 2);
    assert.deepEqual(counts(await rewrite(2)), [2, 0]);

    await rewrite(5);
    await panel.locator('summary').getByText('Labels set aside').click();
    await panel
      .getByRole('table', { name: 'Labels set aside' })
      .getByText('51', { exact: true })
      .last()
      .waitFor();
    await button(panel, 'Discard them').scrollIntoViewIfNeeded();
    await vs.shot('labels-set-aside');
    assert.deepEqual(
      counts(await rerun(panel, () => button(panel, 'Apply to the same row numbers').click())),
      [2, 0],
    );
    await rewrite(6);
    const discarded = await rerun(panel, async () => {
      await command(vs, 'Manage Entered Labels…');
      await vs.quickPick('What should happen', 'Discard 2 labels');
    });
    assert.deepEqual(counts(discarded), [0, 0]);
  },
};
