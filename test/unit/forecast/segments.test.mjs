import { expect, test } from 'vitest';
import { findSegments } from '../../../src/core/forecast/segments/segments';
import { localLoss } from '../../../src/core/forecast/regression/local-loss';
import { Z_90 } from '../../../src/core/numeric/distributions';
import { foldsOfRows } from '../../../src/core/table/folds/folds';
import { normal, seededRandom } from '../../../src/core/numeric/random';
import { mean } from '../../../src/core/numeric/summary';
import { perSide } from '../../../src/core/sides';
import { datasetOf, draws } from '../../support/datasets.mjs';

const DISTRICTS = ['Docklands', 'Mill', 'Park', 'Hill', 'Old Town', 'Harbour', 'Fields', 'Station'];
const LOSSES = {
  squared: (level, random) => level * normal(random) ** 2,
  heavy: (level, random) => level * Math.exp(1.5 * normal(random) - 1.125),
  wrong: (level, random) => Number(random() < level / 10),
};

/**
 * `level(row)` is a row's mean loss, up to a constant, and `forecast` is what the loss model makes of it. `change`
 * gives a test row's own cells. Each training row is there `copies` times.
 */
function simulate(seed, level, options = {}) {
  const {
    rows = 1000,
    loss = 'squared',
    forecast = level,
    change = () => ({}),
    weight = () => 1,
    copies = 1,
    unrelated = 0,
    labelled = false,
    inTest = level,
  } = options;
  const random = seededRandom(seed);
  const draw = (isTest) => {
    const row = {
      area: Math.round(130 + 45 * normal(random)),
      district: DISTRICTS[Math.floor(8 * random())],
      sold: Date.UTC(2023, 0, 1 + Math.floor(540 * random())),
      age: random() < 0.1 ? NaN : 50 * random(),
      lift: Number(random() < 0.3),
      other: normal(random),
    };
    if (isTest) Object.assign(row, change(row, random));
    row.loss = LOSSES[loss]((isTest ? inTest : level)(row), random);
    row.expected = forecast(row) / (loss === 'wrong' ? 10 : 1);
    return row;
  };
  const sides = {
    train: draws(rows / copies, () => draw(false)).flatMap((row) => draws(copies, () => row)),
    test: draws(rows, () => draw(true)),
  };
  const cells = ['area', 'district', 'sold', 'age', 'lift', 'other'].map((name) => [
    name,
    [
      ...Object.values(sides).map((side) => side.map((row) => row[name])),
      name === 'sold' ? { type: 'date' } : {},
    ],
  ]);
  const noise = () => draws(rows, random);
  cells.push(...draws(unrelated, (j) => [`noise${j}`, [noise(), noise()]]));
  const column = (side, value) => Float64Array.from(sides[side], value);
  const actual = perSide((side) => column(side, (row) => (side === 'train' || labelled ? row.loss : NaN)));
  const [expected, ones] = [(row) => row.expected, flat].map((value) =>
    perSide((side) => column(side, value)),
  );
  const weights = column('train', weight);
  const folds = {
    by: 'repeat',
    unitOf: Uint32Array.from(sides.train, (_, i) => i / copies),
    units: rows / copies,
  };
  const problem = {
    inputs: datasetOf(Object.fromEntries(cells)).inputs,
    rows: perSide((side) => Uint32Array.from(sides[side].keys())),
    losses: [{ loss: { actual, expected }, size: { actual: ones, expected: ones } }],
    folds,
    seed,
  };
  // As a regression's forecast has it: scaled to the training rows, and with their scatter.
  const scale = mean(actual.train) / mean(expected.train);
  const scaled = perSide((side) => expected[side].map((value) => scale * value));
  const scatter =
    mean(actual.train.map((l, i) => (l - scaled.train[i]) ** 2)) / mean(scaled.train.map((e) => e * e));
  const whole = {
    loss: actual.train,
    expected: scaled,
    scatter,
    logSd: Math.sqrt((2 * scatter) / rows),
  };
  return findSegments(problem, ({ rowsOf, stretch, ...found }) => {
    const places = perSide((side) => rowsOf(side, rows));
    const own = { train: {}, test: {}, folds: foldsOfRows(folds, places.train) };
    const part = { places, testRows: places.test.length };
    const local = localLoss(whole, part, { train: { weight: weights }, testRows: rows }, own);
    const estimate = mean(local.expected.test);
    const [low, high] = [-stretch, 1].map((way) => estimate * Math.exp(way * Z_90 * local.logSd));
    return { ...found, rows: part.testRows, estimate, low, high, members: rowsUnder(found.rule, sides.test) };
  });
}

/** Reads a rule as a user would. */
function rowsUnder(rule, rows) {
  return rule.split(' and ').reduce((kept, condition) => {
    const [, name, relation, text] = /^`(\w+)` (\S+) (.+)$/.exec(condition);
    const [number, date] = [Number(text), Date.parse(text)];
    const holds = {
      '=': (value) => String(value) === text,
      '>': (value) => value > number,
      '≤': (value) => value <= number,
      from: (value) => value >= date,
      before: (value) => value < date,
      is: Number.isNaN,
    }[relation];
    return kept.filter((row) => holds(row[name]));
  }, rows);
}

