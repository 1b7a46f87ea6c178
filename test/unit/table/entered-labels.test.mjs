import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { StageCache } from '../../../src/core/runtime/cache';
import { findLabelledRows, pinLabels } from '../../../src/core/table/labels/entered';
import { loadTestLabels } from '../../../src/core/table/labels/test-labels';
import { context, load, noise, optionsOf } from '../../support/tables.mjs';

const csv = (rows, separator = ',') =>
  [Object.keys(rows[0]), ...rows.map(Object.values)].map((cells) => `${cells.join(separator)}\n`).join('');
const rowsOf = (from, length, row) => Array.from({ length }, (_, i) => row(from + i, i));
const plain = (i) => ({ x: noise(i), kind: 'abc'[i % 3], p: noise(-i) });
const SHAPES = {
  'no key': plain,
  'a key': (i) => ({ order_id: `K${7000 + 13 * i}`, ...plain(i) }),
  'ids that count the rows': (i, at) => ({ id: at + 1, ...plain(i) }),
};
const LABELLED = [0, 7, 19];

const datasetOf = (shape, rows, options, separator) =>
  load(
    csv(rowsOf(500, 40, (i, at) => ({ ...shape(i, at), y: noise(3 * i) }))),
    csv(rows, separator),
    options,
  );

async function pinned(shape, rows, options) {
  const labels = LABELLED.map((row) => ({ row, label: String(row) }));
  return pinLabels(await datasetOf(shape, rows, options), labels);
}

describe.each(Object.entries(SHAPES))('with %s, a label', (_, shape) => {
  const rows = rowsOf(0, 20, shape);
  const found = async (changed, options, separator) =>
    findLabelledRows(await datasetOf(shape, changed, options, separator), await pinned(shape, rows));

  test('follows its row through any sorting, appending and deleting', async () => {
    await fc.assert(
      fc.asyncProperty(fc.shuffledSubarray(rowsOf(0, 30, shape), { minLength: 20 }), async (changed) => {
        const places = LABELLED.map((row) => changed.findIndex(({ x }) => x === rows[row].x));
        expect(await found(changed)).toEqual(places);
      }),
      { seed: 1, numRuns: 12 },
    );
  });

  test('stays when the file is sorted and saved in another way, with labels of its own', async () => {
    const respelt = rows
      .toReversed()
      .map(({ x, ...rest }) => ({ y: 1, ...rest, x: Number(x).toFixed(7), kind: rest.kind.toUpperCase() }));
    expect(await found(respelt, { target: 'y' }, ';')).toEqual([19, 12, 0]);
  });

  test.each([
    [{ prediction: 'p' }],
    [{ ignore: ['x'], types: [{ column: 'p', type: 'category' }] }],
    [{ missing: [noise(7)] }],
  ])('stays under %j', async (options) => {
    expect(await found(rows, options)).toEqual(LABELLED);
  });

  test('stays when the predictions are made anew', async () => {
    const options = { prediction: 'p' };
    const changed = rows.toReversed().map((row) => ({ ...row, p: 2 * row.p + 1 }));
    const labels = await pinned(shape, rows, options);
    expect(await findLabelledRows(await datasetOf(shape, changed, options), labels)).toEqual([19, 12, 0]);
  });

  test('finds no row in another file, or for another target', async () => {
    expect(await found(rowsOf(100, 20, shape))).toEqual([-1, -1, -1]);
    expect(await found(rows, { target: 'x' })).toEqual([-1, -1, -1]);
  });

  test('follows an edited row only by a key', async () => {
    const edited = rows.with(7, { ...rows[7], x: 5 });
    expect(await found(edited)).toEqual([0, 'order_id' in rows[0] ? 7 : -1, 19]);
  });
});

test('the same key on another day is another row', async () => {
  const on = (month) => (i) => ({ user_id: `U${900 + i}`, day: `2024-${month}-1${i % 9}`, x: noise(i) });
  const labels = await pinned(on('01'), rowsOf(0, 20, on('01')));
  expect(await findLabelledRows(await datasetOf(on('01'), rowsOf(0, 20, on('02'))), labels)).toEqual([
    -1, -1, -1,
  ]);
});

describe('among rows that recur', () => {
  const shape = (i) => ({ a: 'pq'[i % 2], b: 'rst'[i % 3] });
  const rows = rowsOf(0, 20, shape);
  const found = async (changed) =>
    findLabelledRows(await datasetOf(shape, changed), await pinned(shape, rows));

  test('each label takes a copy of its own after a sort', async () => {
    const sorted = rows.toSorted((p, q) => (p.a + p.b).localeCompare(q.a + q.b));
    const places = await found(sorted);
    expect(places.map((row) => sorted[row])).toEqual(LABELLED.map((row) => rows[row]));
    expect(new Set(places).size).toBe(3);
  });

  test('labels stay when rows are appended, and cross to no other batch', async () => {
    expect(await found(rowsOf(0, 40, shape))).toEqual(LABELLED);
    expect(await found(rowsOf(1, 40, shape))).toEqual([-1, -1, -1]);
  });
});

test('the analysis uses the labels that have a row, and counts the others in a finding', async () => {
  const rows = rowsOf(0, 20, plain);
  const enteredLabels = await pinned(plain, rows);
  const dataset = await datasetOf(plain, rows.slice(1).toReversed());
  const { labels, findings } = await loadTestLabels(dataset, undefined, optionsOf({ enteredLabels }), {
    ...context,
    cache: new StageCache(),
  });
  expect([...labels.entries()].filter(([, value]) => !Number.isNaN(value))).toEqual([
    [0, 19],
    [12, 7],
  ]);
  expect(findings).toMatchObject([{ message: expect.stringContaining('Set aside 1 entered label') }]);
});
