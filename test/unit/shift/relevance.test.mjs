import { describe, expect, test } from 'vitest';
import { maximum } from '../../../src/core/numeric/summary';
import { inlineExecutor } from '../../../src/core/runtime/executor';
import { simulate } from '../../support/simulate.mjs';
import { weigh } from '../../support/weighted.mjs';

/** `s` is drawn by `separator`; `y` by `target`, from the row. */
const world = (separator, target) => (z, isTest) => {
  const row = { a: z(), b: z(), s: separator(z, isTest) };
  return { ...row, y: target(row, z) };
};
const moved = (z, isTest) => z() + (isTest ? 8 : 0);
const renamed = (z, isTest) => (isTest ? 'new ' : 'old ') + (z() > 0 ? 'left' : 'right');
const plain = ({ a, b }, z) => 2 * a - b + z();
const classes = ({ a, b }, z) => (a + 0.3 * z() > 0.5 ? 'high' : b > 0 ? 'left' : 'right');

describe('a column that separates the files', () => {
  test.each([
    ['a number', moved, plain],
    ['a number that nearly does', (z, isTest) => z() + (isTest ? 3.2 : 0), plain],
    ['a number in a hole of the range', (z, isTest) => z() + (isTest ? 0 : 12 * Math.sign(z())), plain],
    ['a constant', (_, isTest) => (isTest ? 7.5 : 6.5), plain],
    ['a category', renamed, plain],
    ['a number, for classes', moved, classes],
  ])('is set aside if it has no bearing: %s', async (_, separator, target) => {
    const { shift, weights, weighted } = await weigh(world(separator, target));
    expect(shift).toMatchObject({ setAside: ['s'], columns: ['s'], overlap: 'enough', supportAlarm: false });
    expect(shift.joint.detected).toBe(true);
    expect(weights.effectiveRows).toBeGreaterThan(500);
    expect(weighted.sample.features.map(({ column }) => column)).toEqual(['a', 'b']);
  });

  test.each([
    ['the mean', moved, (row, z) => plain(row, z) + 0.4 * row.s],
    ['an interaction', moved, (row, z) => row.a + 2 * row.a * row.s + z()],
    ['the noise', moved, (row, z) => row.a + Math.exp(0.5 * row.s) * z()],
    ['the mean, as a category', renamed, (row, z) => plain(row, z) + (row.s.endsWith('left') ? 1 : 0)],
    ['one class', moved, (row, z) => (row.s > 1 ? 'rare' : classes(row, z))],
  ])('stays if it bears on %s', async (_, separator, target) => {
    const { shift } = await weigh(world(separator, target));
    expect(shift).toMatchObject({ setAside: [], overlap: 'none' });
  });

  test("stays if it bears on the user's loss alone", async () => {
    const withModel = (error) => (z, isTest) => {
      const row = world(moved, plain)(z, isTest);
      return { ...row, p: 2 * row.a - row.b + error(row, z) };
    };
    const aside = async (error) => (await weigh(withModel(error), { prediction: 'p' })).shift.setAside;
    expect(await aside(({ s }, z) => Math.exp(s) * z())).toEqual([]);
    expect(await aside((_, z) => z())).toEqual(['s']);
  });

  test('counts against support, but not in the weights, if it is the time and kept as an input', async () => {
    const draw = world(
      (z, isTest) => Math.round(2 * moved(z, isTest)),
      (row, z) => plain(row, z) + row.s,
    );
    const { shift, weights, weighted } = await weigh(draw, { time: 's', include: ['s'] });
    expect(shift).toMatchObject({ setAside: [], overlap: 'none', supportAlarm: true });
    expect(weights).toMatchObject({ reliable: true, effectiveRows: 600 });
    expect(weighted.sample.features.map(({ column }) => column)).toContain('s');
  });

  const day = (number) => new Date(Date.UTC(2024, 0, number)).toISOString().slice(0, 10);
  test.each([
    ['the number of a batch', (z, isTest) => (isTest ? 1 + Number(z() > 0) : 0)],
    ['a year, in no order', (z, isTest) => 2020 + Math.round(z()) + 3 * isTest],
    ['digits of a date', (z, isTest) => day(Math.round(20 * z()) + 60 * isTest).replaceAll('-', '')],
    ['dates that overlap, in no order', (z, isTest) => day(Math.round(20 * z()) + 60 * isTest)],
  ])('is no shifted input if it is the time: %s', async (_, time) => {
    const { shift } = await weigh(world(time, plain), { time: 's' });
    expect(shift).toMatchObject({ detected: false, columns: [], supportAlarm: false });
  });

  test('stays where there is no target to judge by', async () => {
    const { shift } = await weigh((z, isTest) => ({ a: z(), s: moved(z, isTest) }), { target: undefined });
    expect(shift).toMatchObject({ setAside: [], overlap: 'none' });
  });
});

