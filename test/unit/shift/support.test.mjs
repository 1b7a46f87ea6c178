import { describe, expect, test } from 'vitest';
import { inlineExecutor } from '../../../src/core/runtime/executor';
import { FINDINGS_PER_CODE } from '../../../src/core/findings';
import { normal, seededRandom } from '../../../src/core/numeric/random';
import { perSide } from '../../../src/core/sides';
import { checkSupport } from '../../../src/core/shift/support/support';
import { datasetOf, draws } from '../../support/datasets.mjs';

function check(cells, testWeights) {
  const dataset = datasetOf(cells);
  const values = perSide((side) => new Float64Array(dataset.files[side].rows).fill(1));
  if (testWeights) values.test.set(testWeights);
  return checkSupport(dataset, { values }, inlineExecutor, { modelled: dataset.inputs, unimportant: [] });
}
const codes = ({ findings }) => findings.map(({ code }) => code);

test('each kind of unsupported row is marked on its own cell, farthest first', async () => {
  const support = await check(
    {
      x: [draws(101, (i) => i), [50.5, 101, -300, NaN, 50.5, 50.5, 50.5]],
      kind: [draws(101, (i) => 'ab'[i % 2]), ['a', 'a', 'a', 'a', 'new', null, 'b']],
    },
    [1, 1, 1, 1, 1, 1, 12],
  );
  expect([...support.supported]).toEqual([1, 0, 0, 0, 0, 0, 0]);
  expect(support.findings.map(({ code, at }) => [code, at.row, at.column])).toEqual([
    ['outside-training', 2, 'x'],
    ['outside-training', 1, 'x'],
    ['unseen-category', 4, 'kind'],
    ['unseen-missing', 3, 'x'],
    ['unseen-missing', 5, 'kind'],
    ['sparse-training', 6, undefined],
  ]);
  expect(support.leastSupported[0]).toEqual({
    row: 2,
    line: 4,
    column: 'x',
    value: 3,
    note: '`x` is -300, below the training range of 0 to 100.',
  });
});

test('diagnostics are capped, with a count of the rest', async () => {
  const { findings, alarm } = await check({ x: [draws(100, (i) => i), draws(2000, (i) => 100 + i)] });
  expect(alarm).toBe(true);
  expect(findings).toHaveLength(FINDINGS_PER_CODE);
  expect(findings.slice(0, 2).map(({ at }) => at.row)).toEqual([1999, 1998]);
  expect(findings.at(-1).message).toMatch(/^1,951 more cells/);
});

test('weights near 1 condemn no row of a tiny file', async () => {
  expect(
    (
      await check(
        {
          x: [
            [0, 1, 2, 3, 4],
            [1.5, 2.5],
          ],
        },
        [1.2, 0.9],
      )
    ).unsupportedRows,
  ).toBe(0);
});

test('held-out training rows tell how many rows are unsupported by chance', async () => {
  const random = seededRandom(1);
  const total = { seen: 0, expected: 0, alarms: 0 };
  for (let trial = 0; trial < 100; trial++) {
    const specs = draws(12, (j) => [
      j,
      [150, 300].map((rows) =>
        draws(rows, () => (j % 4 ? normal(random) : `${Math.floor(-4 * Math.log(random()))}`)),
      ),
    ]);
    const support = await check(Object.fromEntries(specs));
    total.seen += support.unsupportedRows;
    total.expected += support.expectedUnsupportedRows;
    total.alarms += support.alarm;
  }
  expect(total.seen / total.expected).toBeCloseTo(1, 1);
  expect(total.alarms).toBeLessThanOrEqual(3);
});

describe('repeated rows', () => {
  const random = seededRandom(2);
  const dice = (rows) => draws(rows, () => Math.floor(6 * random()));

  test('are found when test rows were copied from training', async () => {
    const x = draws(300, (i) => (i === 7 ? NaN : normal(random)));
    const support = await check({ x: [x, [...x.slice(0, 40), ...draws(160, () => normal(random))]] });
    expect(support.duplicateRows).toBe(40);
    expect(codes(support)).toContain('overlapping-rows');
  });

  test('are found in the same file twice, however few its values', async () => {
    const x = dice(200);
    expect(codes(await check({ x: [x, x] }))).toEqual(['overlapping-rows']);
  });

  test.each([1, 3, 4, 5])(
    'are not reported where chance explains them, in %i discrete columns',
    async (count) => {
      for (let trial = 0; trial < 25; trial++) {
        const support = await check(Object.fromEntries(draws(count, (j) => [j, [dice(400), dice(300)]])));
        expect(codes(support)).not.toContain('overlapping-rows');
      }
    },
  );
});

test('rows that share one new level are each listed, up to the limit', async () => {
  const listed = async (count) => {
    const kind = [draws(100, (i) => 'ab'[i % 2]), draws(100, (i) => (i < count ? 'new' : 'a'))];
    return (await check({ kind })).leastSupported.map(({ row }) => row);
  };
  expect(await listed(14)).toEqual(draws(14, (i) => i));
  expect(await listed(50)).toEqual(draws(20, (i) => i));
});
