import { expect, test } from 'vitest';
import {
  formatCount,
  formatDate,
  formatNumber,
  formatPercent,
  formatResolved,
  listColumns,
  plural,
} from '../../src/core/format';

test.each([
  [0, '0'],
  [-0, '0'],
  [0.84321, '0.843'],
  [999.7, '1000'],
  [2207, '2207'],
  [-31234.6, '-31,235'],
  [1e15, '1e15'],
  [1.2345e-9, '1.23e-9'],
  [Infinity, '∞'],
])('formatNumber(%s) is %s', (value, text) => expect(formatNumber(value)).toBe(text));

test('a value keeps the digits that set it apart from its neighbour', () => {
  expect(formatResolved(1e9 + 0.5, 1)).toBe('1,000,000,000.5');
  expect(formatResolved(10.5123, 0)).toBe('10.5');
});

test('a share never rounds to none or all', () => {
  expect([0, 1e-5, 0.034, 0.456, 0.996, 0.99999, 1].map(formatPercent)).toEqual([
    '0%',
    '<0.1%',
    '3.4%',
    '46%',
    '99.6%',
    '>99.9%',
    '100%',
  ]);
});

test('counts, dates and lists', () => {
  expect([formatCount(1234567), plural(1, 'row'), plural(1200, 'row')]).toEqual([
    '1,234,567',
    '1 row',
    '1,200 rows',
  ]);
  expect([Date.UTC(2012, 0, 31), Date.UTC(1960, 5, 1, 8, 30)].map(formatDate)).toEqual([
    '2012-01-31',
    '1960-06-01 08:30',
  ]);
  expect(listColumns(['a', 'b`c'])).toBe("`a` and `b'c`");
  expect(listColumns([...'abcde'], 2)).toBe('`a`, `b` and 3 more');
});
