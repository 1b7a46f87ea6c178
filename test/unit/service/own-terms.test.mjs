import { describe, expect, test } from 'vitest';
import { mean, sum } from '../../../src/core/numeric/summary';
import { StageCache } from '../../../src/core/runtime/cache';
import { draws } from '../../support/datasets.mjs';
import { simulate } from '../../support/simulate.mjs';
import { sourceOf } from '../../support/tables.mjs';

const logistic = (value) => 1 / (1 + Math.exp(-value));
const find = ({ evaluations }, model, metric) =>
  evaluations.find((one) => one.model === model && one.metric === metric);
const holds = ({ low, high }, value) => low <= value && value <= high;

/** `good` is a little surer than it should be, and `poor` is noisy. The rows of region W are harder. */
const churn = (z, isTest, i) => {
  const [a, b, region] = [z() + (isTest ? 0.5 : 0), z(), 'NSEW'[i % 4]];
  const y = Number(a + b - 0.7 + (region === 'W' ? 2.5 : 0.7) * z() > 0);
  return {
    a,
    b,
    region,
    good: logistic(2.5 * (a + b - 0.7)),
    margin: 10 * (a + b) - 7,
    poor: logistic(a + 2 * z()),
    y,
  };
};

/** The model is too low where `a` is large, and a row with few years is noisy. */
const claims = (z, isTest, i) => {
  const [a, b, years] = [z() + (isTest ? 0.7 : 0), z(), Math.exp(0.7 * z())];
  const y = 20 + 3 * a + b * b + 1.5 * Math.max(0, a) + (2 * z()) / Math.sqrt(years);
  return { a, b, years, region: 'NSEW'[i % 4], p: 20 + 3 * a + b * b, y };
};

describe('for two classes', () => {
  const data = simulate(churn, { rows: [800, 800] });
  const cache = new StageCache();
  const report = async (options, from) =>
    (
      await data.analyze(
        { target: 'y', prediction: 'good', ignore: ['margin', 'poor'], ...options },
        { cache },
        from,
      )
    ).report;
  const costOf = (rows, threshold) =>
    mean(rows.map(({ good, y }) => (good >= threshold ? 5 * (1 - y) : 40 * y)));
  const cost = 'fp=5,fn=40';

  test('prices make cost lead, and the threshold given is the cheapest there is', async () => {
    const { lead, classes, ...rest } = await report({ cost }, data.labelledSources);
    const least = Math.min(...data.test.map(({ good }) => costOf(data.test, good)));
    expect(lead.metric).toBe('cost');
    expect(find(rest, 'good', 'cost').observed.value).toBeCloseTo(costOf(data.test, 0.5), 9);
    expect([classes.bestThreshold.value, costOf(data.test, classes.bestThreshold.threshold)]).toEqual([
      expect.closeTo(least, 9),
      expect.closeTo(least, 9),
    ]);
  });

  test('with no labels, the cheapest threshold saves most of what could be saved', async () => {
    const { threshold } = (await report({ cost })).classes.bestThreshold;
    const least = Math.min(...data.test.map(({ good }) => costOf(data.test, good)));
    expect(costOf(data.test, threshold) - least).toBeLessThan(0.25 * (costOf(data.test, 0.5) - least));
  });

  test.each(['good', 'margin'])(
    'the best threshold of `%s` stays the best once it is used',
    async (prediction) => {
      const options = {
        cost,
        prediction,
        ignore: ['good', 'margin', 'poor'].filter((name) => name !== prediction),
      };
      const { threshold, value } = (await report(options)).classes.bestThreshold;
      const used = await report({ ...options, threshold });
      expect(used.classes.bestThreshold).toMatchObject({ threshold, value: expect.closeTo(value, 9) });
      expect(find(used, prediction, 'cost').forecast.estimate).toBeCloseTo(value, 9);
    },
  );

  test('a number of top rows is taken from the test rows', async () => {
    const top = data.test.toSorted((a, b) => b.good - a.good).slice(0, 300);
    const found = find(await report({ top: 300 }, data.labelledSources), 'good', 'precision-at-top');
    expect(found.observed.value).toBeCloseTo(mean(top.map(({ y }) => y)), 9);
  });

  test('each slice is measured against itself in training, and its forecast follows its own rows', async () => {
    const { slices } = await report({ cost, by: 'region' });
    expect(slices.map(({ value, rows }) => `${value} ${rows}`)).toEqual(['E 200', 'N 200', 'S 200', 'W 200']);
    const covered = slices.filter((slice) => {
      const [train, test] = [data.train, data.test].map((rows) =>
        costOf(
          rows.filter(({ region }) => region === slice.value),
          0.5,
        ),
      );
      expect(find(slice, 'good', 'cost').train).toBeCloseTo(train, 9);
      return holds(find(slice, 'good', 'cost').forecast.ifUnchanged, test);
    });
    expect(covered.map(({ value }) => value)).toContain('W');
    expect(covered.length).toBeGreaterThanOrEqual(3);
  });

  test("a second model leaves the first one's figures alone, and is told apart from it", async () => {
    const alone = await report({ metric: 'auc' });
    const both = await report({ metric: 'auc', prediction: ['poor', 'good'], ignore: ['margin'] });
    expect(both.evaluations.filter(({ model }) => model !== 'poor')).toEqual(alone.evaluations);
    expect(both.comparison.models.at(-1)).toMatchObject({ model: 'poor', standing: 'worse' });
  });

  test.each([
    [{ metric: 'cost' }, /needs the price/],
    [{ by: 'y' }, /is the target/],
    [{ by: 'regoin' }, /did you mean `region`/],
    [{ sampleWeight: 'a' }, /sample weight of 0 or more, but `a` is -/],
    [{ sampleWeight: 'region' }, /needs numbers/],
  ])('%j is refused', (options, message) => expect(report(options)).rejects.toThrow(message));
});

