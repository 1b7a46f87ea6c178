import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../../src/core/numeric/random';
import { inlineExecutor } from '../../../src/core/runtime/executor';
import { compareColumns } from '../../../src/core/shift/columns/columns';
import { expectClose } from '../../support/close.mjs';
import { datasetOf, draws } from '../../support/datasets.mjs';
import { weigh } from '../../support/weighted.mjs';

const compare = async (...spec) => (await compareColumns(datasetOf({ x: spec }), inlineExecutor)).columns[0];

describe('tied values', () => {
  const flags = (rows, ones) => draws(rows, (i) => Number(i < ones));

  test("a 0/1 flag gets Fisher's exact test", async () => {
    const column = await compare(flags(250, 5), flags(200, 29));
    expect(column).toMatchObject({ shifted: true, measure: 'ks' });
    // Twice scipy.stats.fisher_exact([[5, 245], [29, 171]], alternative='less').
    expectClose(column.pValue / 8.29505252e-7, 1, 1e-6);
  });

  test.each([
    ['a count', (i) => 1 + (i % 4)],
    ['an amount', (i) => 1 + Math.sqrt(i)],
  ])('%s that is mostly 0 is seen to be 0 less often', async (_, value) => {
    const cells = (rows, others) => draws(rows, (i) => (i < others ? value(i) : 0));
    expect((await compare(cells(250, 5), cells(200, 29))).pValue).toBeLessThan(1e-4);
  });

  test.each([
    ['a flag', (u) => Number(u < 0.2)],
    ['a rating', (u) => Math.floor(5 * u)],
    ['zeros and amounts', (u) => Math.max(0, u - 0.6)],
  ])('the test keeps its level on %s', async (_, value) => {
    const random = seededRandom(4);
    let alarms = 0;
    for (let trial = 0; trial < 400; trial++) {
      const { pValue } = await compare(...[150, 100].map((rows) => draws(rows, () => value(random()))));
      alarms += pValue <= 0.05;
    }
    expect(alarms).toBeLessThanOrEqual(24);
  });
});

const rate = (z) => [0.1, 0.2, 0.3][Math.floor(1e3 * Math.abs(z())) % 3];
const withColumn = (cell) => (z, isTest) => {
  const [a, x] = [z(), cell(z, isTest)];
  return { a, x, y: a + 10 * x + z() };
};

test.each([
  ['the test file went through float32', (z, isTest) => (isTest ? Math.fround(rate(z)) : rate(z))],
  ['the training file did', (z, isTest) => (isTest ? rate(z) : Math.fround(rate(z)))],
  ['some rows of each did', (z, isTest) => (z() > (isTest ? -1 : 1) ? Math.fround(rate(z)) : rate(z))],
  ['a constant did', (_, isTest) => (isTest ? Math.fround(0.1) : 0.1)],
  ['the commonest value did', (z, isTest) => (isTest ? Math.fround : Number)(0.1 + Math.max(0, z() - 0.5))],
  ['sums left their last digit', (z, isTest) => (isTest ? rate(z) + 0.7 - 0.7 : rate(z))],
  ['whole numbers gained a hair', (z, isTest) => Math.round(10 * rate(z)) - 1 + (isTest ? 1e-4 * z() : 0)],
])('nothing shifts because %s', async (_, cell) => {
  const { shift, weights } = await weigh(withColumn(cell), { rows: [300, 300] });
  expect(shift).toMatchObject({ detected: false, supportAlarm: false, setAside: [] });
  expect(weights.effectiveRows).toBeGreaterThan(280);
});

test.each([
  ['a tenth of the spacing', (z, isTest) => rate(z) + (isTest ? 0.01 : 0)],
  ['one in a large whole number', (_, isTest) => 20_240_100 + Number(isTest)],
  ['a little, far from zero', (z, isTest) => 1e9 + z() + Number(isTest)],
])('a move by %s is a shift', async (_, cell) => {
  const { shift } = await weigh(withColumn(cell), { rows: [300, 300] });
  expect(shift.columns).toEqual(['x']);
});

test.each([1e-300, 1e80])('inputs scaled by %d give the same shift and weights', async (scale) => {
  const scaledBy = (factor) => (z, isTest) => {
    const [a, s] = [z() + (isTest ? 0.7 : 0), z() + (isTest ? 9 : 0)];
    return { a: a * factor, s: s * factor, y: a + z() };
  };
  const [plain, scaled] = [await weigh(scaledBy(1)), await weigh(scaledBy(scale))];
  expect(scaled.findings.map(({ code }) => code)).not.toContain('stage-failed');
  expect(scaled.shift).toMatchObject({ columns: ['s', 'a'], setAside: ['s'], status: 'ok' });
  expectClose(scaled.columns[1].train.sd / scale, plain.columns[1].train.sd, 1e-6);
  expectClose(scaled.weights.effectiveRows / plain.weights.effectiveRows, 1, 0.01);
  expect(scaled.columns[1].distribution.train.length).toBeGreaterThan(9);
});
