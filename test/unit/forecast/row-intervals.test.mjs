import { describe, expect, test } from 'vitest';
import { matrixOf } from '../../../src/core/numeric/matrix';
import { mean } from '../../../src/core/numeric/summary';
import { conformalSets } from '../../../src/core/forecast/classification/class-sets';
import { conformalIntervals } from '../../../src/core/forecast/regression/row-intervals';
import { perSide } from '../../../src/core/sides';
import { weigh } from '../../support/weighted.mjs';

const rowIntervals = ({ dataset, sample, folds, weights, relevance }, { scores }, seed) =>
  conformalIntervals({
    sample,
    folds,
    seed,
    y: dataset.outcome.labels.train,
    prediction: perSide((side) => scores[side].data),
    weights: weights.values,
    unseenCost: relevance.unseenCost,
  });
const classSets = ({ dataset, folds, weights }, probabilities, given = weights.values) =>
  conformalSets({ labels: dataset.outcome.labels.train, folds, probabilities, weights: given });

/** Intervals about `predict(row)`, with each test row's target and inputs. */
async function intervals(draw, predict, options) {
  const run = await weigh(draw, { rows: [1000, 1500], ...options });
  const scores = perSide((side) => matrixOf(run[side].length, 1, (i) => predict(run[side][i])));
  const { lower, upper } = rowIntervals(run.weighted, { scores }, 1);
  return run.test.map((row, i) => ({ ...row, lower: lower[i], upper: upper[i] }));
}
const coverage = (rows) => mean(rows.map(({ y, lower, upper }) => Number(lower <= y && y <= upper)));
const width = (rows) => mean(rows.map(({ lower, upper }) => upper - lower));
const expectNear90 = (share) => expect(Math.abs(share - 0.9)).toBeLessThan(0.04);

describe('row intervals', () => {
  test('cover 90% after a shift towards noisier rows, and are wider there', async () => {
    const draw = (z, isTest) => {
      const a = z() + (isTest ? 0.8 : 0);
      return { a, y: a + Math.exp(0.5 * a) * z() };
    };
    const rows = await intervals(draw, ({ a }) => a);
    expectNear90(coverage(rows));
    expect(width(rows.filter(({ a }) => a > 1))).toBeGreaterThan(1.5 * width(rows.filter(({ a }) => a < 0)));
  });

  test('follow a skewed positive target', async () => {
    const draw = (z) => {
      const a = z();
      return { a, y: Math.exp(a + 0.6 * z()) };
    };
    const rows = await intervals(draw, ({ a }) => Math.exp(a));
    expectNear90(coverage(rows));
    // The true central interval is exp(a ± 1.645 × 0.6).
    expect(mean(rows.map(({ a, lower }) => Math.log(lower) - a))).toBeCloseTo(-0.99, 0.5);
    expect(mean(rows.map(({ a, upper }) => Math.log(upper) - a))).toBeCloseTo(0.99, 0.5);
  });

  test('stop at 0 for a target that is never negative', async () => {
    const draw = (z) => {
      const a = z();
      return { a, y: Math.max(0, a + z()) };
    };
    const rows = await intervals(draw, ({ a }) => a);
    expect(Math.min(...rows.map(({ lower }) => lower))).toBe(0);
    expect(coverage(rows)).toBeGreaterThan(0.87);
  });

  test('are wider just past the training range, and infinite far past it', async () => {
    const draw = (z, isTest, i) => {
      const a = (i % 100) / 100 + (isTest ? 0.7 : 0) + 0.001 * z();
      return { a, y: 3 * a + z() };
    };
    const rows = await intervals(draw, ({ a }) => 3 * a);
    const between = (low, high) => rows.filter(({ a }) => a > low && a < high);
    expect(width(between(1.15, 1.2))).toBeGreaterThan(1.3 * width(between(0.7, 0.9)));
    expect(width(between(0.7, 1.2))).toBeLessThan(8);
    expect(between(1.3, 2).every(({ upper }) => upper === Infinity)).toBe(true);
  });

  test('widen by what an unseen gap costs', async () => {
    const draw = (z, isTest, i) => {
      const a = z();
      return { a: isTest && i % 5 === 0 ? '' : a, b: z(), y: 3 * a + z() };
    };
    const rows = await intervals(draw, ({ a }) => 3 * a);
    expectNear90(coverage(rows.filter(({ a }) => a === '')));
    expectNear90(coverage(rows.filter(({ a }) => a !== '')));
  });

  test('count the copies of a row once', async () => {
    let row;
    const draw = (z, isTest, i) => (isTest || i % 20 === 0 ? (row = { a: z(), b: z(), y: z() }) : row);
    const { weighted } = await weigh(draw, { rows: [120, 50], weights: 'none' });
    const scores = { train: matrixOf(120, 1, () => 0), test: matrixOf(50, 1, () => 0) };
    const six = { by: 'repeat', units: 6, unitOf: Uint32Array.from({ length: 120 }, (_, i) => i / 20) };
    expect(rowIntervals({ ...weighted, folds: six }, { scores }, 1).upper[0]).toBe(Infinity);
    const many = await intervals(draw, () => 0, { rows: [4000, 1500] });
    expect(coverage(many)).toBeGreaterThan(0.86);
    expect(width(many)).toBeLessThan(4.5);
  });
});

test('sets of classes cover 90% after a shift towards harder rows, and are never empty', async () => {
  const chances = ({ a }) => {
    const odds = [1, Math.exp(2 * a), Math.exp(-2 * a)];
    return odds.map((one) => one / (odds[0] + odds[1] + odds[2]));
  };
  const draw = (z, isTest) => {
    const a = z() * (isTest ? 0.3 : 1.5);
    // The angle of two normal values is uniform.
    const [[first, second], u] = [chances({ a }), Math.atan2(z(), z()) / (2 * Math.PI) + 0.5];
    return { a, y: u < first ? 'c0' : u < first + second ? 'c1' : 'c2' };
  };
  const run = await weigh(draw, { rows: [2000, 2000] });
  const probabilities = perSide((side) => matrixOf(2000, 3, (i, k) => chances(run[side][i])[k]));
  const covered = (sets) => mean(run.truth.map((y, i) => sets[3 * i + Number(y[1])]));
  const sets = classSets(run.weighted, probabilities);
  expectNear90(covered(sets));
  expect(run.truth.every((_, i) => sets.subarray(3 * i, 3 * i + 3).includes(1))).toBe(true);
  // A test row that outweighs the training rows can rule no class out.
  const heavy = { train: new Float64Array(2000).fill(1), test: new Float64Array(2000).fill(300) };
  expect(sets.includes(0)).toBe(true);
  expect(classSets(run.weighted, probabilities, heavy).includes(0)).toBe(false);
});
