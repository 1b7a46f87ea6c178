// Data that trips drift tools, from CSV text to report.
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { runAnalysis } from '../support/analyze.mjs';
import { parseOptions } from '../../src/core/parse-options';
import { normal, seededRandom } from '../../src/core/numeric/random';
import { bytesSource } from '../../src/core/formats/source';
import { draws } from '../support/datasets.mjs';
import { expectValidReport } from '../support/report-schema.mjs';
import { hasShared, sharedPath } from '../support/shared.mjs';

/** The paths of failed parts, and of text that shows a value that JSON would lose. */
function faultsIn(value, path = 'report') {
  if (typeof value === 'string')
    return /\b(NaN|undefined|Infinity)\b/.test(value) ? [`${path}: ${value}`] : [];
  if (value?.status === 'failed') return [`${path}: ${value.reason}`];
  return Object.entries(value ?? {}).flatMap(([key, inner]) => faultsIn(inner, `${path}.${key}`));
}

async function analyzeText(texts, options) {
  const sides = Object.keys(texts);
  const sources = Object.fromEntries(
    sides.map((side) => [side, bytesSource(`${side}.csv`, Buffer.from(texts[side]), side)]),
  );
  const files = Object.fromEntries(sides.map((side) => [side, `${side}.csv`]));
  const { report, rows } = await runAnalysis(sources, parseOptions({ ...files, ...options }));
  expect(faultsIn(report)).toEqual([]);
  // A NaN has become null by now, which the schema refuses wherever a number is due.
  expectValidReport(report);
  expect(report.findings.filter(({ code }) => code === 'stage-failed')).toEqual([]);
  // A metric that the rows cannot define is withheld, and then says so.
  const isUndefined = ({ metric, forecast }) =>
    metric === 'auc' || /^The test rows have no /.test(forecast.reason);
  expect(
    report.evaluations.filter((one) => !isUndefined(one) && Object.values(one.forecast).includes(null)),
  ).toEqual([]);
  expect(rows.predictions?.value.every(Number.isFinite) ?? true).toBe(true);
  return {
    ...report,
    results: rows,
    said: report.verdict.sentences.join(' '),
    column: (name) => report.columns.find((column) => column.name === name),
    finding: (code) => report.findings.find((finding) => finding.code === code),
  };
}

const toCsv = (rows, names = Object.keys(rows[0])) =>
  [names, ...rows.map((row) => names.map((name) => row[name]))].join('\n');

/** Inputs `a` and `b` and a target `y`, with whatever `change(row, {isTest, i, z})` adds or replaces. */
function tables(change = () => ({}), { rows = [150, 100], seed = 1 } = {}) {
  const random = seededRandom(seed, 'tables');
  const z = () => normal(random);
  const side = (isTest) =>
    draws(rows[Number(isTest)], (i) => {
      const [a, b] = [z(), z()];
      const row = { a, b, y: a + b / 2 + z() / 2 };
      const { y, ...inputs } = { ...row, ...change(row, { isTest, i, z }) };
      return isTest ? inputs : { ...inputs, y };
    });
  return { train: side(false), test: side(true) };
}

const analyzeTables = ({ train, test }, options) =>
  analyzeText({ train: toCsv(train), test: toCsv(test) }, options);
const analyze = (change, shape, options) => analyzeTables(tables(change, shape), options);

