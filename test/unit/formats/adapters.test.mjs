import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { loadDataset } from '../../../src/core/table/load';
import { peekTable } from '../../../src/core/formats/peek';
import { Reservoir } from '../../../src/core/formats/reservoir';
import { Table } from '../../../src/core/formats/table';
import { StageCache } from '../../../src/core/runtime/cache';
import { findFiles } from '../../../src/node/find-files';
import { openSource } from '../../../src/node/open-source';
import { scratchFolders } from '../../support/scratch.mjs';
import { hasShared, sharedPath } from '../../support/shared.mjs';
import { parquetOf, workbookOf } from '../../support/table-files.mjs';
import { context, csvOf, findingsOf, noise, optionsOf, valuesOf } from '../../support/tables.mjs';

const scratch = scratchFolders();
const ROWS = Array.from({ length: 120 }, (_, i) => ({
  x: Number(noise(i)),
  small: ((i * 7) % 19) / 10,
  city: ['Zürich', 'Oslo', 'New York'][i % 3],
  zip: ['02134', '94110'][i % 2],
  day: new Date(Date.UTC(2021, 0, 1 + ((i * 37) % 90), 0, 0, (i * 11) % 60)),
}));
const NAMES = Object.keys(ROWS[0]);
const columnsOf = (rows) => Object.fromEntries(NAMES.map((name) => [name, rows.map((row) => row[name])]));
const csv = (rows) => csvOf({ ...columnsOf(rows), day: (i) => rows[i].day.toISOString() });
const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');
const TYPED = { ...columnsOf(ROWS), small: Float32Array.from(ROWS, ({ small }) => small) };
const SHEET = [['Sales'], [], NAMES, ...ROWS.map(Object.values)];

const open = (content) => {
  if (content.data) return { name: 'memory', version: '1', size: 0, ...content };
  const isFile = typeof content === 'string' || ArrayBuffer.isView(content);
  return openSource(isFile ? join(scratch({ table: content }), 'table') : scratch(content));
};
const load = async (train, test, options = {}, more = {}) =>
  loadDataset({ train: await open(train), test: await open(test), ...more }, optionsOf(options), {
    ...context,
    cache: new StageCache(),
  });
const contents = (dataset) => dataset.columns.map(({ name, type }) => [name, type, valuesOf(dataset, name)]);

const FORMS = {
  Parquet: parquetOf(TYPED),
  'gzipped Parquet': gzipSync(parquetOf(TYPED)),
  'a workbook': workbookOf({ Cover: [['Report']], Data: SHEET }),
  'JSON Lines': jsonLines(ROWS),
  'gzipped JSON Lines': gzipSync(jsonLines(ROWS)),
  'gzipped CSV': gzipSync(csv(ROWS)),
  'a folder of parts': {
    _SUCCESS: '',
    'part-2.parquet': parquetOf(columnsOf(ROWS.slice(0, 50))),
    'part-9.csv': csv([]),
    'rest/part-10.csv.gz': gzipSync(csv(ROWS.slice(50))),
  },
  'rows in memory': { data: ROWS },
  'columns in memory': { data: TYPED },
};

test.each(Object.entries(FORMS))('%s gives the values of the CSV, whole and as a sample', async (_, form) => {
  for (const sample of [undefined, 30]) {
    const [dataset, expected] = [
      await load(form, csv(ROWS), { sample }),
      await load(csv(ROWS), csv(ROWS), { sample }),
    ];
    expect(contents(dataset)).toEqual(contents(expected));
    expect(dataset.origins.train.rowNumbers).toEqual(expected.origins.train.rowNumbers);
    expect(dataset.files.train.rows).toBe(sample ?? ROWS.length);
    expect(dataset.findings.filter(({ severity }) => severity !== 'info')).toEqual([]);
    const [place] = await dataset.locate([{ side: 'train', row: 20, column: 'x' }]);
    expect([place.range, place.row]).toEqual([undefined, dataset.origins.train.rowNumbers?.[20] ?? 20]);
    expect(Number((await dataset.readRow(place)).values[0])).toBe(ROWS[place.row].x);
  }
});

test("a partition's key is a column", async () => {
  const parts = { 'k=a%2Fb/data_0.csv': 'x\n1.5\n', 'k=__HIVE_DEFAULT_PARTITION__/data_0.csv': 'x\n2.5\n' };
  expect(valuesOf(await load(parts, 'x,k\n1,c\n', { include: ['k'] }), 'k')).toEqual([null, 'a/b']);
});

