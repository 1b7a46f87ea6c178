// Files from pandas, Polars, pyarrow, DuckDB and openpyxl, which write_files.py makes.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Table } from '../../../src/core/formats/table';
import { StageCache } from '../../../src/core/runtime/cache';
import { loadDataset } from '../../../src/core/table/load';
import { openSource } from '../../../src/node/open-source';
import { hasPython, python } from '../../support/python.mjs';
import { context, optionsOf, sourceOf, valuesOf } from '../../support/tables.mjs';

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
      nothing: [NaN, NaN],
    });
  });

  test.each(['pyarrow.arrows', 'polars-lz4.arrow'])(
    '%s, with any byte damaged, is read or refused',
    async (name) => {
      const bytes = readFileSync(join(folder, 'same', name));
      const outcomes = new Set();
      for (let at = 8; at < 1500; at += 13) {
        const damaged = Buffer.from(bytes).fill(0xff, at, at + 1);
        const reading = Table.read(sourceOf(damaged), {}, context);
        outcomes.add(
          await reading.then(
            ({ rows }) => (rows <= 120 ? 'read' : `${at}: ${rows}`),
            (error) => error.name,
          ),
        );
      }
      expect(outcomes).toEqual(new Set(['read', 'InputError']));
    },
  );
});
