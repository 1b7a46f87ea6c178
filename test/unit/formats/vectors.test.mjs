import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { StageCache } from '../../../src/core/runtime/cache';
import { loadDataset } from '../../../src/core/table/load';
import { hasPython, runPython } from '../../support/python.mjs';
import { scratchFolders } from '../../support/scratch.mjs';
import { context, findingsOf, inputNames, load, noise, optionsOf, valuesOf } from '../../support/tables.mjs';

const scratch = scratchFolders();
const VECTORS = Array.from({ length: 30 }, (_, i) =>
  i === 4 ? null : [Number(noise(i)), 0.25 * (i % 5), -i % 7 || 0],
);
const jsonLines = (cellOf) =>
  VECTORS.map((v, i) => JSON.stringify({ x: +noise(i + 99), v: v && cellOf(v, i) })).join('\n');

function expectVectors(dataset) {
  expect(inputNames(dataset)).toEqual(['x', 'v[0]', 'v[1]', 'v[2]']);
  for (const k of [0, 1, 2])
    expect(valuesOf(dataset, `v[${k}]`, 'test')).toEqual(VECTORS.map((v) => v?.[k] ?? NaN));
  expect(findingsOf(dataset, 'nested-column')).toEqual([]);
}

const sparse = (v) => ({
  type: 0,
  size: 3,
  indices: [...v.keys()].filter((k) => v[k]),
  values: v.filter(Boolean),
});

test.each([
  ['lists', (v) => v],
  ["Spark's dense and sparse vectors", (v, i) => (i % 2 ? { type: 1, values: v } : sparse(v))],
])('%s in JSON Lines are read as a column for each entry', async (_, cellOf) => {
  const text = jsonLines(cellOf);
  expectVectors(await load(text, text));
});

test('so are typed arrays in memory', async () => {
  const data = { x: VECTORS.map((_, i) => +noise(i + 99)), v: VECTORS.map((v) => v && Float64Array.from(v)) };
  const sources = {
    train: { name: 'train', version: '1', data },
    test: { name: 'test', version: '1', data },
  };
  expectVectors(await loadDataset(sources, optionsOf(), { ...context, cache: new StageCache() }));
});

describe.skipIf(!hasPython('pyarrow'))("pyarrow's", () => {
  test('lists in Parquet and Arrow are too', async () => {
    const folder = scratch();
    const source = `
import json, sys, pyarrow as pa, pyarrow.feather as feather, pyarrow.parquet as parquet
rows = json.loads(sys.argv[2])
table = pa.table({"x": [i * i % 13 / 3 for i in range(len(rows))], "v": pa.array(rows)})
parquet.write_table(table, sys.argv[1] + "/t.parquet", row_group_size=12)
feather.write_feather(table.cast(table.schema.set(1, pa.field("v", pa.list_(pa.float64(), 3)))), sys.argv[1] + "/t.arrow")`;
    runPython(source, folder, JSON.stringify(VECTORS));
    const [parquet, arrow] = ['t.parquet', 't.arrow'].map((name) => readFileSync(join(folder, name)));
    expectVectors(await load(parquet, arrow));
    expectVectors(await load(arrow, parquet));
  });
});

test.each([
  ['lists of several lengths', (v, i) => v.slice(0, 2 + (i % 2))],
  ['lists of words', (v) => v.map(String)],
  ['objects', (values) => ({ values })],
])('%s are no vectors', async (_, cellOf) => {
  const dataset = await load(jsonLines(cellOf), jsonLines(cellOf));
  expect([inputNames(dataset), findingsOf(dataset, 'nested-column').length]).toEqual([['x'], 2]);
});
test("a vector's name leaves out all its entries", async () => {
  const text = jsonLines((v) => v);
  expect(inputNames(await load(text, text, { ignore: ['v'] }))).toEqual(['x']);
});
