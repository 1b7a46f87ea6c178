import { describe, expect, test } from 'vitest';
import { columnOf } from '../../../src/core/numeric/matrix';
import { expectClose } from '../../support/close.mjs';
import { csvOf, findingsOf, inputNames, load, noise } from '../../support/tables.mjs';

const ROWS = 120;
const codesOf = ({ findings }) => findings.map(({ code }) => code);
/** The test file has every column but `y`. */
const loadWith = ({ y, ...columns }, options) =>
  load(csvOf({ x: noise, ...columns, y }, ROWS), csvOf({ x: (i) => noise(-i), ...columns }, 40), options);
const cycle =
  (...cells) =>
  (i) =>
    cells[i % cells.length];
/** Higher in every third row, from the third. */
const chance = (i) => (i % 3 === 2 ? 0.55 : 0.05) + (i % 7) / 20;
const scoresOf = ({ predictions }, k, model = 0) => columnOf(predictions[model].scores.train, k);
const each = (valueAt) => Array.from({ length: ROWS }, (_, i) => valueAt(i));

describe('the task', () => {
  test.each([
    [cycle('yes', 'no', 'No '), ['no', 'yes'], 1],
    [cycle('True', 'False'), ['False', 'True'], 1],
    [cycle('1', '0', '1.0'), ['0', '1'], 1],
    [cycle(-1, 1), ['-1', '1'], 1],
    [cycle('stay', 'leave', 'stay'), ['leave', 'stay'], 0],
    [cycle('c', 'a', 'b'), ['a', 'b', 'c'], null],
  ])('classifies case %#', async (y, names, positive) => {
    const { outcome, findings } = await loadWith({ y });
    expect(outcome).toMatchObject({ task: 'classification', classes: { names, positive } });
    expect(findings).toEqual([]);
  });

  test('a few whole numbers are a regression with an offer, or on request classes in the order of numbers', async () => {
    const y = cycle(10, 9, 2);
    const dataset = await loadWith({ y });
    expect([dataset.outcome.task, codesOf(dataset)]).toEqual(['regression', ['few-valued-target']]);
    const { outcome } = await loadWith({ y }, { task: 'classification' });
    expect(outcome.classes).toEqual({ names: ['2', '9', '10'], values: [2, 9, 10], positive: null });
    expect([...outcome.labels.train.subarray(0, 3)]).toEqual([2, 1, 0]);
    expect((await loadWith({ y: cycle(0, 1) }, { task: 'regression' })).outcome.classes).toBeNull();
  });

  test('there can be hundreds of classes', async () => {
    const { outcome } = await load(csvOf({ x: noise, y: (i) => `c${i % 300}` }, 1500), 'x\n1\n');
    expect(outcome.classes.names.length).toBe(300);
  });

  test.each([
    ['one-class', () => 'cat'],
    ['id-target', (i) => `name ${i}`],
    ['text-target', (i) => `2020-01-${10 + (i % 9)}`],
  ])('%s leaves no outcome, and is refused where classes are asked for', async (code, y) => {
    const dataset = await loadWith({ y });
    expect([dataset.outcome, codesOf(dataset)]).toEqual([null, [code]]);
    await expect(loadWith({ y }, { task: 'classification' })).rejects.toThrow('The target `y`');
  });

  test('numbers with a word among them are classes only on request', async () => {
    const y = cycle(0, 1, 2, '3+');
    const dataset = await loadWith({ y });
    expect([dataset.outcome, findingsOf(dataset, 'text-target').length]).toEqual([null, 1]);
    expect((await loadWith({ y }, { task: 'classification' })).outcome.classes.names.length).toBe(4);
  });

  test('a class with one row, and a test label that training lacks, are named', async () => {
    const train = csvOf({ x: noise, y: (i) => (i === 0 ? 'eel' : cycle('cat', 'dog')(i)) }, ROWS);
    const { findings, outcome } = await load(train, 'x,y\n1,dog\n2,fox\n3,\n', { target: 'y' });
    expect(Array.from(outcome.labels.test, Math.ceil)).toEqual([1, -1, NaN]);
    expect(findings).toMatchObject([
      { code: 'rare-class', message: expect.stringContaining('"eel" (1 row)') },
      { code: 'unseen-class', file: 'test.csv', line: 3 },
    ]);
  });
});

