import { expect, test } from 'vitest';
import { matrixOf } from '../../../src/core/numeric/matrix';
import { normal, seededRandom } from '../../../src/core/numeric/random';
import { mean, variance } from '../../../src/core/numeric/summary';
import { findLeaks } from '../../../src/core/checks/leaks/leak';
import { draws } from '../../support/datasets.mjs';

/** As the encoder does: numbers are standardised with 0 for a gap, and each level is an indicator. */
function encode(cells) {
  if (typeof cells[0] === 'string')
    return [...new Set(cells)].map((level) => cells.map((cell) => (cell === level ? 2 : -0.5)));
  const filled = cells.filter((cell) => !Number.isNaN(cell));
  const [centre, sd] = [mean(filled), Math.sqrt(variance(filled))];
  return [cells.map((cell) => (cell - centre) / sd || 0)];
}

/** `makeRow` gets a source of normal numbers and gives `{y, ...inputs}`; unrelated inputs are added. */
function leaksIn(makeRow, { rows = 400, others = 4, seed = 1, task = 'regression' } = {}) {
  const random = seededRandom(seed);
  const z = () => normal(random);
  const table = draws(rows, () => ({
    ...Object.fromEntries(draws(others, (j) => [`other${j}`, z()])),
    ...makeRow(z),
  }));
  const features = Object.keys(table[0])
    .filter((name) => name !== 'y')
    .flatMap((name) => encode(table.map((row) => row[name])).map((values) => ({ name, values })));
  const x = matrixOf(rows, features.length, (i, j) => features[j].values[i]);
  const y = Float64Array.from(table, (row) => row.y);
  return findLeaks({ x, y, task, featureColumns: features.map(({ name }) => name) }).map(({ columns }) =>
    columns.join('+'),
  );
}

test.each([
  ['a copy in other units', (z, y = z()) => ({ y, a: 3 - 1000 * y }), 'a'],
  ['a rounded logarithm', (z, y = Math.exp(z())) => ({ y, a: +Math.log(y).toFixed(2) }), 'a'],
  ['a copy with gaps', (z, y = z()) => ({ y, a: z() > 1 ? NaN : y }), 'a'],
  ['a score that the target rounds', (z, a = z()) => ({ y: Math.round(a), a }), 'a'],
  ['bands of the target', (z, y = z()) => ({ y, a: `band ${Math.round(y)}` }), 'a'],
  ['a name for each value', (z, y = Math.round(2 * z())) => ({ y: y * y, a: `grade ${y}` }), 'a'],
  ['a sum', (z, a = z(), b = 5 * z()) => ({ y: a + b, a, b, near: a + b + z() }), 'a+b'],
  ['a sum with gaps', (z, a = z(), b = z()) => ({ y: a + b, a: z() > 1.5 ? NaN : a, b }), 'a+b'],
  ['a small difference', (z, a = 1000 * z(), y = z()) => ({ y, a, b: a + y }), 'a+b'],
  ['a product', (z, a = Math.exp(z() / 2), b = 9 + z()) => ({ y: a * b, a, b }), 'a+b'],
  ['a ratio', (z, y = 9 + z(), b = Math.exp(z() / 2)) => ({ y, a: y * b, b }), 'a+b'],
])('%s is a leak', (_, makeRow, columns) => expect(leaksIn(makeRow)).toEqual([columns]));

test('a sum is found among more columns than rows', () => {
  expect(leaksIn((z, a = z(), b = z()) => ({ y: a + b, a, b }), { rows: 60, others: 200 })).toEqual(['a+b']);
});

