import { expect, test } from 'vitest';
import { independentRows } from '../../../src/core/table/folds/folds';
import { combine, labelsToHalve, posteriorOf, quantileOf } from '../../../src/core/forecast/labels/combine';
import { designEffect } from '../../../src/core/forecast/forecast';
import { drawRows } from '../../../src/core/forecast/labels/label-draw';
import { allowanceFor } from '../../../src/core/forecast/range/plan';
import { priorDivergence } from '../../../src/core/forecast/classification/prior-weights';
import { mse } from '../../../src/core/metrics/squared-error';
import { tabulate } from '../../../src/core/numeric/buffers';
import { fromRows } from '../../../src/core/numeric/matrix';
import { normal, seededRandom } from '../../../src/core/numeric/random';
import { mean, sum } from '../../../src/core/numeric/summary';
import { draws } from '../../support/datasets.mjs';

test('the posterior of a mixture agrees with integration on a grid', () => {
  const [priors, seen] = [
    [
      { weight: 0.7, variance: 0.01 },
      { weight: 0.3, variance: 0.6 },
    ],
    { value: 0.4, variance: 0.05 },
  ];
  const density = (x, variance) => Math.exp((-x * x) / (2 * variance)) / Math.sqrt(variance);
  const grid = draws(8001, (i) => i / 1000 - 4);
  const mass = grid.map(
    (x) =>
      density(x - seen.value, seen.variance) *
      sum(priors.map(({ weight, variance }) => weight * density(x, variance))),
  );
  const [posterior, total] = [posteriorOf(priors, seen), sum(mass)];
  expect(sum(posterior.map((one) => one.weight * one.mean))).toBeCloseTo(
    sum(mass.map((value, i) => value * grid[i])) / total,
    6,
  );
  const top = quantileOf(posterior, 0.95);
  expect(sum(mass.filter((_, i) => grid[i] <= top)) / total).toBeCloseTo(0.95, 3);
});

test('the combined interval holds the truth nine times in ten, and misses by less than the labels alone', () => {
  const random = seededRandom(1);
  const [rows, labelled, sd, change] = [400, 40, 0.1, { sd: 0.8, chance: 0.5 }];
  const trials = draws(600, () => {
    const expected = tabulate(rows, () => Math.exp(0.5 * normal(random)));
    const factor = Math.exp(sd * normal(random) + (random() < 0.5) * change.sd * normal(random));
    const losses = expected.map((value) => factor * value * normal(random) ** 2);
    const [actual, own] = [losses, expected].map((values) => values.slice(0, labelled));
    const evidence = {
      actual,
      expected: own,
      variance: own.map((value) => 2 * value * value),
      weights: own.map(() => 1),
    };
    const counts = {
      share: labelled / rows,
      unlabelled: rows - labelled,
      observed: mean(actual),
      representative: true,
    };
    const forecast = { metric: mse, centre: Math.log(mean(expected)), badSd: sd, driftScale: 1 };
    return {
      truth: mean(losses),
      plain: mean(actual),
      ...combine(forecast, { ...evidence, ...counts }, change),
    };
  });
  const miss = (key) => mean(trials.map((trial) => Math.abs(Math.log(trial[key] / trial.truth))));
  expect(mean(trials.map(({ low, truth, high }) => +(low <= truth && truth <= high)))).toSatisfy(
    (share) => share > 0.86 && share < 0.94,
  );
  expect(miss('estimate')).toBeLessThan(0.9 * miss('plain'));
});

test('halving an interval takes four times the labels, and never more than are left', () => {
  expect(labelsToHalve(2, Math.sqrt(2 / 50), 50, 1e9)).toBe(150);
  expect(labelsToHalve(2, Math.sqrt(2 / 50), 50, 60)).toBe(10);
});

test('a row is drawn first as often as its share of the chances says', () => {
  const expectedLoss = Float64Array.of(0, 1, 1, 6);
  const firsts = draws(3000, (seed) => drawRows({ expectedLoss }, seed).order[0]);
  for (const [row, chance] of [
    [0, 0.3 / 4],
    [3, 0.3 / 4 + (0.7 * 6) / 8],
  ])
    expect(Math.abs(mean(firsts.map((first) => +(first === row))) - chance)).toBeLessThan(0.025);
});

test('four copies of each row have a design effect of 4', () => {
  const terms = tabulate(40, (i) => Math.sin(i >> 2));
  expect(
    designEffect(terms, { by: 'repeat', unitOf: Uint32Array.from(terms.keys(), (i) => i >> 2), units: 10 }),
  ).toBeCloseTo(4, 9);
  expect(designEffect(terms, independentRows(40))).toBe(1);
});

test('a backtest moves the allowance toward its own misses, and a random split gets none', () => {
  const novelty = { reasons: ['are later'], separation: 1, overlap: 'enough' };
  const sdWith = (value) =>
    allowanceFor(
      'regression',
      novelty,
      draws(5, () => ({ value, variance: 0.01 })),
    ).sd;
  const usual = allowanceFor('regression', novelty, []).sd;
  expect([sdWith(0.1) < usual, usual < sdWith(2), sdWith(2) < 2]).toEqual([true, true, true]);
  expect(allowanceFor('regression', { reasons: [], separation: 0.5 }, [])).toMatchObject({
    basis: 'none',
    bias: 0,
    sd: 0,
  });
});

test('the allowance grows as the files part, and most where they do not overlap', () => {
  const sds = [
    [0.5, 'enough'],
    [0.7, 'enough'],
    [1, 'little'],
    [1, 'none'],
  ].map(
    ([separation, overlap]) => allowanceFor('regression', { reasons: ['moved'], separation, overlap }, []).sd,
  );
  expect(sds).toEqual([0.3, 0.4, 0.5, 1.5].map((sd) => expect.closeTo(sd, 12)));
});

test('D₁ is the divergence of the corrected probabilities from the old', () => {
  // q = (0.5, 0.5) under ratios (0.5, 1.5) becomes (0.25, 0.75).
  expect(priorDivergence(fromRows([[0.25, 0.75]]), Float64Array.of(0.5, 1.5))).toBeCloseTo(
    0.25 * Math.log(0.5) + 0.75 * Math.log(1.5),
    12,
  );
});