describe('a prediction of two classes', () => {
  const y = cycle('no', 'no', 'yes');
  const reversed = (i) => 1 - chance(i);

  test.each([
    ['p_yes', chance, {}, 1],
    ['p_no', reversed, {}, 0],
    ['P(no)', reversed, { positive: 'YES' }, 1],
    ['pred', chance, {}, 1],
    ['pred', reversed, {}, 0],
    ['model_0', chance, {}, 1],
  ])('%s, case %#, gives the chance of yes', async (name, cellAt, options, positive) => {
    const dataset = await loadWith({ [name]: cellAt, y }, { prediction: name, ...options });
    expectClose(scoresOf(dataset, 1), each(chance));
    expect(dataset).toMatchObject({
      outcome: { classes: { positive } },
      predictions: [{ kind: 'probabilities', threshold: 0.5 }],
      findings: [],
    });
  });

  test('a column that contradicts its name is read by its name', async () => {
    const dataset = await loadWith({ p_yes: reversed, y }, { prediction: 'p_yes' });
    expectClose(scoresOf(dataset, 1), each(reversed));
  });

  test.each([
    [(i) => 10 * chance(i) - 5, {}, 0],
    [(i) => 10 * chance(i) - 5, { threshold: 2 }, 2],
    [(i) => chance(i) * 1.3 - 0.15, {}, 0.5],
  ])('scores, case %#, keep their order, their threshold and a way back', async (s, options, cut) => {
    const dataset = await loadWith({ s, y }, { prediction: 's', ...options });
    const { kind, threshold, logit } = dataset.predictions[0];
    const squashed = [...scoresOf(dataset, 1)];
    const inUsersUnits = logit.centre + logit.scale * Math.log(threshold / (1 - threshold));
    expect([kind, inUsersUnits]).toEqual(['scores', expect.closeTo(cut, 9)]);
    expect(squashed.map((p) => p >= threshold)).toEqual(each((i) => s(i) >= cut));
    expectClose(
      squashed.map((p) => logit.centre + logit.scale * Math.log(p / (1 - p))),
      each(s),
    );
  });

  test.each([cycle('no', 'yes'), cycle(0, 1), cycle('False', 'True')])(
    'predicted classes, case %#',
    async (guess) => {
      const dataset = await loadWith({ guess, y }, { prediction: 'guess' });
      expect([dataset.predictions[0].kind, [...scoresOf(dataset, 1)]]).toEqual([
        'classes',
        each(cycle(0, 1)),
      ]);
    },
  );

  test('no model becomes an input', async () => {
    const dataset = await loadWith({ a: chance, b: chance, c: y, y }, { prediction: ['a', 'b', 'c'] });
    expect([inputNames(dataset), dataset.predictions.map(({ name }) => name)]).toEqual([
      ['x'],
      ['a', 'b', 'c'],
    ]);
  });

  test.each([
    [{ positive: 'maybe' }, 'no class "maybe"'],
    [{ prediction: 'p', threshold: 40 }, 'between 0 and 1'],
    [{ prediction: 'p', predictionScale: 'log' }, 'for a regression'],
    [{ prediction: 'q_*' }, 'No column of train.csv matches `q_*`'],
    [{ task: 'regression' }, 'holds text'],
  ])('%j is refused', (options, message) =>
    expect(loadWith({ p: chance, y }, options)).rejects.toThrow(message),
  );
});