test.each([
  ['a strong predictor', (z, a = z()) => ({ y: a + 0.04 * z(), a })],
  ['two strong predictors', (z, a = z(), b = z()) => ({ y: 3 * a + 2 * b + 0.05 * z(), a, b })],
  ['groups far apart', (z, k = Math.round(z())) => ({ y: 10 * k + z(), a: `group ${k}` })],
  ['one huge value in both', (z, huge = z() > 2.6) => ({ y: huge ? 1e9 : z(), a: huge ? 1e9 : z() })],
  ['a constant target', (z) => ({ y: 1, a: z() })],
  ['a smooth function', (z, a = z(), b = z()) => ({ y: Math.sin(a) + b * b, a, b }), { others: 0 }],
  ['a sum of all the inputs', (z, a = z(), b = z()) => ({ y: a + b, a, b }), { others: 0 }],
])('%s is no leak', (_, makeRow, shape) => expect(leaksIn(makeRow, shape)).toEqual([]));

test.each([14, 20, 40, 100])('300 unrelated columns never fit %i rows by luck', (rows) => {
  for (let seed = 0; seed < 10; seed++)
    expect(leaksIn((z) => ({ y: z() }), { rows, others: 300, seed })).toEqual([]);
});

test('a sum is found among 5,000 columns', () => {
  expect(leaksIn((z, a = z(), b = z()) => ({ y: a + b, a, b }), { rows: 200, others: 5000 })).toEqual([
    'a+b',
  ]);
});

const classLeaksIn = (makeRow, shape) => leaksIn(makeRow, { task: 'classification', ...shape });
const oneOf = (z, count) => Math.floor(1000 * Math.abs(z())) % count;

test.each([
  ['a name for each class', (z, y = oneOf(z, 5)) => ({ y, a: `kind ${y}` }), 'a'],
  ['a code for each class', (z, y = oneOf(z, 5)) => ({ y, a: (3 * y) % 5 }), 'a'],
  ['a finer status', (z, k = oneOf(z, 6)) => ({ y: k % 2, a: `status ${k}` }), 'a'],
  ['a flag for a class of 2%', (z, y = +(z() > 2.05)) => ({ y, a: y }), 'a'],
  ['a copy with a few slips', (z, y = oneOf(z, 2)) => ({ y, a: z() > 3 ? 1 - y : y }), 'a'],
  ['an amount that only one class has', (z, y = +(z() > 1)) => ({ y, a: y * Math.exp(2 * z()) }), 'a'],
  ['a score that was cut in two', (z, a = z()) => ({ y: +(a > 0.3), a }), 'a'],
  ['a score that was cut in its tail', (z, a = z()) => ({ y: +(a > 1.7), a }), 'a'],
  ['marks that were cut into grades', (z, a = oneOf(z, 12)) => ({ y: Math.floor(a / 4), a }), 'a'],
  ['a column for each class', (z, y = oneOf(z, 3)) => ({ y, a: +(y === 1), b: +(y === 2) }), 'a+b'],
])('for classes, %s is a leak', (_, makeRow, columns) => {
  for (let seed = 0; seed < 5; seed++) expect(classLeaksIn(makeRow, { rows: 1000, seed })).toEqual([columns]);
});

test.each([
  ['two classes 6 sds apart', (z, y = oneOf(z, 2)) => ({ y, a: 6 * y + z() })],
  ['five classes 10 sds apart', (z, y = oneOf(z, 5)) => ({ y, a: 10 * y + z() })],
  ['such classes, coarsely measured', (z, y = oneOf(z, 2)) => ({ y, a: Math.round(2 * (9 * y + z())) })],
  ['one class apart from the rest', (z, y = oneOf(z, 3)) => ({ y, a: +(y === 2), b: y + z() })],
  [
    'levels that are right 97% of the time',
    (z, y = oneOf(z, 2)) => ({ y, a: `smell ${z() > 1.5 ? oneOf(z, 2) : y}` }),
  ],
  ['a boundary in two inputs', (z, a = z(), b = z()) => ({ y: +(a > b), a, b })],
  ['a rare class among many levels', (z) => ({ y: +(z() > 2.3), a: `town ${oneOf(z, 60)}` })],
])('for classes, no leak is seen in %s', (_, makeRow) => {
  for (const rows of [150, 600])
    for (let seed = 0; seed < 10; seed++) expect(classLeaksIn(makeRow, { rows, seed })).toEqual([]);
});
