import { expect, test } from 'vitest';
import { parseDate } from '../../../src/core/formats/dates';
import { parseNumber } from '../../../src/core/formats/numbers';

test.each([
  ['1,5', 'comma', 1.5],
  ['1.234,5', 'comma', 1234.5],
  ['1,234.5', 'point', 1234.5],
  ['12,34,567', 'point', 1234567],
  ['1 234', 'point', 1234],
  ['1\u202F234,5\u00A0€', 'comma', 1234.5],
  ["1'234.5", 'point', 1234.5],
  ['$12', 'point', 12],
  ['-$12', 'point', -12],
  ['$-12', 'point', -12],
  ['($1,200.50)', 'point', -1200.5],
  ['$ (12)', 'point', -12],
  ['EUR 12', 'point', 12],
  ['12 %', 'point', 12],
  ['(12)', 'point', -12],
  ['12-', 'point', -12],
  ['−3', 'point', -3],
  ['+.5', 'point', 0.5],
  ['1,5E3', 'comma', 1500],
  ['７３．４', 'point', 73.4],
])('%s with a decimal %s is %d', (text, mark, value) => expect(parseNumber(text, mark)).toBe(value));

test.each([
  '1,5',
  '0,123',
  '1.2.3',
  '12 34',
  '1-2',
  '--1',
  '(-1)',
  '(1',
  '0x1F',
  '1e',
  'e5',
  '$',
  '.',
  '12 kg',
  '3+',
  '1/2',
])('%s is no number with a decimal point', (text) => expect(parseNumber(text, 'point')).toBeNaN());

test.each([
  ['2021-03-04', 'dmy', '2021-03-04'],
  ['2021/3/4', 'dmy', '2021-03-04'],
  ['03/04/2021', 'mdy', '2021-03-04'],
  ['03/04/2021', 'dmy', '2021-04-03'],
  ['04.03.21', 'dmy', '2021-03-04'],
  ['3/4/85 12:30 AM', 'mdy', '1985-03-04T00:30Z'],
  ['3/4/2021 1:05:09 pm', 'mdy', '2021-03-04T13:05:09Z'],
  ['2021-03-04T10:00:00.250+05:30', 'mdy', '2021-03-04T04:30:00.250Z'],
  ['4-Mar-21', 'mdy', '2021-03-04'],
  ['Thursday, March 4, 2021', 'dmy', '2021-03-04'],
  ['2021-03', 'mdy', '2021-03-01'],
  ['2020-W53', 'mdy', '2020-12-28'],
  ['2024-W29-7', 'mdy', '2024-07-21'],
  ['Sept. 4th, 2021', 'mdy', '2021-09-04'],
  ['Q2 2021', 'mdy', '2021-04-01'],
  ['20210304', 'mdy', '2021-03-04'],
  ['44259.5', 'mdy', '2021-03-04T12:00Z'],
])('%s in the order %s is %s', (text, order, iso) => expect(parseDate(text, order)).toBe(Date.parse(iso)));

test.each([
  '2021-02-29',
  '2021-13-01',
  '13/13/2021',
  '2021-03-04 25:00',
  '1.2.10',
  '1,2,10',
  '2021-W53',
  '3/4/5',
  '4 Foo 2021',
  '12:30',
])('%s is no date', (text) => expect(parseDate(text, 'dmy')).toBeNaN());
