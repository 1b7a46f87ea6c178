// Held-out units and several responses, against refits and against one response at a time.
import { Matrix, solve } from 'ml-matrix';
import { describe, expect, it } from 'vitest';
import { independentRows } from '../../../src/core/table/folds/folds';
import { flattenedPaths, withTestPointCriteria } from '../../../src/core/learners/ridge/compare-criteria';
import { heldOutResiduals } from '../../../src/core/learners/ridge/held-out';
import { linearBasis } from '../../../src/core/learners/ridge/plain-bases';
import { classContrasts } from '../../../src/core/learners/ridge/target';
import { validatedPath } from '../../../src/core/learners/ridge/validation';
import { indicesBetween, indicesWhere, tabulate } from '../../../src/core/numeric/buffers';
import { asColumn, joinColumns, matrixOf, pickRows, rowOf } from '../../../src/core/numeric/matrix';
import { gram } from '../../../src/core/numeric/products';
import { normal, seededRandom } from '../../../src/core/numeric/random';
import { dot, mean, sum } from '../../../src/core/numeric/summary';
import { inlineExecutor } from '../../../src/core/runtime/executor';
import { expectClose } from '../../support/close.mjs';
import { draws } from '../../support/datasets.mjs';

const random = seededRandom(1, 'folds');
const z = () => normal(random);
const [ROWS, UNITS, RIDGE] = [30, 12, 2];
const basis = linearBasis([0, 1, 2]);
const unitOf = indicesBetween(0, ROWS).map((i) => i % UNITS);
const x = { train: pickRows(matrixOf(UNITS, 3, z), unitOf), test: matrixOf(9, 3, () => 1 + z()) };
const raw = tabulate(ROWS, () => Math.exp(z()));
const importance = raw.map((weight) => weight / mean(raw));
const y = tabulate(ROWS, z);

/** Row i's residual from a weighted ridge fitted to the rows that are not held out with it. */
function refitted(i, heldOutWith) {
  const A = new Matrix(draws(ROWS, (row) => [...rowOf(x.train, row), 1]));
  const weighted = A.transpose().mulRowVector(
    draws(ROWS, (row) => (heldOutWith(row) === heldOutWith(i) ? 0 : importance[row])),
  );
  const system = weighted.mmul(A).add(Matrix.diag([RIDGE, RIDGE, RIDGE, 0]));
  return y[i] - dot(A.getRow(i), solve(system, weighted.mmul(Matrix.columnVector([...y]))).to1DArray());
}

describe.each([
  ['repeat', (i) => unitOf[i], [{ basis, rows: indicesBetween(0, ROWS) }]],
  [
    'group',
    (i) => unitOf[i] % 4,
    draws(4, (fold) => ({ basis, rows: indicesWhere(ROWS, (i) => unitOf[i] % 4 === fold) })),
  ],
])('held out by %s', (by, heldOutWith, folds) => {
  const problem = { x, y, responses: [y], importance, folds: { by, unitOf, units: UNITS } };
  const expected = draws(ROWS, (i) => refitted(i, heldOutWith));

  it('has the residuals of refitting, along the path', () => {
    const { fits } = validatedPath(
      { problem, basis, ridges: [RIDGE], blocks: by === 'group' ? folds : [] },
      importance,
    );
    expectClose(fits.leftOut.data, expected, 1e-8);
  });

  it('has the residuals of refitting, at one λ', async () => {
    const settings = { ridge: RIDGE, flattening: 1 };
    expectClose(
      (await heldOutResiduals({ problem, targets: asColumn(y) }, folds, settings, inlineExecutor)).data,
      expected,
      1e-7,
    );
  });
});

describe('classes', () => {
  async function curvesOf(responses) {
    const problem = { x, y: responses[0], responses, importance, folds: independentRows(ROWS) };
    const testGram = gram(
      joinColumns(
        x.test,
        matrixOf(9, 1, () => 1),
      ),
    );
    const request = { problem, basis, ridges: [0.1, 10], blocks: [], testGram };
    const paths = await flattenedPaths(request, [0, 0.5, 1], null, inlineExecutor);
    return (await withTestPointCriteria(paths, request, undefined, inlineExecutor))[1].curves;
  }

  it('have criteria that are the sums of those of their indicators', async () => {
    const labels = tabulate(ROWS, () => Math.floor(4 * random()));
    const together = await curvesOf(
      classContrasts(4, 1).map((contrast) => labels.map((label) => contrast[label])),
    );
    const apart = await Promise.all(draws(4, (k) => curvesOf([labels.map((label) => Number(label === k))])));
    expect(Object.keys(together)).toHaveLength(6);
    for (const [name, curve] of Object.entries(together)) {
      expectClose(
        curve,
        curve.map((_, l) => sum(apart.map((curves) => curves[name][l]))),
        1e-8,
      );
    }
  });

  it('keep their squared errors on average where there are too many for a contrast each', () => {
    const error = tabulate(100, (k) => Number(k === 3) - Number(k === 70));
    const sums = draws(200, (seed) =>
      sum(classContrasts(100, seed).map((contrast) => dot(contrast, error) ** 2)),
    );
    expectClose(mean(sums), 2, 0.2);
  });
});