test('an ordinary shift is weighted, and costs no trees', async () => {
  const tasks = [];
  const executor = {
    threads: 1,
    run: (task, input) => (tasks.push(task.name), inlineExecutor.run(task, input)),
  };
  const draw = world((z, isTest) => z() + (isTest ? 1.5 : 0), plain);
  const { shift, weights } = await weigh(draw, { context: { executor } });
  expect(shift.setAside).toEqual([]);
  expect(weights.effectiveRows).toBeLessThan(200);
  expect(tasks).toContain('fitLogistic');
  expect(tasks).not.toContain('measure-response');
});

describe.each([0.01, 0.15, 0.6])('gaps and levels that training never has, in %d of the rows', (share) => {
  const rows = [1500, 600];
  /** Hiding `a` costs 2² and hiding `kind` 1²; `b` and `tag` are worth nothing. */
  const hiding = (column, cell) => (z, isTest, i) => {
    const row = { a: z(), b: z(), kind: z() > 0 ? 'up' : 'down', tag: z() > 0 ? 'on' : 'off' };
    const y = 2 * row.a + (row.kind === 'up' ? 1 : -1) + 0.5 * z();
    return { ...row, ...(isTest && i < share * rows[1] && { [column]: cell }), y };
  };

  test.each([
    ['a', '', 4],
    ['kind', 'sideways', 1],
    ['kind', '', 1],
  ])('cost what %s is worth (%j)', async (column, cell, worth) => {
    const { weighted, supported } = await weigh(hiding(column, cell), { rows });
    expect(Math.abs(Math.log(weighted.unseenCost[0] / worth))).toBeLessThan(0.25);
    expect(weighted.unseenCost.filter((cost) => cost > 0)).toHaveLength(share * rows[1]);
    expect(maximum(weighted.weights.values.test)).toBeLessThan(2);
    expect(supported[0]).toBe(0);
  });

  test.each([
    ['b', ''],
    ['tag', 'unknown'],
  ])('cost nothing in %s', async (column, cell) => {
    const { weighted, shift } = await weigh(hiding(column, cell), { rows });
    expect(weighted.unseenCost).toBeNull();
    expect(maximum(weighted.weights.values.test)).toBeLessThan(2);
    expect(shift.unsupportedRows).toBeLessThan(6);
  });
});

test.each([1, 2])(
  "a new level of no bearing leaves our model's forecast as it was, seed %i",
  async (seed) => {
    const forecastWith = async (share) => {
      const draw = (z, isTest, i) => {
        const [a, tag] = [z(), 'abcd'[Math.floor(100 * Math.abs(z())) % 4]];
        return { a, tag: isTest && i < 300 * share ? 'new' : tag, y: 3 * a + Math.sin(2 * a) + 0.2 * z() };
      };
      const { report } = await simulate(draw, { rows: [400, 300], seed }).analyze();
      return report.evaluations.find(({ metric }) => metric === 'mse').forecast.estimate;
    };
    expect(Math.abs(Math.log((await forecastWith(0.2)) / (await forecastWith(0))))).toBeLessThan(0.15);
  },
);

test('for classes, a gap costs the rise in the error rate', async () => {
  const { weighted } = await weigh((z, isTest, i) => {
    const a = z();
    return { a: isTest && i < 9 ? '' : a, b: z(), y: a > 0 ? 'yes' : 'no' };
  });
  expect(weighted.unseenCost[0]).toBeCloseTo(0.5, 1);
});

test.each(['testJointShift', 'numbers-outside'])('a failure of %s does not read as clean', async (name) => {
  const run = (task, input) =>
    task.name === name ? Promise.reject(new Error('broken')) : inlineExecutor.run(task, input);
  const { shift } = await weigh(
    world((z) => z(), plain),
    { context: { executor: { threads: 1, run } } },
  );
  expect(shift.status).toBe('failed');
  expect(shift.reason).toMatch(/broken/);
});