describe('columns', () => {
  test('one that is constant in both files is left out, unshifted', async () => {
    expect((await analyze(() => ({ c: 7 }))).column('c')).toMatchObject({ role: 'ignored', shifted: false });
  });

  test('one that varies only in test is shifted, and those rows are unsupported', async () => {
    const report = await analyze((_, { isTest, i, z }) => ({ c: isTest && i < 30 ? z() : 7 }));
    expect(report.column('c').shifted).toBe(true);
    expect(report.results.supported.subarray(0, 30)).not.toContain(1);
    expect(report.results.supported.subarray(30)).toContain(1);
  });

  test.each([40, 100])('one with %i gaps, all in test, is shifted by its missing rate', async (gaps) => {
    const report = await analyze(({ b }, { isTest, i }) => ({ b: isTest && i < gaps ? '' : b }));
    expect(report.column('b')).toMatchObject({
      shifted: true,
      measure: 'missing-rate',
      test: { missing: gaps },
    });
    expect(report.error.test.estimate).toBeGreaterThan(0);
  });

  test.each([
    ['n', (k) => k + 1],
    ['', (k) => k],
    ['customer_id', (k) => `C${(k * 7919) % 10007}`],
    ['when', (k) => new Date(Date.UTC(2020, 0, 1 + k)).toISOString().slice(0, 10)],
    ['comment', (k) => `note number ${k} about this row`],
  ])('the row label "%s" is left out, and cannot separate the files', async (name, cell) => {
    const report = await analyze((_, { isTest, i }) => ({ [name]: cell(isTest ? 150 + i : i) }));
    const label = report.columns.find(({ role }) => role === 'ignored');
    expect(report.findings.map(({ column }) => column)).toContain(label.name);
    expect(report.shift.detected).toBe(false);
  });

  test('a row label can be put back', async () => {
    const report = await analyze((_, { isTest, i }) => ({ n: isTest ? 150 + i : i }), {}, { include: ['n'] });
    expect(report.column('n')).toMatchObject({ role: 'input', shifted: true });
  });

  test('the column of a split is left out where it alone separates the sides', async () => {
    const { train } = tables((_, { z }) => ({ year: z() > 0 ? 2020 : 2021 }));
    const report = await analyzeText({ train: toCsv(train) }, { split: 'year=2021', target: 'y' });
    expect(report.column('year').role).toBe('ignored');
    expect(report.shift.detected).toBe(false);
  });

  test('a float with few values and one with all values different stay number inputs', async () => {
    const report = await analyze((_, { i }) => ({ dose: [0.5, 1.5, 2.5][i % 3] }));
    for (const name of ['dose', 'a'])
      expect(report.column(name)).toMatchObject({ role: 'input', type: 'number' });
  });

  test('hundreds of levels raise no alarm, and the share of unseen ones is reported', async () => {
    const zone = (z) => `zone ${Math.floor(Math.abs(1e4 * z())) % 200}`;
    const shape = { rows: [1200, 500] };
    expect((await analyze((_, { z }) => ({ zone: zone(z) }), shape, { target: null })).shift.detected).toBe(
      false,
    );
    const report = await analyze(
      (_, { isTest, i, z }) => ({ zone: isTest && i < 100 ? 'new' : zone(z) }),
      shape,
      { basis: 'linear' },
    );
    expect(report.column('zone').unseen.share).toBeCloseTo(0.2, 1);
    expect(report.column('zone').shifted).toBe(true);
    expect(report.finding('unseen-category')).toMatchObject({ file: 'test.csv', line: 2, column: 'zone' });
  });

  test('categories alone give a forecast near the truth', async () => {
    const report = await analyze(({ a, b }, { z }) => ({
      a: a > 0 ? 'high' : 'low',
      b: b > 0 ? 'yes' : 'no',
      y: 2 * (a > 0) + z(),
    }));
    expect(report.error.test.low).toBeLessThan(1);
    expect(report.error.test.high).toBeGreaterThan(1);
  });
});

describe('rows', () => {
  test('200,000 with a shift of 0.02 sd are not shifted', async () => {
    const nudge = ({ a, b }, { isTest }) => ({ a: (a + 0.02 * isTest).toFixed(4), b: b.toFixed(4), y: 0 });
    expect((await analyze(nudge, { rows: [200_000, 200_000] }, { target: null })).shift.detected).toBe(false);
  });

  test.each([
    [10, 10],
    [150, 1],
  ])('%i and %i are too few to tell, and still get predictions', async (...rows) => {
    const report = await analyze(undefined, { rows });
    expect(report.shift).toMatchObject({ detected: false, tooFewRows: true });
    expect(report.said).toContain('too few');
    expect(report.results.predictions.value).toHaveLength(rows[1]);
  });

  test('the same file twice has no shift, weights near 1 and a finding', async () => {
    const { train } = tables();
    const report = await analyzeTables({ train, test: train }, { target: 'y' });
    expect(report.shift).toMatchObject({ detected: false, duplicateRows: 150, unsupportedRows: 0 });
    expect(report.results.trainWeights.every((weight) => Math.abs(weight - 1) < 0.05)).toBe(true);
    expect(report.finding('overlapping-rows')).toBeDefined();
  });

  test('with no overlap there is no bound, and the forecast is unreliable', async () => {
    const report = await analyze(({ a }, { isTest }) => ({ a: a + 50 * isTest }));
    expect(report.said).toMatch(/no overlap/i);
    expect(report.bound).toMatchObject({ status: 'unbounded', mseUpper: null });
    expect(report.error.test.reliable).toBe(false);
  });
});

describe('awkward numbers', () => {
  test.each([false, true])(
    'one value of 1e15 (in test: %s) is no shift, and leaves the bins bounded',
    async (inTest) => {
      const report = await analyze(({ a }, { isTest, i }) => ({
        a: isTest === inTest && i === 5 ? 1e15 : a,
      }));
      expect(report.shift.detected).toBe(false);
      expect(report.column('a').distribution.edges.at(-1)).toBeLessThan(10);
    },
  );

  test('duplicated and collinear columns do no harm', async () => {
    const report = await analyze(({ a, b }) => ({ copy: a, total: a + b }));
    expect(report.error.test.estimate).toBeLessThan(0.35);
    expect(report.finding('target-leak')).toBeUndefined();
  });

  test('with more columns than rows, Ĵ_test is said not to apply', async () => {
    const report = await analyze(
      (_, { z }) => Object.fromEntries(draws(60, (j) => [`c${j}`, z()])),
      { rows: [30, 30] },
      { basis: 'linear' },
    );
    expect(report.model.choices.find(({ criterion }) => criterion === 'jtest')).toMatchObject({
      status: 'unavailable',
      reason: expect.any(String),
    });
    expect([report.shift.detected, report.finding('target-leak')]).toEqual([false, undefined]);
  });

  test('inputs that add up to the target are named, with an offer to leave them out', async () => {
    const report = await analyze(({ y }, { z }, part = z()) => ({ part, rest: y - part }));
    expect(report.verdict.sentences[0]).toContain('`part` and `rest`');
    expect(report.verdict.nextSteps[0].action.options.ignore).toEqual(['part', 'rest']);
    expect(report.error.test.reliable).toBe(false);
  });
});

