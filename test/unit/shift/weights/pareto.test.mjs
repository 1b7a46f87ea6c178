import fc from 'fast-check';
import { expect, it } from 'vitest';
import { tabulate } from '../../../../src/core/numeric/buffers';
import { seededRandom } from '../../../../src/core/numeric/random';
import { mean } from '../../../../src/core/numeric/summary';
import {
  largestValues,
  paretoLimit,
  paretoTailIndex,
  tailOf,
} from '../../../../src/core/shift/weights/pareto';
import { expectClose } from '../../../support/close.mjs';

const tailIndex = (weights) => paretoTailIndex(tailOf(weights));

it.each([-0.3, 0.2, 0.5, 0.9])('k̂ finds the shape %f of generalised Pareto draws', (shape) => {
  const random = seededRandom(1);
  const draw = () => tabulate(20_000, () => ((1 - random()) ** -shape - 1) / shape);
  expectClose(mean(tabulate(12, () => tailIndex(draw()))), shape, 0.06);
});

it('k̂ does not depend on the scale of the weights', () => {
  const random = seededRandom(2);
  const weights = tabulate(500, () => (1 - random()) ** -0.6);
  expectClose(tailIndex(weights.map((weight) => 1e-6 * weight)), tailIndex(weights));
});

it('k̂ is withheld for few weights and for tied ones', () => {
  expect(tailIndex(tabulate(20, (i) => i))).toBeNull();
  expect(tailIndex(tabulate(1000, (i) => i % 2))).toBeNull();
});

it('the limit rises with the rows, to 0.7', () => {
  expectClose([1, 100, 1000, 1e6].map(paretoLimit), [0, 0.5, 2 / 3, 0.7]);
});

it('the largest values are the end of the sorted vector', () => {
  const holds = (list, count) => {
    const values = Float64Array.from(list);
    expect(largestValues(values, count)).toEqual(values.toSorted().slice(-count));
  };
  fc.assert(fc.property(fc.array(fc.nat(30), { size: 'medium' }), fc.integer({ min: 1, max: 12 }), holds), {
    seed: 1,
  });
});

it.each([
  [100, 0.6, 0.4505071016822926],
  [1000, 0.3, 0.27526478356265294],
  [10_000, 0.85, 0.8058604675655681],
])("k̂ of %i Pareto quantiles equals that of ArviZ 0.23's psislw", (rows, shape, expected) => {
  expectClose(tailIndex(tabulate(rows, (i) => ((i + 1) / rows) ** -shape)), expected);
});
