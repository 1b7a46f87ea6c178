import { expect, test } from 'vitest';
import { normal, seededRandom } from '../../../src/core/numeric/random';
import { mean } from '../../../src/core/numeric/summary';
import { explainRise } from '../../../src/core/forecast/drivers';
import { draws, scoredRowsOf } from '../../support/datasets.mjs';

/** Each input of a test row is `moves[j]` of a standard normal. */
function drivers(moves, lossAt) {
  const random = seededRandom(1);
  const side = (isTest) =>
    draws(1000, () => {
      const x = moves.map((move) => (isTest && move ? move(normal(random)) : normal(random)));
      return { x, expectedLoss: lossAt(x) * Math.exp(0.1 * normal(random)) };
    });
  const evidence = scoredRowsOf({ train: side(false), test: side(true) });
  const columns = moves.map((move, j) => ({ name: `x${j}`, role: 'input', shifted: move !== null }));
  return explainRise({ scored: evidence, columns, trainLoss: mean(evidence.train.expectedLoss), seed: 1 });
}
const by = (amount) => (z) => z + amount;

test('a column that moved most but does not matter gets nothing', () => {
  const found = drivers([by(3), by(0.7), null], (x) => Math.exp(0.6 * x[1] + 0.5 * x[2]));
  expect(found.map(({ column }) => column)).toEqual(['x1']);
  expect(found[0].share).toBeGreaterThan(0.85);
});

test('two columns share the rise by how much each adds', () => {
  const found = drivers([by(1), by(1)], (x) => Math.exp(0.2 * x[0] + 0.6 * x[1]));
  expect(found.map(({ column }) => column)).toEqual(['x1', 'x0']);
  expect(found[0].share).toBeCloseTo(0.75, 1);
});

test('a wider spread can account for the rise', () => {
  expect(drivers([by(2), (z) => 2 * z], (x) => 1 + x[1] ** 2).map(({ column }) => column)).toEqual(['x1']);
});

test('with no rise there is nothing to explain', () => {
  expect(drivers([by(2), null], (x) => 1 + x[1] ** 2)).toEqual([]);
  expect(drivers([by(-1)], (x) => Math.exp(x[0]))).toEqual([]);
});