describe('for a number', () => {
  /** By direct sums. */
  function truthOf(rows, weightOf) {
    const average = (of) => sum(rows.map((row) => weightOf(row) * of(row))) / sum(rows.map(weightOf));
    const [mse, level] = [average(({ p, y }) => (p - y) ** 2), average(({ y }) => y)];
    const wape = average(({ p, y }) => Math.abs(p - y)) / average(({ y }) => Math.abs(y));
    return {
      mse,
      wape,
      r2: 1 - mse / average(({ y }) => (y - level) ** 2),
      bias: average(({ p, y }) => p - y),
    };
  }

  test.each([undefined, 'years'])(
    'R², WAPE and bias are forecast and observed, weighted by %s',
    async (sampleWeight) => {
      const weightOf = (row) => row[sampleWeight] ?? 1;
      const covered = [];
      for (const data of draws(5, (seed) => simulate(claims, { seed }))) {
        const { report } = await data.analyze(
          { target: 'y', prediction: 'p', sampleWeight },
          {},
          data.labelledSources,
        );
        for (const [metric, value] of Object.entries(truthOf(data.test, weightOf))) {
          const { train, observed, forecast } = find(report, 'p', metric);
          expect([train, observed.value]).toEqual(
            [truthOf(data.train, weightOf)[metric], value].map((own) => expect.closeTo(own, 9)),
          );
          // The training figure would not do.
          if (metric === 'bias')
            expect(Math.abs(forecast.estimate - value)).toBeLessThan(Math.abs(train - value));
          covered.push(holds(forecast.ifUnchanged, value));
        }
        expect(report.verdict.sentences.join(' ')).toMatch(/predicts [\d.]+ too low/);
      }
      expect(mean(covered)).toBeGreaterThanOrEqual(0.8);
    },
  );

  const data = simulate(claims);

  test("the baseline does not move with our model's controls", async () => {
    const baselineUnder = async (options) =>
      find((await data.analyze({ target: 'y', ignore: ['p'], ...options })).report, 'baseline', 'rmse');
    expect(await baselineUnder({ basis: 'linear', ridge: 1000 })).toEqual(await baselineUnder({}));
  });

  test('labels of one slice that show a general change reach a slice that has none', async () => {
    const lines = data.test.flatMap(({ region, y }, row) =>
      region !== 'N' && row < 200 ? `${row},${y + 10}` : [],
    );
    const testLabels = sourceOf(['row,y', ...lines].join('\n'), 'labels.csv');
    const { report } = await data.analyze(
      { target: 'y', prediction: 'p', by: 'region' },
      {},
      { ...data.sources, testLabels },
    );
    const { observed, combined } = find(
      report.slices.find(({ value }) => value === 'N'),
      'p',
      'bias',
    );
    expect(observed).toBeNull();
    expect(combined.estimate).toBeLessThan(-9);
  });

  test('a number with many values is sliced into ranges', async () => {
    const { report } = await data.analyze({ target: 'y', prediction: 'p', by: 'years' });
    expect(report.slices).toHaveLength(10);
    for (const { value, rows } of report.slices) {
      const [above = -Infinity, upTo = Infinity] = [/> (\S+)/, /≤ (\S+)/].map((end) => end.exec(value)?.[1]);
      expect(data.test.filter(({ years }) => years > above && years <= upTo)).toHaveLength(rows);
    }
  });
});
