import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fromRows, matrixOf, rowOf, zeros } from '../../../../src/core/numeric/matrix';
import { normal, seededRandom } from '../../../../src/core/numeric/random';
import { maximum, mean } from '../../../../src/core/numeric/summary';
import { fitGaussian } from '../../../../src/core/shift/weights/gaussian';
import { largestGaussianRatio } from '../../../../src/core/shift/weights/gaussian-ratio';
import { fitKliep } from '../../../../src/core/shift/weights/kliep';
import { fitKmm } from '../../../../src/core/shift/weights/kmm';
import { fitUlsif } from '../../../../src/core/shift/weights/ulsif';
import { expectClose } from '../../../support/close.mjs';

const ESTIMATORS = { gaussian: fitGaussian, ulsif: fitUlsif, kliep: fitKliep, kmm: fitKmm };

/** Standard normal training rows, and test rows with these means and sds. */
function shiftedPair(rows, means, sds) {
  const random = seededRandom(1);
  return {
    train: matrixOf(rows, means.length, () => normal(random)),
    test: matrixOf(rows, means.length, (_, j) => means[j] + sds[j] * normal(random)),
  };
}

function trueLogRatios(x, means, sds) {
  return Float64Array.from({ length: x.rows }, (_, i) =>
    rowOf(x, i).reduce((total, v, j) => total + (v ** 2 - ((v - means[j]) / sds[j]) ** 2) / 2, 0),
  );
}

function toWeights(logRatios) {
  const top = maximum(logRatios);
  const ratios = logRatios.map((value) => Math.exp(value - top));
  const scale = mean(ratios);
  return ratios.map((ratio) => ratio / scale);
}

/** The mean absolute error of the weights, as a share of that of equal weights. */
function relativeError(logRatios, trueLogs) {
  const [weights, truth] = [logRatios, trueLogs].map(toWeights);
  return mean(truth.map((w, i) => Math.abs(w - weights[i]))) / mean(truth.map((w) => Math.abs(w - 1)));
}

function expectFinite(model, x) {
  for (const side of [x.train, x.test]) {
    const logRatios = model.logRatio(side);
    expect(logRatios.length).toBe(side.rows);
    expect(logRatios.every(Number.isFinite)).toBe(true);
  }
}

describe.each(Object.entries(ESTIMATORS))('%s weights', (_, fit) => {
  it.each([
    ['a moved mean', [0.8], [1]],
    ['a narrower spread', [0], [0.5]],
    ['a wider spread', [0], [1.4]],
    ['a shift in four dimensions', [0.6, -0.4, 0, 0], [0.8, 1, 0.7, 1]],
  ])('halve the error of equal weights under %s, at rows they never saw', (_, means, sds) => {
    const model = fit(shiftedPair(800, means, sds), 1);
    const random = seededRandom(2);
    const fresh = matrixOf(2000, means.length, () => normal(random));
    expect(relativeError(model.logRatio(fresh), trueLogRatios(fresh, means, sds))).toBeLessThan(0.5);
  });

  it('are near 1 for identical files and for unshifted ones', () => {
    const x = shiftedPair(300, [0, 0, 0], [1, 1, 1]);
    for (const test of [x.train, x.test]) {
      const weights = toWeights(fit({ train: x.train, test }, 1).logRatio(x.train));
      expectClose(weights, new Float64Array(300).fill(1), 0.1);
    }
  });

  it('follow a change in the shares of one-hot levels, beside a constant column', () => {
    const oneHot = (counts) =>
      fromRows(counts.flatMap((count, k) => Array(count).fill([0, 1, 2].map((j) => +(j === k)).concat(5))));
    const x = { train: oneHot([240, 120, 40]), test: oneHot([80, 120, 200]) };
    const truth = Float64Array.from({ length: 400 }, (_, i) => Math.log(i < 240 ? 1 / 3 : i < 360 ? 1 : 5));
    expect(relativeError(fit(x, 1).logRatio(x.train), truth)).toBeLessThan(0.5);
  });

  it('are equal, and say why, with no columns or one test row', () => {
    const { train } = shiftedPair(50, [0], [1]);
    const empty = fit({ train: zeros(50, 0), test: zeros(50, 0) }, 1);
    const single = fit({ train, test: fromRows([[3]]) }, 1);
    expectClose(empty.logRatio(zeros(50, 0)), new Float64Array(50));
    expectClose(single.logRatio(train), new Float64Array(50));
    expect([empty.tuning, single.tuning]).toEqual([
      expect.stringContaining('no inputs'),
      expect.stringContaining('too few rows'),
    ]);
  });

  it('stay finite with more columns than rows, and where the sides share nothing', () => {
    const wide = shiftedPair(30, Array(60).fill(1), Array(60).fill(1));
    const apart = { train: zeros(40, 2), test: matrixOf(40, 2, () => 1000) };
    for (const x of [wide, apart]) {
      const model = fit(x, 1);
      expectFinite(model, x);
      expect(mean(model.logRatio(x.test))).toBeGreaterThan(mean(model.logRatio(x.train)));
    }
  });

  it('stay finite on small tables of ties and outliers', () => {
    const cell = fc.constantFrom(0, 0, 0, 1, 1, -0.5, 40);
    const table = (cols) => fc.array(fc.array(cell, { minLength: cols, maxLength: cols }), { minLength: 8 });
    const pair = fc.integer({ min: 1, max: 4 }).chain((cols) => fc.tuple(table(cols), table(cols)));
    const holds = ([train, test], gap) => {
      const x = { train: fromRows(train), test: fromRows(test.map((row) => row.map((v) => v + gap))) };
      expectFinite(fit(x, 1), x);
    };
    fc.assert(fc.property(pair, fc.constantFrom(0, 3, 1e4), holds), { seed: 1, numRuns: 20 });
  });

  it('repeat with the seed', () => {
    const x = shiftedPair(80, [1.5], [1]);
    expect(fit(x, 7).logRatio(x.train)).toEqual(fit(x, 7).logRatio(x.train));
  });
});

