import { expect, test } from 'vitest';
import { independentRows } from '../../../src/core/table/folds/folds';
import { combine, labelsToHalve } from '../../../src/core/forecast/labels/combine';
import { designEffect } from '../../../src/core/forecast/forecast';
import { drawRows } from '../../../src/core/forecast/labels/label-draw';
import { CHANCES, driftOf } from '../../../src/core/forecast/range/drift';
import SHAPES from '../../../src/core/forecast/range/drift.json';
import { priorDivergence } from '../../../src/core/forecast/classification/prior-weights';
import { accuracy } from '../../../src/core/metrics/accuracy';
import { mse } from '../../../src/core/metrics/squared-error';
import { tabulate } from '../../../src/core/numeric/buffers';
import { fromRows } from '../../../src/core/numeric/matrix';
import { normal, seededRandom } from '../../../src/core/numeric/random';
import { mean } from '../../../src/core/numeric/summary';
import { drawFrom } from '../../support/mixtures.mjs';
import { draws } from '../../support/datasets.mjs';

test('the combined interval holds the truth nine times in ten, and misses by less than the labels alone', () => {
  const random = seededRandom(1);
  const [rows, labelled, sd, change] = [400, 40, 0.1, driftOf(SHAPES.regression, CHANCES.shifted)];
  const trials = draws(600, () => {
    const expected = tabulate(rows, () => Math.exp(0.5 * normal(random)));
    const factor = Math.exp(sd * normal(random) + drawFrom(change, random));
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

test('a label that says next to nothing leaves the estimate where the forecast put it', () => {
  const one = (value) => Float64Array.of(value);
  const evidence = {
    actual: one(0.8),
    expected: one(0.8),
    variance: one(1e4),
    weights: one(1),
    observed: 0.8,
    centreOnLabelled: 0.8,
  };
  const forecast = {
    metric: accuracy,
    centre: 0.8,
    badSd: 0.01,
    driftScale: 0.4,
    toMetric: (value) => value,
  };
  const counts = { share: 1e-9, unlabelled: 1e9, representative: true };
  const { estimate, low, high } = combine(
    forecast,
    { ...evidence, ...counts },
    driftOf(SHAPES.classification, CHANCES.shifted),
  );
  expect(estimate).toBeCloseTo(0.8, 3);
  expect(0.8 - low).toBeGreaterThan(2 * (high - 0.8));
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

test('D₁ is the divergence of the corrected probabilities from the old', () => {
  // q = (0.5, 0.5) under ratios (0.5, 1.5) becomes (0.25, 0.75).
  expect(priorDivergence(fromRows([[0.25, 0.75]]), Float64Array.of(0.5, 1.5))).toBeCloseTo(
    0.25 * Math.log(0.5) + 0.75 * Math.log(1.5),
    12,
  );
});
