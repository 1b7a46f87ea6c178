import { describe, expect, test } from 'vitest';
import { columnOf } from '../../../src/core/numeric/matrix';
import { normal, seededRandom } from '../../../src/core/numeric/random';
import { runAnalysis } from '../../support/analyze.mjs';
import { StageCache } from '../../../src/core/runtime/cache';
import { loadDataset } from '../../../src/core/table/load';
import { expectClose } from '../../support/close.mjs';
import { context, csvOf, findingsOf, inputNames, load, optionsOf, sourcesOf } from '../../support/tables.mjs';

const random = seededRandom(1, 'scores');
function poisson(rate) {
  let count = 0;
  for (let left = rate + Math.log(random()); left > 0; left += Math.log(random())) count++;
  return count;
}
/** `two` is drawn by the chance `p`, `three` by the chances `q`, and `count` at the rate exp(`link`). */
const all = Array.from({ length: 500 }, () => {
  const [x, z, u] = [normal(random), normal(random), random()];
  const odds = [Math.exp(2 * x), Math.exp(2 * z), 1];
  const q = odds.map((each) => each / (odds[0] + odds[1] + 1));
  const [p, link] = [1 / (1 + Math.exp(1 - 2 * x)), 0.6 * x];
  const three = u < q[0] ? 0 : u < q[0] + q[1] ? 1 : 2;
  return {
    x,
    z,
    p,
    q,
    link,
    three,
    top: q.indexOf(Math.max(...q)),
    two: Number(u < p),
    count: poisson(Math.exp(link)),
  };
});
const [train, tested] = [all.slice(0, 350), all.slice(350)];
const csv = (rows, columns) =>
  csvOf(
    Object.fromEntries(
      Object.entries({ x: ({ x }) => x, z: ({ z }) => z, ...columns }).map(([name, of]) => [
        name,
        rows.map(of),
      ]),
    ),
  );
const read = ({ y, ...columns }, options) =>
  load(csv(train, { ...columns, y }), csv(tested, columns), options);
const scoresOf = ({ predictions }, k) => columnOf(predictions[0].scores.train, k);
const two = ({ two }) => two;
const threeAs =
  (...names) =>
  ({ three }) =>
    names[three];
const chancesAs = (...names) => Object.fromEntries(names.map((name, k) => [name, ({ q }) => q[k]]));

describe('one column gives the chance of the second class', () => {
  test.each([
    ['in percent', { s: ({ p }) => `${100 * p}%`, y: two }, 0.3],
    ['in percent, as is the threshold', { s: ({ p }) => 100 * p, y: two }, 30],
    ['as a logarithm', { s: ({ p }) => Math.log(p), y: two }, Math.log(0.3)],
    [
      "as the predicted class's confidence",
      { guess: ({ p }) => Number(p > 0.5), s: ({ p }) => Math.max(p, 1 - p), y: two },
      0.3,
    ],
    ['numbered 1 beside the classes 1 and 2', { p_1: ({ p }) => p, y: ({ two }) => two + 1 }, 0.3],
  ])('%s', async (_, columns, threshold) => {
    const dataset = await read(columns, { prediction: columns.s ? 's' : 'p_1', threshold });
    expectClose(
      scoresOf(dataset, 1),
      train.map(({ p }) => p),
    );
    expect(dataset.predictions).toMatchObject([{ kind: 'probabilities', threshold: expect.closeTo(0.3, 9) }]);
    expect(inputNames(dataset)).toEqual(['x', 'z']);
  });

  test.each([1, -1])('anomaly scores near 0, of sign %i, are cut among themselves', async (sign) => {
    const columns = { s: ({ x }) => (sign * (x - 1.5)) / 20, y: ({ x }) => Number(x > 1.5) };
    expect((await read(columns, { prediction: 's' })).predictions[0].logit.centre).toBe(0);
  });
});

describe('a column for each class', () => {
  test.each([
    ['numbered from 0 for the classes 1 to 3', threeAs(1, 2, 3), ['p_0', 'p_1', 'p_2']],
    ['numbered from 1 for names', threeAs('ant', 'bee', 'cow'), ['p_1', 'p_2', 'p_3']],
    ['numbered in another order', threeAs('ant', 'bee', 'cow'), ['p_2', 'p_0', 'p_1']],
    ['named as R does', threeAs('<5 kg', 'so-so', 'very good'), ['p_X.5.kg', 'p_so.so', 'p_very.good']],
    ['one of them named NA', threeAs('EU', 'NA', 'SA'), ['p_EU', 'p_NA', 'p_SA']],
  ])('may be %s', async (_, y, names) => {
    const dataset = await read({ ...chancesAs(...names), y }, { prediction: 'p_*' });
    for (const k of [0, 1, 2])
      expectClose(
        scoresOf(dataset, k),
        train.map(({ q }) => q[k]),
      );
  });
});

