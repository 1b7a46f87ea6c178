import { describe, expect, test } from 'vitest';
import { columnOf, csvOf, findingsOf, load, noise, valuesOf } from '../../support/tables.mjs';

const file = (cells, separator = ';') => csvOf({ v: cells, x: noise }, cells.length, separator);
const loadCells = (cells, testCells = cells, options = {}) => load(file(cells), file(testCells), options);
const many = (count, cellAt = noise) => Array.from({ length: count }, (_, i) => cellAt(i));
const days = (...dates) => dates.map(Date.parse);

describe('numbers', () => {
  test.each([
    [
      ['1,5', '1.234', '2.000,25'],
      [1.5, 1234, 2000.25],
    ],
    [
      ['1.5', '1,234', '"2,000.25"'],
      [1.5, 1234, 2000.25],
    ],
    [
      ['1 234', '$12', '12%', '(12)', '−3', '1E3', '  7\t'],
      [1234, 12, 12, -12, -3, 1000, 7],
    ],
  ])('%j are read with one decimal mark for the column', async (cells, values) => {
    const dataset = await load(csvOf({ v: cells }, cells.length).replace('v', 'sep=;\nv'), 'v\n1\n');
    expect(valuesOf(dataset, 'v')).toEqual(values);
    expect(dataset.findings.filter(({ code }) => code !== 'percent-in-one-file')).toEqual([]);
  });

  test('a decimal comma that first shows long after the head is found', async () => {
    const dataset = await loadCells([...many(2000, (i) => i % 7), '1,5', '1.234']);
    expect(valuesOf(dataset, 'v').slice(-2)).toEqual([1.5, 1234]);
  });

  test("1.234 follows the file's other columns", async () => {
    const text = 'a;b\n1.234;0,5\n987;1,25\n';
    expect(valuesOf(await load(text, text), 'a')).toEqual([1234, 987]);
  });

  test.each([
    ['a,b\n"1,234",1\n987,5\n', 1234, 'comma', 1.234],
    ['a;b\n1,234;1\n987;5\n', 1.234, 'point', 1234],
    ['a;b\n1.234;1\n987;5\n', 1.234, 'comma', 1234],
  ])('%j gets a finding whose flag settles it', async (text, guessed, decimal, meant) => {
    const dataset = await load(text, 'a,b\n1,2\n');
    expect(valuesOf(dataset, 'a')[0]).toBe(guessed);
    expect(dataset.findings).toMatchObject([{ code: 'ambiguous-number', line: 2, column: 'a' }]);
    expect(dataset.findings[0].hints).toEqual([{ option: 'decimal', value: decimal }]);
    const settled = await load(text, 'a,b\n1,2\n', { trainFormat: { decimal } });
    expect([valuesOf(settled, 'a')[0], settled.findings]).toEqual([meant, []]);
  });

  test('the ways to write a gap are missing, with no finding', async () => {
    const gaps = ['', 'NA', 'N/A', 'NaN', 'null', '?', '#N/A', '#DIV/0!', 'inf', '-Inf', '1e999', '""', ' '];
    const dataset = await loadCells(['1.5', ...gaps, '2']);
    expect(valuesOf(dataset, 'v')).toEqual([1.5, ...gaps.map(() => NaN), 2]);
    expect(dataset.findings).toEqual([]);
  });

  test('a few words are missing, with a finding on the characters of each', async () => {
    const text = `\uFEFFnote,v\n"a\n😎é",oops\n${many(30, (i) => `b,${i === 20 ? '"1,5"' : noise(i)}\n`).join('')}`;
    const dataset = await load(text, 'note,v\nb,1\n');
    expect(valuesOf(dataset, 'v').filter(Number.isNaN)).toHaveLength(2);
    expect(dataset.findings).toMatchObject([
      {
        code: 'unreadable-cell',
        line: 3,
        column: 'v',
        range: { startLine: 2, startColumn: 5, endColumn: 9 },
      },
      { code: 'unreadable-cell', line: 24, hints: [{ option: 'decimal' }] },
    ]);
  });

  test('percent signs in one file only get a finding', async () => {
    expect(findingsOf(await loadCells(['12%', '15%'], ['0.12']), 'percent-in-one-file')).toHaveLength(1);
  });
});

describe('the type of a column', () => {
  test.each([
    ['one frequent word among measurements', many(100, (i) => (i % 4 ? noise(i) : 'unknown')), 'number'],
    ['3+ among 0, 1 and 2', many(100, (i) => ['0', '1', '2', '3+'][i % 4]), 'category'],
    ['words only in the head', many(9000, (i) => (i < 250 ? 'pending' : noise(i))), 'number'],
    ['numbers only in the head', many(3000, (i) => (i < 250 ? i % 3 : 'abc'[i % 3])), 'category'],
    ['gaps in the head, then words', many(900, (i) => (i < 800 ? '' : 'abc'[i % 3])), 'category'],
    ['gaps in the head, then dates', many(900, (i) => (i < 800 ? '' : `2020-01-1${(i * 7) % 10}`)), 'date'],
    ['a float with few values', many(50, (i) => [0.5, 1.5][i % 2]), 'number'],
  ])('with %s', async (_, cells, type) => {
    expect(columnOf(await loadCells(cells), 'v')).toMatchObject({ type, role: 'input' });
  });

  test('is one across both files, with a finding', async () => {
    const codes = await loadCells(['1', '2', '1.0'], ['2', 'a', 'b']);
    expect([valuesOf(codes, 'v'), valuesOf(codes, 'v', 'test')]).toEqual([
      ['1', '2', '1'],
      ['2', 'a', 'b'],
    ]);
    const measures = await loadCells(many(40), ['low', 'high', '3']);
    expect(valuesOf(measures, 'v', 'test')).toEqual([NaN, NaN, 3]);
    for (const dataset of [codes, measures])
      expect(findingsOf(dataset, 'type-conflict')).toMatchObject([{ column: 'v' }]);
  });

  test('is kept where the test file has only gaps', async () => {
    expect(valuesOf(await loadCells(['a', 'NA'], ['NA', '']), 'v', 'test')).toEqual(['NA', null]);
    expect(columnOf(await loadCells(['1', '2'], ['NA', '']), 'v')).toMatchObject({
      type: 'number',
      role: 'input',
    });
  });

  test('can be given', async () => {
    const as = (type) => loadCells(['007', '20200102', '007'], undefined, { types: [{ column: 'V', type }] });
    expect(valuesOf(await as('category'), 'v')).toEqual(['007', '20200102', '007']);
    expect(valuesOf(await as('date'), 'v')).toEqual([NaN, Date.parse('2020-01-02'), NaN]);
    expect(columnOf(await as('text'), 'v')).toMatchObject({ type: 'text', role: 'ignored' });
  });
});

