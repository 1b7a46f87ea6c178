import { expect, test } from 'vitest';
import { findOversampling } from '../../../src/core/checks/oversampling';
import { normal, seededRandom } from '../../../src/core/numeric/random';
import { draws } from '../../support/datasets.mjs';

/** 40 rows of a rare class and 400 of a common one; `make(row, neighbour, random)` adds 360 rare ones. */
function check({ make, width = 4, seed = 1, rare = (row) => row, rareInTest = 150 }) {
  const random = seededRandom(seed);
  const rowsOf = (count, mean) => draws(count, () => draws(width, () => mean + normal(random)));
  const [few, many] = [rowsOf(make ? 40 : 400, 1).map(rare), rowsOf(400, 0)];
  const made = draws(make ? 360 : 0, (i) => {
    const row = few[i % few.length];
    const distance = (other) => Math.hypot(...other.map((value, j) => value - row[j]));
    return make(row, few.toSorted((a, b) => distance(a) - distance(b))[1 + ((i % 7) % 5)], random());
  });
  const rows = {
    train: [...many, ...few, ...made],
    test: [...rowsOf(300, 0), ...rowsOf(rareInTest, 1).map(rare)],
  };
  const cells = (side, j) => Float64Array.from(rows[side], (row) => +row[j].toFixed(3));
  return findOversampling.run({
    columns: draws(width, (j) => ({ train: cells('train', j), test: cells('test', j) })),
    labels: Float64Array.from(rows.train, (_, i) => Number(i >= 400)),
    classNames: ['no', 'yes'],
    seed: 0,
  })?.message;
}

test.each([4, 8, 30])('rows made between two others are found, among %i inputs', (width) => {
  const make = (row, neighbour, share) => row.map((value, j) => value + share * (neighbour[j] - value));
  expect(check({ make, width })).toMatch(/^The training rows of "yes" look oversampled.*SMOTE/);
});

test('so are copies within one class', () => {
  expect(check({ make: (row) => row })).toMatch(/"yes" look oversampled: about 100% have an exact copy/);
});

test.each([2, 3, 5, 12])('balanced classes of real rows are not, among %i inputs', (width) => {
  expect(draws(4, (seed) => check({ width, seed }))).toEqual(draws(4, () => undefined));
});

test('nor is a class that lies on a line in the test rows too', () => {
  expect(check({ rare: (row) => row.map(() => row[0]) })).toBeUndefined();
});

test('nor is a class on a grid, where rows line up and match by chance', () => {
  expect(
    check({ width: 3, rare: (row) => row.map((value) => Math.round(2 * value) / 2), rareInTest: 0 }),
  ).toBeUndefined();
});
