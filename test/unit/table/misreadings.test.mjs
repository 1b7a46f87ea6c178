import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { defectsOf } from '../../../src/core/table/defects';
import { loadColumns } from '../../../src/core/table/columns/load-columns';
import { parseDate } from '../../../src/core/formats/dates';
import {
  columnOf,
  context,
  csvOf,
  findingsOf,
  load,
  noise,
  sourceOf,
  valuesOf,
} from '../../support/tables.mjs';

const file = (v, rows = 60) => csvOf({ x: noise, v, z: (i) => noise(i + 999) }, rows);
const cycle =
  (...cells) =>
  (i) =>
    cells[i % cells.length];
const amount = (i) => 50.5 + ((i * 7) % 40);

test.each([
  ['units', (i) => `${amount(i)} kg`, [50.5, 57.5], 'unit-dropped'],
  [
    'flags',
    (i) => `${cycle('<', '')(i)}${amount(i)}${cycle('', '*', ' p')(i)}`,
    [50.5, 57.5],
    'flagged-number',
  ],
  ['times of day', cycle('06:30:15', '4:05 PM'), [23_415, 57_900], 'unit-dropped'],
  ['race times', cycle('59:10', '1:02:03'), [3550, 3723], 'unit-dropped'],
  ['durations', cycle('1 days 00:00:01', 'PT1H30M', '2h 5m'), [86_401, 5400, 7500], 'unit-dropped'],
  ['mostly dots', (i) => (i % 3 ? '..' : amount(i)), [50.5, NaN]],
  ['mostly one word', (i) => (i % 3 ? 'withheld' : amount(i)), [50.5, NaN], 'unreadable-cell'],
  ['leading zeros', cycle('94110', '02134'), ['94110', '02134'], 'code-column'],
  [
    '64-bit codes',
    cycle('1234567890123456701', '1234567890123456702'),
    ['1234567890123456701', '1234567890123456702'],
    'code-column',
  ],
  ['multiple choices', cycle('"1,3"', '2', '"2,3"'), ['1,3', '2']],
  ['escaped quotes', cycle('"say \\"hi\\", go"', 'a\\,b'), ['say "hi", go', 'a,b']],
  ['single quotes', cycle("'flat, it\\'s new'", 'barn'), ["flat, it's new", 'barn']],
  ['a Windows path', cycle('"C:\\dir\\"', 'b'), ['C:\\dir\\', 'b']],
  ['a stray quote', (i) => ({ 1: '"as is', 40: 'gap of 2"' })[i] ?? 'ok', ['ok', '"as is'], 'unclosed-quote'],
])('a column of %s keeps its rows and values', async (_, cell, first, code) => {
  const dataset = await load(file(cell), file(cell));
  expect([dataset.files.train.rows, valuesOf(dataset, 'v').slice(0, first.length)]).toEqual([60, first]);
  expect([...new Set(dataset.findings.map((finding) => finding.code))]).toEqual(code ? [code] : []);
});

test.each([
  ['a code', (i) => (i < 9000 ? 90_000 + (i % 5) : '02134'), '02134'],
  ['an escape', (i) => (i < 9000 ? 'a' : '"5\\", long"'), '5", long'],
])('%s that first comes long after the head is found', async (_, cell, last) => {
  expect(valuesOf(await load(file(cell, 9001), file(cell)), 'v').at(-1)).toBe(last);
});

test.each([
  '29JUN2022:10:04:12',
  '29-JUN-22 10.04.12.000000 AM',
  '2022/06/29 05:04:12 AM EST',
  'Wed Jun 29 10:04:12 UTC 2022',
  '20220629T100412Z',
  '2022-06-29T12:04:12+02:00[Europe/Paris]',
  '1656497052000',
])('%s is a date', (text) => expect(parseDate(text, 'mdy')).toBe(Date.parse('2022-06-29T10:04:12Z')));

test.each([
  ['headers of joined files', (text) => text.replace(/(.*\n){20}/g, '$&\uFEFF"x","v","z"\n')],
  [
    'rows of descriptions',
    (text) => text.replace('\n', '\nHow far?,Which one?,How long?\nfloat,string,float\n'),
  ],
  ['notes', (text) => `${text}Total,,5\n\nSource: survey,,\n(60 rows affected)\n`],
])('%s are no data', async (_, change) => {
  const clean = file(cycle('a', 'b'));
  const dataset = await load(change(clean), clean);
  for (const name of ['x', 'v']) expect(valuesOf(dataset, name)).toEqual(valuesOf(dataset, name, 'test'));
  expect(dataset.findings.filter(({ severity }) => severity !== 'info')).toEqual([]);
});

test("pandas' levels of names tell columns apart", async () => {
  const text = csvOf({ a: (i) => `s${i}`, b: noise, c: amount }, 20).replace(
    /.*/,
    ',area,area\n,mean,max\nstore,,',
  );
  const { columns, files } = await load(text, text);
  expect([columns.map(({ name }) => name), files.test.rows]).toEqual([
    ['store', 'area mean', 'area max'],
    20,
  ]);
});

