import { describe, expect, test } from 'vitest';
import { normal, permutation, seededRandom } from '../../../src/core/numeric/random';
import { StageCache } from '../../../src/core/runtime/cache';
import { readKeyedLabels } from '../../../src/core/table/labels/keyed-labels';
import { loadTestLabels } from '../../../src/core/table/labels/test-labels';
import { context, csvOf, load, optionsOf, sourceOf, valuesOf } from '../../support/tables.mjs';

const ROWS = 240;
const random = seededRandom(1, 'join');
const hex = (count) => Array.from({ length: count }, () => Math.floor(16 * random()).toString(16)).join('');
/** The training rows, then the test rows. `y` is a number and `won` a class, and both follow `x`. */
const all = Array.from({ length: 2 * ROWS }, (_, i) => {
  const [x, z] = [normal(random), normal(random)];
  return {
    i: i % ROWS,
    order: 100_000 + ((i * 7919) % 800_011),
    long: `${1 + (i % 9)}${String(BigInt(`0x${hex(16)}`))
      .padStart(17, '3')
      .slice(0, 17)}`,
    uuid: [8, 4, 4, 4, 12].map(hex).join('-'),
    store: `s${i % 12}`,
    day: new Date(Date.UTC(2024, 0, 1 + Math.floor(i / 12))).toISOString().slice(0, 10),
    x: x.toFixed(3),
    z: z.toFixed(3),
    p: (2 * x).toFixed(3),
    y: (2 * x + 0.5 * normal(random)).toFixed(2),
    won: Number(x + 0.4 * normal(random) > 0.3),
  };
});
const [train, tested] = [all.slice(0, ROWS), all.slice(ROWS)];
const shuffled = (rows) => Array.from(permutation(rows.length, seededRandom(2)), (i) => rows[i]);
const [mixed, some] = [shuffled(tested), shuffled(tested).slice(0, 80)];

/** Each column is a field's name, or a function of the row and its place. */
const csv = (rows, columns) =>
  csvOf(
    Object.fromEntries(
      Object.entries(columns).map(([name, of]) => [name, rows.map((row, at) => row[of] ?? of(row, at))]),
    ),
  );
const folderOf = (texts) => ({
  name: 'labels',
  version: texts.join(),
  size: 0,
  parts: texts.map((text, k) => ({ source: sourceOf(text, `${k}.csv`), keys: new Map() })),
});

async function joined(keys, labels, { target = 'y', own = {}, ...options } = {}) {
  const inputs = { ...keys, x: 'x', z: 'z', ...(options.prediction && { p: 'p' }) };
  const files = [csv(train, { ...inputs, [target]: target }), csv(tested, { ...inputs, ...own })];
  const dataset = await load(...files, { target, ...options });
  const source = typeof labels === 'string' ? sourceOf(labels, 'labels.csv') : labels;
  const found = await loadTestLabels(dataset, source, optionsOf(options), {
    ...context,
    cache: new StageCache(),
  });
  const warnings = [...dataset.findings, ...found.findings].filter(({ severity }) => severity !== 'info');
  return { ...found, dataset, labels: [...found.labels], warnings: warnings.map(({ code }) => code) };
}
const truth = (rows, target = 'y') => tested.map((row) => (rows.includes(row) ? Number(row[target]) : NaN));

const dayFirst = ({ day }) => day.split('-').reverse().join('/');
const ORDER = { order_id: 'order' };
const KEYS = [
  ['a heading spelt otherwise', ORDER, { 'Order ID': 'order' }],
  ['another heading', ORDER, { ticket: 'order' }],
  ['the second of two ids', { request_id: 'uuid', ...ORDER }, ORDER],
  ["a tool's own id beside it", { id: ({ i }) => i + 1, ...ORDER }, { id: (_, at) => at + 1, ...ORDER }],
  ['another letter case', { id: 'uuid' }, { id: ({ uuid }) => uuid.toUpperCase() }],
  ['no dashes', { id: 'uuid' }, { id: ({ uuid }) => uuid.replaceAll('-', '') }],
  ['other marks', { id: ({ order }) => `ORD-${order}` }, { id: ({ order }) => `ord_${order}` }],
  ['a float for a padded number', { id: ({ order }) => `00${order}` }, { id: ({ order }) => `${order}.0` }],
  ['more digits than a double has', { id: 'long' }, { id: 'long' }],
  ['two columns', { day: 'day', store: 'store' }, { store: 'store', day: 'day' }],
  ['two columns, renamed and respelt', { day: 'day', store: 'store' }, { shop: 'store', date: dayFirst }],
  ['the inputs alone', {}, { x: 'x', z: 'z' }],
];