describe('whatever the data', () => {
  const scene = fc.record({ seed: fc.nat(1000), move: fc.constantFrom(0, 0.8, 2) });
  const sceneTables = ({ seed, move }) =>
    tables(({ a }, { isTest, z }) => ({ a: a + move * isTest, kind: z() > 0.5 ? 'p' : 'q' }), { seed });

  test('reordering the columns changes no verdict', async () => {
    const order = fc.shuffledSubarray(['a', 'b', 'kind', 'y'], { minLength: 4 });
    const property = fc.asyncProperty(scene, order, async (chosen, names) => {
      const { train, test } = sceneTables(chosen);
      const reordered = await analyzeText({
        train: toCsv(train, names),
        test: toCsv(test, names.filter((name) => name !== 'y').reverse()),
      });
      expect(reordered.verdict).toEqual((await analyzeTables({ train, test })).verdict);
    });
    await fc.assert(property, { seed: 1, numRuns: 4, endOnFailure: true });
  });

  test.each([
    [1e-9, 0],
    [1, 1e9],
    [1e6, -32],
  ])('multiplying a column by %d and adding %d changes no verdict', async (factor, offset) => {
    const gist = ({ verdict, shift, error }) => [
      verdict.level,
      verdict.headline,
      shift.columns,
      shift.unsupportedRows,
      error.test.estimate.toPrecision(3),
    ];
    const property = fc.asyncProperty(scene, async (chosen) => {
      const plain = sceneTables(chosen);
      const [train, test] = [plain.train, plain.test].map((rows) =>
        rows.map((row) => ({ ...row, a: factor * row.a + offset })),
      );
      expect(gist(await analyzeTables({ train, test }))).toEqual(gist(await analyzeTables(plain)));
    });
    await fc.assert(property, { seed: 2, numRuns: 2, endOnFailure: true });
  });

  test('no report holds NaN, and no stage fails', async () => {
    const kinds = [
      (z) => z(),
      (z) => Math.exp(12 * z()),
      (z) => Number(z() > 1.5),
      (z) => (z() > 0 ? '' : z()),
      (z) => `level ${Math.round(2 * z())}`,
      (z, isTest) => (isTest ? z() : 0),
      (z, isTest) => (isTest ? 'after' : 'before'),
    ];
    const shape = fc.record({
      seed: fc.nat(),
      rows: fc.tuple(fc.integer({ min: 5, max: 60 }), fc.integer({ min: 1, max: 60 })),
    });
    const columns = fc.array(fc.constantFrom(...kinds), { maxLength: 4 });
    const property = fc.asyncProperty(
      shape,
      columns,
      fc.constantFrom(...kinds.slice(0, 3)),
      async (size, chosen, target) => {
        const cells = (_, { isTest, z }) => ({
          ...Object.fromEntries(chosen.map((kind, j) => [`c${j}`, kind(z, isTest)])),
          y: target(z),
        });
        expect((await analyze(cells, size)).data.test.rows).toBe(size.rows[1]);
      },
    );
    await fc.assert(property, { seed: 3, numRuns: 25, endOnFailure: true });
  });
});

describe.skipIf(!hasShared)('public tables', () => {
  const read = (name) => readFileSync(sharedPath(`data/${name}.csv`));
  const bikes = (options) =>
    analyzeText({ train: read('bike-day') }, { target: 'cnt', split: 'yr=1', ...options });

  test('house prices: no shift, a garage from 2207, and finite criteria despite levels held by one row', async () => {
    const report = await analyzeText(
      { train: read('house-prices-train'), test: read('house-prices-test') },
      { basis: 'linear' },
    );
    expect(report.shift).toMatchObject({ detected: false, supportAlarm: false });
    expect(report.finding('outside-training')).toMatchObject({
      line: 1134,
      column: 'GarageYrBlt',
      severity: 'warning',
    });
    const criteria = report.model.choices.filter(({ criterion }) => ['loo', 'jtest'].includes(criterion));
    expect(criteria.map(({ curve }) => curve.every(Number.isFinite))).toEqual([true, true]);
  });

  test('bike rentals: casual and registered riders give the count away', async () => {
    expect((await bikes()).finding('target-leak').columns).toEqual(['casual', 'registered']);
  });

  test('bike rentals: without them no input shifts, but the relation does', async () => {
    const report = await bikes({ ignore: ['casual', 'registered'] });
    expect([report.shift.detected, report.relation.cause]).toEqual([false, 'relation']);
    expect(report.verdict.sentences[0]).toMatch(/observed RMSE.*far above the forecast/);
  });
});
