import { describe, expect, test } from 'vitest';
import { FINDINGS_PER_CODE } from '../../../src/core/findings';
import { csvOf, findingsOf, inputNames, load, noise, valuesOf } from '../../support/tables.mjs';

const COLUMNS = {
  area: (i) => (1000 + 37.25 * ((i * 7) % 30)).toFixed(2),
  city: (i) => ['Zürich', 'L’Aquila', 'New York'][i % 3],
  sold: (i) => `2021-0${1 + ((i * 5) % 9)}-${10 + ((i * 7) % 18)}`,
  open: (i) => i % 4 === 0,
  price: noise,
};
const CLEAN = csvOf(COLUMNS, 30);

const contents = (dataset) =>
  dataset.columns.map(({ name, type, role }) => [
    name,
    type,
    role,
    valuesOf(dataset, name),
    valuesOf(dataset, name, 'test'),
  ]);
const eachLine = (change, text = CLEAN) => text.replace(/.+/g, change);
const windows1252 = (text) => Buffer.from(text.replaceAll('’', '\x92'), 'latin1');
const utf16 = (text) => Buffer.from(text, 'utf16le');
const european = CLEAN.replaceAll(',', ';')
  .replaceAll('.', ',')
  .replace(/^(\d)(\d{3}),/gm, '$1.$2,')
  .replace(/(\d{4})-(\d\d)-(\d\d)/g, '$3.$2.$1');
const american = CLEAN.replace(/^(\d)(\d{3}\.\d\d)/gm, (_, a, b) => `"$${a},${b} "`).replace(
  /(\d{4})-0(\d)-(\d\d)/g,
  '$2/$3/$1',
);

describe('a file saved another way gives the same dataset, on either side', () => {
  test.each(
    Object.entries({
      semicolons: CLEAN.replaceAll(',', ';'),
      tabs: CLEAN.replaceAll(',', '\t'),
      bars: CLEAN.replaceAll(',', '|'),
      'a sep= line': `sep=;\r\n${CLEAN.replaceAll(',', ';')}`,
      'a byte order mark': `\uFEFF${CLEAN}`,
      'UTF-16 with tabs': utf16(`\uFEFF${CLEAN.replaceAll(',', '\t')}`),
      'UTF-16, big-endian': utf16(`\uFEFF${CLEAN}`).swap16(),
      'UTF-16 with no mark': utf16(CLEAN),
      'Windows-1252': windows1252(CLEAN),
      CRLF: CLEAN.replaceAll('\n', '\r\n'),
      CR: CLEAN.replaceAll('\n', '\r'),
      'CR CR LF': CLEAN.replaceAll('\n', '\r\r\n'),
      'no last line break': CLEAN.trimEnd(),
      'every cell quoted': CLEAN.replace(/[^,\n]+/g, '"$&"'),
      padding: CLEAN.replace(/[^,\n]+/g, '  $& '),
      'spaces before quotes': CLEAN.replace(/[^,\n]+/g, ' "$&"'),
      titles: `Sales report\nExported on May 1, 2021\n\n${CLEAN}`,
      'padded titles': `Sales report,,,,\nAuthor:,me,,,\n,,,,\n${CLEAN}`,
      comments: `# a 5" pipe; b\n# one,two,three,four,five\n${CLEAN}`,
      "NumPy's commented header": `# ${CLEAN}`,
      'blank rows': CLEAN.replaceAll('\n', '\n\n  \n'),
      'rows of only separators': `${CLEAN},,,,\n,,\n"","","","",""\n`,
      'a trailing separator': eachLine('$&,'),
      'a trailing separator on the rows alone': eachLine((line, at) => (at ? `${line},` : line)),
      'a trailing separator on the header alone': CLEAN.replace('\n', ',\n'),
      'an empty first column': eachLine(',$&'),
      'a row of units': CLEAN.replace('\n', '\nm2,,-,,[k$]\n'),
      'a row of totals': `${CLEAN}Total,,,,1234\n,,,,\n`,
      'a European spreadsheet': windows1252(european.replaceAll('\n', '\r\n')),
      'an American spreadsheet': `\uFEFF${american.replaceAll('\n', '\r\n')}`,
    }),
  )('%s', async (_, variant) => {
    const expected = contents(await load(CLEAN, CLEAN));
    for (const dataset of [await load(variant, CLEAN), await load(CLEAN, variant)]) {
      expect(contents(dataset)).toEqual(expected);
      expect(dataset.findings.filter((finding) => finding.severity !== 'info')).toEqual([]);
    }
  });
});

