import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { predictWith, withPriorRatios } from '../../../src/core/learners/saved/apply';
import { parseSavedModel } from '../../../src/core/learners/saved/parse';
import { mean } from '../../../src/core/numeric/summary';
import { savedModelOf } from '../../../src/core/learners/saved/save';
import { randomFoldLoss, retrainingGain } from '../../../src/core/learners/model/model';
import { trainingRows } from '../../../src/core/reference/training-rows';
import { adapt, treeScores } from '../../../src/core/service/adapt';
import { assess, compare } from '../../../src/core/service/assess';
import { fit as fitReference } from '../../../src/core/service/fit';
import { Run } from '../../../src/core/service/run';
import { expectClose } from '../../support/close.mjs';
import { draws } from '../../support/datasets.mjs';
import { curved, simulate } from '../../support/simulate.mjs';
import { load, optionsOf } from '../../support/tables.mjs';

const csvOf = (rows) => [Object.keys(rows[0]), ...rows.map(Object.values)].join('\n');

async function fit(draw, options = {}, rows = [400, 300]) {
  const { train, test, truth, mse } = simulate(draw, { rows });
  const dataset = await load(csvOf(train), csvOf(test), { target: 'y', ...options });
  const run = new Run(optionsOf(options), {});
  const weighted = await assess(run, await compare(run, dataset));
  const design = { inputs: weighted.relevance.modelled, folds: weighted.folds };
  const reference = await fitReference(run, trainingRows(dataset, dataset.outcome, design, 1), []);
  const { model, predictions, ...rest } = await adapt(run, reference, weighted);
  const own = {
    ...rest,
    ...predictions,
    model,
    trees: model.trees && (await treeScores(run, model.trees, weighted)),
    retraining: () =>
      retrainingGain(
        { member: model.trees ?? model.ridge, weights: weighted.weights.values.train },
        run.executor,
      ),
    randomFoldLoss: () => randomFoldLoss(model, run.executor),
  };
  const saved = parseSavedModel(
    JSON.parse(JSON.stringify(savedModelOf(model, dataset, weighted.sample.features))),
  );
  const heldOut = (scores) => mean(train.map(({ y }, i) => (y - scores.data[i]) ** 2));
  return {
    ...weighted,
    own,
    saved,
    truth,
    mse,
    heldOut,
    apply: (model) => predictWith(model, dataset.inputs, rows[1]),
  };
}

function shop(z, isTest) {
  const { a, b, y } = curved(z, isTest);
  const kind = Math.floor(Math.abs(4 * z()));
  return { a, b: z() > 1.3 ? '' : b, kind: `kind${kind}`, y: y + (kind % 2) };
}
const withTarget = (label) => (z, isTest) => {
  const row = shop(z, isTest);
  return { ...row, y: label(row.y) };
};
const TARGETS = {
  number: shop,
  'two numbers': withTarget((y) => (y > 1 ? 5 : 2)),
  'three classes': withTarget((y) => (y > 1.5 ? 'high' : y > 0 ? 'middle' : 'low')),
};

describe('a saved model', () => {
  const cases = Object.keys(TARGETS).flatMap((target) =>
    ['auto', 'ridge', 'trees'].map((model) => [target, model]),
  );

  it.each(cases)('of %s under --model %s predicts exactly what the analysis did', async (target, model) => {
    const { own, saved, apply } = await fit(TARGETS[target], { model }, [150, 100]);
    const { values, classes } = apply(saved);
    expect([...(classes?.probabilities.data ?? values)]).toEqual([...own.scores.test.data]);
    expect('trees' in saved).toBe(model !== 'ridge');
  });

  it('multiplies the odds by the ratio of the priors, and refuses damaged trees', async () => {
    const { saved, apply } = await fit(TARGETS['two numbers'], {}, [150, 100]);
    const odds = ({ classes }) => classes.probabilities.data[1] / classes.probabilities.data[0];
    expectClose(odds(apply(withPriorRatios(saved, [0.5, 2]))) / odds(apply(saved)), 4);
    const damaged = { ...saved.trees, trees: [{ splits: [[0, 99, 1, 0]], values: [1, 2] }] };
    expect(() => parseSavedModel({ ...saved, trees: damaged })).toThrow('damaged');
  });

  it.each(['blend', 'classes'])('in format version 2 still predicts the same: %s', async (name) => {
    const { csv, ...models } = JSON.parse(readFileSync(new URL('model-v2.json', import.meta.url), 'utf8'));
    const { model, predictions } = models[name];
    const { columns, files } = await load(csv, csv, {
      target: null,
      include: model.inputs.map((input) => input.name),
    });
    const { values, classes } = predictWith(parseSavedModel(model), columns, files.test.rows);
    expectClose(classes?.probabilities.data ?? values, predictions, 1e-9);
  });
});