describe('a folder', () => {
  const part = (x) => `x,z\n${x},1\n`;

  test('has all its parts, whatever their names, and names the files that it skips', async () => {
    const dataset = await load(
      {
        'a.csv': part(1.5),
        'b.parquet.gzip': parquetOf({ x: [2.5], Z: [1] }),
        c0ffee: parquetOf({ x: [3.5], z: [1] }),
        'd.jsonl.gz': gzipSync(''),
        'late/e.csv': `${part(4.5)}5.5,1\n6.5,1\nTotal,3\n`,
        'notes.txt': 'Exported in May',
        'out/report.json': '{}',
        'out/weights.csv': 'row,weight\n0,1\n',
      },
      part(1),
    );
    expect(contents(dataset)).toEqual([
      ['x', 'number', [1.5, 2.5, 3.5, 4.5, 5.5, 6.5]],
      ['z', 'number', Array(6).fill(1)],
    ]);
    expect(findingsOf(dataset, 'skipped-file')[0].message).toContain('notes.txt and out/');
    expect(findingsOf(dataset, 'totals-row')[0].message).toContain('late/e.csv');
  });

  test('names the part and the line of a problem', async () => {
    const numbers = csvOf({ x: noise, z: noise }, 30);
    const parts = { 'k=1/part-0.csv': numbers, 'k=2/part-0.csv': `${numbers}\noops,7\n` };
    const dataset = await load(parts, part(1));
    const [finding] = findingsOf(dataset, 'unreadable-cell');
    expect(finding).toMatchObject({ file: expect.stringMatching(/.\/k=2\/part-0.csv$/), line: 33, row: 60 });
    expect((await dataset.readRow(finding)).values).toEqual(['oops', '7', '2']);
    await expect(load({ ...parts, 'k=3/part-0.csv': `${numbers}"` }, part(1))).rejects.toThrow(
      /line 32 of .*k=3\/part-0/,
    );
  });

  test.each([
    ['Delta', '_delta_log/0.json', ''],
    ['Delta', '_delta_log/0.json', 'data/k=1'],
    ['Iceberg', 'metadata/v1.metadata.json', ''],
    ['Iceberg', 'metadata/v1.metadata.json', 'data'],
    ['Iceberg', 'metadata/v1.metadata.json', 'data/k=1'],
  ])('of a %s table with %s is refused at "%s"', async (kind, log, inner) => {
    const folder = scratch({ [log]: '{}', 'data/k=1/part-0.csv': part(1) });
    await expect(openSource(join(folder, inner))).rejects.toThrow(
      new RegExp(`${kind} table.*Spark or DuckDB.*Python`),
    );
  });
});

test('a sheet is chosen by name', async () => {
  const book = workbookOf({ First: [['a'], [1], [2]], Data: SHEET });
  expect((await peekTable(await open(book))).sheets).toEqual(['First', 'Data']);
  expect((await load(book, book, { sheet: 'data' })).files.train).toMatchObject({ sheet: 'Data', rows: 120 });
  await expect(load(book, book, { sheet: 'Q3' })).rejects.toThrow('no sheet "Q3"; it has "First" and "Data"');
});

test('each side has its own sheet, also of one workbook', async () => {
  const book = workbookOf({ Old: [['a'], [1.5], [2.5]], New: [['a'], [7.5], [8.5], [9.5]] });
  const dataset = await load(book, book, { sheet: 'Old', testSheet: 'New' });
  expect([valuesOf(dataset, 'a'), valuesOf(dataset, 'a', 'test')]).toEqual([
    [1.5, 2.5],
    [7.5, 8.5, 9.5],
  ]);
  expect(findingsOf(await load(book, book, { testSheet: 'New' }), 'assumed-sheet')).toMatchObject([
    { source: 'train' },
  ]);
  const train = join(scratch({ 'train.xlsx': book, 'test.xlsx': book }), 'train.xlsx');
  expect((await findFiles(optionsOf({ train, testSheet: 'New' }))).test).toBe(train);
});

test.each([
  '<hyperlinks><hyperlink ref="A1:XFD1048576" location="A1"/></hyperlinks>',
  '<mergeCells><mergeCell ref="B3:XFD1048576"/></mergeCells>',
])('a range over a whole sheet makes no cells: %s', async (range) => {
  const book = workbookOf(
    {
      Data: [
        ['a', 'b'],
        [1.5, 'hyperlink x'],
        [2.5, 'y'],
      ],
    },
    range,
  );
  expect(contents(await load(book, book))).toEqual([
    ['a', 'number', [1.5, 2.5]],
    ['b', 'category', ['hyperlink x', 'y']],
  ]);
});

test('nested values are left out with a finding, and 64-bit codes and NaN survive JSON', async () => {
  const text = '{"x":1.5,"tags":[1],"code":1234567890123456701}\n{"x":NaN,"code":1234567890123456702}\n';
  const dataset = await load(text, parquetOf({ x: [1], code: [1234567890123456702n] }));
  expect(findingsOf(dataset, 'nested-column')).toHaveLength(1);
  expect([valuesOf(dataset, 'x'), valuesOf(dataset, 'code', 'test')]).toEqual([
    [1.5, NaN],
    ['1234567890123456702'],
  ]);
});

