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

describe('the population stability index', () => {
  const indexOf = (p, q) => sum(p.map((share, k) => (q[k] - share) * Math.log(q[k] / share)));

  test('of a normal mean moved by 0.5 is that of its ten bins', async () => {
    // Φ(z − 0.5) at the standard normal's deciles z.
    const below = [0, 0.0374, 0.0899, 0.1528, 0.2256, 0.3085, 0.4026, 0.5097, 0.6337, 0.7828, 1];
    const expected = indexOf(
      draws(10, () => 0.1),
      draws(10, (k) => below[k + 1] - below[k]),
    );
    const { psi } = await only(gaussian(60_000, 1), gaussian(60_000, 2, 0.5));
    expect(Math.abs(psi - expected)).toBeLessThan(0.015);
  });

  test('keeps tied values in one bin, and gives the gaps their own', async () => {
    const cells = (zeros, ones) => draws(100, (i) => (i < zeros ? 0 : i < zeros + ones ? 1 : NaN));
    const { psi } = await only(cells(45, 45), cells(20, 50));
    expect(psi).toBeCloseTo(indexOf([0.45, 0.45, 0.1], [0.2, 0.5, 0.3]), 10);
  });

  test('of levels counts one that training lacks as 0.01%', async () => {
    const cells = (a, b) => draws(100, (i) => (i < a ? 'a' : i < a + b ? 'b' : 'c'));
    const { psi } = await only(cells(70, 30), cells(50, 40));
    expect(psi).toBeCloseTo(indexOf([0.7, 0.3, 1e-4], [0.5, 0.4, 0.1]), 10);
  });

  test('is 0 for equal columns, and absent for one that is left out', async () => {
    expect((await only(gaussian(99, 1), gaussian(99, 1))).psi).toBe(0);
    expect((await only(gaussian(99, 1), gaussian(99, 2), { role: 'ignored' })).psi).toBeNull();
  });
});

describe('free text', () => {
  const WORDS = 'order late parcel box fine thanks size blue broken quick good price again shop item'.split(
    ' ',
  );
  /** `share` of the texts also hold `word`. Serial numbers go on from one file to the next. */
  const texts = (seed, share, word = 'refund') => {
    const random = seededRandom(seed);
    const words = () => draws(6, () => WORDS[Math.floor(random() ** 2 * WORDS.length)]).join(' ');
    return draws(400, (i) => `${1000 * seed + i} ${words()} ${random() < share ? word : ''}`);
  };
  const asText = { type: 'text', role: 'ignored', reason: 'free text' };

  test.each(['refund', '退'])('has shifted when %s becomes common, and that is a shift', async (word) => {
    const cells = {
      x: [gaussian(400, 1), gaussian(400, 2)],
      note: [texts(1, 0.05, word), texts(2, 0.45, word), asText],
    };
    const { columns, findings } = await compare(cells);
    expect(columns[0]).toMatchObject({ name: 'note', shifted: true, measure: 'words' });
    expect(Math.abs(columns[0].effect - 0.4)).toBeLessThan(0.1);
    expect(findings).toMatchObject([
      { code: 'shifted-column', message: expect.stringContaining(`"${word}" in`) },
    ]);
    expect(summarizeShift(datasetOf(cells), columns, null, null)).toMatchObject({
      detected: true,
      columns: ['note'],
    });
  });

  test('seldom has where nothing changed', async () => {
    const all = await Promise.all(draws(60, (k) => only(texts(2 * k, 0.2), texts(2 * k + 1, 0.2), asText)));
    expect(all.every(({ measure }) => measure === 'words')).toBe(true);
    expect(all.filter(({ shifted }) => shifted).length).toBeLessThanOrEqual(6);
  });
});
