import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { StageCache } from '../../../src/core/runtime/cache';
import { loadDataset, previewDataset } from '../../../src/core/table/load';
import { loadColumns } from '../../../src/core/table/columns/load-columns';
import { hasShared, sharedPath } from '../../support/shared.mjs';
import {
  columnOf,
  context,
  csvOf,
  load,
  noise,
  optionsOf,
  sourceOf,
  sourcesOf,
  valuesOf,
} from '../../support/tables.mjs';

describe('the cache', () => {
  const text = csvOf({ a: noise, kind: (i) => 'pq'[i % 2], y: (i) => (i === 4 ? '' : noise(-i)) }, 20);

  function session() {
    const cache = new StageCache();
    const reads = [];
    const watched = (name) => {
      const source = sourceOf(text, name);
      return { ...source, read: (target, offset) => (reads.push(name), source.read(target, offset)) };
    };
    const sources = { train: watched('train.csv'), test: watched('test.csv') };
    const run = (options) => loadDataset(sources, optionsOf(options), { ...context, cache });
    return { reads, sources, watched, run };
  }

  test('gives the same dataset when only a later stage has changed', async () => {
    const { run } = session();
    expect(await run({ basis: 'linear', weights: 'kmm' })).toBe(await run({ basis: 'spline' }));
  });

  test('keeps the columns when only roles change', async () => {
    const { run } = session();
    const [before, after] = [await run({ target: 'y' }), await run({ target: 'y', ignore: ['kind'] })];
    expect(after.inputs).toHaveLength(1);
    expect(columnOf(after, 'a').values.train).toBe(columnOf(before, 'a').values.train);
    expect(columnOf(after, 'kind').codes.test).toBe(columnOf(before, 'kind').codes.test);
  });

  test('reads only the file that changed', async () => {
    const { reads, sources, watched, run } = session();
    const before = await run();
    sources.test = watched('new.csv');
    reads.length = 0;
    expect(columnOf(await run(), 'a').values.train).toBe(columnOf(before, 'a').values.train);
    expect(new Set(reads)).toEqual(new Set(['new.csv']));
  });
});

describe('a preview', () => {
  const ROWS = 30_000;
  const large = (note) =>
    csvOf({ id: (i) => i, x: (i) => i / ROWS, note: (i) => `"${note}, ${i % 3}"` }, ROWS);
  const preview = (files, options) => previewDataset(sourcesOf(files), optionsOf(options));

  test('samples whole rows from all through a file', async () => {
    const dataset = await preview({ train: large('n'.repeat(200)) }, { split: 'last:50%' });
    expect(dataset.files.train).toMatchObject({
      rows: expect.toSatisfy((rows) => rows < ROWS / 4),
      leftOut: 0,
    });
    expect(valuesOf(dataset, 'x', 'test')[0]).toBeCloseTo(0.5, 1);
    expect(valuesOf(dataset, 'x')).toEqual(valuesOf(dataset, 'id').map((id) => id / ROWS));
    expect(columnOf(dataset, 'id').role).toBe('ignored');
  });

  test('takes the first rows where cells span lines, and then refuses a split', async () => {
    const train = large('1,2,3\n'.repeat(30));
    const ids = valuesOf(await preview({ train, test: 'id,x,note\n1,2,a\n' }), 'id');
    expect(ids).toEqual([...ids.keys()]);
    expect(ids.length).toBeLessThan(ROWS / 2);
    await expect(preview({ train }, { split: 'last:20%' })).rejects.toThrow('cannot be split');
  });

  test('refuses a labels file', () =>
    expect(preview({ train: 'x\n1\n', labels: 'y\n1\n' })).rejects.toThrow('labels'));
});

describe("a saved model's columns", () => {
  const source = sourceOf('ID;Code;Size\n007;1;1,5\nbroken\n008;2;oops\n009;1;2,5\n', 'new.csv');
  const read = (wanted) => loadColumns(source, wanted, {}, context.executor);

  test('are found by name and read in its types', async () => {
    const loaded = await read([
      { name: 'size', type: 'number' },
      { name: 'code', type: 'category' },
    ]);
    expect([valuesOf(loaded, 'size', 'test'), valuesOf(loaded, 'code', 'test')]).toEqual([
      [1.5, NaN, 2.5],
      ['1', '2', '1'],
    ]);
    expect(loaded.ids).toEqual({ name: 'ID', values: ['007', '', '008', '009'] });
    expect(loaded.findings.map(({ code, line }) => [code, line])).toEqual([
      ['ragged-row', 3],
      ['unreadable-cell', 4],
    ]);
  });

  test('must all be there', () =>
    expect(read([{ name: 'sizes', type: 'number' }])).rejects.toThrow('did you mean `Size`?'));
});

describe.skipIf(!hasShared)('public tables', () => {
  const read = (name) => readFileSync(sharedPath(`data/${name}.csv`));
  const leftOut = (dataset) =>
    dataset.columns.filter(({ role }) => role === 'ignored').map(({ name }) => name);
  const LEFT_OUT = {
    'auto-mpg': ['name'],
    'bike-day': ['instant', 'dteday'],
    'house-prices-train': ['Id'],
    'house-prices-test': ['Id'],
    'penguins-raw': ['Sample Number', 'Region', 'Stage'],
    'titanic-train': ['PassengerId', 'Name', 'Ticket'],
    'titanic-test': ['PassengerId', 'Name', 'Ticket', 'Cabin'],
  };
  const files = hasShared ? readdirSync(sharedPath('data')).filter((file) => file.endsWith('.csv')) : [];

  test.each(files.map((file) => file.replace('.csv', '')))(
    '%s loses no row and no real input',
    async (name) => {
      const dataset = await load(read(name), undefined, { split: 'last:20%' });
      expect(leftOut(dataset)).toEqual(LEFT_OUT[name] ?? []);
      expect(dataset.files.train.rows + dataset.files.test.rows).toBe(
        read(name).toString().trim().split('\n').length - 1,
      );
    },
  );

  test('house prices have a target, an id, and the garage of 2207 on line 1134', async () => {
    const dataset = await load(read('house-prices-train'), read('house-prices-test'));
    expect([dataset.target.name, dataset.id, dataset.inputs.length]).toEqual(['SalePrice', 'Id', 79]);
    const row = valuesOf(dataset, 'GarageYrBlt', 'test').indexOf(2207);
    expect(await dataset.locate([{ side: 'test', row, column: 'GarageYrBlt' }])).toMatchObject([
      { line: 1134 },
    ]);
  });

  test('bike hires split by year leave out the counter, the date and the year', async () => {
    const dataset = await load(read('bike-day'), undefined, { split: 'yr=1', target: 'cnt' });
    expect([leftOut(dataset), dataset.time.name]).toEqual([['instant', 'dteday', 'yr'], 'dteday']);
  });
});