describe('our model', () => {
  it('beats both members where the truth is a slope and steps', async () => {
    const draw = (z) => {
      const [a, b, c, d, e] = draws(5, z);
      return { a, b, c, d, e, y: a + b + c + 3 * (d > 0.3) * (e > -0.2) + 0.3 * z() };
    };
    const { own, mse } = await fit(draw, {}, [800, 800]);
    const members = [own.ridge.test.data, own.trees.data].map(mse);
    expect(mse(own.scores.test.data)).toBeLessThan(Math.min(...members));
  });

  it.each(['auto', 'ridge', 'trees'])('never predicts a negative count under --model %s', async (model) => {
    const draw = (z, isTest) => {
      const a = z() - (isTest ? 2 : 0);
      return { a, y: Math.max(0, Math.round(6 + 4 * a + z())) };
    };
    const { own } = await fit(draw, { model, basis: 'linear' });
    expect(Math.min(...own.ridge.test.data)).toBeLessThan(0);
    expect(Math.min(...own.scores.test.data)).toBeGreaterThanOrEqual(0);
  });

  it('holds new patients out as such, and knows what random folds would claim', async () => {
    let patient;
    const draw = (z, isTest, i) => {
      if (i % 10 === 0)
        patient = { patient: `${isTest ? 'new' : 'old'}${i}`, age: z(), height: z(), effect: z() };
      const { effect, ...known } = patient;
      const dose = z();
      return { ...known, dose, y: dose + effect + 0.2 * z() };
    };
    const { own, folds, heldOut } = await fit(draw, { group: 'patient' }, [800, 300]);
    expect(folds.by).toBe('group');
    for (const scores of [own.scores, own.baseline]) expect(heldOut(scores.train)).toBeGreaterThan(0.75);
    expect(await own.randomFoldLoss()).toBeLessThan(0.4);
  });

  it('claims nothing from screening 600 idle inputs on 100 rows', async () => {
    const draw = (z) => ({ ...Object.fromEntries(draws(600, (j) => [`x${j}`, z()])), y: z() });
    const { own, heldOut, saved } = await fit(draw, {}, [100, 50]);
    for (const scores of [own.scores, own.baseline]) expect(heldOut(scores.train)).toBeGreaterThan(0.75);
    expect(saved.features.length).toBeLessThan(30);
  });

  it('keeps the encoding narrow however many levels there are', async () => {
    const level = (z) => `level${Math.floor(150 * Math.abs(z()))}`;
    const draw = (z) => ({ ...Object.fromEntries(draws(6, (j) => [`c${j}`, level(z)])), y: z() });
    const { sample, dataset } = await fit(draw, { basis: 'linear' }, [1500, 1500]);
    expect(dataset.inputs).toHaveLength(6);
    expect(sample.x.train.cols).toBeLessThanOrEqual(166);
  });

  it('gives no variance to a gap flag that only test rows have', async () => {
    const draw = (z, isTest, i) => {
      const [a, b] = [z(), z()];
      return { a, b: isTest && i < 2 ? '' : b, y: a + b + 0.01 * z() };
    };
    const { own } = await fit(draw, { basis: 'linear' });
    expect(Math.max(...own.variance.test.subarray(0, 2))).toBeLessThan(0.05);
  });

  it('predicts the other rows alike whatever one wild test cell holds', async () => {
    const wild = (cell) => (z, isTest, i) => {
      const a = Math.exp(z());
      return { a: isTest && i === 0 ? cell : a, y: Math.log(a) + 0.1 * z() };
    };
    const [one, other] = await Promise.all(
      [-1e3, -1e200].map((cell) => fit(wild(cell), { weights: 'none' })),
    );
    expect(one.sample.features).toEqual(other.sample.features);
    expect(one.own.scores.test.data.slice(1)).toEqual(other.own.scores.test.data.slice(1));
  });

  it.each([
    [2 ** 266, 1],
    [2 ** 1000, 1],
    [2 ** -900, 2 ** -997],
    [1, 2 ** 997],
  ])('is the same with the target scaled by %d and an input by %d', async (target, input) => {
    const scaled = (times, by) => (z, isTest) => {
      const row = curved(z, isTest);
      return { ...row, a: row.a * by, y: row.y * times };
    };
    const [plain, other] = await Promise.all(
      [scaled(1, 1), scaled(target, input)].map((draw) => fit(draw, {}, [150, 100])),
    );
    expectClose(
      other.own.scores.test.data.map((value) => value / target),
      plain.own.scores.test.data,
      1e-6,
    );
  });

  it('stays finite with one target of 1e300', async () => {
    const draw = (z, isTest, i) => ({ ...curved(z, isTest), ...(!isTest && i === 7 && { y: 1e300 }) });
    const { own } = await fit(draw, {}, [150, 100]);
    expect([...own.scores.train.data, ...own.scores.test.data].every(Number.isFinite)).toBe(true);
  });

  it('advises weights for a line through a curve, and not for a line through a line', async () => {
    const draw = (truth) => (z, isTest) => {
      const a = isTest ? 0.8 + 0.5 * z() : z();
      return { a, y: truth(a) + 0.3 * z() };
    };
    const fits = await Promise.all(
      [(a) => a * a, (a) => a].map((truth) => fit(draw(truth), { basis: 'linear' }, [1500, 1500])),
    );
    const gains = await Promise.all(fits.map(({ own }) => own.retraining()));
    expect(gains.map(({ helps }) => helps)).toEqual(['yes', 'no']);
  });
});

it('reports the held-out loss that fresh rows have, where the ridge searched only part of the rows', async () => {
  const draw = (z) => {
    const [a, b] = [z(), z()];
    return { a, b, y: a + Math.sin(2 * b) + 0.5 * z() };
  };
  const { own, heldOut, mse } = await fit(draw, {}, [6000, 3000]);
  expect(own.model.ridge.search.searched.y).toHaveLength(4000);
  expectClose([heldOut(own.scores.train), mse(own.scores.test.data)], [0.25, 0.25], 0.02);
  expectClose(heldOut(own.baseline.train), mse(own.baseline.test.data), 0.05);
});
