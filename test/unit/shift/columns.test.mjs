import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { inlineExecutor } from '../../../src/core/runtime/executor';
import { normal, seededRandom } from '../../../src/core/numeric/random';
import { sum } from '../../../src/core/numeric/summary';
import { compareColumns } from '../../../src/core/shift/columns/columns';
import { summarizeShift } from '../../../src/core/shift/overall';
import { expectClose } from '../../support/close.mjs';
import { datasetOf, draws } from '../../support/datasets.mjs';

const gaussian = (rows, seed, centre = 0, sd = 1) => {
  const random = seededRandom(seed);
  return draws(rows, () => centre + sd * normal(random));
};
const compare = (cells) => compareColumns(datasetOf(cells), inlineExecutor);
const only = async (...spec) => (await compare({ x: spec })).columns[0];

test('inputs come first, shifted ones by effect, and only they count as a shift', async () => {
  const cells = {
    y: [gaussian(500, 1), gaussian(500, 2, 3), { role: 'target' }],
    still: [gaussian(500, 3), gaussian(500, 4)],
    p: [gaussian(500, 5), gaussian(500, 6, 3), { role: 'prediction' }],
    id: [draws(500, (i) => i), draws(500, (i) => 500 + i), { role: 'ignored', reason: 'a row number' }],
    wider: [gaussian(500, 7), gaussian(500, 8, 0, 3)],
    moved: [gaussian(500, 9), gaussian(500, 10, 1.5)],
  };
  const { columns, findings } = await compare(cells);
  expect(columns.map(({ name }) => name)).toEqual(['moved', 'wider', 'still', 'p', 'y', 'id']);
  expect(columns.slice(0, 2).map(({ change }) => change.split(' ')[0])).toEqual(['mean', 'sd']);
  expect(columns.at(-1)).toMatchObject({ shifted: false, effect: null, reason: 'a row number' });
  expect(findings.map(({ code, at }) => `${code} ${at.column}`)).toEqual([
    'shifted-column moved',
    'shifted-column wider',
    'shifted-prediction p',
  ]);
  const shift = summarizeShift(datasetOf(cells), columns, null, null);
  expect(shift).toMatchObject({ detected: true, size: 'large', columns: ['moved', 'wider'] });
  expect(summarizeShift(datasetOf(cells), columns.slice(2), null, null).detected).toBe(false);
});

test('a significant but slight move is no shift', async () => {
  const column = await only(gaussian(50_000, 1), gaussian(50_000, 2, 0.05));
  expect(column.pValue).toBeLessThan(0.001);
  expect(column.shifted).toBe(false);
});

test('unshifted pairs of mixed columns are called shifted at most 5% of the time', async () => {
  const random = seededRandom(1);
  const kinds = [
    () => normal(random),
    () => (random() < 0.1 ? NaN : random()),
    () => `level ${Math.floor(12 * random() ** 2)}`,
  ];
  let alarms = 0;
  for (let trial = 0; trial < 200; trial++) {
    const specs = draws(9, (j) => [j, [90, 40].map((rows) => draws(rows, kinds[j % 3]))]);
    alarms += (await compare(Object.fromEntries(specs))).columns.some(({ shifted }) => shifted);
  }
  expect(alarms).toBeLessThanOrEqual(10);
});

test('gaps shift an input but not a target', async () => {
  const cells = [gaussian(200, 1), draws(200, () => NaN)];
  expect(await only(...cells)).toMatchObject({
    shifted: true,
    measure: 'missing-rate',
    change: 'missing 0% → 100%',
    test: { missing: 200, mean: null },
  });
  expect(await only(...cells, { role: 'target' })).toMatchObject({ shifted: false, effect: null });
});

test('a column that never varied in training is shifted by a few varying test rows', async () => {
  const column = await only(
    draws(1000, () => 'a'),
    draws(1000, (i) => (i < 50 ? 'b' : 'a')),
  );
  expect(column).toMatchObject({
    shifted: true,
    change: '"b" 0% → 5%',
    unseen: { levels: ['b'], share: 0.05 },
  });
});

describe('distributions', () => {
  test('one huge value leaves the bins on the bulk', async () => {
    const { distribution } = await only([...gaussian(999, 1), 1e15], gaussian(1000, 2));
    expect(distribution.edges.at(-1)).toBeLessThan(10);
    expect(distribution.labels.at(-1)).toMatch(/^≥/);
    expectClose(sum(distribution.train), 1);
    expect(Math.max(...distribution.train)).toBeLessThan(0.3);
  });

  test.each([
    [1e9, 1],
    [0, 1e-9],
  ])('precision is kept at centre %d and spread %d', async (centre, sd) => {
    const plain = await only(gaussian(500, 1), gaussian(500, 2, 0.5));
    const scaled = await only(gaussian(500, 1, centre, sd), gaussian(500, 2, centre + sd / 2, sd));
    expectClose([scaled.effect, scaled.train.sd / sd], [plain.effect, plain.train.sd], 1e-6);
    expect(new Set(scaled.distribution.labels).size).toBe(scaled.distribution.train.length);
    expect(scaled.distribution.train.length).toBeGreaterThan(9);
  });

  test('any values get at most thirty finite bins, which hold every row', async () => {
    const value = fc.oneof(
      fc.constantFrom(0.3, 0.1 + 0.2),
      fc.double({ min: -1e300, max: 1e300, noNaN: true }),
    );
    const side = fc.array(value, { minLength: 1, maxLength: 12 });
    const property = fc.asyncProperty(side, side, async (train, test) => {
      const { distribution } = await only(train, test);
      expect(distribution.edges.length).toBeLessThanOrEqual(31);
      expect(distribution.edges.every(Number.isFinite)).toBe(true);
      expectClose([sum(distribution.train), sum(distribution.test)], [1, 1]);
    });
    await fc.assert(property, { seed: 1, numRuns: 300, examples: [[[0.3], [0.1 + 0.2]]] });
  });

  test('whole numbers get a bin each', async () => {
    const { distribution } = await only([1, 1, 2, 4], [2, 4]);
    expect(distribution).toMatchObject({ labels: ['1', '2', '3', '4'], train: [0.5, 0.25, 0, 0.25] });
  });

  test('hundreds of levels are drawn as thirty', async () => {
    const { distribution } = await only(...[1, 2].map(() => draws(600, (i) => `level ${i % 300}`)));
    expect(distribution.labels).toHaveLength(30);
    expect(distribution.labels.at(-1)).toBe('(271 others)');
    expectClose(sum(distribution.test), 1);
  });
});

test('an outer bin says how far the values beyond it go', async () => {
  const { distribution } = await only([...gaussian(999, 1), 250], [-40, ...gaussian(999, 2)]);
  expect(distribution.labels.at(-1)).toMatch(/^≥ .* \(up to 250(\.0*)?\)$/);
  expect(distribution.labels[0]).toMatch(/^< .* \(down to -40(\.0*)?\)$/);
});
