import { describe, expect, it } from 'vitest';
import { normalTail } from '../../../src/core/numeric/distributions';
import { mean } from '../../../src/core/numeric/summary';
import { leadOf } from '../../../src/core/report/terms';
import { draws } from '../../support/datasets.mjs';
import { expectValidReport } from '../../support/report-schema.mjs';
import { simulate } from '../../support/simulate.mjs';

const logistic = (score) => 1 / (1 + Math.exp(-score));
const chance = (z, share) => normalTail(z()) < share;
const quick = { prediction: 'p', model: 'ridge' };
const accuracyOf = ({ test }) => mean(test.map(({ p, y }) => +(p >= 0.5 === (y === 'yes'))));

/** The user's model ignores `b`, which matters and moves, so its own scores cannot show the fall. */
function movedInputs(z, isTest) {
  const [a, b] = [z(), z() + 1.8 * isTest];
  return { a, b, p: logistic(2 * a), y: chance(z, logistic(2 * a + 1.5 * b)) ? 'yes' : 'no' };
}

const newPriors = (before, after) => (z, isTest) => {
  const yes = chance(z, isTest ? after : before);
  const [a, b] = [z() + 2 * yes, z() + yes];
  return { a, b, p: logistic(2 * a - 2 + Math.log(before / (1 - before))), y: yes ? 'yes' : 'no' };
};

async function repeat(draw, count) {
  const runs = [];
  for (let seed = 0; seed < count; seed++) {
    const data = simulate(draw, { seed, rows: [700, 700] });
    runs.push({ data, ...(await data.analyze(quick)) });
  }
  return runs;
}

describe('where the inputs move', async () => {
  const runs = await repeat(movedInputs, 10);

  it('forecasts accuracy far better than training does, and holds it in the interval', () => {
    const miss = (figure) =>
      mean(runs.map(({ data, report }) => Math.abs(figure(leadOf(report)) - accuracyOf(data))));
    expect(miss(({ forecast }) => forecast.estimate)).toBeLessThan(0.5 * miss(({ train }) => train));
    const held = runs.filter(
      ({ data, report }, _, __, { low, high } = leadOf(report).forecast.ifUnchanged) =>
        low <= accuracyOf(data) && accuracyOf(data) <= high,
    );
    expect(held.length).toBeGreaterThanOrEqual(8);
  });

  it('does not call it a change of priors, and bounds the error rate', () => {
    expect(runs.filter(({ report }) => report.classes.priorShift)).toEqual([]);
    expect(runs.filter(({ data, report }) => !(report.classes.bound.upper >= 1 - accuracyOf(data)))).toEqual(
      [],
    );
  });

  it('gives curves and a confusion matrix that agree with the evaluations', () => {
    const { report } = runs[0];
    const { curves, confusion, threshold } = report.classes;
    expectValidReport(report);
    const point = curves.test.find((one) => one.threshold === threshold);
    for (const metric of ['accuracy', 'f1', 'recall', 'precision'])
      expect(point[metric]).toBeCloseTo(leadOf(report, metric).forecast.estimate, 9);
    expect(confusion.train[0][0] + confusion.train[1][1]).toBeCloseTo(leadOf(report).train, 9);
  });
});

describe('where the priors move', async () => {
  const runs = await repeat(newPriors(0.2, 0.5), 6);

  it('says so, and finds the new shares', () => {
    expect(runs.map(({ report }) => report.classes.priorShift)).not.toContain(false);
    const misses = runs.map(
      ({ data, report }) => report.classes.test[1].estimate - mean(data.truth.map((y) => +(y === 'yes'))),
    );
    expect(mean(misses.map(Math.abs))).toBeLessThan(0.03);
  });

  it('weights each training row by its class, and takes M and D₂ from the ratios', () => {
    const { report, rows } = runs[0];
    expect(new Set(rows.trainWeights).size).toBe(2);
    expect(mean(runs.map((run) => run.report.classes.bound.m))).toBeCloseTo(0.5 / 0.2, 0);
    expect(report.classes.bound.d2).toBe(1);
    expect(report.classes.bound.d1).toBeGreaterThan(0);
  });
});

it('does not mistake the shift of one dominant input for a change of priors', async () => {
  const dominant = (z, isTest, _, a = z() + 0.5 * isTest) => ({
    a,
    b: z(),
    p: logistic(1.5 * a),
    y: chance(z, logistic(1.5 * a)) ? 'yes' : 'no',
  });
  const runs = await repeat(dominant, 6);
  const outside = runs.filter(({ data, report }) => {
    const [{ low, high }, share] = [report.classes.test[1], mean(data.truth.map((y) => +(y === 'yes')))];
    return share < low || share > high;
  });
  expect(runs.filter(({ report }) => report.classes.priorShift).length).toBeLessThanOrEqual(1);
  expect(outside.length).toBeLessThanOrEqual(1);
});

it('does not lead with accuracy where 2% are positive', async () => {
  const { report } = await simulate(newPriors(0.02, 0.02), { rows: [1500, 500] }).analyze(quick);
  expect(report.lead.metric).toBe('f1');
  expect(report.verdict.sentences.join(' ')).toContain('accuracy says little');
});

it('never reads test labels for the forecast, and with all of them combines to the observed value', async () => {
  const data = simulate(movedInputs, { rows: [300, 300] });
  const blind = await data.analyze(quick);
  const { report } = await data.analyze({ ...quick, target: 'y' }, {}, data.labelledSources);
  expect(report.evaluations.map(({ forecast }) => forecast)).toEqual(
    blind.report.evaluations.map(({ forecast }) => forecast),
  );
  expect(leadOf(report).combined).toEqual({
    estimate: expect.closeTo(accuracyOf(data), 12),
    low: leadOf(report).observed.value,
    high: leadOf(report).observed.value,
    planFor: leadOf(report).observed.value,
  });
});

it('takes a hundred classes', async () => {
  const draw = (z, _, i) => ({
    a: (i % 10) + z() / 5,
    b: Math.floor((i % 100) / 10) + z() / 5,
    y: `class ${i % 100}`,
  });
  const { report, rows } = await simulate(draw, { rows: [1000, 200] }).analyze({ basis: 'gaussian' });
  const right = mean(
    draws(200, (i) => +(report.classes.names[rows.classes.predicted[i]] === `class ${i % 100}`)),
  );
  expect(report.classes.names).toHaveLength(100);
  expect(right).toBeGreaterThan(0.7);
  expect(Math.abs(leadOf(report).forecast.estimate - right)).toBeLessThan(0.06);
});

it("refuses a metric of the other task, and one that the user's column cannot give", async () => {
  const data = simulate((z) => ({ a: z(), said: z() > 0 ? 'yes' : 'no', y: z() > 0 ? 'yes' : 'no' }), {
    rows: [40, 40],
  });
  await expect(data.analyze({ metric: 'rmse' })).rejects.toThrow(/does not apply.*accuracy/);
  await expect(data.analyze({ metric: 'auc', prediction: 'said' })).rejects.toThrow(
    /needs scores.*`said` holds classes/,
  );
});

it('follows the shift of one score for three classes, and says why there is no forecast', async () => {
  const data = simulate((z, _, i) => ({ a: z(), score: z(), y: ['low', 'mid', 'high'][i % 3] }), {
    rows: [60, 60],
  });
  const { report } = await data.analyze({ prediction: 'score' });
  expect([report.task, report.data.prediction]).toEqual([null, 'score']);
  expect(report.verdict.sentences.at(-1)).toContain('`score` is one number, but `y` has 3 classes');
});
