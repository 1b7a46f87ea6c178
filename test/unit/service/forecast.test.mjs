import { describe, expect, it } from 'vitest';
import { mean } from '../../../src/core/numeric/summary';
import { curved, simulate } from '../../support/simulate.mjs';

const logRatio = (a, b) => Math.abs(Math.log(a / b));
const linear = { basis: 'linear' };

describe('over repeated draws of a shifted problem', async () => {
  const runs = [];
  for (let seed = 0; seed < 20; seed++) {
    const data = simulate(curved, { seed, rows: [500, 500] });
    const { report, rows } = await data.analyze({ basis: 'spline' });
    const { value } = rows.predictions;
    const { lower, upper } = rows.predictions.intervals();
    const covered = mean(data.truth.map((y, i) => +(lower[i] <= y && y <= upper[i])));
    const mae = mean(data.truth.map((y, i) => Math.abs(y - value[i])));
    runs.push({ ...report, truth: data.mse(value), covered, mae });
  }

  it('forecasts the error much better than the training error does', () => {
    const miss = (estimate) => mean(runs.map((run) => logRatio(estimate(run.error), run.truth)));
    expect(miss(({ test }) => test.estimate)).toBeLessThan(0.5 * miss(({ train }) => train));
    expect(mean(runs.map(({ error, mae }) => logRatio(error.mae.test, mae)))).toBeLessThan(0.1);
  });

  it('holds the truth in its interval, under its bound, and nine rows in ten in theirs', () => {
    expect(
      mean(
        runs.map(
          ({ error: { test }, truth }) => +(test.ifUnchanged.low <= truth && truth <= test.ifUnchanged.high),
        ),
      ),
    ).toBeGreaterThanOrEqual(0.8);
    expect(runs.filter(({ bound, truth }) => !(bound.mseUpper >= truth))).toEqual([]);
    expect(mean(runs.map(({ covered }) => covered))).toSatisfy((share) => share > 0.88 && share < 0.93);
  });
});

it("sees a user's model go wrong where the test rows are", async () => {
  const data = simulate((z, isTest) => {
    const [a, b] = [z() + Number(isTest), z()];
    return { a, b, held: a + b, y: a + b + Math.max(0, a) ** 2 + 0.3 * z() };
  });
  const { error, model } = (await data.analyze({ prediction: 'held' })).report;
  const truth = data.mse(data.test.map(({ held }) => held));
  expect([model, error.model]).toEqual([null, 'prediction']);
  expect(error.train).toBeCloseTo(mean(data.train.map(({ y, held }) => (y - held) ** 2)), 9);
  expect(logRatio(error.test.estimate, truth)).toBeLessThan(0.25 * logRatio(error.train, truth));
});

it('never reads test labels for the model or the forecast', async () => {
  const data = simulate(curved, { rows: [200, 200] });
  const blind = await data.analyze();
  const { report, rows } = await data.analyze({ target: 'y' }, {}, data.labelledSources);
  expect(report.error.test).toEqual(blind.report.error.test);
  expect(rows.predictions.value).toEqual(blind.rows.predictions.value);
  expect(rows.predictions.intervals()).toEqual(blind.rows.predictions.intervals());
  expect(report.error.observed).toBeCloseTo(data.mse(rows.predictions.value), 9);
});

it.each([
  [3, true],
  [0, false],
])('with a late jump of %i in the relation, calls the last block worse: %s', async (jump, worse) => {
  const data = simulate((z, isTest, i) => {
    const day = new Date(Date.UTC(2020, 0, i + (isTest ? 600 : 0))).toISOString().slice(0, 10);
    const a = z();
    return { day, a, y: a + z() + (i >= 480 ? jump : 0) };
  });
  expect((await data.analyze(linear)).report.error.lastBlock.worse).toBe(worse);
});

describe('the learning curve', () => {
  const plane = (inputs) => (z) => {
    const x = Array.from({ length: inputs }, z);
    return {
      ...Object.fromEntries(x.map((value, j) => [`x${j}`, value])),
      y: 3 * mean(x) * Math.sqrt(inputs) + z(),
    };
  };

  it('has no bias and a speed near p/2 where the model holds the truth', async () => {
    const { learningCurve } = (
      await simulate(plane(5), { rows: [3200, 500] }).analyze({ ...linear, noiseSd: 1 })
    ).report;
    expect(learningCurve.train.bias).toBeLessThan(0.03);
    expect(learningCurve.train.speed).toSatisfy((speed) => speed > 2 && speed < 4.5);
    expect(learningCurve.advice).toContain('hardly help');
  });

  it('asks for more rows where they are few for the inputs', async () => {
    const { learningCurve } = (await simulate(plane(25), { rows: [120, 100] }).analyze(linear)).report;
    expect(learningCurve.advice).toContain('would help');
  });
});
