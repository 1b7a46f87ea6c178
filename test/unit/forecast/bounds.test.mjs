import fc from 'fast-check';
import { expect, it } from 'vitest';
import { tabulate } from '../../../src/core/numeric/buffers';
import { normal, seededRandom } from '../../../src/core/numeric/random';
import { mean, weightedMean } from '../../../src/core/numeric/summary';
import { boundLoss, chiSquareBound, worstShareMean } from '../../../src/core/forecast/bounds';
import { calibrate, conformalQuantile } from '../../../src/core/forecast/conformal';
import { fitBiasAndSpeed } from '../../../src/core/theory/generalization';
import { theorem2 } from '../../../src/core/theory/theorem-2';

const of = (...values) => Float64Array.from(values);
const bound = (losses, train, more = {}) =>
  boundLoss({
    losses,
    weights: { values: { train, test: of(1) }, ...more },
    forecastHigh: 0,
    obstacle: null,
  });

it('gives the three bounds of a case worked by hand', () => {
  const { m, bounds, upper, upperFrom } = bound(of(1, 2, 3, 10), of(0.5, 0.5, 1, 2));
  expect([m, upperFrom, bounds.largestWeight, bounds.worstShare]).toEqual([2, 'bound', 8, 6.5]);
  // The worst weights, 1 + (L − 4)·√(0.375/12.5), stay within [0, 2.04], so the cap of 2 hardly binds.
  expect(bounds.chiSquare).toSatisfy((value) => value <= 4 + Math.sqrt(12.5 * 0.375) && value > 6.13);
  expect(upper / bounds.chiSquare).toBeCloseTo(1 + (1.6449 * Math.sqrt(12.5 / 4)) / 4, 4);
});

it("says so where the figure is only the top of the forecast's interval", () => {
  const weights = { values: { train: of(1, 1), test: of(1) } };
  expect(boundLoss({ losses: of(1, 1), weights, forecastHigh: 3, obstacle: null })).toMatchObject({
    upper: 3,
    upperFrom: 'interval',
  });
});

it.each([
  [0.15, undefined],
  [0.22, expect.stringContaining('this is estimation noise')],
  [0.5, expect.stringContaining('an assumption is broken')],
])('reports G⁰ and M·G⁰ as they are beside a G¹ of %d', (g1, theoremNote) => {
  const terms = theorem2({ g: { train: 0.1, test: g1 }, gError: { train: 0.01, test: 0.02 } }, 2);
  expect(terms).toEqual({ g0: 0.1, g1, g1Upper: 0.2, g0Error: 0.01, g1Error: 0.02, theoremNote });
});

it('sharpens the χ² bound to what weights within [0, M] can reach', () => {
  // At best the weights are 2, 2/3, 2/3, 2/3, whose mean square of 4/3 is well under χ.
  expect(chiSquareBound(of(12, 0, 0, 0), 1.9, 2)).toBeCloseTo(6, 3);
  // Here they are 0, 1, 1, 2, where Cauchy-Schwarz would allow a negative first weight.
  expect(chiSquareBound(of(0, 10, 10, 11), 1.5, Infinity)).toBeCloseTo(10.5, 3);
});

it('counts the last loss of the worst share in part', () => {
  expect(worstShareMean(of(4, 1, 10, 2), 0.375)).toBeCloseTo((10 + 2) / 1.5, 12);
  expect(
    worstShareMean(
      tabulate(100_000, (i) => (i * 7919) % 100_000),
      0.01,
    ),
  ).toBeCloseTo(99_499.5, 6);
});

it('bounds the weighted loss, whatever the weights', () => {
  const positive = fc.double({ min: 0.001, max: 100, noNaN: true });
  fc.assert(
    fc.property(fc.array(fc.tuple(positive, positive), { minLength: 2 }), (rows) => {
      const [losses, raw] = [0, 1].map((k) => of(...rows.map((row) => row[k])));
      const { bounds } = bound(
        losses,
        raw.map((weight) => weight / mean(raw)),
      );
      for (const value of Object.values(bounds))
        expect(value * (1 + 1e-7)).toBeGreaterThan(weightedMean(losses, raw));
    }),
    { seed: 1 },
  );
});

it('says unbounded where the exact M is infinite', () => {
  expect(bound(of(1, 2), of(1, 1), { exactM: Infinity })).toMatchObject({
    status: 'unbounded',
    m: null,
  });
});

it('takes the conformal quantile with the new row at infinity', () => {
  const calibration = calibrate(
    tabulate(19, (i) => 19 - i),
    tabulate(19, () => 1),
  );
  expect([1, 2, 3].map((weight) => conformalQuantile(calibration, weight))).toEqual([18, 19, Infinity]);
});

it('covers 90% under a shift only when the scores are weighted', () => {
  const random = seededRandom(3);
  const scoreAt = (x) => Math.abs(normal(random)) * Math.exp(x / 2);
  const trials = Array.from({ length: 2000 }, () => {
    const x = tabulate(150, () => normal(random));
    const [scores, fresh] = [x.map(scoreAt), normal(random) + 0.8];
    const score = scoreAt(fresh);
    return [0.8, 0].map(
      (tilt) =>
        +(
          score <=
          conformalQuantile(
            calibrate(
              scores,
              x.map((value) => Math.exp(tilt * value)),
            ),
            Math.exp(tilt * fresh),
          )
        ),
    );
  });
  expect(mean(trials.map(([weighted]) => weighted))).toSatisfy((share) => share > 0.89 && share < 0.94);
  expect(mean(trials.map(([, plain]) => plain))).toBeLessThan(0.83);
});

it('recovers the bias and speed of an exact curve', () => {
  const sizes = [10, 40, 300];
  const { bias, speed } = fitBiasAndSpeed(
    sizes,
    sizes.map((n) => 0.3 + 7 / n),
  );
  expect(bias).toBeCloseTo(0.3, 10);
  expect(speed).toBeCloseTo(7, 10);
});