describe('what was assumed', () => {
  test('is reported for each file', async () => {
    const { files } = await load(windows1252(`Title\n${european}`), CLEAN);
    expect(files.train.format).toEqual({
      separator: 'semicolon',
      encoding: 'windows-1252',
      decimal: 'comma',
      dateOrder: 'dmy',
      header: 2,
    });
    expect(files.test.format).toEqual({
      separator: 'comma',
      encoding: 'utf-8',
      decimal: 'point',
      dateOrder: 'mdy',
      header: 1,
    });
  });

  test('gives way to the options', async () => {
    const text = 'p;q,r\n1;2,x\nä;b,c\n1;2,d\n3;4,e\n';
    const format = { separator: 'comma', header: 3, encoding: 'windows-1252' };
    const dataset = await load(text, text, { trainFormat: format, testFormat: format });
    expect(inputNames(dataset)).toEqual(['Ã¤;b', 'c']);
    expect(valuesOf(dataset, 'c')).toEqual(['d', 'e']);
  });

  test('covers an accent that first comes long after the head', async () => {
    const text = csvOf({ x: noise, city: (i) => (i < 9000 ? 'Oslo' : 'Zürich') }, 9001);
    const dataset = await load(windows1252(text), text);
    expect(valuesOf(dataset, 'city').at(-1)).toBe('Zürich');
    expect(findingsOf(dataset, 'assumed-encoding')).toHaveLength(1);
  });

  test('is not a silent guess where UTF-8 has one broken byte', async () => {
    const at = CLEAN.indexOf('New') + 3;
    const broken = Buffer.from(CLEAN).fill(0xff, at, at + 1);
    expect(findingsOf(await load(broken, CLEAN), 'assumed-encoding')[0].hints).toEqual([
      { option: 'encoding' },
    ]);
    const named = await load(broken, CLEAN, { trainFormat: { encoding: 'utf-8' } });
    expect(valuesOf(named, 'city')[0]).toBe('Zürich');
  });

  test.each([
    ['past all that the detector judges', 'x', 30_002],
    ['under a header that passes for a bitmap', 'BMI', 4],
  ])('is asked for where an accent comes %s', async (_, name, line) => {
    const text = csvOf({ [name]: noise, city: (i) => (i < line - 2 ? 'Oslo' : 'Zürich') }, line - 1);
    await expect(load(windows1252(text), text)).rejects.toMatchObject({
      place: { file: 'train.csv', line },
      hints: [{ option: 'encoding', value: 'windows-1252' }],
    });
    const named = await load(windows1252(text), text, { trainFormat: { encoding: 'windows-1252' } });
    expect(valuesOf(named, 'city').at(-1)).toBe('Zürich');
  });

  test('is not misled by another separator in every cell of a column', async () => {
    const text = csvOf({ x: noise, tags: (i) => `a;b|${i % 2};c` }, 20);
    expect(inputNames(await load(text, text))).toEqual(['x', 'tags']);
  });
});

describe('headers', () => {
  const bare = (text) => text.slice(text.indexOf('\n') + 1);

  test('with none, columns are named by position and a finding says so', async () => {
    const dataset = await load(bare(CLEAN), bare(CLEAN).replace(/,[^,]+$/gm, ''));
    expect(inputNames(dataset)).toEqual(['column 1', 'column 2', 'column 3', 'column 4']);
    expect([dataset.target.name, dataset.files.train.rows]).toEqual(['column 5', 30]);
    expect(findingsOf(dataset, 'no-header').map((finding) => finding.file)).toEqual([
      'train.csv',
      'test.csv',
    ]);
  });

  test("a file with none takes the other's names", async () => {
    const expected = contents(await load(CLEAN, CLEAN));
    expect(contents(await load(CLEAN, bare(CLEAN)))).toEqual(expected);
    expect(contents(await load(bare(CLEAN), CLEAN))).toEqual(expected);
    await expect(load(CLEAN, '1,2\n3,5\n')).rejects.toThrow('cannot be matched by position');
  });

  test('a table of only words has one unless its first row recurs', async () => {
    const text = csvOf({ colour: (i) => ['red', 'blue'][i % 2], size: (i) => ['S', 'M', 'L'][i % 3] }, 12);
    expect(inputNames(await load(text, text))).toEqual(['colour', 'size']);
    expect((await load(bare(text), bare(text))).files.train.rows).toBe(12);
  });

  test.each([
    '0,1,2',
    '2019,2020,2021',
    '2020-01-01,2020-02-01,2020-03-01',
    '#,b,c',
    '__proto__,constructor,<b>',
  ])('%s is one', async (header) => {
    const text = `${header}\n${bare(csvOf({ a: noise, b: (i) => noise(i + 50), c: (i) => noise(i + 99) }, 9))}`;
    expect(inputNames(await load(text, text))).toEqual(header.split(','));
  });

  test('one of numbers is known by the other file', async () => {
    const dataset = await load('400.5,410,y\n1,2,3\n4,7,6\n', '400.5,410\n8,9\n5,1\n');
    expect([dataset.target.name, valuesOf(dataset, '410', 'test'), dataset.findings]).toEqual([
      'y',
      [9, 1],
      [],
    ]);
  });

  test.each(['Source,NOAA\n\n', 'Exported on May 1, 2021\n'])(
    '%j is a title, although as wide as the table',
    async (title) => {
      const text = csvOf({ x: noise, y: (i) => noise(-i) }, 9);
      expect(inputNames(await load(title + text, text))).toEqual(['x', 'y']);
    },
  );

  test("R's row names, which have no name over them, do not shift the columns", async () => {
    const dataset = await load(
      eachLine((line, at) => (at ? `"r${at}",${line}` : line)),
      CLEAN,
    );
    expect(contents(dataset).slice(1)).toEqual(contents(await load(CLEAN, CLEAN)));
  });

  test('match in any order, letter case and spacing', async () => {
    const dataset = await load('Lot Area,x_1,X,x\n1,2,3,4\n5,7,8,9\n', 'x, X 1 ,lotarea,X\n40,20,10,30\n');
    expect(dataset.inputs.map(({ values }) => values.test[0])).toEqual([10, 20, 30, 40]);
  });

  test('that repeat, or are in one file only, get a finding that names them', async () => {
    const dataset = await load('a,a,y\n1,2,3\n4,6,5\n', 'a,a,extra\n7,8,9\n');
    expect(valuesOf(dataset, 'a (2)', 'test')).toEqual([8]);
    expect(findingsOf(dataset, 'duplicate-column')[0]).toMatchObject({
      column: 'a (2)',
      range: { startColumn: 2 },
    });
    expect(findingsOf(dataset, 'column-in-one-file')).toMatchObject([{ column: 'extra', file: 'test.csv' }]);
  });

  test('with nothing in common are refused', () =>
    expect(load('a,b\n1,2\n', 'c,d\n1,2\n')).rejects.toThrow('no column in common'));
});

