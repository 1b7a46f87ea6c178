import { describe, expect, test } from 'vitest';
import { fromRows } from '../../../src/core/numeric/matrix';
import { normal, seededRandom } from '../../../src/core/numeric/random';
import { dot, mean } from '../../../src/core/numeric/summary';
import { checkInSample } from '../../../src/core/checks/predictions/in-sample';
import { draws, scoredRowsOf } from '../../support/datasets.mjs';
import { classifiedRowsOf, drawClass, softmax } from './classified.mjs';

const check = (scored, own, context) =>
  checkInSample(scored, { ownScores: fromRows(own), name: 'p', column: 'p', seed: 0, ...context });

/** The truth is 2x₀ + hidden + noise, so that the inputs alone leave an MSE of 1.25. */
function timesFlagged(fit) {
  const flags = draws(10, (seed) => {
    const random = seededRandom(seed);
    const row = () => {
      const [x, hidden] = [draws(3, () => normal(random)), normal(random)];
      return { x, hidden, y: 2 * x[0] + hidden + 0.5 * normal(random) };
    };
    const [train, test] = [draws(400, row), draws(400, row)];
    const predict = fit(train);
    const predicted = (rows) => rows.map((one) => ({ ...one, prediction: predict(one) }));
    const scored = scoredRowsOf({ train: predicted(train), test: predicted(test) });
    return check(
      scored,
      train.map(({ x }) => [2 * x[0]]),
      { seed },
    );
  });
  return flags.flat().filter(({ code }) => code === 'in-sample-predictions').length;
}

function leastSquares(rows) {
  const [xs, ys] = [rows.map(({ x }) => x[0]), rows.map(({ y }) => y)];
  const [xMean, yMean] = [mean(xs), mean(ys)];
  const centred = xs.map((value) => value - xMean);
  const slope = dot(centred, ys) / dot(centred, centred);
  return ({ x }) => yMean + slope * (x[0] - xMean);
}

/** Keeps a share of each training row's own residual, as a bagged tree keeps 63%. */
const remembering = (share) => (train) => (row) =>
  2 * row.x[0] + (train.includes(row) ? share * (row.y - 2 * row.x[0]) : 0);

function crossValidated(train) {
  const folds = draws(5, (fold) => leastSquares(train.filter((_, i) => i % 5 !== fold)));
  return (row) => folds[Math.max(0, train.indexOf(row)) % 5](row);
}

test.each([
  ['a nearest neighbour', remembering(1)],
  ['a forest', remembering(0.63)],
  ['boosted trees', remembering(0.3)],
  ['least squares', leastSquares],
])('%s fitted in sample is caught', (_, fit) => expect(timesFlagged(fit)).toBe(10));

test.each([
  ['the true mean', remembering(0)],
  ['cross-validated least squares', crossValidated],
  ['a far better model, with an input that we lack', () => (row) => 2 * row.x[0] + row.hidden],
  ['such a model, shrunk', () => (row) => 2 * row.x[0] + 0.85 * row.hidden],
])('%s is trusted', (_, fit) => expect(timesFlagged(fit)).toBe(0));

/** How often in ten draws the rows from `draw(z, isTest, i)` are flagged; `own` is our prediction. */
function timesFlaggedOn(draw, { folds, ...context } = {}) {
  return draws(10, (seed) => {
    const random = seededRandom(seed);
    const [train, test] = [false, true].map((isTest) =>
      draws(400, (i) => draw(() => normal(random), isTest, i)),
    );
    const scored = scoredRowsOf({ train, test });
    return check(
      { ...scored, folds: folds ?? scored.folds },
      train.map(({ own }) => [own]),
      { seed, ...context },
    );
  }).flat().length;
}

test('an input that we lack may explain nearly everything', () => {
  const draw = (z, _, i, x = z(), hidden = 20 * z()) => ({
    x: [x],
    y: x + hidden + z(),
    prediction: x + hidden,
    own: x,
  });
  expect(timesFlaggedOn(draw)).toBe(0);
});

test('an input that is absent from the test file may be missing from the test predictions too', () => {
  const draw = (z, isTest, i, x = z(), hidden = 20 * z()) => ({
    x: [x],
    y: x + hidden + z(),
    prediction: isTest ? x : x + hidden,
    own: x,
  });
  expect(timesFlaggedOn(draw, { inputAbsent: true })).toBe(0);
});

test.each(['group', 'time'])('our larger error under folds by %s is no sign', (by) => {
  // Each patient has one value, which a model that was held out at random gives back from the patient's other rows.
  const draw = (z, isTest, i, patient = Math.floor(i / 10) + (isTest ? 40 : 0)) => {
    const y = by === 'group' ? Math.sin(7 * patient) : patient;
    return { x: [patient, z()], y, prediction: isTest ? 0 : y, own: 0 };
  };
  const unitOf = Uint32Array.from({ length: 400 }, (_, i) => (by === 'group' ? Math.floor(i / 10) : i));
  expect(timesFlaggedOn(draw, { folds: { by, unitOf, units: unitOf[399] + 1 } })).toBe(0);
});

/** `scoresOf(row, isTest, random)` is the user's classifier. Ours knows x but not the hidden input. */
function timesClassifierFlagged(classes, scoresOf) {
  return draws(5, (seed) => {
    const random = seededRandom(seed);
    const [train, test] = [false, true].map((isTest) =>
      draws(600, () => {
        const x = draws(classes, () => normal(random));
        const own = softmax(x.map((value) => 1.5 * value));
        const truth = softmax(x.map((value) => 2 * value + 1.5 * normal(random)));
        const row = { x, own, truth, y: drawClass(truth, random) };
        return { ...row, scores: scoresOf(row, isTest, random) };
      }),
    );
    return check(
      classifiedRowsOf({ train, test }),
      train.map(({ own }) => own),
      { seed },
    );
  }).flat().length;
}

const keeping =
  (share) =>
  ({ own, y }, isTest) =>
    own.map((chance, k) => (isTest ? chance : chance + share * ((k === y) - chance)));
const oneHot = (chances, y) => chances.map((_, k) => Number(k === y));

describe.each([2, 4])('with %i classes', (classes) => {
  test.each([
    ['a nearest neighbour', ({ own, y }, isTest, random) => oneHot(own, isTest ? drawClass(own, random) : y)],
    ['a forest', keeping(0.63)],
    ['boosted trees', keeping(0.35)],
  ])('%s fitted in sample is caught', (_, scoresOf) =>
    expect(timesClassifierFlagged(classes, scoresOf)).toBe(5),
  );

  test.each([
    ['a model like ours', ({ own }) => own],
    ['a far better model', ({ truth }) => truth],
    ['such a model, too unsure', ({ truth }) => softmax(truth.map((chance) => 0.6 * Math.log(chance)))],
    ['its classes alone', ({ truth }) => oneHot(truth, truth.indexOf(Math.max(...truth)))],
  ])('%s is trusted', (_, scoresOf) => expect(timesClassifierFlagged(classes, scoresOf)).toBe(0));
});
