import { describe, expect, it } from 'vitest';
import { independentRows } from '../../../src/core/table/folds/folds';
import { savedTrees, typedTrees } from '../../../src/core/learners/saved/convert';
import { fitTrees, treeScores } from '../../../src/core/learners/trees/fit';
import { QUANTUM } from '../../../src/core/learners/trees/forest';
import { classTarget, fromTreeScores, numberTarget } from '../../../src/core/learners/trees/target';
import { treeRows } from '../../../src/core/learners/trees/training-rows';
import { indicesBetween } from '../../../src/core/numeric/buffers';
import { rowOf } from '../../../src/core/numeric/matrix';
import { normal, seededRandom } from '../../../src/core/numeric/random';
import { indexOfMinimum, mean } from '../../../src/core/numeric/summary';
import { inlineExecutor } from '../../../src/core/runtime/executor';
import { expectClose } from '../../support/close.mjs';
import { datasetOf, draws } from '../../support/datasets.mjs';

/** Rows `{y, ...inputs}` from `draw(z, random, isTest)`, and trees fitted to the first `count` of them. */
async function fitted(draw, { count = 1200, classes = 0, folds = independentRows(count) } = {}) {
  const random = seededRandom(1, 'tree rows');
  const [train, test] = [count, 333].map((length, side) =>
    draws(length, (i) => draw(() => normal(random), random, side === 1, i)),
  );
  const names = Object.keys(train[0]).filter((name) => name !== 'y');
  const dataset = datasetOf(
    Object.fromEntries(
      names.map((name) => [name, [train, test].map((rows) => rows.map((row) => row[name]))]),
    ),
  );
  const y = Float64Array.from(train, (row) => row.y);
  const target = classes ? classTarget(y, classes) : numberTarget(y);
  const sampled = indicesBetween(0, count);
  const training = treeRows(dataset.inputs, { sampled, folds, outputs: 1, seed: 1 });
  const fit = await fitTrees({ training, target, seed: 1 }, inlineExecutor);
  const scores = treeScores(fit.model, dataset.inputs, test.length);
  const mse = (rows, matrix) =>
    mean(fromTreeScores(matrix, target).data.map((value, i) => (value - rows[i].y) ** 2));
  return { test, dataset, target, fit, scores, losses: () => [mse(train, fit.heldOut), mse(test, scores)] };
}

/** One row down the saved trees, as the format describes them. */
function walk({ inputs, start, sets, trees }, row) {
  const bins = inputs.map(({ column, cuts, levels }) => {
    const value = row[column];
    if (value === null || Number.isNaN(value)) return 0;
    return cuts ? 1 + cuts.filter((cut) => cut < value).length : 2 + levels.indexOf(value);
  });
  const sums = start.map(() => 0);
  for (const { splits, values } of trees) {
    const leaf = splits.reduce((at, [parent, input, last, gapsMove, ...set], k) => {
      const bin = bins[input];
      const moves = last < 0 ? (set[bin >> 5] >> (bin & 31)) & 1 : bin === 0 ? gapsMove : bin > last;
      return at === parent && moves ? k + 1 : at;
    }, 0);
    sums.forEach((_, k) => (sums[k] += QUANTUM * values[leaf * start.length + k]));
  }
  return sums.map((total, k) => start[k] + total / sets);
}

function mixed(z, random, isTest) {
  const [a, b, level] = [z(), z(), Math.floor((isTest ? 44 : 40) * random())];
  const gap = random() < 0.2;
  const y = 2 * (a > 0) * b + (level % 2) + 2 * gap + 0.3 * z();
  return { a, b, c: `level${level}`, d: gap ? NaN : z(), y };
}

describe('boosted trees', () => {
  it('learn an interaction, a category of 40 levels and what a gap means', async () => {
    const [heldOut] = (await fitted(mixed)).losses();
    // The noise is 0.09; missing the levels alone would add 0.25, and the gaps 0.64.
    expect(heldOut).toBeGreaterThan(0.09);
    expect(heldOut).toBeLessThan(0.2);
  });

  it.each([0, 2, 5])(
    'predict what a plain walk down their saved form does, with %i classes',
    async (classes) => {
      const draw = (...given) => {
        const row = mixed(...given);
        return classes ? { ...row, y: Math.min(classes - 1, Math.floor(Math.abs(row.y))) } : row;
      };
      const { test, dataset, target, fit, scores } = await fitted(draw, { count: 600, classes });
      const saved = JSON.parse(JSON.stringify(savedTrees(fit.model, target)));
      expect(saved.trees.some(({ splits }) => splits.some(([, , last]) => last < 0))).toBe(true);
      expectClose(
        scores.data,
        test.flatMap((row) => walk(saved, row)),
        1e-12,
      );
      expect(treeScores(typedTrees(saved), dataset.inputs, test.length)).toEqual(scores);
    },
  );

  it('find two inputs among 300, and claim nothing from the rest', async () => {
    const wide = (z) => {
      const row = Object.fromEntries(draws(300, (j) => [`x${j}`, z()]));
      return { ...row, y: 2 * row.x17 + 2 * Math.sign(row.x250) + z() };
    };
    const [heldOut, test] = (await fitted(wide, { count: 500 })).losses();
    expect(test).toBeLessThan(1.7);
    expect(heldOut).toBeGreaterThan(1);
  });

  it('hold whole groups out', async () => {
    const effects = draws(50, (k) => Math.sin(100 * k * k));
    const draw = (z, _, __, i) => ({ mark: i % 50, y: effects[i % 50] + 0.1 * z() });
    const folds = { by: 'group', units: 50, unitOf: Uint32Array.from({ length: 500 }, (_, i) => i % 50) };
    expect((await fitted(draw, { count: 500 })).losses()[0]).toBeLessThan(0.1);
    expect((await fitted(draw, { count: 500, folds })).losses()[0]).toBeGreaterThan(0.35);
  });

  it('fit a skewed count on the log link', async () => {
    const counts = (z) => {
      const a = z();
      return { a, y: Math.round(Math.exp(1 + a + 0.2 * z())) };
    };
    const { target, scores, test } = await fitted(counts);
    expect(target.link).toBe('log');
    expectClose(mean(fromTreeScores(scores, target).data) / mean(test.map(({ y }) => y)), 1, 0.1);
  });

  it('tell 100 classes apart', async () => {
    const grid = (z, random) => {
      const y = Math.floor(100 * random());
      return { a: (y % 10) + 0.1 * z(), b: Math.floor(y / 10) + 0.1 * z(), y };
    };
    const { test, scores } = await fitted(grid, { count: 1500, classes: 100 });
    const right = test.map(({ y }, i) =>
      Number(indexOfMinimum(rowOf(scores, i).map((score) => -score)) === y),
    );
    expect(mean(right)).toBeGreaterThan(0.9);
  });
});
