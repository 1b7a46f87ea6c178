import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { normal, seededRandom } from '../../../src/core/numeric/random';
import { compareNumbers } from '../../../src/core/shift/columns/compare-numbers';
import { testLevels } from '../../../src/core/shift/columns/level-test';
import { excessPValue, holm } from '../../../src/core/shift/columns/significance';
import { expectClose } from '../../support/close.mjs';
import { draws } from '../../support/datasets.mjs';

const ks = (train, test) =>
  compareNumbers.run({
    values: { train: Float64Array.from(train), test: Float64Array.from(test) },
    isDate: false,
    tested: true,
  }).valueTest;

function distanceBySorting(train, test) {
  const [a, b] = [train, test].map((values) =>
    Float64Array.from(values.filter((value) => !Number.isNaN(value))).sort(),
  );
  let [i, j, widest] = [0, 0, 0];
  for (const value of Float64Array.from([...a, ...b]).sort()) {
    while (a[i] <= value) i++;
    while (b[j] <= value) j++;
    widest = Math.max(widest, Math.abs(i / a.length - j / b.length));
  }
  return widest;
}

describe('the Kolmogorov-Smirnov test', () => {
  // From scipy.stats.ks_2samp(method='exact'). The last two are past our exact range.
  test.each([
    [10, 12, 1.2, 0.41666666666666674, 0.23373839782508513, 1e-9],
    [40, 25, 0.9, 0.32, 0.06774497468468825, 1e-9],
    [150, 200, 0.3, 0.18, 0.00686338571409676, 1e-9],
    [1000, 800, 0.15, 0.125, 1.6639917845863741e-6, 0.1],
    [3000, 5000, 0.09, 0.096, 1.7578342910455845e-15, 0.2],
  ])('agrees with SciPy at %i and %i rows', (n, m, offset, distance, pValue, tolerance) => {
    const found = ks(
      draws(n, (i) => 2 * Math.sin(1.7 * i)),
      draws(m, (i) => 2 * Math.sin(2.3 * i + 1) + offset),
    );
    expectClose(found.effect, distance);
    expectClose(Math.log(found.pValue), Math.log(pValue), tolerance);
  });

  test('finds the distance that a full sort does, for any values', () => {
    const value = fc.oneof(
      fc.integer({ min: -3, max: 3 }),
      fc.double({ min: -1e300, max: 1e300, noNaN: true }),
    );
    const side = fc
      .tuple(value, fc.array(fc.oneof(value, fc.constant(NaN)), { maxLength: 200, size: 'max' }))
      .map((all) => all.flat());
    fc.assert(
      fc.property(side, side, (a, b) => expectClose(ks(a, b).effect, distanceBySorting(a, b), 1e-12)),
      { seed: 1, numRuns: 300 },
    );
  });

  test.each([
    ['normal', (random) => normal(random)],
    ['skewed', (random) => Math.exp(3 * normal(random))],
    ['mostly zero', (random) => (random() < 0.8 ? 0 : random())],
    ['near 1e9', (random) => 1e9 + normal(random)],
  ])('is exact on 20,000 %s values', (name, draw) => {
    const random = seededRandom(1, name);
    const [train, test] = [20_000, 7000].map((rows) => draws(rows, () => draw(random)));
    expectClose(ks(train, test).effect, distanceBySorting(train, test), 1e-12);
  });
});

// From scipy.stats.fisher_exact(alternative='greater').
test.each([
  [8, 10, 1, 10, 0.002738747320790664],
  [30, 1000, 10, 800, 0.008363631563697843],
  [0, 50, 3, 43, 1],
  [5200, 1e6, 5000, 1e6, 0.024106636487761995],
])(
  "Fisher's test of %i in %i against %i in %i agrees with SciPy",
  (count, total, other, otherTotal, pValue) => {
    expectClose(excessPValue({ count, total }, { count: other, total: otherTotal }), pValue);
  },
);

test("Holm's correction steps down and never falls", () => {
  expectClose(holm([0.04, 0.01, 0.03, 0.5]), [0.09, 0.04, 0.09, 0.5]);
});

describe('the test of levels', () => {
  const levels = (train, test) => testLevels({ train: Int32Array.from(train), test: Int32Array.from(test) });

  test("is SciPy's chi-square where every level is common", () => {
    const { pValue, effect } = levels([120, 60, 20], [70, 50, 30]);
    expectClose([pValue, effect], [0.010514248692054105, 0.6 - 70 / 150]);
  });

  test.each([
    [10, 10, 4],
    [1000, 5, 20],
    [1000, 40, 100],
    [400, 400, 300],
    [200, 200, 5],
  ])('keeps its level with %i and %i rows in %i levels', (n, m, count) => {
    const random = seededRandom(n, `${m}`);
    const deal = (rows) => {
      const counts = new Int32Array(count);
      for (let i = 0; i < rows; i++) counts[Math.floor(count * random() ** 3)]++;
      return counts;
    };
    const pValues = draws(1000, () => levels(deal(n), deal(m)).pValue);
    expect(pValues.filter((p) => p < 0.05).length).toBeLessThan(65);
    expect(pValues.filter((p) => p < 0.002).length).toBeLessThan(7);
  });

  test('sees a shift that lies wholly in rare levels', () => {
    expect(levels([1000, 0], [10, 10]).pValue).toBeLessThan(1e-9);
    const disjoint = levels(
      draws(600, (k) => (k < 300 ? 3 : 0)),
      draws(600, (k) => (k < 300 ? 0 : 3)),
    );
    expect(disjoint.pValue).toBeLessThan(1e-9);
    expectClose(disjoint.effect, 1);
  });
});
