import fc from 'fast-check';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { joinableCsv, numberCell, textCell } from '../../../src/node/csv-text';

const readBack = (text) => Papa.parse(text, { delimiter: ',', newline: '\n' }).data;

test.each(['=1+1', '+A1', '-2+3', '@SUM(A1)', ' =1', '\t1', '=HYPERLINK("x","y")', '-1-cmd|x'])(
  'a spreadsheet takes %j as text',
  (text) => expect(readBack(textCell(text))).toEqual([[`'${text}`]]),
);

test.each(['-3', '+1.5', '-1e-7', '007', 'a=b', 'H-12'])('%j is written as it is', (text) => {
  expect(textCell(text)).toBe(text);
});

test('any text reads back as one cell, with at most an apostrophe before it', () => {
  const text = fc.string({ unit: fc.constantFrom(...'a1=-,;"\n\r\t é😀') });
  const holds = (cell) => {
    const [[, read, after]] = readBack(`a,${textCell(cell)},b`);
    return after === 'b' && [cell, `'${cell}`].includes(read);
  };
  fc.assert(fc.property(text, holds), { seed: 1 });
});

test('numbers keep every digit, and the infinities their usual names', () => {
  expect([0.1 + 0.2, -5, Infinity, -Infinity, NaN].map(numberCell)).toEqual([
    '0.30000000000000004',
    '-5',
    'inf',
    '-inf',
    '',
  ]);
});

test('a long table comes in pieces, with every row once', () => {
  const lines = Uint32Array.from({ length: 20_000 }, (_, row) => row + 2);
  const chunks = [...joinableCsv({ lines, ids: [] }, ['twice'], (row) => String(2 * row))];
  expect(chunks.length).toBeGreaterThan(2);
  expect(chunks.join('')).toBe(
    `row,line,twice\n${Array.from(lines, (line, row) => `${row},${line},${2 * row}\n`).join('')}`,
  );
});

test('an id column does not take the name of another', () => {
  const [header] = joinableCsv({ lines: [], ids: [{ name: 'row', values: [] }] }, ['weight'], String);
  expect(header).toBe('row,line,row_id,weight\n');
});