test.each([
  ['windows-1252', undefined, ['£5', 'Genève']],
  ['windows-1252', undefined, ['12°C', '5 µg']],
  ['euc-kr', 'euc-kr', ['서울', '부산', '대구']],
  ['shift_jis', 'shift_jis', ['東京', '大阪', 'ソ']],
])('%s keeps its text', async (encoding, given, words) => {
  const text = file(cycle(...words));
  const dataset = await load(iconv.encode(text, encoding), text, { trainFormat: { encoding: given } });
  expect(columnOf(dataset, 'v').levels).toEqual(words);
});

test.each([
  ['gaps', cycle('a', 'b', 'NA'), cycle('a', 'b', '')],
  ['zeros', cycle('2134', '94110'), cycle('02134', '94110')],
  ['years', (i) => `1/15/${50 + ((i * 7) % 50)}`, (i) => `19${50 + ((i * 7) % 50)}-01-15`],
])('files that spell their %s differently agree', async (_, ours, theirs) => {
  const dataset = await load(file(ours), file(theirs));
  expect(valuesOf(dataset, 'v')).toEqual(valuesOf(dataset, 'v', 'test'));
});

test("a guessed encoding that makes the files' words differ gets a warning", async () => {
  const text = file(cycle('Москва', 'Тверь'));
  const findings = findingsOf(await load(text, iconv.encode(text, 'windows-1251')), 'assumed-encoding');
  expect(findings).toMatchObject([{ severity: 'warning', file: 'test.csv' }]);
});

describe('a code for missing values', () => {
  test.each([
    ['-9999', amount],
    ['999', amount],
    ['9999-12-31', (i) => `2021-03-${10 + ((i * 7) % 18)}`],
  ])('%s gets a finding whose fix blanks it', async (code, cell) => {
    const text = file((i) => (i % 15 === 1 ? code : cell(i)));
    const [{ fix, hints, line }] = findingsOf(await load(text, text), 'missing-code');
    expect([line, hints]).toEqual([3, [{ option: 'missing', value: [`v=${code}`] }]]);
    const fixed = await load(text, text, fix.options);
    expect([valuesOf(fixed, 'v').filter(Number.isNaN).length, fixed.findings]).toEqual([4, []]);
  });

  test.each([(i) => 99 - ((i * 7) % 60), (i) => ((i * 7) % 20) - 1, cycle(-1, 0, 1), cycle(-1, 1)])(
    'is not seen in ordinary values, case %#',
    async (cell) => expect(findingsOf(await load(file(cell), file(cell)), 'missing-code')).toEqual([]),
  );
});

test.each([
  [[5, 0, 9, 2, 8, 1], 1],
  [[9, 4, 1, 0, 1, 4], 0],
])('whole numbers with the effects %j are suggested as a category %d times', async (effects, count) => {
  const train = csvOf({ v: (i) => i % 6, y: (i) => effects[i % 6] + noise(i) / 40 }, 300);
  expect(findingsOf(await load(train, 'v\n1\n'), 'coded-number')).toHaveLength(count);
});

const quantities = (mean) => (i) => `${mean + i / 7 - (i % 9)} ${cycle('kg', 'lb')(i)}`;
test.each([
  [[], file(amount), file(amount), {}],
  [[], file((i) => `note ${noise(i)}`), file((i) => `note ${noise(i + 60)}`), {}],
  [['rows-left-out'], file(amount), file((i) => (i % 4 ? 1 : '1,2')), {}],
  [['column-in-one-file'], file(amount), 'x\n1\n', { target: 'z' }],
  [[], 'x,z\n1,2\n2,4\n3,3\n', 'x,z,y\n1,2,5\n2,3,6\n', {}],
  [['column-in-one-file'], 'x,z\n1,2\n2,4\n3,3\n', 'x,y\n1,5\n2,6\n', { target: null }],
  [['empty-input'], file(amount), file(() => ''), {}],
  [['missing-predictions'], file(amount), file(cycle(1, '')), { target: 'z', prediction: 'v' }],
  [['left-out-column'], file(quantities(70)), file(quantities(110)), {}],
  [['coded-target'], file((i) => (i === 3 ? -999 : amount(i))), file(amount), { target: 'v' }],
])('the defects %j are found', async (kinds, train, test, options) => {
  expect(defectsOf(await load(train, test, options)).map(({ kind }) => kind)).toEqual(kinds);
});

test('a new file is read as the analysis read its own', async () => {
  const train = 'day;size;member;kind\n13/02/2020;1,5;yes;1\n01/03/2020;-9;no;b\n01/02/2020;2,5;no;b\n';
  const dataset = await load(train, train, { missing: ['-9'], include: ['day'] });
  const reading = JSON.parse(JSON.stringify(dataset.savedReading()));
  const fresh = sourceOf('day;size;member;kind\n01/02/2020;1.234;True;1.0\n01/02/2020;-9;False;new\n');
  const loaded = await loadColumns(fresh, dataset.inputs, {}, context.executor, { reading });
  expect(dataset.inputs.map(({ name }) => valuesOf(loaded, name, 'test'))).toEqual([
    [Date.UTC(2020, 1, 1), Date.UTC(2020, 1, 1)],
    [1234, NaN],
    ['yes', 'no'],
    ['1', 'new'],
  ]);
  expect(loaded.findings).toMatchObject([{ code: 'unseen-category', line: 3, column: 'kind' }]);
});
