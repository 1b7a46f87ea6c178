// Groups, time, gaps, wild cells, several models and a few labels, from rows to report.
import { describe, expect, it } from 'vitest';
import { mean } from '../../../src/core/numeric/summary';
import { checkConditions } from '../../../src/core/report/fail-on';
import { leadOf } from '../../../src/core/report/terms';
import { StageCache } from '../../../src/core/runtime/cache';
import { simulate } from '../../support/simulate.mjs';

const factor = (a, b) => Math.max(a / b, b / a);
const mseOf = ({ report }) => leadOf(report, 'mse');
const codes = ({ report }) => report.findings.map(({ code }) => code);
const theirs = { prediction: 'own', model: 'ridge' };
const theirMse = (data) => data.mse(data.test.map(({ own }) => own));
const plane = (z) => {
  const [a, b] = [z(), z()];
  return { a, b, y: 3 * a + b / 2 + z() };
};

/** Draws anew for every `size` rows. */
function inRuns(size, draw) {
  let shared;
  return (z, i) => (shared = i % size === 0 ? draw(z) : shared);
}

describe('rows that are not independent', () => {
  it('holds out the copies of a row together', async () => {
    const copies = inRuns(4, plane);
    const data = simulate((z, isTest, i) => (isTest ? plane(z) : copies(z, i)), { rows: [600, 400] });
    const found = await data.analyze();
    expect(codes(found)).toContain('repeated-rows');
    expect(factor(mseOf(found).forecast.estimate, data.mse(found.rows.predictions.value))).toBeLessThan(1.4);
  });

  /** A patient's `marker` gives their level away in training alone, and the user's model has learned it. */
  const patient = inRuns(15, (z) => ({ marker: z(), age: z(), level: 3 * z() }));
  const patients = simulate((z, isTest, i) => {
    const [{ marker, age, level }, a] = [patient(z, i), z()];
    return {
      patient_id: `P${Math.floor(i / 15) + 100 * isTest}`,
      marker,
      age,
      a,
      own: a + (isTest ? (3 * z()) / 4 : level),
      y: a + level + z() / 2,
    };
  });

  it('forecasts new patients from held-out patients', async () => {
    const found = await patients.analyze({ ignore: ['own'] });
    expect(found.report.data.group).toBe('patient_id');
    expect(factor(mseOf(found).forecast.estimate, patients.mse(found.rows.predictions.value))).toBeLessThan(
      2,
    );
    expect(found.report.plan).toMatchObject({ basis: 'backtest', backtest: { by: 'group' } });
  });

  it('doubts predictions that were held out at random', async () => {
    const found = await patients.analyze({ prediction: 'own' });
    expect(mseOf(found).forecast.reliable).toBe(false);
    expect(found.report.verdict.nextSteps.map(({ text }) => text).join()).toContain('GroupKFold');
    expect(mseOf(found).forecast.estimate).toBeGreaterThan(3 * mseOf(found).train);
  });
});

it('plans for more where the training periods were themselves hard to forecast', async () => {
  const ratioWith = async (swing) => {
    const data = simulate((z, isTest, i) => {
      const [a, day] = [z(), i + 600 * isTest];
      return { day, a, own: a, y: a + z() * swing ** (Math.floor(day / 100) % 2) };
    });
    const { forecast } = mseOf(await data.analyze({ ...theirs, time: 'day' }));
    return forecast.planFor / forecast.estimate;
  };
  expect(await ratioWith(3)).toBeGreaterThan(1.5 * (await ratioWith(1)));
});

describe('cells that training never has', () => {
  const withCells = (change) =>
    simulate((z, isTest, i, row = plane(z)) => ({ ...row, ...(isTest && change(i)) }), { rows: [400, 200] });
  const forecastWith = async (change) => {
    const data = withCells(change);
    const found = await data.analyze();
    return { ...mseOf(found).forecast, truth: data.mse(found.rows.predictions.value) };
  };

  it.each([
    ['a', 60],
    ['b', 60],
    ['b', 2],
  ])('gaps in %s, %i of them, cost what it is worth', async (name, gaps) => {
    const { estimate, truth } = await forecastWith((i) => i < gaps && { [name]: '' });
    expect(factor(estimate, truth)).toBeLessThan(1.35);
  });

  it.each([1e15, -1e6])(
    'one of %d never lowers the forecast, and is allowed for or doubted',
    async (wild) => {
      const [clean, found] = [
        await forecastWith(() => ({})),
        await forecastWith((i) => i === 7 && { a: wild }),
      ];
      expect(found.estimate).toBeGreaterThan(0.99 * clean.estimate);
      expect(!found.reliable || (found.low <= found.truth && found.truth <= found.high)).toBe(true);
    },
  );
});

