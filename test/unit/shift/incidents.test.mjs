import { describe, expect, test } from 'vitest';
import { normal, seededRandom } from '../../../src/core/numeric/random';
import { mean } from '../../../src/core/numeric/summary';
import { StageCache } from '../../../src/core/runtime/cache';
import { inlineExecutor as executor } from '../../../src/core/runtime/executor';
import { findIncidents, fitIncidentReference } from '../../../src/core/shift/incidents/incidents';
import { planFolds } from '../../../src/core/table/folds/plan-folds';
import { loadDataset } from '../../../src/core/table/load';
import { plant, weather } from '../../support/incidents.mjs';
import { simulate } from '../../support/simulate.mjs';
import { optionsOf } from '../../support/tables.mjs';

async function incidentsIn({ sources, train }) {
  const options = optionsOf({ test: 'test.csv', target: 'y', ...('p' in train[0] && { prediction: 'p' }) });
  const dataset = await loadDataset(sources, options, { executor, cache: new StageCache() });
  const models = dataset.columns.flatMap((column) =>
    column.name === 'p' ? { name: 'p', columns: [column] } : [],
  );
  const reference = await fitIncidentReference(
    { inputs: dataset.inputs, models, folds: planFolds(dataset), seed: 0 },
    executor,
  );
  return findIncidents(reference, dataset, executor);
}
const messagesIn = async (data) => (await incidentsIn(data)).found.map(({ message }) => message);
const cellsOf = (inputs, name) => {
  const { values, codes, levels } = inputs.find((input) => input.name === name);
  return values ? [...values.test] : [...codes.test].map((code) => levels[code]);
};
const other = seededRandom(5);

const fahrenheit = ({ temp }) => ({ temp: +(1.8 * temp + 32).toFixed(2) });
const zeros = (_, u) => u() < 0.3 && { temp: 0 };
const swapped = ({ temp, humidity }) => ({ temp: humidity, humidity: temp });

describe('a broken input is named', () => {
  test.each([
    [fahrenheit, /^`temp` looks like Fahrenheit in the test rows: × 1.8 \+ 32\.$/],
    [({ wind }) => ({ wind: wind / 1000 }), /^`wind` looks like another unit in the test rows: ÷ 1000\.$/],
    [({ load }) => ({ load: 2.54 * load }), /^`load` .* × 2.54, as from inches to centimetres\.$/],
    [
      ({ temp }) => ({ temp: +(temp + 9).toFixed(2) }),
      /^`temp` looks offset in the test rows: \+ (8\.[5-9]|9)/,
    ],
    [
      ({ load }, u) => u() < 0.3 && { load: 1000 * load },
      /^`load` .* in (2|3)\d% of the test rows: × 1000\.$/,
    ],
    [zeros, /^(2|3)\d% of `temp` is exactly 0 in the test rows, against none in training/],
    [(_, u) => u() < 0.08 && { wind: -999 }, /of `wind` is exactly -999 /],
    [(_, u) => u() < 0.3 && { humidity: 60.12 }, /of `humidity` is exactly 60.12 /],
    [() => ({ pressure: 0 }), /^100% of `pressure` is exactly 0 /],
    [(_, u) => u() < 0.6 && { sky: 'clear' }, /of `sky` is "clear" /],
    [swapped, /^`humidity` and `temp` are swapped in the test rows\.$/],
    [({ sky, crew }) => ({ sky: crew, crew: sky }), /^`crew` and `sky` are swapped/],
    [({ temp, load, wind }) => ({ temp: load, load: wind, wind: 1 * temp }), /`wind`.* (hold|are swapped)/],
    [
      () => ({ humidity: weather(() => normal(other)).humidity }),
      /^`humidity` seems to be on the wrong test rows/,
    ],
  ])('case %#', async (inputs, expected) => {
    expect(await messagesIn(plant({ inputs }))).toEqual([expect.stringMatching(expected)]);
  });

  test.each([fahrenheit, zeros, swapped])('in another season too, case %#', async (inputs) => {
    const { found } = await incidentsIn(plant({ inputs, season: 1 }));
    expect(found.map(({ columns }) => columns.includes('temp'))).toEqual([true]);
  });

  test('with another one beside it', async () => {
    const inputs = (row, u) => ({ ...fahrenheit(row), ...(u() < 0.3 && { load: 0 }) });
    const { found } = await incidentsIn(plant({ inputs }));
    expect(found.map(({ kind, columns }) => [kind, ...columns])).toEqual([
      ['unit', 'temp'],
      ['default', 'load'],
    ]);
  });

  test('where two standardised columns are swapped, which only their correlations show', async () => {
    const data = simulate((z, isTest) => {
      const [a, b] = [z(), z()];
      const row = { a, b, c: a + 0.5 * z(), d: b - 0.5 * a + 0.5 * z(), y: z() };
      return isTest ? { ...row, a: b, b: a } : row;
    });
    expect(await messagesIn(data)).toEqual(['`a` and `b` are swapped in the test rows.']);
  });
});

