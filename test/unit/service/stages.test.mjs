import { expect, it } from 'vitest';
import { StageCache } from '../../../src/core/runtime/cache';
import { Cancelled } from '../../../src/core/runtime/errors';
import { inlineExecutor } from '../../../src/core/runtime/executor';
import { judge, questionOf } from '../../../src/core/service/judge';
import { Run } from '../../../src/core/service/run';
import { loadDataset } from '../../../src/core/table/load';
import { curved, simulate } from '../../support/simulate.mjs';
import { optionsOf } from '../../support/tables.mjs';

const data = simulate(curved, { rows: [150, 100] });

/** An executor that lists the tasks it is given, after showing each name to `inspect`. */
function watching(inspect = () => {}) {
  const names = [];
  const run = async (task, input) => {
    names.push(task.name);
    inspect(task.name);
    return inlineExecutor.run(task, input);
  };
  return { threads: 1, run, names };
}

it.each([
  [{}, [], ['fitLogistic', 'scoreBasis', 'judgePath', 'boost']],
  [{ along: 'b' }, [], ['fitLogistic', 'scoreBasis', 'judgePath', 'boost']],
  [{ ridge: 100 }, ['boost'], ['fitLogistic', 'scoreBasis', 'judgePath']],
  [{ basis: 'linear' }, ['scoreBasis', 'boost'], ['fitLogistic', 'testJointShift']],
  [{ weights: 'none' }, ['scoreBasis'], ['testJointShift']],
])(
  'after a change to %j redoes only what depends on it, with the same result',
  async (change, redone, kept) => {
    const [cache, executor] = [new StageCache(), watching()];
    await data.analyze({}, { cache });
    const { report } = await data.analyze(change, { cache, executor });
    expect(executor.names).toEqual(expect.arrayContaining(redone));
    expect(executor.names.filter((name) => kept.includes(name))).toEqual([]);
    expect(report).toEqual((await data.analyze(change)).report);
  },
);

const TARGETS = { 'a number': (y) => y, classes: (y) => (y > 0 ? 'up' : 'down') };
const TRAINING_SIDE = ['findLeaks', 'boostFold', 'smoothLoss', 'scoreBasis', 'forecastBlock'];

it.each(Object.keys(TARGETS))(
  'judges a second batch of %s with none of the training-side work',
  async (target) => {
    const batchAt = (move) => {
      const draw = (z, isTest, i) => {
        const { a, b, y } = curved(z, false);
        const [day, kind] = [isTest ? 400 + i : i, isTest && move > 0 && i % 50 === 0 ? 'new' : `k${i % 3}`];
        const p = target === 'classes' ? 1 / (1 + Math.exp(-2 * a)) : a;
        return { day, a: a + (isTest ? move : 0), b, kind, p, y: TARGETS[target](y) };
      };
      return simulate(draw, { rows: [300, move > 0 ? 150 : 200] }).sources;
    };
    const options = optionsOf({ test: 'test.csv', prediction: 'p', time: 'day', ignore: ['day'] });
    const judged = async (sources, context) => {
      const run = new Run(options, context);
      const dataset = await loadDataset(sources, options, run);
      const { forecasts } = await judge(run, dataset, await questionOf(run, dataset, sources), {
        adapting: false,
      });
      return forecasts.leader.evaluations;
    };
    const [cache, first, second] = [new StageCache(), watching(), watching()];
    await judged(batchAt(0), { cache, executor: first });
    const evaluations = await judged(batchAt(0.5), { cache, executor: second });
    expect(first.names).toEqual(
      expect.arrayContaining(TRAINING_SIDE.filter((name) => name !== 'smoothLoss')),
    );
    expect(second.names.filter((name) => TRAINING_SIDE.includes(name))).toEqual([]);
    expect(evaluations).toEqual(await judged(batchAt(0.5), {}));
  },
);

it('publishes the columns before the model, and the model before the end', async () => {
  const updates = [];
  await data.analyze({}, { onUpdate: (report) => updates.push(report) });
  expect(updates[0].columns).not.toEqual([]);
  expect(updates[0].model).toBeUndefined();
  expect(updates.at(-1).model.status).toBe('ok');
  expect(updates.at(-1).error).toBeUndefined();
});

it.each(['fitLogistic', 'scoreBasis', 'boost'])(
  'stops when cancelled during %s, and leaves the cache sound',
  async (moment) => {
    const [cache, executor] = [new StageCache(), watching()];
    const isCancelled = () => executor.names.includes(moment);
    await expect(data.analyze({}, { cache, executor, isCancelled })).rejects.toThrow(Cancelled);
    expect((await data.analyze({}, { cache })).report).toEqual((await data.analyze()).report);
  },
);

it.each([
  [
    'fitLogistic',
    { weights: { status: 'failed' }, model: { status: 'ok' }, error: { test: { reliable: false } } },
  ],
  [
    'scoreBasis',
    { weights: { status: 'ok' }, model: null, error: { status: 'failed' }, bound: { status: 'failed' } },
  ],
  ['boost', { model: { status: 'ok' }, error: { status: 'failed' } }],
  ['rowsToLabel', { error: { status: 'ok' }, rows: { labelNext: [] } }],
])('reports the rest when %s fails', async (broken, expected) => {
  const executor = watching((name) => {
    if (name === broken) throw new Error('out of order');
  });
  const { report } = await data.analyze({}, { executor, mayFail: true });
  expect(report).toMatchObject({ ...expected, shift: { detected: true } });
  expect(report.findings[0]).toMatchObject({
    code: 'stage-failed',
    message: expect.stringContaining('out of order'),
  });
});