describe('the largest Gaussian ratio', () => {
  it('is 2·exp(8/3) on the sinc problem', () => {
    expectClose(largestGaussianRatio({ mean: 1, sd: 0.5 }, { mean: 2, sd: 0.25 }), 28.783832, 1e-6);
  });

  it('is 1 for equal sides, and infinite unless the test side is narrower', () => {
    const train = { mean: 0, sd: 1 };
    const tests = [train, { mean: 0.1, sd: 1 }, { mean: 0, sd: 1.1 }];
    expect(tests.map((test) => largestGaussianRatio(train, test))).toEqual([1, Infinity, Infinity]);
  });

  it('is the peak of the fitted ratio in two correlated dimensions, and near the truth', () => {
    const x = shiftedPair(5000, [0.5, -0.3], [0.5, 0.6]);
    const mixed = (m) => matrixOf(m.rows, 2, (i, j) => m.data[2 * i] + 0.5 * j * m.data[2 * i + 1]);
    const model = fitGaussian({ train: mixed(x.train), test: mixed(x.test) }, 1);
    const grid = matrixOf(300 ** 2, 2, (i, j) => (j ? i % 300 : Math.floor(i / 300)) / 100 - 1.5);
    expectClose(Math.log(model.exactM), maximum(model.logRatio(grid)), 1e-3);
    const truth = (Math.exp(0.25 / 1.5) / 0.5) * (Math.exp(0.09 / 1.28) / 0.6);
    expectClose(model.exactM / truth, 1, 0.1);
  });

  it('is infinite for a fit whose test side is wider', () => {
    expect(fitGaussian(shiftedPair(1000, [0], [1.5]), 1).exactM).toBe(Infinity);
  });
});

it('Gaussian weights see a change that lies only in a correlation', () => {
  const { train, test } = shiftedPair(1000, [0, 0], [1, 1]);
  const tied = matrixOf(1000, 2, (i, j) =>
    j ? 0.6 * test.data[2 * i] + 0.8 * test.data[2 * i + 1] : test.data[2 * i],
  );
  const truth = Float64Array.from({ length: 1000 }, (_, i) => {
    const [a, b] = rowOf(train, i);
    return (b ** 2 - ((b - 0.6 * a) / 0.8) ** 2) / 2;
  });
  expect(relativeError(fitGaussian({ train, test: tied }, 1).logRatio(train), truth)).toBeLessThan(0.3);
});

it('Gaussian weights see a large shift although a few training outliers have huge ratios', () => {
  const x = shiftedPair(600, [8], [1]);
  x.train.data.fill(40, 0, 3);
  x.test.data.fill(80, 0, 3);
  const [nearTrain, nearTest] = fitGaussian(x, 1).logRatio(fromRows([[0], [8]]));
  expect(nearTest).toBeGreaterThan(nearTrain);
});
