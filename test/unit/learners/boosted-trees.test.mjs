import { expect, it } from 'vitest';
import {
  crossFitTrees,
  fitBoostedTrees,
  predictBoostedTrees,
} from '../../../src/core/learners/trees/cross-fit';
import { tabulate } from '../../../src/core/numeric/buffers';
import { matrixOf, pickRows, rowOf, zeros } from '../../../src/core/numeric/matrix';
import { normal, seededRandom } from '../../../src/core/numeric/random';
import { mean, variance } from '../../../src/core/numeric/summary';

const random = seededRandom(2);
const [x, fresh] = [3000, 1000].map((rows) => matrixOf(rows, 4, () => 2 * random() - 1));
const corner = (row) => (row[0] > 0 && row[2] > 0.3 ? 1 : 0);
const misfit = (inputs, fitted, truth) =>
  mean(fitted.map((value, i) => (value - truth(rowOf(inputs, i))) ** 2));

it.each([
  ['identity', (row) => 2 * corner(row) + row[1], (m) => m + 0.5 * normal(random)],
  ['log', (row) => 0.5 + 3 * corner(row), (m) => m * normal(random) ** 2],
  ['logit', (row) => 0.2 + 0.7 * corner(row), (m) => +(random() < m)],
])('learns an interaction under the %s link', (link, truth, observe) => {
  const means = tabulate(x.rows, (i) => truth(rowOf(x, i)));
  const { heldOut, others } = crossFitTrees(x, means.map(observe), fresh, random, { link });
  expect(misfit(x, heldOut, truth)).toBeLessThan(0.25 * variance(means));
  expect(misfit(fresh, others, truth)).toBeLessThan(0.2 * variance(means));
});

it('stops early on pure noise', () => {
  const y = tabulate(x.rows, () => normal(random));
  expect(variance(crossFitTrees(x, y, fresh, random).others)).toBeLessThan(0.01);
});

it('predicts the mean where there are no columns', () => {
  const { others } = crossFitTrees(zeros(4, 0), Float64Array.of(1, 2, 3, 6), zeros(1, 0), random);
  expect(others[0]).toBeCloseTo(3, 12);
});

it('keeps a fit as plain data, which predicts a row alike in any batch', () => {
  const y = tabulate(x.rows, (i) => corner(rowOf(x, i)));
  const { model } = fitBoostedTrees(x, y, random);
  const all = predictBoostedTrees(model, fresh);
  expect(misfit(fresh, all, corner)).toBeLessThan(0.1 * variance(y));
  expect([...predictBoostedTrees(structuredClone(model), pickRows(fresh, [7, 3]))]).toEqual([all[7], all[3]]);
});
