import { readFileSync } from 'node:fs';
import { Matrix, solve } from 'ml-matrix';
import { describe, expect, it } from 'vitest';
import { SAMPLE_ROWS } from '../../../src/core/encoding/sample';
import { sampleIndices, seededRandom } from '../../../src/core/numeric/random';
import { mean } from '../../../src/core/numeric/summary';
import { CRITERIA } from '../../../src/core/options';
import { predictWith } from '../../../src/core/learners/saved/apply';
import { parseSavedModel } from '../../../src/core/learners/saved/parse';
import { expectClose } from '../../support/close.mjs';
import { curved, simulate } from '../../support/simulate.mjs';
import { load } from '../../support/tables.mjs';

const data = simulate(curved);
const usual = await data.analyze();
const linear = { basis: 'linear' };

function leastSquares({ train, test }, weights = train.map(() => 1)) {
  const design = (rows) => new Matrix(rows.map(({ a, b, c }) => [1, a, b, c]));
  const roots = [...weights].map(Math.sqrt);
  const y = Matrix.columnVector(train.map((row, i) => row.y * roots[i]));
  return design(test)
    .mmul(solve(design(train).mulColumnVector(roots), y))
    .to1DArray();
}

describe('the default model', () => {
  it('beats a linear ridge on a curved truth by about what it claims', async () => {
    const line = await data.analyze({ ...linear, select: 'loo' });
    const gain = 1 - data.mse(usual.rows.predictions.value) / data.mse(line.rows.predictions.value);
    expect(gain).toBeGreaterThan(0.4);
    expectClose(usual.report.model.baseline.gain, gain, 0.15);
  });

  it('reports an honest training error although its basis is learned among many idle inputs', async () => {
    const idle = simulate(
      (z) => ({ ...Object.fromEntries(Array.from({ length: 20 }, (_, j) => [`x${j}`, z()])), y: z() }),
      { rows: [200, 2000] },
    );
    const { report, rows } = await idle.analyze({ basis: 'gaussian' });
    expect(report.error.train / idle.mse(rows.predictions.value)).toBeGreaterThan(0.8);
  });

  it('predicts the same after a trip through JSON, and refuses a damaged or newer file', () => {
    const saved = JSON.parse(JSON.stringify(usual.model));
    expectClose(
      predictWith(parseSavedModel(saved), usual.dataset.inputs, 600).values,
      usual.rows.predictions.value,
    );
    expect(() => parseSavedModel({ ...saved, coefficients: [1] })).toThrow('damaged');
    expect(() => parseSavedModel({ ...saved, version: 99 })).toThrow('newer');
  });

  it('still applies a model saved in format version 1', async () => {
    const fixture = JSON.parse(readFileSync(new URL('model-v1.json', import.meta.url), 'utf8'));
    const dataset = await load(fixture.csv, fixture.csv, {
      include: fixture.model.inputs.map(({ name }) => name),
    });
    expectClose(
      predictWith(parseSavedModel(fixture.model), dataset.columns, fixture.predictions.length).values,
      fixture.predictions,
      1e-6,
    );
  });
});

describe('the options', () => {
  it.each(CRITERIA)('fits with the λ and γ that %s chooses', async (select) => {
    const { model } = (await data.analyze({ ...linear, select })).report;
    const { ridge, flattening, curve } = model.choices.find(({ criterion }) => criterion === select);
    expect(model).toMatchObject({ criterion: select, ridge, flattening });
    expect(curve[model.ridges.indexOf(ridge)]).toBe(Math.min(...curve));
  });

  it.each(['plain', 'weighted'])(
    'gives weighted least squares under IWSC with a free prior mean and the %s posterior',
    async (posterior) => {
      const { report, rows } = await data.analyze({
        ...linear,
        select: 'iwsc',
        priorMean: 'free',
        posterior,
      });
      expectClose(rows.predictions.value, leastSquares(data, rows.trainWeights), 1e-3);
      expect(report.findings.map(({ code }) => code)).toContain('ridge-on-edge');
    },
  );

  it.each([0, 1])('fits every row of a file larger than the sample, at γ = %i', async (flattening) => {
    const large = simulate(curved, { rows: [14_000, 300] });
    const { report, rows } = await large.analyze({ ...linear, ridge: 1e-4, flattening });
    expectClose(
      rows.predictions.value,
      leastSquares(
        large,
        rows.trainWeights.map((weight) => weight ** flattening),
      ),
      1e-6,
    );
    expect(report.data.sampling).toHaveLength(1);
  });

  it('is not upset by a stray training row that the sample missed', async () => {
    const rows = [14_000, 2000];
    const sampled = new Set(sampleIndices(rows[0], SAMPLE_ROWS.train, seededRandom(1, 'sample')));
    const stray = Array.from({ length: rows[0] }).findIndex((_, i) => !sampled.has(i));
    const large = simulate(
      (z, isTest, i) => {
        const a = !isTest && i === stray ? 40 : z() + (isTest ? 0.6 : 0);
        return { a, y: a + z() };
      },
      { rows },
    );
    const { weights, error } = (await large.analyze({ ...linear, flattening: 0.5, seed: 1 })).report;
    expect(weights.effectiveRows).toBeGreaterThan(rows[0] / 2);
    expectClose([error.train, error.test.estimate], [1, 1], 0.1);
  });

  it('fits a multiplicative target on the log scale, and reports in its own units', async () => {
    const prices = simulate((z) => {
      const a = z();
      return { a, y: 100 * Math.exp(a + 0.2 * z()) };
    });
    const [plain, logged] = await Promise.all(
      ['none', 'log'].map((targetTransform) => prices.analyze({ ...linear, targetTransform })),
    );
    const { value, intervals } = logged.rows.predictions;
    const { lower } = intervals();
    expect(prices.mse(value)).toBeLessThan(0.3 * prices.mse(plain.rows.predictions.value));
    expect(Math.min(...lower)).toBeGreaterThan(0);
    expectClose(Math.log(logged.report.error.test.estimate / prices.mse(value)), 0, 0.9);
    expectClose(mean(value) / mean(prices.truth), 1, 0.05);
  });
});