describe('a pattern', () => {
  const y = cycle(0, 1, 2);
  const columns = { p_2: chance, p_0: (i) => 0.9 - chance(i), p_1: () => 0.1 };
  const prediction = 'p_*';

  test('has a column for each class, settles the task, and passes over an input that it matches', async () => {
    const dataset = await loadWith({ ...columns, p_value: cycle(0.2, 0.4), y }, { prediction });
    expectClose(scoresOf(dataset, 2), each(chance));
    expect([dataset.predictions[0].kind, inputNames(dataset), dataset.findings]).toEqual([
      'probabilities',
      ['x', 'p_value'],
      [],
    ]);
  });

  test.each([
    [{ p_1: () => 0.5 }, 'scores', 'not-probabilities'],
    [{ p_1: () => -2 }, 'scores', 'not-probabilities'],
    [{ p_1: () => 0.04, p_other: () => 0.06 }, 'probabilities', 'unseen-class'],
  ])('case %# gives rows that sum to 1, and a finding', async (change, kind, code) => {
    const dataset = await loadWith({ ...columns, ...change, y }, { prediction });
    expect([dataset.predictions[0].kind, codesOf(dataset), inputNames(dataset)]).toEqual([
      kind,
      [code],
      ['x'],
    ]);
    const scores = [0, 1, 2].map((k) => scoresOf(dataset, k));
    expectClose(
      each((i) => scores[0][i] + scores[1][i] + scores[2][i]),
      each(() => 1),
    );
  });

  test.each([
    [{ prediction }, 'no column for the class "3"; add one such as `p_3`'],
    [{ prediction: 'p_2' }, '`p_2` is 0.05 on line 2 of train.csv'],
  ])('%j lacks a class', (options, message) =>
    expect(
      loadWith({ ...columns, y: cycle(0, 1, 2, 3) }, { task: 'classification', ...options }),
    ).rejects.toThrow(message),
  );

  test('with too few columns is not taken for several regressions', () =>
    expect(loadWith({ ...columns, y: cycle(0, 1, 2, 3) }, { prediction })).rejects.toThrow(
      'no column for the class "3"',
    ));

  test('names a model in each column of a regression', async () => {
    const { predictions } = await loadWith({ p_a: noise, p_b: noise, y: noise }, { prediction });
    expect(predictions.map(({ name }) => name)).toEqual(['p_a', 'p_b']);
  });
});

describe('a regression', () => {
  const y = (i) => 0.5 + Math.abs(noise(3 * i)) / 10;

  test.each([Math.log, Math.log1p])('on the scale of %o comes back in the target’s units', async (log) => {
    const dataset = await loadWith(
      { own: (i) => log(y(i)), y },
      { prediction: 'own', predictionScale: 'log' },
    );
    expectClose(scoresOf(dataset, 0), each(y));
  });

  test('with a prediction keeps targets that a log transform would refuse', async () => {
    const { outcome } = await loadWith(
      { own: noise, y: noise },
      { prediction: 'own', targetTransform: 'log' },
    );
    expect(Math.min(...outcome.labels.train)).toBeLessThan(-1);
  });
});

describe('once labels are typed into the test file', () => {
  const size = (i) => noise(3 * i);
  const isYes = cycle('no', 'no', 'yes');
  const withLabels = (y, own, count, options) =>
    load(
      csvOf({ y, x: noise, z: (i) => noise(7 * i), own }, ROWS),
      csvOf({ x: noise, z: (i) => noise(7 * i), own, y: (i) => (i < count ? y(i) : '') }, 40),
      options,
    );

  test.each([0, 5, 40])('the target is what the prediction predicts, with %i labels', async (count) => {
    for (const [y, own] of [
      [size, (i) => 0.8 * size(i)],
      [isYes, chance],
      [isYes, isYes],
    ])
      expect((await withLabels(y, own, count, { prediction: 'own' })).target.name).toBe('y');
  });

  test('with no prediction it is the last column if that is mostly empty, and a warning says so', async () => {
    const dataset = await withLabels(size, chance, 5);
    expect([dataset.target.name, findingsOf(dataset, 'target-guessed')[0].severity]).toEqual([
      'y',
      'warning',
    ]);
    expect((await withLabels(size, chance, 40)).target).toBeNull();
  });
});