describe('the repaired column', () => {
  test.each([fahrenheit, swapped])('holds the true values, case %#', async (inputs) => {
    const { repaired } = await incidentsIn(plant({ inputs }));
    const truth = plant().test;
    const errors = cellsOf(repaired, 'temp').map((value, i) => Math.abs(value - truth[i].temp));
    expect(Math.max(...errors)).toBeLessThan(0.15);
  });

  test('holds the true levels', async () => {
    const { repaired } = await incidentsIn(plant({ inputs: ({ sky, crew }) => ({ sky: crew, crew: sky }) }));
    expect(cellsOf(repaired, 'sky')).toEqual(plant().test.map(({ sky }) => sky));
  });

  test('replaces a default, and nothing else, with what the other inputs say', async () => {
    const data = plant({ inputs: ({ temp }) => Math.round(100 * temp) % 3 === 0 && { temp: 0 } });
    const { repaired, found } = await incidentsIn(data);
    const [cells, truth] = [cellsOf(repaired, 'temp'), plant().test];
    const changed = [...cells.keys()].filter((i) => cells[i] !== data.test[i].temp);
    expect([...found[0].rows]).toEqual(changed);
    // Two independent draws would differ by 2 × 6².
    expect(mean(changed.map((i) => (cells[i] - truth[i].temp) ** 2))).toBeLessThan(25);
  });
});

describe('a real change is no fault', () => {
  test.each([0, 0.5, 1, -2, 4])('a season %d standard deviations warmer', async (season) => {
    for (const seed of [1, 2, 3])
      expect(await messagesIn(plant({ season, seed, classes: seed === 3 }))).toEqual([]);
  });

  test.each([
    ['moves', (x) => x + 2],
    ['spreads', (x) => 2.5 * x],
    ['narrows', (x) => 1 + x / 4],
  ])('an input that %s, of which the others know nothing', async (_, move) => {
    const data = simulate((z, isTest) => ({ a: isTest ? move(z()) : z(), b: z(), c: z(), y: z() }));
    expect(await messagesIn(data)).toEqual([]);
  });

  test('a dry spell, in which more days have no rain', async () => {
    const data = simulate((z, isTest, _, wet = z() - Number(isTest)) => ({
      rain: Math.max(0, wet).toFixed(2),
      cloud: wet + 0.5 * z(),
      y: z(),
    }));
    expect(await messagesIn(data)).toEqual([]);
  });

  test('an offset that only the other inputs speak against is ambiguous, and Fahrenheit is not', async () => {
    const ambiguity = async (inputs) => (await incidentsIn(plant({ inputs }))).found[0].ambiguous;
    expect(await ambiguity(({ temp }) => ({ temp: +(temp + 9).toFixed(2) }))).toBe(true);
    expect(await ambiguity(fahrenheit)).toBe(false);
  });
});

