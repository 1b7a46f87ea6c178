// What a user does in the workbench. Every helper waits for a condition, never for a length of time.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { eventually } from './eventually.cjs';

/** Editors close last, so that their going shows that the rest is done. */
const RESET = [
  'covshift.forgetChoices',
  'covshift.forgetLabels',
  'notifications.clearAll',
  'workbench.action.closePanel',
  'workbench.view.explorer',
  'workbench.action.closeAllEditors',
];
export const KEYBINDINGS = [
  { key: 'ctrl+alt+f9', command: 'runCommands', args: { commands: RESET } },
  { key: 'ctrl+alt+f10', command: 'workbench.files.action.refreshFilesExplorer' },
];

export function workbench(page, workspace, out) {
  const quickInput = page.locator('.quick-input-widget');
  const explorerItem = (name) =>
    page.locator('.explorer-folders-view').getByRole('treeitem', { name, exact: true });
  const option = (label) =>
    quickInput
      .locator('.monaco-list-row')
      .filter({ has: page.locator('.label-name').getByText(label, { exact: true }) })
      .first();
  const choose = async (label, patience) => {
    // A pointer left over the list raises a tooltip that takes the click.
    await page.mouse.move(0, 0);
    await option(label).click(patience);
  };
  const input = quickInput.locator('.quick-input-box input');

  /** Menus and the palette may open before the extension's items exist, and never refresh. */
  const reopening = (step) =>
    eventually(() =>
      step().catch(async (error) => {
        await page.keyboard.press('Escape');
        throw error;
      }),
    );

  const vs = {
    workspace,
    eventually,
    reopening,
    explorerItem,
    path: (name) => path.join(workspace, name),
    write: (name, content) => fs.writeFileSync(vs.path(name), content),
    copy: (from, name = path.basename(from)) => vs.write(name, fs.readFileSync(from)),

    ready: () => page.locator('.explorer-folders-view').waitFor({ state: 'attached' }),

    async reload() {
      await Promise.all([page.waitForEvent('load'), vs.command('Developer: Reload Window')]);
      await vs.ready();
    },

    /** Takes the keyboard back from a webview. */
    focusWorkbench: () => page.locator('.part.statusbar').focus(),

    /** Runs a command by its title in the palette, category included. */
    async command(title) {
      await reopening(async () => {
        await vs.focusWorkbench();
        await page.keyboard.press('F1');
        await input.fill(`>${title}`, { timeout: 5000 });
        await option(title).waitFor({ timeout: 5000 });
        await choose(title, { timeout: 20_000 });
      });
    },

    /** Waits for the quick pick whose placeholder holds that text, and chooses an item. */
    async quickPick(placeholder, label) {
      await quickInput.getByPlaceholder(placeholder).fill(label);
      await choose(label);
    },

    /** Answers the save dialog whose title holds that text. */
    async answer(title, text) {
      await quickInput.locator('.quick-input-title').getByText(title).waitFor();
      // The dialog writes its own suggestion, over anything typed, once it has listed the folder.
      await option('..').waitFor();
      await eventually(async () => assert.match(await input.inputValue(), /\.\w+$/));
      await input.fill(text);
      // It ignores Enter while it lists another folder, and gives no sign of when it has finished.
      await eventually(async () => {
        if (await quickInput.getByText('already exists').isVisible()) return;
        if (await quickInput.isVisible()) await input.press('Enter', { timeout: 2000 });
        await quickInput.waitFor({ state: 'hidden', timeout: 2000 });
      });
    },

    contextMenu: (file, item) =>
      reopening(async () => {
        if (!(await explorerItem(file).isVisible())) await page.keyboard.press('Control+Alt+F10');
        await explorerItem(file).click({ button: 'right', timeout: 5000 });
        const entry = page.getByRole('menuitem', { name: item });
        // A new menu ignores a mouse-up at first, so the item is chosen by keyboard.
        await entry.hover({ timeout: 5000 });
        await page.keyboard.press('Enter');
      }),

    analyze: (file) => vs.contextMenu(file, 'Analyze covariate shift'),

    /** The page inside the visible webview. */
    webview: () => page.frameLocator('iframe.webview.ready:visible').frameLocator('#active-frame'),

    /** The labels of the rows on show under Problems, once there is one. */
    async problems() {
      const rows = page.locator('.markers-panel .monaco-list-row[aria-level="2"]');
      if (!(await page.locator('.markers-panel').isVisible()))
        await vs.command('Problems: Focus on Problems View');
      await rows.first().waitFor();
      return rows.evaluateAll((elements) => elements.map((row) => row.getAttribute('aria-label')));
    },

    async theme(name) {
      await vs.command('Preferences: Color Theme');
      await vs.quickPick('Color Theme', name);
    },

    shot: (name) => page.screenshot({ path: path.join(out, `${name}.png`) }),

    /** Closes every editor, forgets remembered choices and empties the workspace. */
    async reset() {
      await page.setViewportSize({ width: 1400, height: 900 });
      await page.keyboard.press('Escape');
      const tab = page.locator('.tabs-container .tab').first();
      // With no editor to close, the next scenario would start while the labels are still there.
      if (!(await tab.isVisible())) await vs.command('File: New Untitled Text File');
      await tab.waitFor();
      await vs.focusWorkbench();
      await page.keyboard.press('Control+Alt+F9');
      await tab.waitFor({ state: 'detached' });
      for (const name of fs.readdirSync(workspace)) fs.rmSync(vs.path(name), { recursive: true });
      await page.keyboard.press('Control+Alt+F10');
      await page.locator('.explorer-folders-view .monaco-list-row').first().waitFor({ state: 'detached' });
    },
  };
  return vs;
}
