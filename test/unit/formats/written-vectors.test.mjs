import { expect, test } from 'vitest';
import { peekHead } from '../../../src/core/formats/open';
import { loadColumns } from '../../../src/core/table/columns/load-columns';
import { context, inputNames, load, noise, readTable, sourceOf, valuesOf } from '../../support/tables.mjs';

const ROWS = 30;
const entries = (row) => [0, 1, 2].map((k) => Number(noise(3 * row + k)));
const fileOf = (cellAt) =>
  [
    'emb,a,y',
    ...Array.from({ length: ROWS }, (_, row) => `"${cellAt(row)}",${noise(row + 100)},${noise(row + 200)}`),
  ].join('\n');
const asJson = fileOf((row) => JSON.stringify(entries(row)));

test.each([
  ['a Python list', (own) => `[${own.join(', ')}]`],
  ['a NumPy array over two lines', ([a, b, c]) => `[ ${a}  ${b}\n ${c.toExponential(8)} ]`],
  ['a list of NumPy numbers', (own) => `[${own.map((value) => `np.float64(${value})`).join(', ')}]`],
  ['a PostgreSQL array', (own) => `{${own.join()}}`],
])('%s in a cell gives an input for each entry', async (_, write) => {
  const file = fileOf((row) => write(entries(row)));
  const dataset = await load(file, asJson, { target: 'y' });
  expect(inputNames(dataset)).toEqual(['emb[0]', 'emb[1]', 'emb[2]', 'a']);
  expect(valuesOf(dataset, 'emb[2]')).toEqual(Array.from({ length: ROWS }, (_, row) => entries(row)[2]));
  expect((await peekHead(sourceOf(file), { format: {} })).head.headings).toHaveLength(5);
});

test('an empty cell and a NaN entry are gaps, and an entry opens at its cell', async () => {
  const cells = { 1: '', 2: '[1.5, nan, 2.5]' };
  const file = fileOf((row) => cells[row] ?? JSON.stringify(entries(row)));
  const dataset = await load(file, asJson, { target: 'y' });
  expect(['emb[0]', 'emb[1]'].map((name) => valuesOf(dataset, name).slice(1, 3))).toEqual([
    [NaN, 1.5],
    [NaN, NaN],
  ]);
  const { source } = await readTable(file);
  expect(await source.readRow(2)).toEqual(['1.5', '', '2.5', noise(102), noise(202)]);
  const [entry, next] = await source.locate([2, 3].map((column) => ({ fileRow: 2, column })));
  expect([entry.startColumn, entry.endColumn + 1]).toEqual([0, next.startColumn]);
});

test.each([
  ['whole numbers', (row) => `[${row % 2}, ${2 + (row % 3)}]`],
  ['intervals', (row) => `(${row % 3}.5, ${(row % 3) + 1}.5]`],
  ['lists of unequal length', (row) => (row % 2 ? '[0.5, 1.5]' : '[0.5, 1.5, 2.5]')],
])('%s stay a category', async (_, cellAt) => {
  expect(inputNames(await load(fileOf(cellAt), fileOf(cellAt), { target: 'y' }))).toEqual(['emb', 'a']);
});

test('a saved model that took such a column as a category still finds it', async () => {
  const wanted = [{ name: 'emb', type: 'category' }];
  const { columns } = await loadColumns(sourceOf(asJson), wanted, {}, context.executor);
  expect(columns[0].levels[0]).toBe(JSON.stringify(entries(0)));
});
