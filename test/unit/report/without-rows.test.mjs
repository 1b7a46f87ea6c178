import { beforeAll, expect, test } from 'vitest';
import { normal, seededRandom } from '../../../src/core/numeric/random';
import { passedOn } from '../../../src/core/report/without-rows';
import { runAnalysis } from '../../../src/core/service/analyze';
import { csvOf, optionsOf, sourcesOf } from '../../support/tables.mjs';

const random = seededRandom(1, 'rows');
function fileOf(rows, first, odd) {
  const x = Array.from({ length: rows }, () => normal(random).toFixed(3));
  const columns = {
    record_id: (i) => 7_310_000 + 13 * (first + i),
    patient_id: (i) => `SECRET-p${(first + i) >> 2}`,
    x,
    dose: (i) => odd.dose?.[i] ?? normal(random).toFixed(3),
    born: (i) => `0${1 + (i % 9)}/0${2 + (i % 7)}/19${50 + (i % 41)}`,
    doctor: (i) => odd.doctor?.[i] ?? ['Ash', 'Birch'][i % 2],
    y: (i) => (2 * x[i] + normal(random)).toFixed(3),
  };
  return csvOf(columns);
}

let full;
beforeAll(async () => {
  const train = fileOf(160, 0, { dose: ['SECRET-a'], doctor: ['SECRET-b'] });
  const doctor = ['SECRET-c', '"x ""SECRET-d"" SECRET-e"', ...Array(8).fill('Cedar')];
  const test = fileOf(80, 160, { dose: ['0', '0', '0', '4071', 'SECRET`f'], doctor }).replace(
    /,[^,\n]*$/gm,
    '',
  );
  const options = optionsOf({ basis: 'linear', along: 'x', enteredLabels: [{ row: 20, label: '1.23456' }] });
  ({ report: full } = await runAnalysis(sourcesOf({ train, test }), options));
});

test("no field, finding or sentence holds an id or one row's value", () => {
  const text = JSON.stringify(passedOn(full, { includeRows: false }));
  const point = String(full.model.profile.points.train[0].y);
  for (const secret of [
    /SECRET/,
    /\b731\d{4}\b/,
    /(is|,) 4,?071/,
    /1\.23456"/,
    /01\/02\/1950|(as|means) 1950/,
    /predicted as/,
    point,
  ]) {
    expect(JSON.stringify(full)).toMatch(secret);
    expect(text).not.toMatch(secret);
  }
});

test('figures, common levels and the places of findings stay', () => {
  const { findings, evaluations, columns } = passedOn(full, { includeRows: false });
  expect(evaluations).toEqual(full.evaluations);
  expect(findings.map(({ code, line }) => [code, line])).toEqual(
    full.findings.map(({ code, line }) => [code, line]),
  );
  expect(findings.map(({ message }) => message)).toContainEqual(expect.stringContaining('"Cedar"'));
  expect(columns.find(({ name }) => name === 'doctor')).toMatchObject({
    distribution: { labels: expect.arrayContaining(['Ash', 'Birch', 'Cedar', '(others)']) },
    unseen: { levels: ['Cedar'] },
  });
});

test('they are all there when asked for', () => expect(passedOn(full, { includeRows: true })).toBe(full));