const raised =
  (where, factor = 4) =>
  (row) =>
    where(row) ? factor : 1;
const docklands = ({ district }) => district === 'Docklands';
const flat = () => 1;

test.each([
  ['`district` = Docklands', docklands],
  ['`area` > 180', ({ area }) => area > 180],
  ['`sold` from 2024-04-01', ({ sold }) => sold >= Date.UTC(2024, 3, 1)],
  ['`age` is empty', ({ age }) => Number.isNaN(age)],
  ['`lift` = 1', ({ lift }) => lift === 1],
  ['`area` > 150 and `lift` = 1', ({ area, lift }) => area > 150 && lift === 1],
])('%s is found, alone, with its size', (rule, where) => {
  const [segment, ...others] = simulate(1, raised(where, 5), { rows: 3000 });
  expect(segment.rule.split(' and ').sort().join(' and ')).toBe(rule);
  expect([segment.rows, segment.why, others]).toEqual([segment.members.length, 'worst', []]);
});

test('two causes give two segments', () => {
  const level = (row) => (docklands(row) || row.area > 180 ? 5 : 1);
  const segments = simulate(1, level, { rows: 3000 });
  expect(segments.map(({ columns }) => columns.join()).sort()).toEqual(['area', 'district']);
  for (const { rows, members } of segments) expect(rows).toBe(members.length);
});

test('a plain slice is found although it holds most of the rows', () => {
  const segments = simulate(
    1,
    raised(({ lift }) => lift === 0, 3),
    {
      loss: 'wrong',
      change: (_, random) => ({ lift: Number(random() < 0.42) }),
    },
  );
  expect(segments.map(({ rule }) => rule)).toContain('`lift` = 0');
});

test('labels find a slice that went bad, which no forecast could', () => {
  const rules = (labelled) =>
    simulate(1, flat, { inTest: raised(docklands), labelled }).map(({ rule }) => rule);
  expect([rules(false), rules(true)]).toEqual([[], ['`district` = Docklands']]);
});

test('the causes are found among 500 unrelated columns', () => {
  const level = (row) => (docklands(row) || row.area > 180 ? 5 : 1);
  const segments = simulate(1, level, { rows: 2000, unrelated: 500, forecast: flat });
  expect(segments.map(({ columns }) => columns.join()).sort()).toEqual(['area', 'district']);
});

test('a level that training lacks rests on the forecast alone, with a wide interval', () => {
  const change = (_, random) => (random() < 0.1 ? { district: 'Airport' } : {});
  const [segment] = simulate(
    1,
    raised(({ district }) => district === 'Airport', 8),
    { change },
  );
  expect(segment).toMatchObject({
    rule: '`district` = Airport',
    estimate: expect.closeTo(8, 0),
  });
  expect(segment.high / segment.low).toBeGreaterThan(9);
});

test('a slice that was easy and becomes ordinary is listed for its rise', () => {
  const level = (row) => (docklands(row) && row.other < 2.5 ? 0.2 : 1);
  const change = (row) => (docklands(row) ? { other: 3 } : {});
  const segments = simulate(1, level, { rows: 3000, change });
  expect(segments).toMatchObject([{ rule: '`district` = Docklands', why: 'rise' }]);
});

const shifted = {
  change: ({ area }) => ({ area: area + 36 }),
  weight: ({ area }) => Math.exp(0.8 * ((area - 130) / 45) - 0.32),
};

test.each([
  ['squared errors', {}],
  ['heavy tails', { loss: 'heavy' }],
  ['wrong classes', { loss: 'wrong' }],
  ['many columns', { rows: 200, unrelated: 300 }],
  ['few rows', { rows: 100 }],
  ['a shift', shifted],
  ['a forecast that follows noise', { forecast: ({ other }) => Math.exp(0.4 * other) }],
  ['repeated rows', { copies: 5 }],
  ['labels', { labelled: true }],
])('a flat loss gives no segment, with %s', (_, options) => {
  expect(
    draws(40, (seed) => simulate(seed, flat, { rows: 600, ...options })).filter(({ length }) => length > 0)
      .length,
  ).toBeLessThanOrEqual(2);
});

test.each([
  ['a clear slice', raised(docklands), {}],
  ['one that the forecast missed', raised(docklands), { forecast: flat }],
  ['one that only luck brings out', raised(docklands, 1.8), { forecast: flat }],
  ['wrong classes', raised(docklands), { loss: 'wrong' }],
  ['a steady rise under a shift', ({ area }) => Math.exp((area - 130) / 60), shifted],
])('the interval covers the real loss of %s', (_, level, options) => {
  const segments = draws(120, (seed) => simulate(seed, level, options)).flat();
  const covered = segments.filter(({ low, high, members }) => {
    const real = mean(members.map(({ loss }) => loss));
    return low <= real && real <= high;
  });
  expect(segments.length).toBeGreaterThan(20);
  expect(covered.length / segments.length).toBeGreaterThan(0.84);
});