describe.each(KEYS)('a key with %s', (_, keys, own) => {
  test.each([
    ['all', mixed],
    ['some', some],
  ])('joins %s of the test labels', async (_, rows) => {
    expect(await joined(keys, csv(rows, { ...own, y: 'y' }))).toMatchObject({
      labels: truth(rows),
      warnings: [],
    });
  });

  test('joins the training labels', async () => {
    const [inputs, labels] = [{ ...keys, x: 'x', z: 'z' }, csv(shuffled(train), { ...own, y: 'y' })];
    const dataset = await load(csv(train, inputs), csv(tested, inputs), { labels, target: 'y' });
    expect(valuesOf(dataset, 'y')).toEqual(train.map(({ y }) => Number(y)));
  });
});

describe('`row`', () => {
  test.each([
    [1, mixed],
    [1, some.filter(({ i }) => i < ROWS - 2)],
    [2, some.filter(({ i }) => i < ROWS - 2)],
  ])('may count from %i, which is said', async (from, rows) => {
    const { labels, findings } = await joined({}, csv(rows, { row: ({ i }) => i + from, y: 'y' }));
    expect(labels).toEqual(truth(rows));
    expect(findings).toMatchObject([
      { severity: 'warning', message: expect.stringContaining(`from ${from}`) },
    ]);
  });

  test.each([
    ['in order', (_, at) => at + 1],
    ['in any order', (_, at) => 80 - at],
  ])("outranks a tool's task numbers %s", async (_, id) => {
    const found = await joined({ id: ({ i }) => i + 1 }, csv(some, { row: 'i', id, y: 'y' }));
    expect(found).toMatchObject({ labels: truth(some), warnings: ['labels-joined-by-id'] });
  });

  test.each([
    ({ long }) => Number(long).toExponential(5).toUpperCase(),
    ({ long }) => `${long.slice(0, 15)}000`,
  ])('stands in for ids that a spreadsheet rounded, which alone are refused', async (id) => {
    const found = await joined({ id: 'long' }, csv(some, { row: 'i', id, y: 'y' }));
    expect(found).toMatchObject({ labels: truth(some), warnings: [] });
    await expect(joined({ id: 'long' }, csv(some, { id, y: 'y' }))).rejects.toThrow('rounded');
  });

  test('gives way to the id after a row is inserted', async () => {
    const text = csv(some, { row: ({ i }) => (i > 200 ? i - 1 : i), ...ORDER, x: 'x', y: 'y' });
    expect(await joined(ORDER, text)).toMatchObject({ labels: truth(some), warnings: [] });
  });

  test('that fits nothing is doubted', async () => {
    expect((await joined({}, csv(mixed, { row: (_, at) => at, y: 'y' }))).warnings).toEqual([
      'suspect-labels',
    ]);
  });
});

test('ids that were numbered anew in another order are doubted', async () => {
  const keys = { id: ({ i }) => i + 1 };
  expect((await joined(keys, csv(tested, { ...keys, y: 'y' }))).findings).toEqual([]);
  expect((await joined(keys, csv(mixed, { id: (_, at) => at + 1, y: 'y' }))).warnings).toEqual([
    'suspect-labels',
  ]);
});

