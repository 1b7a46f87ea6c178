import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll } from 'vitest';

/** Call at the top of a test file. Gives a maker of folders that hold `files`, all removed at the end. */
export function scratchFolders() {
  const parent = realpathSync(mkdtempSync(join(tmpdir(), 'covshift-')));
  afterAll(() => rmSync(parent, { recursive: true, force: true }));
  return (files = {}) => {
    const folder = mkdtempSync(join(parent, 'case-'));
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), content);
    }
    return folder;
  };
}
