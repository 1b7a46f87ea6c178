import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { openSource } from '../../../src/node/open-source';
import { scratchFolders } from '../../support/scratch.mjs';

const scratch = scratchFolders();

test.each([
  ['_delta_log/0.json', 'part-0.csv', '.'],
  ['metadata/v1.metadata.json', 'data/part-0.csv', '.'],
  ['metadata/v1.metadata.json', 'data/part-0.csv', 'data'],
])('a table with %s and %s is refused at %s, with the way to it', async (log, part, opened) => {
  const folder = scratch();
  for (const name of [log, part]) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), 'x\n1\n');
  }
  await expect(openSource(join(folder, opened))).rejects.toThrow(/deleted rows; open it in Spark or DuckDB/);
});
