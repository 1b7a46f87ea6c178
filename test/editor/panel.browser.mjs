import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import {
  assertAccessible,
  assertFitsSideColumn,
  assertFitsWidth,
  goTo,
  hasFocus,
  list,
  shows,
  THEMES,
  topOf,
  useTheme,
  button,
  choose,
  copySample,
  openPanel,
  pixelsOf,
  plot,
  rerun,
  ROOT,
} from './panel-page.mjs';
import { writeTables } from './panel-tables.mjs';
import { INPUTS, testTable, trainTable } from './tables.cjs';

const IMAGE = '<img src=x onerror=alert(1)>';

const withHostileNames = (text) =>
  text.replace('size', IMAGE).replace('noise', '__proto__').replaceAll('green', '</script><!--');
const cursorAt = (vs, line) => vs.page.locator('.part.statusbar').getByText(`Ln ${line},`).waitFor();

export default {
  'the controls change the analysis in place': async (vs) => {
    vs.write('train.csv', trainTable({ columns: [...INPUTS, 'pred', 'price'] }).replace('pred', 'mine'));
    vs.write('test.csv', testTable({ columns: [...INPUTS, 'pred'] }).replace('pred', 'mine'));
    const panel = await openPanel(vs);
    await panel.locator('.column', { hasText: 'mine' }).click();
    assert.deepEqual((await choose(panel, 'Role', 'Left out')).options.ignore, ['mine']);
    await panel.locator('.column', { hasText: 'colour' }).click();
    assert.deepEqual((await choose(panel, 'Type', 'Text')).options.types, [
      { column: 'colour', type: 'text' },
    ]);
    assert.deepEqual(
      (await rerun(panel, () => button(panel, 'Reset Types: colour as text').click())).options.types,
      [],
    );

    const fixed = await rerun(panel, () => button(panel.locator('#findings'), 'Put id back').click());
    assert.deepEqual(fixed.options.include, ['id']);
    await rerun(panel, () => button(panel, 'Reset Kept as inputs: id').click());

    await goTo(panel, 'Theory');
    assert.equal((await choose(panel, 'Basis', 'Quadratic')).report.model.basis, 'quadratic');
    assert.equal((await choose(panel, 'Weighting γ', '0.25')).report.model.flattening, 0.25);
    assert.equal((await choose(panel, 'Draw along', 'noise')).report.model.profile.column, 'noise');
    await plot(panel, 'Fit along noise').waitFor();
    assert.equal((await rerun(panel, () => button(panel, 'IWSC').click())).report.model.criterion, 'iwsc');
    await shows(list(panel, 'Criterion'), 'IWSC');

    await panel.getByText('Prior and noise').click();
    const noise = panel.getByRole('textbox', { name: 'Noise sd' });
    await noise.fill('-1');
    await noise.press('Enter');
    await panel.getByText('Enter a number above 0.').waitFor();
    await noise.fill('2');
    assert.equal((await rerun(panel, () => noise.press('Enter'))).options.noiseSd, 2);
    assert.ok(await noise.isVisible(), 'The section closed on the update.');

    const blended = await choose(panel, 'Our model', 'Blend of ridge and trees');
    assert.deepEqual([blended.report.model.kind, blended.options.basis], ['blend', 'auto']);
    assert.equal((await choose(panel, 'Metric', 'MAE')).report.lead.metric, 'mae');
    await panel.locator('.figures').getByText('MAE of our model').waitFor();
    assert.equal((await choose(panel, 'Weights', 'Column noise')).report.weights.method, 'column');
    const logged = await rerun(panel, () => panel.getByRole('checkbox', { name: 'logarithm' }).click());
    assert.equal(logged.options.targetTransform, 'log');
    assert.equal((await choose(panel, 'Your model’s predictions', 'mine')).report.error.model, 'prediction');
    await panel.locator('.figures').getByText('MAE of your model').waitFor();
    await panel.getByRole('table', { name: 'Comparison of models' }).getByText('mine').waitFor();
    assert.deepEqual((await choose(panel, 'Your model 2', 'size')).options.prediction, ['mine', 'size']);
    const led = await rerun(panel, () => button(panel, 'Answer for this model').click());
    assert.equal(led.report.lead.model, 'mine');
    await rerun(panel, () => button(panel, 'Reset Weights: Column noise').click());
    assert.equal((await choose(panel, 'Rows grouped by', 'colour')).report.data.group, 'colour');
    await choose(panel, 'Target', 'None: shift only');
    await panel.locator('#error').getByText('No target is chosen').waitFor();
    for (const useless of ['Metric', 'Our model', 'Basis', 'Your model’s predictions'])
      assert.equal(await list(panel, useless).count(), 0, useless);
  },

  'dragging λ redraws at once, and only the release starts a run': async (vs) => {
    copySample(vs, 'sinc');
    const panel = await openPanel(vs);
    await goTo(panel, 'Theory');
    const slider = panel.getByRole('slider', { name: 'Penalty λ' });
    await slider.evaluate((input) => input.scrollIntoView({ block: 'center' }));
    const before = await pixelsOf(plot(panel, 'Fit along'));
    const automatic = await slider.inputValue();

    await slider.hover();
    await vs.page.mouse.down();
    const top = await topOf(slider);
    const { x, y, width, height } = await slider.boundingBox();
    await vs.page.mouse.move(x + width, y + height / 2, { steps: 3 });
    await vs.eventually(async () => assert.notEqual(await pixelsOf(plot(panel, 'Fit along')), before));
    assert.equal(await button(panel, 'Back to automatic').count(), 0);

    const { options, report } = await rerun(panel, () => vs.page.mouse.up());
    assert.equal(options.ridge, report.model.ridges.at(-1));
    assert.equal(report.model.ridge, options.ridge);
    assert.ok(await hasFocus(slider));
    assert.ok(Math.abs((await topOf(slider)) - top) < 2, 'The slider moved on the page.');

    const restored = await rerun(panel, () => button(panel, 'Back to automatic').click());
    assert.equal(restored.options.ridge, undefined);
    assert.equal(await slider.inputValue(), automatic);
  },

  'the keyboard reaches lists, plots and cells, and the wheel still scrolls': async (vs) => {
    writeTables(vs);
    const panel = await openPanel(vs);
    const { keyboard, mouse } = vs.page;
    await button(panel.locator('nav'), 'Columns').press('Enter');
    for (const key of ['Tab', 'Tab', 'Enter']) await keyboard.press(key);
    const second = panel.locator('.column').nth(1);
    await plot(panel, `Distribution of ${await second.locator('b').textContent()}`).waitFor();
    assert.ok(await hasFocus(second));

    await button(panel.locator('nav'), 'Theory').press('Enter');
    const basis = list(panel, 'Basis');
    await basis.press('ArrowDown');
    assert.equal((await rerun(panel, () => keyboard.press('Enter'))).options.basis, 'linear');
    assert.ok(await hasFocus(basis));

    const fit = plot(panel, 'Fit along');
    const whole = await pixelsOf(fit);
    await fit.locator('canvas').press('+');
    assert.notEqual(await pixelsOf(fit), whole);
    await button(fit, 'Reset zoom').press('Enter');
    assert.equal(await pixelsOf(fit), whole);
    await fit.locator('canvas').hover();
    const top = await topOf(fit);
    await mouse.wheel(0, 60);
    await vs.eventually(async () => assert.ok((await topOf(fit)) < top));
    assert.equal(await button(fit, 'Reset zoom').count(), 0);

    await button(fit, 'Table').press('Enter');
    const point = fit.getByRole('button', { name: /^Training, line/ }).nth(5);
    const [pointLine] = /\d+/.exec(await point.textContent());
    await point.focus();
    const pointTop = await topOf(point);
    await point.press('Enter');
    await cursorAt(vs, pointLine);
    // The file opens beside the panel and halves it.
    await vs.eventually(async () => assert.ok(Math.abs((await topOf(point)) - pointTop) < 2));
    const row = panel.getByRole('table', { name: 'Heaviest training rows' }).getByRole('button').first();
    await row.press('Enter');
    await cursorAt(vs, await row.textContent());
  },

  'a failure offers the controls that mend it, and a run under way says what is missing': async (vs) => {
    writeTables(vs);
    const panel = await openPanel(vs);
    await panel.getByText('File format').click();
    const training = panel.getByRole('group', { name: 'Training file' });
    assert.equal((await choose(panel, 'Separator', 'Tab', training)).status, 'failed');
    await panel.getByRole('heading', { name: 'The analysis failed' }).waitFor();
    for (const gone of ['.progress', '.figures', '#error'])
      await panel.locator(gone).waitFor({ state: 'hidden' });
    const state = await choose(panel, 'Separator', 'Comma', training);
    assert.equal(state.status, 'done');

    // These states last only moments on a small table, so they are replayed.
    const show = (change) =>
      panel.locator('body').evaluate((_, data) => dispatchEvent(new MessageEvent('message', { data })), {
        type: 'state',
        state: { ...state, ...change },
      });
    const { schemaVersion, verdict, data, columns, findings } = state.report;
    const report = { schemaVersion, verdict, data, columns, findings };
    await show({ status: 'running', report: null });
    await panel.getByRole('heading', { name: 'Analyzing…' }).waitFor();
    await show({ status: 'running', report: { ...report, preview: true } });
    await panel.getByText('Preview, from a sample').waitFor();
    await panel.locator('#error').getByText('Still being worked out').waitFor();
    assert.equal(await panel.locator('.verdict').getByText('forecast is still to come').count(), 1);
    await button(panel, 'Cancel').waitFor();
    await show({ status: 'cancelled', report });
    await panel.locator('#error').getByText('stopped before this part').waitFor();
    await panel.locator('.progress').waitFor({ state: 'hidden' });
    await rerun(panel, () => button(panel, 'Run again').click());
    await panel.getByRole('heading', { name: verdict.headline }).waitFor();
  },

  'hundreds of columns are paged and can be found': async (vs) => {
    const names = Array.from({ length: 500 }, (_, index) => `x${index}`);
    const rows = (from) =>
      Array.from({ length: 40 }, (_, row) =>
        names.map((_, at) => Math.sin((from + row) ** 2 * (at + 1)).toFixed(3)),
      );
    const csv = (header, body) => [header, ...body].map((cells) => cells.join(',')).join('\n');
    vs.write(
      'train.csv',
      csv(
        [...names, 'y'],
        rows(1).map((cells, row) => [...cells, Math.cos(row * row).toFixed(3)]),
      ),
    );
    vs.write('test.csv', csv(names, rows(100)));
    const panel = await openPanel(vs);
    assert.equal(await panel.locator('.column').count(), 10);
    await button(panel, 'Next columns').click();
    await panel.getByText('11–20 of 501').waitFor();
    assert.ok(await hasFocus(button(panel, 'Next columns')));
    await panel.getByRole('textbox', { name: 'Find a column' }).fill('X437');
    await plot(panel, 'Distribution of x437').waitFor();
    assert.equal(await panel.locator('.column').count(), 1);

    await goTo(panel, 'Theory');
    const link = panel.getByRole('table', { name: 'Balance' }).getByRole('button').last();
    await link.click();
    assert.equal(
      await panel.locator('.column[aria-current="true"] b').textContent(),
      await link.textContent(),
    );
  },

  'every theme is accessible and redraws the plots, down to a side column': async (vs) => {
    copySample(vs, 'homes');
    const panel = await openPanel(vs);
    await panel.getByText('File format').click();
    const drawings = new Set();
    await goTo(panel, 'Theory');
    for (const theme of Object.keys(THEMES)) {
      await useTheme(vs, panel, theme);
      await vs.eventually(() => assertAccessible(panel));
      drawings.add(await pixelsOf(plot(panel, 'Distribution of')));
    }
    assert.equal(drawings.size, 4);

    await assertFitsSideColumn(vs, panel);
  },

  'names and cells stay text': async (vs) => {
    writeTables(vs, withHostileNames);
    const panel = await openPanel(vs);
    await panel.locator('.verdict code').getByText(IMAGE).first().waitFor();
    await panel.locator('.column', { hasText: '__proto__' }).click();
    assert.deepEqual((await choose(panel, 'Role', 'Left out')).options.ignore, ['__proto__']);
    await panel.locator('.column', { hasText: 'colour' }).click();
    await button(plot(panel, 'Distribution of colour'), 'Table').click();
    await panel.getByRole('cell', { name: '</script><!--' }).first().waitFor();
    assert.equal(await panel.locator('body :is(img, script)').count(), 0);
  },

  'the HTML report has the same plots, makes no request and is accessible': async (vs) => {
    const shifted = trainTable({ rows: 86, shift: 2, seed: 2 }).replace(/.*\n/, '');
    vs.write('train.csv', withHostileNames(trainTable() + shifted));
    const flags = ['--split', 'last:30%', '--target', 'price', '--ridge', '1000', '--ignore', 'colour'];
    execFileSync(
      process.execPath,
      [`${ROOT}dist/cli.js`, 'analyze', vs.path('train.csv'), ...flags, '--out', vs.path('out')],
      {
        stdio: 'pipe',
      },
    );
    const address = pathToFileURL(vs.path('out/report.html')).href;
    const page = await vs.page.context().browser().newPage();
    const requests = [];
    page.on('request', (request) => requests.push(request.url()));
    page.on('console', (entry) => entry.type() === 'error' && vs.errors.push(entry.text()));
    page.on('pageerror', (error) => vs.errors.push(error.message));
    try {
      await page.goto(address);
      await page.locator('.column', { hasText: IMAGE }).click();
      await goTo(page, 'Theory');
      for (const title of [
        `Distribution of ${IMAGE}`,
        'Fit along',
        'Error criteria',
        'Training rows by weight',
      ]) {
        await plot(page, title).waitFor();
      }
      for (const fact of [
        'of the split last:30%',
        'λ = 1000, fixed by hand',
        'Columns left out',
        'Target price',
      ])
        await page.getByText(fact).waitFor();
      assert.equal(await page.locator('img, vscode-button, #settings').count(), 0);
      const drawings = new Set();
      for (const colorScheme of ['light', 'dark']) {
        await page.emulateMedia({ colorScheme });
        await page.locator(`body.vscode-${colorScheme}`).waitFor();
        await assertAccessible(page);
        drawings.add(await pixelsOf(plot(page, 'Fit along')));
      }
      assert.equal(drawings.size, 2);
      await page.setViewportSize({ width: 320, height: 700 });
      await vs.eventually(() => assertFitsWidth(page));
      const areWhole = (frames) => frames.every((one) => one.scrollWidth <= one.clientWidth);
      await vs.eventually(async () => assert.ok(await page.locator('.scrolls').evaluateAll(areWhole)));
      assert.deepEqual(requests, [address]);
    } finally {
      await page.close();
    }
  },
};