describe('levels', () => {
  test('NA and None are levels, shown as written; an empty cell is missing', async () => {
    expect(valuesOf(await loadCells(['Gd', 'NA', 'None', '']), 'v')).toEqual(['Gd', 'NA', 'None', null]);
  });

  test('that differ in case, padding or how an accent is composed are one', async () => {
    const dataset = await loadCells(['Café', ' CAFÉ ', 'a b'], ['cafe\u0301', 'A  B']);
    expect([columnOf(dataset, 'v').levels, valuesOf(dataset, 'v', 'test')]).toEqual([
      ['Café', 'a b'],
      ['Café', 'a b'],
    ]);
  });

  test('true, TRUE and yes are one, but not beside other words', async () => {
    const truths = await loadCells(['true', 'TRUE', 'yes', 'false'], ['No', 'Y']);
    expect([columnOf(truths, 'v').levels, valuesOf(truths, 'v', 'test')]).toEqual([
      ['true', 'false'],
      ['false', 'true'],
    ]);
    expect(columnOf(await loadCells(['T', 'Y', 'Q']), 'v').levels).toHaveLength(3);
  });

  test('N and F in one file are two levels', async () => {
    expect(columnOf(await loadCells(['N', 'F', 'T'], ['F', 'N']), 'v').levels).toEqual(['N', 'F', 'T']);
  });

  test('hundreds, and those only in test, are all kept', async () => {
    const dataset = await loadCells(
      many(1000, (i) => `L${(i * 7) % 400}`),
      ['L3', 'new'],
    );
    expect(columnOf(dataset, 'v').role).toBe('input');
    expect(columnOf(dataset, 'v').levels).toHaveLength(401);
  });
});

describe('dates', () => {
  test('in US and European order are told apart by any day over 12, however late', async () => {
    const dataset = await load(
      file([...many(400, () => '01/02/2020'), '13/02/2020'], ','),
      file(['01/02/2020', '01/13/2020']),
    );
    expect([valuesOf(dataset, 'v')[0], valuesOf(dataset, 'v', 'test')[0]]).toEqual(
      days('2020-02-01', '2020-01-02'),
    );
    expect(findingsOf(dataset, 'ambiguous-date')).toEqual([]);
  });

  test('that cannot be told apart get a finding, and --date-order settles it', async () => {
    const text = file(['01/02/2020', '03/04/2020'], ',');
    const [finding] = findingsOf(await load(text, text), 'ambiguous-date');
    expect(finding).toMatchObject({
      line: 2,
      column: 'v',
      hints: [{ option: 'dateOrder', value: 'dmy' }],
    });
    const settled = await load(text, text, {
      trainFormat: { dateOrder: 'dmy' },
      testFormat: { dateOrder: 'dmy' },
    });
    expect(valuesOf(settled, 'v')).toEqual(days('2020-02-01', '2020-04-03'));
    expect(findingsOf(settled, 'ambiguous-date')).toEqual([]);
  });

  test('in doubt follow the other file', async () => {
    const dataset = await load(file(['13/02/2020', '01/02/2020'], ','), file(['01/03/2020'], ','));
    expect(valuesOf(dataset, 'v', 'test')).toEqual(days('2020-03-01'));
  });

  test("that one file holds as a spreadsheet's day numbers are dates", async () => {
    expect(valuesOf(await loadCells(['44259', '44260'], ['2021-03-04']), 'v')).toEqual(
      days('2021-03-04', '2021-03-05'),
    );
  });

  test.each(['', '000', '000000', '000000000'])(
    'in Unix time with "%s" after the seconds need a sign',
    async (zeros) => {
      const text = file(
        many(20, (i) => `${1_711_084_667 + ((i * 7) % 20)}${zeros}`),
        ',',
      );
      expect(valuesOf(await load(text, text, { time: 'v' }), 'v')[0]).toBe(1_711_084_667_000);
      const named = text.replace(/\bv\b/, 'created_at');
      expect(columnOf(await load(named, named), 'created_at').type).toBe('date');
      expect(columnOf(await load(text, text), 'v').type).not.toBe('date');
    },
  );

  test('that do not exist are missing, with a finding', async () => {
    const dataset = await loadCells(
      [...many(20, (i) => `2021-02-1${i % 7}`), '2021-02-29', '2021-02-01 24:61:00'],
      ['2021-02-12'],
    );
    expect(valuesOf(dataset, 'v').slice(-2)).toEqual([NaN, NaN]);
    expect(findingsOf(dataset, 'unreadable-cell')).toHaveLength(2);
  });
});