const swollen = workbookOf({ Data: [[randomBytes(700_000).toString('hex')]] });
swollen.writeUInt32LE(600 * 2 ** 20, swollen.lastIndexOf('PK\x01\x02') + 24);
const megabyte = gzipSync(`1,${'x'.repeat(1021)}\n`.repeat(1024));

test.each([
  [FORMS.Parquet.subarray(0, 999), 'cannot be read as Parquet'],
  [FORMS['gzipped CSV'].subarray(0, 999), 'damaged or incomplete gzip'],
  ['{"a":1}\n{"a":\n', 'Line 2 of table is not a whole JSON object'],
  ['// exported\n{"a":1,"b":2}\n', 'Line 1 of table is not a whole JSON object'],
  [{ 'a.csv': 'a,b\n1,2\n', 'b.csv': 'c,d\n1,2\n' }, 'not parts of one table'],
  [{ data: { a: [1], b: [] } }, 'differ in length'],
  [swollen, 'expands to 601 MB'],
])('broken table %# is refused with its cause', (form, cause) =>
  expect(load(form, csv(ROWS))).rejects.toThrow(cause),
);

test('an archive on course to pass the limit is refused early, and leaves no file', async () => {
  const [bomb, folder] = [
    await open(Buffer.concat([gzipSync('a,b\n'), ...Array(6000).fill(megabyte)])),
    scratch(),
  ];
  vi.stubEnv('TMPDIR', folder);
  onTestFinished(vi.unstubAllEnvs);
  await expect(Table.read(bomb, {}, context)).rejects.toThrow(
    /expands to about 5,\d{3} MB|expands to about 6,\d{3} MB/,
  );
  expect(readdirSync(folder)).toEqual([]);
});

test('a gzip file larger than what is kept in memory is read whole', async () => {
  const source = await open(
    Buffer.concat([gzipSync('a,b\n'), ...Array(10).fill(megabyte), gzipSync('7,y\n')]),
  );
  const table = await Table.read(source, {}, context);
  expect([table.rows, await table.source.readRow(10_240)]).toEqual([10_241, ['7', 'y']]);
});

describe('a sample', () => {
  test.each([csv(ROWS), FORMS.Parquet].map((form) => [form]))(
    'is offered past the limit on cells, case %#',
    async (form) => {
      const error = await load(form, form, {}, { cellLimit: 400 }).catch((thrown) => thrown);
      expect([error.hints, error.fix.options]).toEqual([
        [{ option: 'sample', value: 200_000 }],
        { sample: 200_000 },
      ]);
      expect((await load(form, form, { sample: 50 }, { cellLimit: 400 })).sampling[0]).toContain(
        '50 of the 120 rows',
      );
    },
  );

  test('takes every row with the same chance', () => {
    const counts = Array(20).fill(0);
    for (let seed = 0; seed < 2000; seed++) {
      const reservoir = new Reservoir({ rows: 5, seed });
      counts.forEach(() => reservoir.offer(false));
      for (const { row } of reservoir.between(0, 20)) counts[row]++;
    }
    // Each count is binomial, with mean 500 and a standard deviation of 19.4.
    expect(Math.max(...counts.map((count) => Math.abs(count - 500)))).toBeLessThan(70);
  });

  test('keeps labelled test rows, and lines up with a labels file', async () => {
    const train = csvOf({ id: (i) => `r${i}`, x: (i) => i + 0.5 }, 500);
    const more = {
      labels: await open(csvOf({ y: (i) => 2 * i + 1 }, 500)),
      testLabels: await open('id,y\nr7,1\nr499,2\n'),
    };
    const dataset = await load(train, train, { sample: 20, enteredLabels: [{ row: 300, label: '1' }] }, more);
    expect([...dataset.origins.test.rowNumbers]).toEqual(expect.arrayContaining([7, 300, 499]));
    expect(dataset.files.test.rows).toBe(20);
    expect(valuesOf(dataset, 'y')).toEqual(valuesOf(dataset, 'x').map((x) => 2 * x));
  });
});

describe.skipIf(!hasShared)('parquet-testing', () => {
  const path = (name) => sharedPath(`data/format/parquet-testing/${name}`);
  test.each(hasShared ? JSON.parse(readFileSync(path('MANIFEST.json'))).files : [])(
    '$file',
    async ({ file, rows, columns }) => {
      const reading = Table.read(await openSource(path(file)), {}, context);
      if (rows === 0) await expect(reading).rejects.toThrow('no rows');
      else expect([(await reading).rows, (await reading).types.length]).toEqual([rows, columns]);
    },
  );
});
