import { expect, test } from 'vitest';
import { normal, seededRandom } from '../../../src/core/numeric/random';
import { mean } from '../../../src/core/numeric/summary';
import { compareRelation } from '../../../src/core/checks/relation/relation';
import { draws, scoredRowsOf } from '../../support/datasets.mjs';
import { classifiedRowsOf, drawClass, softmax } from './classified.mjs';

function compare(scored, context) {
  const [trainLoss, testLoss] = [scored.train, scored.test].map(({ loss }) =>
    mean(loss.filter(Number.isFinite)),
  );
  return compareRelation(scored, { trainLoss, testLoss, ...context });
}

/** The model is the line x₀ + x₁; `bend` adds a term that it misses on both sides. */
function simulate(
  seed,
  { move = 0, bend = 0, offset = 0, slope = 0, noise = 1, fanning = 0, rows = 500, labels = rows },
) {
  const random = seededRandom(seed, 'simulation');
  const row = (isTest) => {
    const x = draws(3, (j) => normal(random) + (isTest && j === 0 ? move : 0));
    const prediction = x[0] + x[1];
    const error = Math.exp(fanning * x[0]) * normal(random);
    const y = prediction + bend * (x[0] ** 2 - 1) + (isTest ? offset + slope * x[1] + noise * error : error);
    return { x, y, prediction, weight: Math.exp(move * x[0] - move ** 2 / 2) };
  };
  const sides = { train: draws(rows, () => row(false)), test: draws(labels, () => row(true)) };
  return compare(scoredRowsOf(sides), { shiftDetected: move !== 0, seed });
}

test.each([
  ['nothing', {}, 'none'],
  ['the inputs', { move: 1 }, 'inputs'],
  ['the inputs, under a wrong model', { move: 1.5, bend: 1 }, 'inputs'],
  ['the inputs, to where noise is larger', { move: 1.5, fanning: 0.6 }, 'inputs'],
  ['the mean', { offset: 0.5 }, 'relation'],
  ['a slope', { slope: 0.5 }, 'relation'],
  ['the noise', { noise: 1.5 }, 'relation'],
  ['the mean, seen in 15 labels', { offset: 3, labels: 15 }, 'relation'],
  ['the inputs and the mean', { move: 1, bend: 0.5, offset: 0.7 }, 'both'],
])('a move of %s gets its name', (_, change, cause) => {
  const causes = draws(20, (seed) => simulate(seed, change).cause);
  expect(causes.filter((found) => found === cause).length).toBeGreaterThanOrEqual(19);
});

test('D₁ is the divergence between the two relations', () => {
  const { d1, d2, table1 } = simulate(1, { offset: 1, noise: 1.5, rows: 2000 });
  expect(Math.abs(d1 - (Math.log(1 / 1.5) + (1.5 ** 2 + 1) / 2 - 0.5))).toBeLessThan(0.15);
  expect(d2).toBe(1);
  expect(table1).toEqual({ row: 'Functional relation change', biased: false, statement: 'B₁ = D₁' });
});

test('a wrong model under covariate shift is bounded by M·B₀', () => {
  const { d1, d2, table1, fromRelation } = simulate(1, { move: 1, bend: 1 });
  expect([d1, d2, fromRelation]).toEqual([0, 0, 0]);
  expect(table1).toEqual({ row: 'Covariate shift', biased: true, statement: 'B₁ ≤ M·B₀' });
});

test('the change in error is split between its two causes', () => {
  const { fromInputs, fromRelation } = simulate(1, { move: 1, fanning: 0.3, offset: 2, rows: 2000 });
  expect(Math.abs(fromRelation - 2 ** 2)).toBeLessThan(0.6);
  // The noise variance is exp(0.6·x₀), whose mean is exp(0.6·μ + 0.18) for x₀ ~ N(μ, 1).
  expect(Math.abs(fromInputs - (Math.exp(0.78) - Math.exp(0.18)))).toBeLessThan(0.5);
});

test('where the inputs did not shift, none of the change is theirs', () => {
  expect(simulate(1, {})).toMatchObject({ fromInputs: 0, fromRelation: 0 });
  const { fromInputs, fromRelation } = simulate(1, { offset: 2, rows: 2000 });
  expect(fromInputs).toBe(0);
  expect(Math.abs(fromRelation - 2 ** 2)).toBeLessThan(0.4);
});

test('nothing is claimed from a few labels, or without overlap', () => {
  expect(simulate(1, { offset: 5, labels: 4 })).toMatchObject({
    status: 'unavailable',
    changed: false,
    pValue: null,
  });
  expect(simulate(1, { move: 12, bend: 1 })).toMatchObject({
    status: 'unavailable',
    reason: expect.stringContaining('overlap'),
  });
});

const timesChanged = (count, result) => draws(count, result).filter(({ changed }) => changed).length;

test.each([
  ['the 40 easiest', 40, ({ x }) => x[0]],
  ['the 12 hardest', 12, ({ x }) => -x[0]],
  ['the 100 hardest', 100, ({ x }) => -x[0]],
  ['the 60 highest predictions', 60, ({ prediction }) => -prediction],
])('labels for only %s are no change', (_, labels, order) => {
  const changed = timesChanged(20, (seed) => {
    const random = seededRandom(seed);
    const row = (_, x = draws(3, () => normal(random)), prediction = x[1] + normal(random)) => ({
      x,
      prediction,
      y: 0.7 * prediction + Math.exp(0.7 * x[0]) * normal(random),
    });
    const test = draws(400, row)
      .sort((a, b) => order(a) - order(b))
      .map((one, i) => (i < labels ? one : { ...one, y: NaN }));
    return compare(scoredRowsOf({ train: draws(500, row), test }), { shiftDetected: false, seed });
  });
  expect(changed).toBeLessThanOrEqual(1);
});