test('of three classes, a confidence stands for its predicted classes', async () => {
  const columns = { guess: ({ top }) => 'abc'[top], s: ({ q }) => Math.max(...q), y: threeAs(...'abc') };
  const dataset = await read(columns, { prediction: 's' });
  expect([...scoresOf(dataset, 2)]).toEqual(train.map(({ top }) => Number(top === 2)));
});

test('NA is a class where the format has true nulls, or on request; else a finding names it', async () => {
  const y = threeAs('EU', 'NA', 'SA');
  const inMemory = (name, data) => ({ name, version: name, size: 0, data });
  const sources = {
    train: inMemory(
      'train',
      train.map((row) => ({ x: row.x, y: y(row) })),
    ),
    test: inMemory('test', [{ x: 1 }]),
  };
  const typed = await loadDataset(sources, optionsOf(), { ...context, cache: new StageCache() });
  for (const { outcome } of [typed, await read({ y }, { include: ['y'] })])
    expect(outcome.classes.names).toEqual(['EU', 'NA', 'SA']);
  expect(findingsOf(await read({ y }), 'missing-target')[0].message).toContain('"NA"');
});

test('classes that differ in letter case alone are not merged without a word', async () => {
  expect(findingsOf(await read({ y: threeAs('a', 'A', 'b') }), 'merged-classes')).toHaveLength(1);
});

test.each([
  ['a log link', ({ link }) => link, Math.exp],
  ['log(1 + y)', ({ link, count }) => (Math.log1p(count) + 0.6 + link / 2) / 2, Math.expm1],
])('counts predicted by %s are turned back by its inverse', async (_, s, undo) => {
  const dataset = await read({ s, y: ({ count }) => count }, { prediction: 's', predictionScale: 'log' });
  expectClose(
    scoresOf(dataset, 0),
    train.map((row) => undo(s(row))),
  );
});

describe('the report', () => {
  const analyse = async (columns, options, rows = train) => {
    const sources = sourcesOf({ train: csv(rows, columns), test: csv(tested, columns) });
    return (
      await runAnalysis(sources, optionsOf({ target: 'y', prediction: 's', basis: 'linear', ...options }))
    ).report;
  };

  test.each([
    ['swapped classes', { s: ({ p }) => Number(p < 0.5), y: two }, {}, 'reversed-scores'],
    [
      'two of three classes swapped',
      { s: ({ top }) => 'bac'[top], y: threeAs(...'abc') },
      {},
      'reversed-scores',
    ],
    [
      'a column that belies its name',
      { p_1: ({ p }) => 1 - p, y: two },
      { prediction: 'p_1' },
      'reversed-scores',
    ],
    ['a confidence alone', { s: ({ p }) => Math.max(p, 1 - p), y: two }, {}, 'worse-than-chance'],
    [
      'a threshold below every score',
      { s: ({ x }) => 600 + 50 * x, y: two },
      { threshold: 0.5 },
      'worse-than-chance',
    ],
    ['a number of the wrong sign', { s: ({ x }) => -x, y: ({ x, z }) => x + z / 2 }, {}, 'worse-than-chance'],
    ['a log link', { s: ({ link }) => link, y: ({ count }) => count }, {}, 'prediction-scale'],
  ])('doubts %s', async (_, columns, options, code) => {
    const { verdict, doubts, findings } = await analyse(columns, options);
    expect(findings.map((finding) => finding.code).join()).toMatch(code);
    expect([verdict.level, doubts[0].kind]).toEqual(['alert', 'prediction-scale']);
  });

  test.each([
    ['columns', chancesAs('p_a', 'p_b', 'p_c'), 'p_*'],
    ['predicted classes', { s: ({ top }) => 'abc'[top] }, 's'],
  ])('counts a class that only the %s and the test labels have', async (_, columns, prediction) => {
    const rows = train.filter(({ three }) => three !== 1);
    const { evaluations, findings } = await analyse(
      { ...columns, y: threeAs(...'abc') },
      { prediction },
      rows,
    );
    const { observed, forecast } = evaluations.find(
      ({ model, metric }) => model === prediction && metric === 'accuracy',
    );
    expectClose(observed.value, tested.filter(({ top, three }) => top === three).length / tested.length);
    expect(forecast.estimate).toBeGreaterThan(0);
    expect(findings.map(({ code }) => code)).not.toContain('stage-failed');
  });
});