describe('rows copied by a join', () => {
  const copied = (draw) => {
    let last;
    return simulate((z, isTest, i) => (last = isTest && i % 4 === 3 ? last : draw(z, isTest, i)));
  };

  test('are named, with an id or without', async () => {
    const withId = copied((z, isTest, i) => ({ id: `r${i + 600 * isTest}`, a: Math.round(z()), y: z() }));
    expect(await messagesIn(withId)).toEqual([
      expect.stringMatching(/^150 of 600 test rows are copies.*`id`/),
    ]);
    const { found } = await incidentsIn(copied((z) => ({ a: z(), b: z(), y: z() })));
    expect([...found[0].rows.subarray(0, 2)]).toEqual([3, 7]);
  });

  test('are not the rows of a few discrete inputs, which match by chance', async () => {
    const draw = (z, isTest) => ({ a: Math.round(z() * (isTest ? 2 : 9)), b: Math.round(9 * z()), y: z() });
    expect(await messagesIn(simulate(draw, { rows: [200, 2000] }))).toEqual([]);
  });
});

test('a narrow group of test rows that match by chance, unlike any training row, is no copy', async () => {
  const draw = (z, isTest) => ({
    a: isTest ? 50 + Math.round(6 * z()) : z().toFixed(2),
    b: Math.round(3 * z()),
    y: z(),
  });
  expect(await messagesIn(simulate(draw))).toEqual([]);
});

describe('broken predictions', () => {
  const elsewhere = (classes) => {
    const rows = plant({ classes, seed: 9 }).test;
    return (_, u) => rows[Math.floor(u() * rows.length)].p;
  };
  const cases = [
    [false, () => 0, /^Every test prediction in `p` is 0,/],
    [false, () => 401, /^Every test prediction in `p` is 401,/],
    [false, (p, u) => (u() < 0.15 ? 400 : p), /^1\d% of the test predictions in `p` are 400,/],
    [false, Math.log, /look like logarithms: most run from 5.9/],
    [false, (p) => p / 1000, /look like values 1000 times too small/],
    [false, (p) => p + 40, /seem to be on another scale/],
    [false, elsewhere(false), /seem to be on the wrong rows/],
    [true, () => 0, /^Every test prediction in `p` is 0,/],
    [true, (p, u) => (u() < 0.3 ? 0 : p), /of the test predictions in `p` are 0,/],
    [true, (p) => 100 * p, /look like values 100 times too large/],
    [true, Math.round, /look rounded to 2 values/],
    [true, (p) => 1 - p, /are reversed/],
    [true, elsewhere(true), /seem to be on the wrong rows/],
  ];

  test.each(cases)('are named, with or without a shift: case %#', async (classes, prediction, expected) => {
    const { found } = await incidentsIn(plant({ classes, prediction }));
    expect(found).toMatchObject([{ model: 'p', message: expect.stringMatching(expected) }]);
    expect((await incidentsIn(plant({ classes, prediction, season: 0.7 }))).found).toMatchObject([
      { model: 'p' },
    ]);
  });

  test.each([
    [true, (p) => +p.toFixed(2)],
    [false, Math.round],
    [false, (p, u) => p + u()],
  ])('are not those with fewer digits, or of a refitted model: case %#', async (classes, prediction) => {
    expect(await messagesIn(plant({ classes, prediction }))).toEqual([]);
  });

  test('are named where they are constant, even if the model uses inputs that the files lack', async () => {
    const data = simulate((z, isTest, _, p = z()) => ({ a: z(), p: isTest ? 0.01 : p, y: p + z() }));
    expect(await messagesIn(data)).toEqual([expect.stringMatching(/^Every test prediction/)]);
  });

  test('are not those of trees, which give one value past the training rows', async () => {
    const data = simulate((z, isTest, _, a = z() + 5 * isTest) => ({
      a,
      p: Math.min(a, 2).toFixed(1),
      y: a + z(),
    }));
    expect(await messagesIn(data)).toEqual([]);
  });
});