/** Units of `size` rows share a part of their noise; copies share all of it, and their inputs. */
function clustered(seed, by, { size, units = 600 / size, offset = 0 }) {
  const random = seededRandom(seed);
  const z = () => normal(random);
  const [train, test] = [0, offset].map((level) =>
    draws(units, (_, shared = z(), x = [z(), z()]) =>
      draws(size, () =>
        by === 'repeat' ? { x, y: level + shared } : { x: [z(), z()], y: level + shared + z() },
      ),
    ).flat(),
  );
  const unitOf = Uint32Array.from(train, (_, i) => (by === 'time' ? i : Math.floor(i / size)));
  const folds = { by, unitOf, units: unitOf.at(-1) + 1 };
  return compare(
    { ...scoredRowsOf({ train, test }), folds },
    { shiftDetected: false, testGroups: unitOf, seed },
  );
}

test.each([
  ['repeat', 6],
  ['group', 20],
  ['time', 15],
])('rows that go together by %s count as one', (by, size) => {
  expect(timesChanged(60, (seed) => clustered(seed, by, { size }))).toBeLessThanOrEqual(3);
  expect(timesChanged(5, (seed) => clustered(seed, by, { size, offset: 2 }))).toBe(5);
});

test('many rows in a few groups are too few', () => {
  expect(clustered(1, 'group', { size: 100 }).reason).toMatch(/^With 6 training groups/);
});

/** The model is the training truth, a softmax of the inputs. In the test rows the first class gains `tilt`. */
function classify(seed, { classes, move = 0, tilt = 0, rows = 600 }) {
  const random = seededRandom(seed);
  const [train, test] = [0, 1].map((side) =>
    draws(rows, () => {
      const x = draws(classes, (j) => normal(random) + (j === 0 ? side * move : 0));
      const truth = softmax(x.map((value, j) => value + (j === 0 ? side * tilt : 0)));
      return {
        x,
        truth,
        scores: softmax(x),
        y: drawClass(truth, random),
        weight: Math.exp(move * x[0] - move ** 2 / 2),
      };
    }),
  );
  const divergences = test.map(({ truth, scores }) =>
    truth.reduce((total, q, k) => total + q * Math.log(q / scores[k]), 0),
  );
  return {
    ...compare(classifiedRowsOf({ train, test }), { shiftDetected: move !== 0, seed }),
    trueD1: mean(divergences),
  };
}

test.each([
  [2, {}, 'none'],
  [2, { move: 1.2 }, 'inputs'],
  [2, { tilt: 1 }, 'relation'],
  [4, { move: 1.2 }, 'inputs'],
  [4, { move: 0.8, tilt: -1.2 }, 'both'],
])('with %i classes, %j is named %s', (classes, change, cause) => {
  const causes = draws(12, (seed) => classify(seed, { classes, ...change }).cause);
  expect(causes.filter((found) => found === cause).length).toBeGreaterThanOrEqual(11);
});

test.each([2, 4])('D₁ of %i classes is the divergence between their probabilities', (classes) => {
  const { d1, trueD1 } = classify(1, { classes, tilt: 2, rows: 2000 });
  expect(Math.abs(d1 / trueD1 - 1)).toBeLessThan(0.25);
});

/** Twelve windows of 100 rows, in time order. `change` rewrites the rows of the last two. */
function inWindows(seed, change, wander = 0) {
  const random = seededRandom(seed, 'windows');
  const side = (isTest) => {
    const levels = draws(40, () => wander * normal(random));
    return draws(1200, (i) => {
      const x = draws(3, () => normal(random));
      const row = { x, prediction: x[0], y: x[0] + levels[Math.floor(i / 30)] + normal(random) };
      return isTest && i >= 1000 ? change(row) : row;
    });
  };
  const scored = scoredRowsOf({ train: side(false), test: side(true) });
  const folds = { by: 'time', unitOf: Uint32Array.from(draws(1200, (i) => i)), units: 1200 };
  const parts = draws(12, (w) => ({
    name: `month ${w + 1}`,
    test: Uint32Array.from(draws(100, (i) => 100 * w + i)),
  }));
  return compare({ ...scored, folds }, { shiftDetected: false, parts, seed });
}

test('a change in two windows is found there', () => {
  const noisier = (row) => ({ ...row, y: row.prediction + 2.5 * (row.y - row.prediction) });
  for (const seed of [1, 2, 3])
    expect(inWindows(seed, noisier)).toMatchObject({ changed: true, changedIn: ['month 11', 'month 12'] });
});

test('windows that wander as the training rows do are no change', () => {
  expect(timesChanged(12, (seed) => inWindows(seed, (row) => row, 0.6))).toBeLessThanOrEqual(1);
});

test('windows with no training rows like them are left open', () => {
  const moved = (row) => ({ ...row, x: row.x.with(2, 9) });
  expect(inWindows(1, moved)).toMatchObject({ changed: false, openIn: ['month 11', 'month 12'] });
});
