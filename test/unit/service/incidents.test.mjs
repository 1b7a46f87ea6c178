import { describe, expect, test } from 'vitest';
import { mean } from '../../../src/core/numeric/summary';
import { checkConditions } from '../../../src/core/report/fail-on';
import { plant } from '../../support/incidents.mjs';
import { simulate } from '../../support/simulate.mjs';

const ROWS = [600, 400];
const theirs = { prediction: 'p' };
const forecastOf = ({ evaluations, lead }, metric) =>
  evaluations.find((one) => one.model === lead.model && one.metric === metric).forecast;
const brokenIn = ({ findings }) => findings.filter(({ code }) => code.startsWith('broken-'));
const logMiss = (estimate, truth) => Math.abs(Math.log(estimate / truth));

const fahrenheit = ({ temp }) => ({ temp: +(1.8 * temp + 32).toFixed(2) });
const zeros = (_, u) => u() < 0.3 && { temp: 0 };
const FAULTS = [
  ['another unit', { inputs: fahrenheit }, 'broken-input'],
  ['a default value', { inputs: zeros }, 'broken-input'],
  ['a swap', { inputs: ({ temp, humidity }) => ({ temp: humidity, humidity: temp }) }, 'broken-input'],
  ['a fallback prediction', { prediction: (p, u) => (u() < 0.4 ? 0 : p) }, 'broken-predictions'],
  ['a constant prediction', { prediction: () => 0 }, 'broken-predictions'],
];

describe.each(FAULTS)('%s', (_, fault, code) => {
  test('is priced in a number, leads the verdict and fails the gate', async () => {
    const data = plant({ ...fault, rows: ROWS });
    const { report } = await data.analyze(theirs);
    const errors = data.test.map(({ p, y }) => Math.abs(p - y));
    expect(logMiss(forecastOf(report, 'mse').estimate, mean(errors.map((error) => error ** 2)))).toBeLessThan(
      0.15,
    );
    expect(logMiss(forecastOf(report, 'mae').estimate, mean(errors))).toBeLessThan(0.1);

    const [bias, { low, high }] = [
      mean(data.test.map(({ p, y }) => p - y)),
      forecastOf(report, 'bias').ifUnchanged,
    ];
    expect([low < bias, bias < high, high - low < Math.sqrt(forecastOf(report, 'mse').estimate)]).toEqual([
      true,
      true,
      true,
    ]);

    const [finding, ...others] = brokenIn(report);
    expect([finding, others]).toMatchObject([{ code, file: 'test.csv' }, []]);
    // The noise has a standard deviation of 3.
    expect(finding.message).toMatch(/It takes RMSE from about (2\.[7-9]|3(\.[0-5])?)\d* to \d\d/);
    expect(report.verdict.level).toBe('alert');
    expect(report.verdict.answers[0].sentences[0]).toBe(finding.message);
    expect(checkConditions(report, ['data'])[0].outcome).toBe('met');
    expect(report.doubts).toEqual([]);
    expect(report.bound.status).toBe('unavailable');
  });

  test('is priced in classes', async () => {
    const data = plant({ ...fault, classes: true, rows: ROWS });
    const { report } = await data.analyze(theirs);
    const truth = mean(data.test.map(({ p, y }) => Number(p >= 0.5 === (y === 'yes'))));
    expect(Math.abs(forecastOf(report, 'accuracy').estimate - truth)).toBeLessThan(0.06);
    expect(report.classes.priorShift).toBe(false);
  });
});

test('the columns are reported as written, and only the broken rows lose their support and intervals', async () => {
  const data = plant({ inputs: zeros, rows: ROWS });
  const { report, rows } = await data.analyze(theirs);
  expect(report.shift).toMatchObject({ detected: true, columns: ['temp'] });
  expect(report.columns[0].test.mean).toBeCloseTo(mean(data.test.map(({ temp }) => temp)), 6);
  const { upper } = rows.predictions.intervals();
  const [broken, sound] = [true, false].map((is) =>
    [...data.test.keys()].filter((i) => (data.test[i].temp === 0) === is),
  );
  expect(broken.filter((i) => rows.supported[i] === 1 || upper[i] < Infinity)).toEqual([]);
  expect(mean(sound.map((i) => Number(rows.supported[i] === 1 && upper[i] < Infinity)))).toBeGreaterThan(0.9);
  expect(report.verdict.answers.find(({ topic }) => topic === 'rows').sentences[0]).toMatch(/fault/);
});

test('our own model predicts from the inputs as written, and that is priced too', async () => {
  const data = plant({ inputs: zeros, rows: ROWS });
  const { report, rows } = await data.analyze({ ignore: ['p'] });
  const truth = data.mse(rows.predictions.value);
  expect(truth).toBeGreaterThan(100);
  expect(logMiss(forecastOf(report, 'mse').estimate, truth)).toBeLessThan(0.25);
});

test('a fault in a column that the model does not use costs next to nothing', async () => {
  const data = plant({ inputs: ({ pressure }) => ({ pressure: 100 * pressure }), rows: ROWS });
  const { report } = await data.analyze(theirs);
  expect(brokenIn(report)).toMatchObject([{ column: 'pressure' }]);
  expect(logMiss(forecastOf(report, 'mse').estimate, data.mse(data.test.map(({ p }) => p)))).toBeLessThan(
    0.2,
  );
});

test('where a real change explains the column as well, the range holds under both accounts', async () => {
  const data = plant({ inputs: ({ temp }) => ({ temp: +(temp + 9).toFixed(2) }), rows: ROWS });
  const { report } = await data.analyze(theirs);
  const { low, high, reliable, reason } = forecastOf(report, 'mse');
  // If it really is 9 degrees warmer, the error is the noise alone.
  expect(low).toBeLessThan(3 ** 2);
  expect(high).toBeGreaterThan(data.mse(data.test.map(({ p }) => p)));
  expect([reliable, reason]).toEqual([false, expect.stringMatching(/real change could also explain `temp`/)]);
});

test('copied rows fail the gate, and leave the forecast alone', async () => {
  let last;
  const draw = (z, isTest, i, a = z()) =>
    (last = isTest && i % 3 === 2 ? last : { id: `r${i + 600 * isTest}`, a, p: a, y: a + z() });
  const { report } = await simulate(draw).analyze(theirs);
  expect(checkConditions(report, ['data'])[0]).toMatchObject({
    outcome: 'met',
    message: expect.stringMatching(/^200 of 600/),
  });
  expect(logMiss(forecastOf(report, 'mse').estimate, 1)).toBeLessThan(0.2);
});

test('training rows that were oversampled make the forecast unreliable', async () => {
  const rare = [];
  const draw = (z, isTest, i) => {
    const isRare = isTest ? i % 20 === 0 : i % 2 === 0;
    if (!isTest && isRare && rare.length === 15) return rare[(i / 2) % 15];
    const [a, b] = [z() + isRare, z()];
    const row = { a, b, p: 1 / (1 + Math.exp(0.5 - a)), y: isRare ? 'yes' : 'no' };
    if (!isTest && isRare) rare.push(row);
    return row;
  };
  const { report } = await simulate(draw).analyze(theirs);
  expect(forecastOf(report, 'accuracy')).toMatchObject({
    reliable: false,
    reason: expect.stringMatching(/oversampled/),
  });
  expect(report.verdict.headline).toBe('Training rows look oversampled');
});
