import { expect, test } from 'vitest';
import { LIMITS } from '../../../src/core/formats/limits';
import { SIGNATURE_BYTES } from '../../../src/core/formats/signatures';
import { Table } from '../../../src/core/formats/table';
import { cellsOf, columnOf, context, csvOf, load, noise, readTable } from '../../support/tables.mjs';

/** A file of any size that takes no memory: a head, then one pattern over and over. It counts what is read. */
function endless(head, pattern, size) {
  const source = {
    name: 'huge.csv',
    version: '1',
    size,
    bytesRead: 0,
    async read(target, offset) {
      const bytes = Buffer.from(target.buffer, target.byteOffset, target.length);
      const turn = (((offset - head.length) % pattern.length) + pattern.length) % pattern.length;
      bytes.fill(pattern.slice(turn) + pattern.slice(0, turn));
      bytes.write(head.slice(offset));
      source.bytesRead += target.length;
      return target.length;
    },
  };
  return source;
}

const neverParses = { threads: 1, run: () => Promise.reject(new Error('The file was parsed.')) };
const ROWS = `a,b\n${'1,2\n'.repeat(20)}`;
const MB = 2 ** 20;
const wideHeader = `${Array.from({ length: 5000 }, (_, j) => `c${j}`)}\n`;

test.each([
  ['bytes', endless(ROWS, '1,2\n', LIMITS.fileBytes + 1), 'over the limit of 4,000 MB', SIGNATURE_BYTES],
  ['columns', endless('', 'c,', 2000 * MB), 'limit of 10,000 columns', MB],
  ['a first line', endless('', 'x', 2000 * MB), 'Line 1 of huge.csv is longer than 8 MB', 30 * MB],
  ['a cell', endless(`${ROWS}3,`, 'x', 2000 * MB), 'Line 22 of huge.csv is longer than 8 MB', 30 * MB],
  [
    'a quoted cell',
    endless(`${ROWS}3,"`, '1,2\n', 2000 * MB),
    'line 22 of huge.csv is not closed within 8 MB',
    30 * MB,
  ],
  ['blank lines', endless('', '\n', 2000 * MB), 'thousands of blank rows', MB],
  ['blank rows', endless('a,b\n1,2\n', ',\r\n', 2000 * MB), 'limit of 50,000,000 rows', 160 * MB],
  ['blank JSON lines', endless('{"a":1}\n', '\n', 2000 * MB), 'limit of 50,000,000 rows', 60 * MB],
  ['rows', endless('a\n', '1\n', 2000 * MB), 'limit of 50,000,000 rows', 110 * MB],
  ['cells', endless(wideHeader, `1${','.repeat(4999)}\n`, 2000 * MB), 'limit of 500,000,000 cells', 500 * MB],
])('past the limit on %s, a file is refused before it is parsed', async (_, source, message, mostRead) => {
  await expect(Table.read(source, {}, { executor: neverParses })).rejects.toThrow(message);
  expect(source.bytesRead).toBeLessThanOrEqual(mostRead);
});

test('a cell of 2 MB and a table of 10,000 columns are read', async () => {
  const long = 'x"\n'.repeat(700_000);
  expect(
    (await cellsOf(await readTable(`a,b\n1,"${long.replaceAll('"', '""')}"\n2,y\n`)))[0][1] === long,
  ).toBe(true);
  const wide = Object.fromEntries(
    Array.from({ length: LIMITS.columns }, (_, j) => [`c${j}`, (i) => i + j + 0.5]),
  );
  const table = await readTable(csvOf(wide, 3));
  const [last] = await table.columnsAs([{ index: LIMITS.columns - 1, type: 'number' }], context);
  expect([...last.values]).toEqual([9999.5, 10_000.5, 10_001.5]);
});

test('a column with too many levels is text that keeps only its gaps, and its ids can still be read', async () => {
  const rows = LIMITS.levels + 50;
  const dataset = await load(
    csvOf({ uuid: (i) => (i === 7 ? '' : `u${i}`), x: noise }, rows),
    'uuid,x\nu,1\n',
  );
  const { type, role, levels, codes } = columnOf(dataset, 'uuid');
  expect([type, role, levels.length, codes.train[7], codes.train[rows - 1]]).toEqual([
    'text',
    'ignored',
    1,
    -1,
    0,
  ]);
  expect((await dataset.readIds('train')).at(-1)).toBe(`u${rows - 1}`);
});

test('a source that ends early is said to have changed', async () => {
  const source = { ...endless(ROWS, '1,2\n', 1000), read: async () => 10 };
  await expect(Table.read(source, {}, context)).rejects.toThrow('huge.csv changed while it was being read.');
});