it('forecasts each metric from its own loss', async () => {
  const data = simulate(
    (z, isTest) => {
      const a = z() + 0.7 * isTest;
      return { a, own: Math.exp(3 + a / 2), y: Math.exp(3 + a / 2 + z() / 4) };
    },
    { rows: [1000, 1000] },
  );
  const { report } = await data.analyze(
    { ...theirs, metric: 'rmsle', target: 'y' },
    {},
    data.labelledSources,
  );
  for (const metric of ['mae', 'rmsle']) {
    const { forecast, observed } = leadOf(report, metric);
    expect(factor(forecast.estimate, observed.value)).toBeLessThan(1.1);
  }
});

it('ranks several models, and cannot tell two that are alike', async () => {
  const data = simulate((z, isTest) => {
    const a = z() + isTest;
    return { a, flat: Math.min(a, 0.3), good: a + z() / 20, twin: a + z() / 20, y: a + z() / 2 };
  });
  const { comparison, evaluations } = (await data.analyze({ prediction: ['flat', 'good', 'twin'] })).report;
  const standing = Object.fromEntries(comparison.models.map((one) => [one.model, one.standing]));
  expect(standing.flat).toBe('worse');
  expect([standing.good, standing.twin]).not.toContain('worse');
  for (const { model, estimate } of comparison.models)
    expect(estimate).toBe(
      evaluations.find((one) => one.model === model && one.metric === 'rmse').forecast.estimate,
    );
});

describe('a few labels', () => {
  const uneven = (rows) =>
    simulate((z, _, __, a = z()) => ({ a, own: a, y: a + Math.exp(a / 2) * z() }), { rows });
  const data = uneven([800, 500]);
  const cache = new StageCache();
  const labelling = (rows, from = data, context = { cache }) =>
    from.analyze(
      { ...theirs, enteredLabels: [...rows].map((row) => ({ row, label: String(from.truth[row]) })) },
      context,
    );
  const byA = [...data.test.keys()].sort((i, j) => data.test[i].a - data.test[j].a);

  it.each([
    ['easy', byA.slice(0, 40)],
    ['hard', byA.slice(-12)],
  ])('for only the %s rows mislead neither the verdict nor the gate', async (_, rows) => {
    const found = await labelling(rows);
    expect(codes(found)).toContain('unrepresentative-labels');
    expect(factor(mseOf(found).observed.value, theirMse(data))).toBeGreaterThan(2);
    expect(factor(mseOf(found).combined.estimate, theirMse(data))).toBeLessThan(1.4);
    expect(found.report.verdict.level).not.toBe('alert');
    expect(checkConditions(found.report, ['error-ratio=1.6'])[0].outcome).toBe('clear');
  });

  it('in the order suggested raise no alarm, and narrow the interval', async () => {
    const order = (await labelling([])).rows.labelOrder();
    const [few, many] = [await labelling(order.subarray(0, 10)), await labelling(order.subarray(0, 150))];
    const width = (found) => mseOf(found).combined.high / mseOf(found).combined.low;
    expect([few.report.verdict.level, few.report.labelling.representative]).toEqual(['ok', true]);
    expect(width(many)).toBeLessThan(width(few));
    expect(new Set(order).size).toBe(500);
  });

  it('all count where the test file is sampled', async () => {
    const large = uneven([800, 20_000]);
    const rows = Array.from({ length: 50 }, (_, k) => 400 * k);
    const found = await labelling(rows, large, {});
    expect(mseOf(found).observed).toEqual({
      rows: 50,
      value: expect.closeTo(mean(rows.map((row) => (large.truth[row] - large.test[row].own) ** 2)), 9),
    });
    expect(factor(mseOf(found).combined.estimate, theirMse(large))).toBeLessThan(1.3);
  });
});

it.each([
  ['scaled by 1e80', (y) => y * 1e80],
  ['scaled by 1e-120', (y) => y * 1e-120],
  ['with one cell of 1e300', (y, i) => (i === 5 ? 1e300 : y)],
])('names the line of a target %s, and still predicts', async (_, change) => {
  const { report, rows } = await simulate((z, __, i, row = plane(z)) => ({ ...row, y: change(row.y, i) }), {
    rows: [60, 30],
  }).analyze();
  expect(report.findings.filter(({ severity }) => severity === 'error')).toMatchObject([
    { code: 'target-size', file: 'train.csv', line: expect.any(Number) },
  ]);
  expect([report.verdict.level, report.error.status]).toEqual(['caution', 'unavailable']);
  expect(rows.predictions.value.filter(Number.isFinite)).toHaveLength(30);
});
