// The analysis as it shows inside a CSV. All of it must work in a workspace that is not trusted.
import assert from 'node:assert/strict';
import { command, editorOf, openFile, verdict, writePair } from './steps.mjs';

export const launchOptions = { restricted: true };

/** The pointer's place on the first line, over the header `size` in `id,size,…`. */
const OVER_SIZE = { position: { x: 40, y: 8 } };

export default {
  async 'in Restricted Mode: CodeLens, hover, quick fixes and unsaved edits'(vs) {
    const { page } = vs;
    await page.locator('.statusbar').getByText('Restricted Mode').waitFor();
    writePair(vs);
    await vs.eventually(async () => {
      await page.keyboard.press('Control+Alt+F10');
      assert.ok(await vs.explorerItem('test.csv').isVisible());
    });
    await openFile(vs, 'test.csv');
    await command(vs, 'Analyze covariate shift');
    await verdict(vs, /size/);
    const editor = editorOf(vs, 'test.csv');
    const headline = await vs.webview().locator('h1').innerText();
    await editor.locator('.codelens-decoration').getByText(headline.trim()).waitFor();

    const header = editor.locator('.view-line').filter({ hasText: 'id,size' });
    await header.hover(OVER_SIZE);
    await page.locator('.monaco-hover').getByText('KS distance').last().waitFor();
    await vs.shot('hover');

    const quickFix = async (title) => {
      // A request that a fresh run's diagnostics overtake comes back empty, and the editor does not repeat it.
      await vs.reopening(async () => {
        await header.click(OVER_SIZE);
        await page.keyboard.press('Control+.');
        await page.locator('.action-widget').getByText(title).waitFor({ timeout: 5000 });
      });
      const focused = page.locator('.action-widget .monaco-list-row.focused');
      while (!(await focused.innerText()).includes(title)) await page.keyboard.press('ArrowDown');
      await page.keyboard.press('Enter');
    };
    await quickFix('Show "size" in the panel');
    await vs.webview().locator('.column[aria-current=true]').getByText('size').first().waitFor();
    await quickFix('Change the type of "size"');
    await vs.quickPick('which type', 'number');
    await quickFix('Ignore "size"');
    await verdict(vs, /no (input|shift)/i);

    await header.click(OVER_SIZE);
    await page.keyboard.press('End');
    await page.keyboard.insertText('\n1,11,oops,red');
    await vs.eventually(async () => assert.match((await vs.problems()).join('\n'), /oops/));
    await header.click(OVER_SIZE);
    await vs.command('File: Revert File');
    await vs.eventually(async () => assert.doesNotMatch((await vs.problems()).join('\n'), /oops/));
  },
};
