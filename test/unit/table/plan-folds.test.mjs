import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { novelty, planFolds, timeUnits } from '../../../src/core/table/folds/plan-folds';
import { columnOf, csvOf, findingsOf, load, noise } from '../../support/tables.mjs';

const ROWS = 200;
const day = (i) => new Date(Date.UTC(2020, 0, 1 + i)).toISOString().slice(0, 10);

/** Each column runs on from the training rows into the test rows. */
function loadWith(columns, options) {
  const all = { x: noise, y: (i) => noise(-i), ...columns };
  const later = Object.entries(all).map(([name, cellAt]) => [name, (i) => cellAt(ROWS + i)]);
  return load(csvOf(all, ROWS), csvOf(Object.fromEntries(later), ROWS), { target: 'y', ...options });
}

const expectUnits = (dataset, by, unitAt) => {
  const expected = Array.from({ length: ROWS }, (_, i) => unitAt(i));
  expect(planFolds(dataset)).toEqual({
    by,
    unitOf: Uint32Array.from(expected),
    units: new Set(expected).size,
  });
};

describe('groups', () => {
  test.each([
    ['patient_id', (i) => `P${i >> 3}`],
    ['userId', (i) => i >> 3],
    ['subject', (i) => i >> 3],
  ])('%s is found, and held out whole', async (name, cellAt) => {
    const dataset = await loadWith({ [name]: cellAt });
    expect([dataset.group.name, dataset.group.role, novelty(dataset).newGroups]).toEqual([name, 'group', 1]);
    expect(findingsOf(dataset, 'grouped-rows')).toMatchObject([{ column: name }]);
    expectUnits(dataset, 'group', (i) => i >> 3);
    for (const options of [{ group: null }, { ignore: [name] }, { include: [name] }])
      expect((await loadWith({ [name]: cellAt }, options)).group).toBeNull();
  });

  test('of nested groups the larger is taken, and a repeating id stays in the exports', async () => {
    expect((await loadWith({ visit_id: (i) => i >> 1, patient_id: (i) => i >> 3 })).group.name).toBe(
      'patient_id',
    );
    expect(await loadWith({ id: (i) => i >> 1 })).toMatchObject({ id: 'id', group: { name: 'id' } });
  });

  test('groups that the test rows share stay an input, or if named, leave the folds to rows', async () => {
    const columns = { store_id: (i) => (7 * i) % 10 };
    expect(columnOf(await loadWith(columns), 'store_id').role).toBe('input');
    const dataset = await loadWith(columns, { group: 'store_id' });
    expect([dataset.group.role, novelty(dataset).newGroups, planFolds(dataset).by]).toEqual([
      'group',
      0,
      'row',
    ]);
  });

  test.each([(i) => Math.floor(i / 100), (i) => (i < 190 ? 0 : i)])(
    'too few or too uneven groups are not held out, case %#',
    async (ward) => {
      expect(planFolds(await loadWith({ ward }, { group: 'ward' })).by).toBe('row');
    },
  );

  test('a named group can have more texts than a category can', async () => {
    const text = csvOf({ who: (i) => `P${i >> 1}`, x: (i) => i % 7 }, 220_000);
    const dataset = await load(text, undefined, { split: 'last:1000', group: 'who' });
    expect([planFolds(dataset).units, novelty(dataset).newGroups]).toEqual([109_500, 1]);
  });

  test('a row with no group is its own', async () => {
    const dataset = await loadWith({ ward: (i) => (i < 2 ? '' : i >> 1) }, { group: 'ward' });
    expectUnits(dataset, 'group', (i) => (i < 2 ? i : 1 + (i >> 1)));
  });
});

describe('time', () => {
  test('gives the units only where the test dates lie outside the training period', async () => {
    const later = await loadWith({ when: (i) => day(i >> 2) });
    expect(novelty(later)).toEqual({ newGroups: 0, laterDates: 1 });
    expectUnits(later, 'time', (i) => i >> 2);
    const within = await loadWith({ when: (i) => day(i % ROWS) });
    expect([novelty(within).laterDates, planFolds(within).by]).toEqual([0, 'row']);
  });

  test('units are the ranks of the moments, in any order of rows', () => {
    fc.assert(
      fc.property(fc.array(fc.integer({ min: -5, max: 5 }), { minLength: 1 }), (times) => {
        const moments = [...new Set(times)].sort((a, b) => a - b);
        const { unitOf, units } = timeUnits({ values: { train: Float64Array.from(times) } });
        expect([[...unitOf], units]).toEqual([times.map((time) => moments.indexOf(time)), moments.length]);
      }),
      { seed: 1 },
    );
  });
});

describe('rows with equal inputs', () => {
  const original = (i) => Math.floor(i / ROWS) * ROWS + (i % 50);

  test('are one unit, with a finding, where their targets repeat too', async () => {
    const wide = Object.fromEntries([2, 3, 4, 5, 6].map((k) => [`x${k}`, (i) => noise(k * original(i))]));
    const dataset = await loadWith({ x: (i) => original(i) % 3, ...wide, y: (i) => noise(-original(i)) });
    expectUnits(dataset, 'repeat', (i) => i % 50);
    expect(findingsOf(dataset, 'repeated-rows')).toMatchObject([
      { line: 52, message: expect.stringContaining('150') },
    ]);
  });

  test('are found in a table too long to probe whole, and only where every input is equal', async () => {
    const row = (i) => i % 3000;
    const text = csvOf(
      {
        x: (i) => ((row(i) * 7919) % 3001) / 7,
        z: (i) => row(i) % 3,
        w: (i) => Number(i === 8999),
        y: (i) => noise(-row(i)),
      },
      9000,
    );
    const { unitOf, units } = planFolds(await load(text, 'x,z,w\n1,1,1\n'));
    expect([units, unitOf[7005], unitOf[8999]]).toEqual([3001, 1005, 3000]);
  });

  test('are one unit, with no finding, where they are repeated measurements', async () => {
    const dataset = await loadWith({ x: (i) => noise(original(i)) });
    expectUnits(dataset, 'repeat', (i) => i % 50);
    expect(dataset.findings).toEqual([]);
  });

  test('stay apart where one row recurs among the test rows as often', async () => {
    const dataset = await loadWith({ x: (i) => (i % 3 ? noise(i) : 0), y: (i) => (i % 3 ? noise(-i) : 0) });
    expect([planFolds(dataset).by, dataset.findings]).toEqual(['row', []]);
  });

  test.each([
    ['whose targets differ', {}],
    ['whose test rows are new', { x: (i) => (i % 7) + (i < ROWS ? 0 : 10) }],
    ['that decide the target', { y: (i) => (i % 7) * (i % 5) + 0.5 }],
  ])('stay apart for a few discrete inputs %s', async (_, change) => {
    const dataset = await loadWith({ x: (i) => i % 7, z: (i) => i % 5, ...change });
    expect([planFolds(dataset).by, dataset.findings]).toEqual(['row', []]);
  });
});