describe('a join by position', () => {
  test('is said', async () => {
    expect(await joined({}, csv(tested, { y: 'y' }))).toMatchObject({
      labels: truth(tested),
      findings: [{ code: 'labels-joined-by-position', severity: 'info' }],
    });
  });

  test.each([{}, { prediction: 'p' }, { target: 'won' }])(
    'is refused in another order, with %j',
    async (options) => {
      const text = csv(mixed, { label: options.target ?? 'y' });
      await expect(joined({}, text, options)).rejects.toThrow(/by position.*another order/);
    },
  );

  test('of training labels is doubted where they have nothing to do with the predictions', async () => {
    const inputs = { x: 'x', p: 'p' };
    const codes = async (rows) => {
      const options = { labels: csv(rows, { y: 'y' }), prediction: 'p' };
      return (await load(csv(train, inputs), csv(tested, inputs), options)).findings.map(({ code }) => code);
    };
    expect(await codes(train)).toEqual(['labels-joined-by-position']);
    expect(await codes(shuffled(train))).toEqual(['labels-joined-by-position', 'suspect-labels']);
  });

  test('stands where it is the predictions that are shuffled, or the relation that is reversed', async () => {
    const own = { p: (_, at) => mixed[at].p };
    expect((await joined({}, csv(tested, { y: 'y' }), { prediction: 'p', own })).labels).toEqual(
      truth(tested),
    );
    expect((await joined({}, csv(tested, { y: ({ y }) => -y }))).warnings).toEqual([]);
  });

  test.each([
    ['ids of other rows', ORDER, csv(train, { ...ORDER, y: 'y' })],
    ['ids that the rows lack', ORDER, csv(tested, { case_id: 'uuid', y: 'y' })],
    ['a column that disagrees', { store: 'store' }, csv(mixed, { store: 'store', y: 'y' })],
  ])('is not tried beside %s', (_, keys, text) => expect(joined(keys, text)).rejects.toThrow('labels.csv'));
});

test('the `id` option settles a key that another column speaks against', async () => {
  const text = csv(some, { ...ORDER, day: () => '2025-06-30', y: 'y' });
  await expect(joined({ ...ORDER, day: 'day' }, text)).rejects.toMatchObject({ hints: [{ option: 'id' }] });
  expect((await joined({ ...ORDER, day: 'day' }, text, { id: ['order_id'] })).labels).toEqual(truth(some));
});

test("a folder's files each have their own columns, and a later one corrects an earlier", async () => {
  const folder = folderOf([
    csv(some.slice(0, 41), { ...ORDER, y: ({ y }, at) => (at === 40 ? 0 : y) }),
    csv(some.slice(40), { truth: 'y', 'Order Id': 'order' }),
    csv(train, { ...ORDER, y: 'y' }),
  ]);
  expect(await joined(ORDER, folder)).toMatchObject({
    labels: truth(some),
    warnings: ['unmatched-labels', 'corrected-labels'],
  });
});

test('labels find their rows by the key alone', async () => {
  const { dataset } = await joined({ day: 'day', store: 'store' }, undefined, { id: ['store', 'day'] });
  const keys = await dataset.readKeys('test');
  const source = sourceOf(csv(some, { Shop: ({ store }) => store.toUpperCase(), Day: dayFirst, y: 'y' }));
  const wanted = {
    key: dataset.key,
    outcome: dataset.outcome,
    missing: [],
    knownKeys: async () => () => false,
  };
  await expect(readKeyedLabels(source, wanted, context)).rejects.toThrow('no column `store`');
  const { labels } = await readKeyedLabels(
    source,
    { ...wanted, knownKeys: async () => (key) => keys.includes(key) },
    context,
  );
  expect(keys.map((key) => labels.find((label) => label.key === key)?.value ?? NaN)).toEqual(truth(some));
});

describe('labels that are none', () => {
  test.each([
    ['won', '-1'],
    ['won', 'pending'],
    ['won', 'en attente'],
    ['y', '-999'],
  ])('in %s, %s is a placeholder, in a file or a column', async (target, placeholder) => {
    const own = { [target]: (row) => (some.includes(row) ? row[target] : placeholder) };
    const expected = {
      labels: truth(some, target),
      warnings: expect.arrayContaining(['placeholder-labels']),
    };
    expect(await joined(ORDER, csv(mixed, { ...ORDER, ...own }), { target })).toMatchObject(expected);
    expect(await joined(ORDER, undefined, { target, own })).toMatchObject(expected);
  });

  test('a list of one class is not used', async () => {
    const text = csv(
      mixed.filter(({ won }) => won),
      { ...ORDER, won: 'won' },
    );
    expect(await joined(ORDER, text, { target: 'won' })).toMatchObject({
      labels: truth([]),
      warnings: ['suspect-labels'],
    });
  });

  test('but the first rows of to-label.csv are, whatever they turn out to be', async () => {
    const text = csv(some, { row: 'i', ...ORDER, won: (_, at) => (at < 30 ? 1 : '') });
    const { labels } = await joined(ORDER, text, { target: 'won' });
    expect(labels.filter((label) => label === 1)).toHaveLength(30);
  });
});
