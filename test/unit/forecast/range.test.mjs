import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CHANCES, driftOf, rootMeanSquare } from '../../../src/core/forecast/range/drift';
import SHAPES from '../../../src/core/forecast/range/drift.json';
import { posteriorOf, quantileOf } from '../../../src/core/forecast/range/mixture';
import { driftFor } from '../../../src/core/forecast/range/plan';
import { forecastRange, rangeOf } from '../../../src/core/forecast/range/range';
import { METRIC_BY_ID } from '../../../src/core/metrics/catalog';
import { normal, seededRandom } from '../../../src/core/numeric/random';
import { mean, sum } from '../../../src/core/numeric/summary';
import { draws } from '../../support/datasets.mjs';
import { drawFrom } from '../../support/mixtures.mjs';

test('the posterior of a mixture agrees with integration on a grid', () => {
  const prior = [
    { weight: 0.7, mean: -0.1, variance: 0.01 },
    { weight: 0.3, mean: 0.8, variance: 0.6 },
  ];
  const seen = { value: 0.4, variance: 0.05 };
  const density = (x, variance) => Math.exp((-x * x) / (2 * variance)) / Math.sqrt(variance);
  const grid = draws(8001, (i) => i / 1000 - 4);
  const mass = grid.map(
    (x) =>
      density(x - seen.value, seen.variance) *
      sum(prior.map((part) => part.weight * density(x - part.mean, part.variance))),
  );
  const [posterior, total] = [posteriorOf(prior, seen), sum(mass)];
  expect(sum(posterior.map((one) => one.weight * one.mean))).toBeCloseTo(
    sum(mass.map((value, i) => value * grid[i])) / total,
    6,
  );
  const top = quantileOf(posterior, 0.95);
  expect(sum(mass.filter((_, i) => grid[i] <= top)) / total).toBeCloseTo(0.95, 2);
});

test.each(['none', 'shifted', 'flawed'])(
  'the range and planFor hold nine draws in ten, with the chances for %s',
  (kind) => {
    const [random, drift] = [seededRandom(1), driftOf(SHAPES.regression, CHANCES[kind])];
    const { good, bad, planFor } = rangeOf({ sd: 0.1, badSd: 0.1, driftScale: 0.5 }, drift);
    const misses = draws(20_000, () => 0.1 * normal(random) + 0.5 * drawFrom(drift, random));
    expect(Math.abs(mean(misses.map((miss) => +(good <= miss && miss <= bad))) - 0.9)).toBeLessThan(0.008);
    expect(Math.abs(mean(misses.map((miss) => +(miss <= planFor))) - 0.9)).toBeLessThan(0.008);
  },
);

test('the range holds the estimate, the conditional interval and planFor, which lies on the bad side', () => {
  const size = fc.double({ min: 1e-4, max: 2, noNaN: true });
  const [metrics, kinds] = [
    fc.constantFrom('mse', 'accuracy', 'log-loss'),
    fc.constantFrom(...Object.keys(CHANCES)),
  ];
  fc.assert(
    fc.property(metrics, kinds, size, size, size, (id, kind, sd, tail, driftScale) => {
      const metric = METRIC_BY_ID[id];
      const forecast = {
        metric,
        centre: 0.5,
        sd,
        badSd: Math.hypot(sd, tail),
        driftScale,
        toMetric: (value) => value,
      };
      const { estimate, low, high, planFor, ifUnchanged } = forecastRange(
        forecast,
        driftOf(SHAPES[metric.task], CHANCES[kind]),
      );
      const ends = [low, ifUnchanged.low, estimate, ifUnchanged.high, high];
      expect(ends).toEqual(ends.toSorted((a, b) => a - b));
      expect(
        metric.better === 'lower'
          ? estimate < planFor && planFor <= high
          : low <= planFor && planFor < estimate,
      ).toBe(true);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('a random split and quiet later dates get next to no drift, and a loud backtest gets more than usual', () => {
  const blocks = (value) => draws(5, () => ({ value, variance: 0.01 }));
  const size = (reasons, onlyLater, misses, doubts = []) =>
    rootMeanSquare(driftFor('regression', { reasons, onlyLater }, misses, doubts).drift);
  const [split, usual] = [size([], false, []), size(['moved'], false, [])];
  expect(split).toBeLessThan(0.3 * usual);
  expect(size(['later'], true, blocks(0.1))).toBe(split);
  for (const same of [
    size(['later'], true, []),
    size(['later'], true, blocks(0.4)),
    size(['moved'], false, blocks(0.1)),
  ])
    expect(same).toBe(usual);
  expect(size(['later'], true, blocks(2))).toBeGreaterThan(1.5 * usual);
  expect(size([], false, [], [{ kind: 'in-sample' }])).toBeGreaterThan(2 * usual);
});
