import { describe, expect, test } from 'vitest';
import { normal, seededRandom } from '../../../src/core/numeric/random';
import { mean } from '../../../src/core/numeric/summary';
import { perSide } from '../../../src/core/sides';
import { intraclassCorrelation } from '../../../src/core/shift/weights/design-effect';
import { draws } from '../../support/datasets.mjs';
import { weigh } from '../../support/weighted.mjs';

test.each([0, 0.3, 1])('an intraclass correlation of %d is recovered, in numbers and in levels', (rho) => {
  const random = seededRandom(1);
  const unitOf = Uint32Array.from(draws(6000, (i) => Math.floor(i / 10)));
  const units = perSide(() => ({ by: 'group', unitOf, units: 600 }));
  const shared = (draw, mix) =>
    perSide(() => {
      const common = draws(600, draw);
      return Array.from(unitOf, (unit) => mix(common[unit], draw()));
    });
  const numbers = shared(
    () => normal(random),
    (common, own) => Math.sqrt(rho) * common + Math.sqrt(1 - rho) * own,
  );
  // Two rows both take their unit's level with chance ρ.
  const levels = shared(
    () => Math.floor(4 * random()),
    (common, own) => (random() < Math.sqrt(rho) ? common : own),
  );
  expect(
    intraclassCorrelation(
      perSide((side) => Float64Array.from(numbers[side])),
      units,
    ),
  ).toBeCloseTo(rho, 1);
  expect(
    intraclassCorrelation(
      perSide((side) => Int32Array.from(levels[side])),
      units,
    ),
  ).toBeCloseTo(rho, 1);
});

/** Patients of 15 rows, all new in the test file. `moved` is added to the test rows' age and dose. */
function patients(moved = {}) {
  let patient;
  return (z, isTest, i) => {
    if (i % 15 === 0)
      patient = { age: z(), height: z(), ward: `ward ${Math.round(z())}`, smokes: Number(z() > 0) };
    const row = { ...patient, dose: z() };
    if (isTest) for (const name in moved) row[name] += moved[name];
    return {
      patient: `P${isTest ? 'b' : 'a'}${Math.floor(i / 15)}`,
      ...row,
      y: row.age + row.height + row.dose + z(),
    };
  };
}

/** Each row five times over. */
function repeated() {
  let row;
  return (z, _, i) =>
    i % 5 === 0 ? (row = { a: z(), b: z(), kind: `kind ${Math.round(z())}`, y: z() }) : row;
}

describe('dependent rows', () => {
  const rows = [300, 300];

  test.each([
    ['new groups', patients, { group: 'patient' }],
    ['repeats', repeated, {}],
  ])('%s of one population seldom look shifted', async (_, draw, options) => {
    const runs = [];
    for (let seed = 1; seed <= 25; seed++) runs.push(await weigh(draw(), { rows, seed, ...options }));
    expect(runs.filter(({ shift }) => shift.detected).length).toBeLessThanOrEqual(3);
    expect(runs.filter(({ shift }) => shift.supportAlarm).length).toBeLessThanOrEqual(1);
    expect(runs.every(({ shift }) => shift.overlap === 'enough')).toBe(true);
    expect(mean(runs.map(({ weights }) => weights.effectiveRows))).toBeGreaterThan(270);
  });

  test.each([
    ['dose', 0.5],
    ['age', 2],
  ])('a real move of %s is still found and weighted', async (name, by) => {
    const { shift, weights } = await weigh(patients({ [name]: by }), { rows, group: 'patient' });
    expect(shift.columns).toEqual([name]);
    expect(weights.tuning).toContain(name);
  });
});
