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

it('grows no deeper than asked, so stumps add up to an additive model', () => {
  const y = tabulate(x.rows, (i) => corner(rowOf(x, i)));
  const corners = matrixOf(4, 4, (i, j) => (j === 0 ? i % 2 : j === 2 ? i >> 1 : 0.5) * 1.6 - 0.8);
  const interaction = (depth) => {
    const [neither, first, second, both] = crossFitTrees(x, y, corners, random, { depth }).others;
    return both - first - second + neither;
  };
  expect(interaction(1)).toBeCloseTo(0, 9);
  expect(interaction(2)).toBeCloseTo(1, 1);
});

it.each(['identity', 'log'])('fits alike in any unit, and a response of zeros, under the %s link', (link) => {
  const y = tabulate(x.rows, (i) => 1 + corner(rowOf(x, i)));
  const inUnit = (unit) =>
    crossFitTrees(
      x,
      y.map((value) => value * unit),
      fresh,
      seededRandom(1),
      { link },
    ).others;
  for (const unit of [1e-30, 1e30])
    expect(
      misfit(
        fresh,
        inUnit(unit).map((value) => value / unit),
        (row) => 1 + corner(row),
      ),
    ).toBeLessThan(0.01);
  expect(mean(inUnit(0))).toBe(0);
});
