// Files from pandas, Polars, pyarrow, DuckDB and openpyxl, which write_files.py makes.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Table } from '../../../src/core/formats/table';
import { StageCache } from '../../../src/core/runtime/cache';
import { loadDataset } from '../../../src/core/table/load';
import { loadColumns } from '../../../src/core/table/columns/load-columns';
import { defectsOf } from '../../../src/core/table/defects';
import { openSource } from '../../../src/node/open-source';
import { hasPython, python } from '../../support/python.mjs';
import { context, findingsOf, inputNames, optionsOf, sourceOf, valuesOf } from '../../support/tables.mjs';

describe.skipIf(!hasPython('pandas', 'polars', 'pyarrow', 'duckdb', 'openpyxl'))('real writers', () => {
  let folder;
  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), 'covshift-writers-'));
    execFileSync(python, [join(import.meta.dirname, 'write_files.py'), folder], { stdio: 'pipe' });
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  const open = (name) => openSource(join(folder, name));
  const load = async (train, test = train, options = {}) =>
    loadDataset({ train: await open(train), test: test ? await open(test) : undefined }, optionsOf(options), {
      ...context,
      cache: new StageCache(),
    });
  const sideOf = (dataset, side) =>
    Object.fromEntries(dataset.columns.map(({ name }) => [name, valuesOf(dataset, name, side)]));
  const warnings = ({ findings }) => findings.filter(({ severity }) => severity !== 'info');

  test.each([undefined, 30])(
    'every format gives the values of the CSV, with a sample of %s',
    async (sample) => {
      const names = readdirSync(join(folder, 'same'));
      expect(names.length).toBeGreaterThan(15);
      for (const name of names) {
        const dataset = await load(`same/${name}`, 'plain.csv', { sample });
        expect(sideOf(dataset, 'train'), name).toEqual(sideOf(dataset, 'test'));
        expect([dataset.files.train.rows, warnings(dataset)], name).toEqual([sample ?? 120, []]);
      }
    },
  );

  test.each(['long-polars.arrow', 'long-pyarrow.arrow'])(
    '%s, in LZ4 blocks, keeps its values',
    async (name) => {
      expect(valuesOf(await load(name), 'x')).toEqual(
        Array.from({ length: 40_000 }, (_, i) => (i % 1000) / 4),
      );
    },
  );

  test.each(['types.arrow', 'types.parquet'])('%s gives each type its value', async (name) => {
    expect(sideOf(await load(name), 'train')).toEqual({
      decimal: [-12.34, NaN],
      half: [1.5, 2],
      big: [2 ** 40, NaN],
      date: [Date.UTC(1960, 0, 2), NaN],
      nanos: [1_500_000_000_123, NaN],
      clock: [3630, NaN],
      wait: [3_456_001.5, NaN],
      nothing: [NaN, NaN],
    });
  });

  test.each(['polars-lz4.arrows', 'polars-lz4.arrow'])(
    '%s, with any byte damaged, is read or refused',
    async (name) => {
      const bytes = readFileSync(join(folder, 'same', name));
      const outcomes = new Set();
      // The last byte of each 32-bit word makes the largest counts.
      for (let at = 3; at < 900; at += 4) {
        const damaged = Buffer.from(bytes).fill(0xff, at, at + 1);
        const reading = Table.read(sourceOf(damaged), {}, context);
        outcomes.add(
          await reading.then(
            ({ rows }) => (rows <= 120 ? 'read' : `${at}: ${rows}`),
            (error) => (error.name === 'InputError' ? 'refused' : error.stack),
          ),
        );
      }
      expect(outcomes).toEqual(new Set(['read', 'refused']));
    },
  );

  test.each(['polars.parquet', 'pandas.parquet', 'duckdb.parquet', 'duckdb.arrow'])(
    'a duration in %s is seconds',
    async (name) => {
      expect(valuesOf(await load(`wait-${name}`), 'wait')).toEqual([32 * 86_400 + 1.5, NaN]);
    },
  );

  test.each([
    ['periods.parquet', 'periods.csv'],
    ['periods.feather', 'periods.csv'],
    ['periods-as-text.csv', 'periods.csv'],
    ['unix-ms.jsonl', 'unix.csv'],
    ['unix-us.jsonl', 'unix.csv'],
    ['unix-ns.jsonl', 'unix.csv'],
    ['hive', 'hive.csv'],
  ])('%s has the values of %s', async (name, csv) => {
    const [own, expected] = [await load(name), await load(csv)];
    expect(own.columns.length).toBeGreaterThan(1);
    expect(sideOf(expected, 'train')).toMatchObject(sideOf(own, 'train'));
    expect(findingsOf(await load(name, csv), 'type-conflict')).toEqual([]);
  });

  test('partitions with no keys are read', async () => {
    expect((await load('directories')).files.train.rows).toBe(120);
  });

  // The clocks go forward on 10 March, which so has 23 hours.
  test.each(['zone.parquet', 'zone.feather', 'zone.csv'])(
    "a split of %s follows the column's zone",
    async (name) => {
      const rows = async (split) => (await load(name, null, { split })).files.test.rows;
      expect(await rows('day>=2024-03-11')).toBe(120 - 71);
      expect(await rows('day=2024-03-10')).toBe(23);
      expect(await rows('day<2024-03-08 10:00')).toBe(10);
      expect(await rows('day<2024-03-08T10:00Z')).toBe(3);
    },
  );

  test("pandas' index is matched, although it stands in another place", async () => {
    const dataset = await load('index-train.parquet', 'index-test.parquet');
    expect([dataset.target.name, inputNames(dataset), defectsOf(dataset)]).toEqual(['count', ['x'], []]);
  });

  test.each(['range.parquet', 'range.arrow'])('a named range index in %s is a column', async (name) => {
    expect(valuesOf(await load(name), 'id')).toEqual(Array.from({ length: 120 }, (_, i) => 100 + 2 * i));
  });

  describe('a workbook', () => {
    test.each(['1900', '1904', 'iso'])(
      'with %s dates keeps its values under any decimal mark',
      async (name) => {
        const dataset = await load(`times-${name}.xlsx`, undefined, { trainFormat: { decimal: 'comma' } });
        const values = Object.values(sideOf(dataset, 'train')).map(([first]) => first);
        expect(values).toEqual([Date.UTC(2023, 5, 5, 4, 30), 3630, 40.5 * 86_400, 0.12, 1.234]);
      },
    );

    test.each([
      ['12%', 12],
      ['0.12', 0.12],
    ])('has the scale of a CSV that writes %s', async (cell, value) => {
      writeFileSync(join(folder, 'rate.csv'), `rate,x\n${cell},1\n`);
      const dataset = await load('times-1900.xlsx', 'rate.csv');
      expect([valuesOf(dataset, 'rate')[0], valuesOf(dataset, 'rate', 'test')[0]]).toEqual([value, value]);
      expect(findingsOf(dataset, 'percent-in-one-file')).toEqual([]);
    });

    test.each([
      ['times-1900.xlsx', 'percent.csv', 0.12],
      ['percent.csv', 'times-1900.xlsx', 12],
    ])('or a CSV keeps the scale of a model from %s when %s is predicted', async (old, fresh, value) => {
      writeFileSync(join(folder, 'percent.csv'), 'rate,x\n12%,1\n30%,2.5\n');
      const reading = (await load(old)).savedReading();
      const wanted = [{ name: 'rate', type: 'number' }];
      const { columns } = await loadColumns(await open(fresh), wanted, {}, context.executor, { reading });
      expect(columns[0].values.test[0]).toBe(value);
    });

    test('is read past its chart, hidden sheet, title and totals, and rows keep their numbers', async () => {
      const dataset = await load('sheets.xlsx');
      expect([sideOf(dataset, 'train'), warnings(dataset)]).toEqual([
        { x: [7.5, 8.5, 9.5], y: [1, 4, 2] },
        [],
      ]);
      expect(await dataset.locate([{ side: 'train', row: 1 }])).toMatchObject([{ line: 5, row: 1 }]);
      expect(findingsOf(dataset, 'totals-row')[0].line).toBe(7);
      expect(valuesOf(await load('sheets.xlsx', undefined, { sheet: 'Sheet' }), 'x')).toEqual([1.5, 2.5]);
    });

    test('fills its merged cells', async () => {
      const values = sideOf(await load('merged.xlsx'), 'train');
      expect(Object.keys(values)).toEqual([
        'region',
        'shop',
        'area mean',
        'area max',
        'price mean',
        'price max',
      ]);
      expect(values.region).toEqual([...Array(4).fill('north'), ...Array(4).fill('south')]);
    });

    test('says that its formulas were never calculated', async () => {
      const dataset = await load('formulas.xlsx');
      expect(valuesOf(dataset, 'score')).toEqual(Array(9).fill(NaN));
      expect(findingsOf(dataset, 'uncalculated-formula')[0].message).toContain('`score`');
      await expect(load('formulas.xlsx', undefined, { target: 'score' })).rejects.toThrow('never calculated');
    });

    test.each([
      ['cover.xlsx', /no column in common.*sheet "Cover"/],
      ['far.xlsx', 'limit of 10,000 columns'],
    ])('%s is refused with its cause', (name, cause) =>
      expect(load('formulas.xlsx', name)).rejects.toThrow(cause),
    );
  });
});
