// What the panel's scenarios and its screenshots share.
import assert from 'node:assert/strict';
import { fileURLToPath } from 'node:url';
import axe from 'axe-core';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

export function copySample(vs, name) {
  for (const file of ['train.csv', 'test.csv']) vs.copy(`${ROOT}media/samples/${name}/${file}`);
}

/** Analyses train.csv, and gives the panel once it is filled. */
export async function openPanel(vs) {
  await vs.analyze('train.csv');
  const panel = vs.webview();
  await panel.locator('.figures').waitFor();
  await panel.locator('.progress').waitFor({ state: 'hidden' });
  return panel;
}

/** Does something that starts a run, and gives the state in which that run ends. */
export async function rerun(panel, act) {
  const body = panel.locator('body');
  await body.evaluate(() => {
    window.runEnded = new Promise((resolve) => {
      addEventListener(
        'message',
        ({ data }) => data.state && data.state.status !== 'running' && resolve(data.state),
      );
    });
  });
  await act();
  return body.evaluate(() => window.runEnded);
}

export function choose(panel, list, option, within = panel) {
  return rerun(panel, async () => {
    const box = within.getByRole('combobox', { name: list, exact: true });
    await box.click();
    await box.getByRole('option', { name: option, exact: true }).click();
  });
}

export const button = (within, name) => within.getByRole('button', { name, exact: true });

export const plot = (within, title) => within.locator('.plot').filter({ hasText: title });

export const pixelsOf = (figure) => figure.locator('canvas').evaluate((canvas) => canvas.toDataURL());

export async function assertAccessible(within) {
  const frame = await (await within.locator('body').elementHandle()).ownerFrame();
  await frame.evaluate(axe.source);
  const { violations, passes } = await frame.evaluate(() =>
    window.axe.run({ preload: false, iframes: false, resultTypes: ['violations'] }),
  );
  assert.ok(passes.some(({ id }) => id === 'color-contrast'));
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  assert.deepEqual(
    serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
    [],
  );
}

export async function assertFitsWidth(within) {
  const overflow = await within.locator('html').evaluate((root) => root.scrollWidth - root.clientWidth);
  assert.equal(overflow, 0, 'The page scrolls sideways.');
}
