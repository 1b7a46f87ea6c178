import { describe, expect, it } from 'vitest';
import { applyBlend, fitBlend, temperedWeights } from '../../../src/core/learners/blend';
import { retrainingOf } from '../../../src/core/learners/retraining';
import { fitStack } from '../../../src/core/learners/fit-stack';
import { applyStack } from '../../../src/core/learners/stacking';
import { indicesBetween, tabulate } from '../../../src/core/numeric/buffers';
import { matrixOf, rowOf } from '../../../src/core/numeric/matrix';
import { normal, seededRandom } from '../../../src/core/numeric/random';
import { effectiveRows, mean, sum } from '../../../src/core/numeric/summary';
import { expectClose } from '../../support/close.mjs';
import { draws } from '../../support/datasets.mjs';

const random = seededRandom(1, 'combining');
const z = () => normal(random);
const ROWS = 6000;
const ones = new Float64Array(ROWS).fill(1);

describe('the stack', () => {
  const members = draws(3, () => matrixOf(ROWS, 3, z));
  const labelsUnder = (stack) => {
    const chances = applyStack(stack, members);
    return tabulate(ROWS, (i) => {
      let left = random();
      return rowOf(chances, i).findIndex((chance) => (left -= chance) < 0);
    });
  };

  it('is a softmax', () => {
    const stack = { coefficients: [2], intercepts: [0, Math.log(3)] };
    expectClose(applyStack(stack, [matrixOf(1, 2, (_, k) => 1000 + (k * Math.log(2)) / 2)]).data, [
      1 / 7,
      6 / 7,
    ]);
  });

  it('recovers the coefficients and intercepts, and holds a harmful member at 0', () => {
    const found = fitStack(
      members,
      labelsUnder({ coefficients: [1.5, 0.5, -0.1], intercepts: [1, 0, -1] }),
      ones,
    );
    expectClose([...found.coefficients, ...found.intercepts], [1.5, 0.5, 0, 1, 0, -1], 0.1);
    expect(found.coefficients[2]).toBe(0);
  });

  it('fits hundreds of classes by the coefficients alone', () => {
    const [rows, classes] = [2000, 301];
    const many = draws(2, () => matrixOf(rows, classes, z));
    const chances = applyStack({ coefficients: [2, 1], intercepts: new Array(classes).fill(0) }, many);
    const labels = tabulate(rows, (i) => {
      let left = random();
      return rowOf(chances, i).findIndex((chance) => (left -= chance) < 0);
    });
    const { coefficients, intercepts } = fitStack(many, labels, ones.slice(0, rows));
    expectClose(coefficients, [2, 1], 0.1);
    expect(intercepts).toEqual(new Array(classes).fill(0));
  });

  it('follows the weights', () => {
    const [first, second] = [
      [2, 0, 0],
      [0, 2, 0],
    ].map((coefficients) => labelsUnder({ coefficients, intercepts: [0, 0, 0] }));
    const labels = first.map((label, i) => (i % 2 ? second[i] : label));
    expectClose(
      fitStack(
        members,
        labels,
        ones.map((_, i) => i % 2),
      ).coefficients,
      [0, 2, 0],
      0.15,
    );
  });

  it('stays finite with separable classes and one that has no row', () => {
    const stack = fitStack(
      [matrixOf(20, 3, (i, k) => Number(i % 2 === k))],
      tabulate(20, (i) => i % 2),
      ones.slice(0, 20),
    );
    expect([...stack.coefficients, ...stack.intercepts].every((value) => Math.abs(value) < 20)).toBe(true);
  });
});

describe('the blend', () => {
  const y = tabulate(ROWS, z);
  const members = {
    ridge: y.map((value) => value + z()),
    trees: y.map((value) => value + 2 * z()),
    variance: y.map(() => 0),
  };
  const blend = fitBlend(members, y, ones, false);

  it('weighs independent errors by their inverse variances', () => expectClose(blend.share, 4 / 5, 0.02));

  it('leans to the trees where the ridge is unsure, and stays above 0 if the target does', () => {
    const rows = {
      ridge: Float64Array.of(10, 10, -5),
      trees: Float64Array.of(0, 0, -1),
      variance: Float64Array.of(0, 1e4, 0),
    };
    expectClose(applyBlend({ ...blend, neverNegative: true }, rows), [8, 0, 0], 0.2);
  });

  it('takes the root of mild weights, and tempers those that rest on a few rows', () => {
    const mild = temperedWeights(Float64Array.of(1, 4, 4, 9));
    expectClose(mild, [0.5, 1, 1, 1.5]);
    expect(effectiveRows(temperedWeights(ones.map((_, i) => (i < 5 ? 1e9 : 1))))).toBeGreaterThan(ROWS / 2);
  });
});

describe('the gain from retraining', () => {
  /** Rows come in units of `size` copies; the reweighted fit's loss is `ratio` of the other's. */
  function trial(ratio, size, rows = 800) {
    const copies = (draw) =>
      Float64Array.from(draws(rows / size, draw).flatMap((value) => draws(size, () => value)));
    const [shared, own, other] = draws(3, () => copies(z));
    return retrainingOf({
      plain: shared.map((value, i) => (value + own[i] / 2) ** 2),
      reweighted: shared.map((value, i) => ratio * (value + other[i] / 2) ** 2),
      weights: copies(() => Math.exp(z() / 2)),
      unitOf: indicesBetween(0, rows).map((i) => i / size),
    });
  }

  it.each([1, 4])('has an interval that covers about 90%%, with units of %i rows', (size) => {
    const covered = draws(300, () => trial(0.8, size)).map(({ low, high }) =>
      Number(low < 0.2 && 0.2 < high),
    );
    expectClose(sum(covered) / 300, 0.9, 0.055);
  });

  it('says yes, no or cannot tell', () => {
    expect([trial(0.5, 1), trial(1.5, 1), trial(0.5, 100)].map(({ helps }) => helps)).toEqual([
      'yes',
      'no',
      'cannot-tell',
    ]);
    expect(mean(draws(100, () => Number(trial(1, 1).helps === 'yes')))).toBeLessThan(0.12);
  });
});
