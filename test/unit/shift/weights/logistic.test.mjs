import { describe, expect, it } from 'vitest';
import { matrixOf, pickColumns, rowOf } from '../../../../src/core/numeric/matrix';
import { times } from '../../../../src/core/numeric/products';
import { normal, seededRandom } from '../../../../src/core/numeric/random';
import { mean } from '../../../../src/core/numeric/summary';
import { testJointShift } from '../../../../src/core/shift/joint';
import { fitLogistic, logisticDesign } from '../../../../src/core/shift/weights/logistic';

const COLUMNS = 8;
const toMeanOne = (values) => values.map((value) => value / mean(values));

/** Standard normal training rows, and test rows that `move` changes in place. */
function sides(move, rows = 1000, seed = 1, columns = COLUMNS) {
  const random = seededRandom(seed);
  const [train, test] = [0, 1].map(() => matrixOf(rows, columns, () => normal(random)));
  for (let i = 0; i < rows; i++) move(rowOf(test, i));
  return { train, test };
}

const RHO = 0.6;
const correlate = (x) => (x[1] = RHO * x[0] + Math.sqrt(1 - RHO ** 2) * x[1]);

it.each([
  ['a moved mean', (x) => (x[2] += 0.7), (x) => 0.7 * x[2], COLUMNS],
  ['a narrower spread', (x) => (x[3] *= 0.6), (x) => (x[3] ** 2 * (1 - 1 / 0.36)) / 2, COLUMNS],
  [
    'a new correlation',
    correlate,
    (x) => (x[1] ** 2 - (x[1] - RHO * x[0]) ** 2 / (1 - RHO ** 2)) / 2,
    COLUMNS,
  ],
  [
    'a slight move in every column',
    (x) => x.forEach((_, j) => (x[j] += 0.12)),
    (x) => 0.12 * mean(x) * x.length,
    30,
  ],
])('recovers the ratio behind %s', (_, move, logRatio, columns) => {
  const x = sides(move, 2000, 1, columns);
  const model = fitLogistic(x);
  const scores = times(logisticDesign(model, pickColumns(x.train, model.features)), model.coefficients);
  const found = toMeanOne(scores.map(Math.exp));
  const truth = toMeanOne(found.map((_, i) => Math.exp(logRatio(rowOf(x.train, i)))));
  const error = (weights) => mean(truth.map((weight, i) => Math.abs(weight - weights[i])));
  expect(error(found)).toBeLessThan(0.5 * error(truth.map(() => 1)));
});

it('seldom finds a term, or a joint shift, where nothing moved', () => {
  const pairs = Array.from({ length: 40 }, (_, seed) => sides(() => {}, 200, seed));
  expect(mean(pairs.map((x) => +(fitLogistic(x).terms.length > 0)))).toBeLessThan(0.2);
  expect(pairs.filter((x) => testJointShift.run({ x, seed: 1 }).detected).length).toBeLessThan(2);
});

it('sees a shift that lies only in a correlation', () => {
  expect(testJointShift.run({ x: sides(correlate, 500), seed: 1 }).detected).toBe(true);
});

describe('a wide table', () => {
  const WIDE = 400;

  it('is screened down to the column that moved', () => {
    for (const move of [(x) => (x[317] += 0.6), (x) => (x[317] *= 0.5)])
      expect(fitLogistic(sides(move, 400, 1, WIDE)).features).toEqual([317]);
  });

  it('seldom gets a term where nothing moved', () => {
    const models = Array.from({ length: 20 }, (_, seed) => fitLogistic(sides(() => {}, 60, seed, WIDE)));
    expect(models.filter(({ terms }) => terms.length > 0).length).toBeLessThanOrEqual(2);
  });

  it('shows a shift too thin for any one column to pass the screening', () => {
    const x = sides((row) => row.forEach((_, j) => (row[j] += 0.06)), 500, 1, WIDE);
    expect(testJointShift.run({ x, seed: 1 }).detected).toBe(true);
  });
});
