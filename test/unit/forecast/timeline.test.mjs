import { describe, expect, test } from 'vitest';
import { normal, seededRandom } from '../../../src/core/numeric/random';
import { timelineOf as fromWindows } from '../../../src/core/forecast/timeline';
import { shiftInWindows } from '../../../src/core/shift/windows/timeline';
import { cutWindows } from '../../../src/core/shift/windows/windows';
import { datasetOf, draws } from '../../support/datasets.mjs';

function timelineOf(dataset, seed, errorsIn) {
  const windows = dataset.time && shiftInWindows(dataset, dataset.time, seed);
  return windows && fromWindows(dataset.time.name, windows, errorsIn ?? (() => []));
}

const DAY = 86_400_000;
const day = (index) => Date.UTC(2021, 0, 1) + index * DAY;

test('each month has its own shift, forecast and observed error', () => {
  const random = seededRandom(1);
  const days = draws(181 * 4, (i) => (i * 7) % 181);
  const late = (index) => index >= 120;
  const dataset = datasetOf(
    {
      when: [draws(600, (i) => day(i - 600)), days.map(day), { type: 'date' }],
      x: [draws(600, () => normal(random)), days.map((index) => normal(random) + (late(index) ? 1 : 0))],
      kind: [draws(600, () => (random() < 0.5 ? 'a' : 'b')), days.map(() => (random() < 0.5 ? 'a' : 'b'))],
    },
    'when',
  );
  const errorsIn = (rows) => [
    { metric: 'mse', forecast: { estimate: days[rows[0]] }, observed: { value: rows.length } },
  ];
  const { windows } = timelineOf(dataset, 1, errorsIn);
  expect(windows.map(({ label, rows }) => `${label} ${rows / 4}`)).toEqual([
    '2021-01 31',
    '2021-02 28',
    '2021-03 31',
    '2021-04 30',
    '2021-05 31',
    '2021-06 30',
  ]);
  expect(windows.map(({ shifted, column }) => shifted && column)).toEqual([
    false,
    false,
    false,
    false,
    'x',
    'x',
  ]);
  expect(windows.map(({ forecast }) => forecast)).toEqual([0, 35, 63, 91, 126, 154]);
  expect(windows.every(({ observed, rows }) => observed === rows)).toBe(true);
});

describe('a seasonal series', () => {
  /** A year of daily training rows, and the next year with `extra` added to its temperatures. */
  function shiftedMonths(extra) {
    const random = seededRandom(2);
    const bothYears = (cell) => [0, 365].map((first) => draws(365, (i) => cell(first + i)));
    const month = (index) => new Date(day(index)).getUTCMonth();
    const cells = {
      when: [...bothYears(day), { type: 'date' }],
      month: bothYears(month),
      season: bothYears((index) => `season ${Math.floor(month(index) / 3)}`),
      heat: bothYears(
        (index) =>
          -10 * Math.cos((2 * Math.PI * index) / 365) +
          3 * normal(random) +
          (index >= 365 ? extra(month(index)) : 0),
      ),
    };
    const { windows } = timelineOf(datasetOf(cells, 'when'), 1, null);
    return windows.filter(({ shifted }) => shifted).map(({ label, column }) => `${label} ${column}`);
  }

  test('has not shifted when it repeats itself', () => expect(shiftedMonths(() => 0)).toEqual([]));

  test('has shifted in a month that is like none before', () => {
    expect(shiftedMonths((month) => (month === 6 ? 8 : 0))).toEqual(['2022-07 heat']);
  });
});

test('the seed chooses the rows that are compared', () => {
  const random = seededRandom(3);
  const sides = (cell) => [draws(4000, cell), draws(100, cell)];
  const dataset = datasetOf({ t: sides((i) => i), x: sides(() => normal(random)) }, 't');
  const effects = (seed) => timelineOf(dataset, seed, null).windows.map(({ effect }) => effect);
  expect(effects(1)).toEqual(effects(1));
  expect(effects(1)).not.toEqual(effects(2));
});

test('there is no timeline without times that differ', () => {
  const cells = (times) => ({ t: [[1, 2], times] });
  expect(timelineOf(datasetOf(cells([3, 4])), 1, null)).toBeNull();
  expect(timelineOf(datasetOf(cells([NaN, NaN]), 't'), 1, null)).toBeNull();
  expect(timelineOf(datasetOf(cells([3, 3]), 't'), 1, null).status).toBe('unavailable');
});

test.each([
  ['days', draws(3, day), true, ['2021-01-01', '2021-01-02', '2021-01-03']],
  ['weeks', draws(12, day), true, ['week of 2020-12-28', 'week of 2021-01-04', 'week of 2021-01-11']],
  ['quarters', draws(200, day), true, ['2021 Q1', '2021 Q2', '2021 Q3']],
  ['a few values', [2019, 2019, 2019, 2019, 2019, 2020], false, ['2019', '2020']],
  ['many values', draws(100, (i) => i + 1), false, ['1 to 25', '26 to 50', '51 to 75', '76 to 100']],
])('windows of %s', (_, times, isDate, labels) => {
  expect(cutWindows(Float64Array.from(times), 4, isDate).windows.map(({ label }) => label)).toEqual(labels);
});