describe('broken rows and files', () => {
  test('a ragged row is left out, on its own line after a quoted line break', async () => {
    const dataset = await load('x,note\n1,"a\nb"\n2\n3,c,d\n\n5,e\n6,f\n', 'x,note\n1,e\n');
    expect(valuesOf(dataset, 'x')).toEqual([1, 5, 6]);
    expect(findingsOf(dataset, 'ragged-row').map((finding) => finding.line)).toEqual([4, 5]);
    expect(dataset.files.train).toMatchObject({ rows: 3, fileRows: 5, leftOut: 2 });
    expect([[...dataset.origins.train.lines], [...dataset.origins.train.fileRow]]).toEqual([
      [2, 4, 5, 7, 8],
      [0, 3, 4],
    ]);
  });

  test('findings of one kind are capped, with a count of the rest', async () => {
    const text = csvOf({ x: noise, y: (i) => (i % 4 === 3 ? '1,2' : noise(-i)) }, 800);
    const findings = findingsOf(await load(text, 'x,y\n1,2\n'), 'ragged-row');
    expect(findings).toHaveLength(FINDINGS_PER_CODE);
    expect(findings.at(-1).message).toMatch(/^151 more/);
  });

  test.each([
    ['to the end', `${CLEAN}1,"Oslo,2021-01-01,true,2\n${CLEAN}`, 32],
    ['until a later cell opens', `${CLEAN}1,"Oslo,2021-01-01,true,2\n1,"Rome",2021-01-01,true,2\n`, 32],
    ['in the header', `"${CLEAN}`, 1],
  ])('a quote left open %s is an error at the line where it opens', async (_, text, line) => {
    await expect(load(text, CLEAN)).rejects.toMatchObject({
      message: `The quote that opens on line ${line} of train.csv is never closed.`,
      place: { file: 'train.csv', line },
    });
  });

  test.each([
    ['', 'is empty'],
    ['\uFEFF \n,,\n', 'is empty'],
    ['a,b\n', 'has a header but no rows'],
    [Buffer.from(Array.from({ length: 999 }, (_, i) => (i * 37) % 256)), 'is a binary file'],
    [Buffer.from('PK\x03\x04\x14\0'), 'cannot be read as a workbook'],
    [Buffer.from([0xd0, 0xcf, 0x11, 0xe0, 0xa1]), 'is an Excel workbook'],
    [Buffer.from([0x1f, 0x8b, 8]), 'is a gzip archive'],
    ['x y\n1 2.5\n5 3.5\n', 'by spaces'],
    ['a,b\n1,5,2\n3,1,4\n7,2,2\n', 'line 2 has 3'],
    ['<!DOCTYPE html>\n<html>', 'is an HTML'],
    ['[{"a": 1, "b": 2}]', 'is a JSON'],
    [CLEAN.repeat(3) + '\0'.repeat(99), 'Line 94 of test.csv holds a zero byte'],
  ])('file %# is refused with its cause', (content, cause) =>
    expect(load(CLEAN, content)).rejects.toThrow(cause),
  );
});
