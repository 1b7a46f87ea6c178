import { describe, expect, it } from 'vitest';
import { indicesBetween, tabulate } from '../../../../src/core/numeric/buffers';
import { normal, seededRandom } from '../../../../src/core/numeric/random';
import { mean, sum } from '../../../../src/core/numeric/summary';
import { summarizeWeights } from '../../../../src/core/shift/weights/diagnostics';
import { tailOfLogRatios } from '../../../../src/core/shift/weights/pareto';
import { datasetOf } from '../../../support/datasets.mjs';
import { expectClose } from '../../../support/close.mjs';

const numbers = (name, train, test) => ({ name, type: 'number', values: { train, test } });

/** Every second row of the training file is used, so row i stands on line 2i + 2. */
function summarize(raw, inputs = [], testRows = 1) {
  const scale = mean(raw);
  const train = Float64Array.from(raw, (weight) => weight / scale);
  const origins = {
    lines: indicesBetween(2, 2 * raw.length + 2),
    fileRow: indicesBetween(0, raw.length).map((row) => 2 * row),
  };
  const dataset = { inputs, files: { test: { rows: testRows } }, origins: { train: origins } };
  return summarizeWeights(dataset, { method: 'column', tuning: '', values: { train } }, 1);
}

describe('the summary of the weights', () => {
  it('finds nothing to say of equal weights', () => {
    const { report, heaviest } = summarize(Array(12).fill(1));
    expect(report).toMatchObject({ effectiveRows: 12, largest: 1, paretoK: null, reliable: true });
    expect(report.reason).toBeUndefined();
    expect(heaviest).toEqual([]);
  });

  it('counts each row in the bin that holds it, and zero weights in the first', () => {
    const weights = [0, 0, 0.3, 0.7, 5, 0];
    const { edges, counts } = summarize(weights).report.histogram;
    const within = (k) => weights.filter((w) => (k === 0 || w >= edges[k]) && w < edges[k + 1] + 1e-9).length;
    expect(edges).toHaveLength(counts.length + 1);
    expect(counts).toEqual(counts.map((_, k) => within(k)));
    expect(sum(counts)).toBe(6);
  });

  it('lists the heaviest rows with their lines, and caps ties', () => {
    const { heaviest } = summarize(tabulate(200, (i) => (i === 150 ? 50 : i % 4 === 1 ? 3 : 0)));
    expect(heaviest).toHaveLength(20);
    expect(heaviest[0]).toEqual({
      row: 150,
      line: 302,
      value: 50,
      note: 'Counts as 50 rows, 25% of all weight',
    });
    expect(heaviest[1]).toMatchObject({ row: 1, line: 4, value: 3 });
  });

  it('distrusts a handful of effective rows', () => {
    const { report } = summarize(tabulate(1000, (i) => +(i < 10)));
    expect(report).toMatchObject({ effectiveRows: 10, reliable: false });
    expect(report.reason).toContain('10 of the 1,000');
  });

  const paretoQuantiles = (rows, shape) => tabulate(rows, (i) => ((i + 1) / rows) ** -shape);

  it('distrusts a heavy tail, but not a light one', () => {
    const { report } = summarize(paretoQuantiles(10_000, 0.85));
    expect(report.effectiveRows).toBeGreaterThan(30);
    expect(report).toMatchObject({ reliable: false, reason: expect.stringContaining('Pareto') });
    expect(summarize(paretoQuantiles(10_000, 0.5)).report.reliable).toBe(true);
  });

  it('trusts nearly equal weights whatever the shape of their tail', () => {
    const { report } = summarize(paretoQuantiles(1000, 1).map((value) => 1 + value / 80));
    expect(report.paretoK).toBeGreaterThan(report.paretoLimit);
    expect(report.reliable).toBe(true);
  });
});

describe('balance', () => {
  it.each([2000, 50_000])('is restored by the true weights, at %i rows', (rows) => {
    const random = seededRandom(1);
    const draw = (centre) => tabulate(rows, () => centre + normal(random));
    const moved = numbers('moved', draw(0), draw(1));
    const weights = moved.values.train.map(Math.exp);
    const { report, heaviest } = summarize(weights, [numbers('still', draw(0), draw(0)), moved], rows);
    expect(report.balance.map(({ column }) => column)).toEqual(['moved', 'still']);
    // The KS distance between N(0, 1) and N(1, 1) is 2Φ(½) − 1.
    expectClose(report.balance[0].before, 0.3829, 0.03);
    expect(report.balance[0].after).toBeLessThan(0.05);
    expect(heaviest[0].column).toBe('moved');
  });

  it('makes weights that leave a large shift unreliable, unless few values could explain it', () => {
    const equal = Array(500).fill(1);
    const apart = (present) =>
      numbers('apart', ...[0, 300].map((gap) => tabulate(500, (i) => (i % 500 < present ? i + gap : NaN))));
    expect(summarize(equal, [apart(500)], 500).report).toMatchObject({
      reliable: false,
      reason: expect.stringContaining('`apart` still differs by 0.60'),
    });
    expect(summarize(equal, [apart(4)], 500).report.reliable).toBe(true);
  });

  it('measures categories by total variation, and sees missing values', () => {
    const codes = { train: Int32Array.of(0, 0, 0, 1), test: Int32Array.of(0, 1, 1, 1) };
    const inputs = [
      { name: 'kind', type: 'category', levels: ['a', 'b'], codes },
      numbers('gaps', Float64Array.of(1, 1, 1, NaN), Float64Array.of(1, 1, 1, 1)),
      numbers('absent', Float64Array.of(1, 2, 3, 4), new Float64Array(4).fill(NaN)),
    ];
    const { balance } = summarize([1, 1, 1, 9], inputs, 4).report;
    expect(balance.map(({ column }) => column)).toEqual(['absent', 'kind', 'gaps']);
    expectClose(
      balance.flatMap(({ before, after }) => [before, after]),
      [1, 1, 0.5, 0, 0.25, 0.75],
    );
  });
});

it('takes k̂ from the tail before truncation', () => {
  // Quantiles of a Pareto distribution of shape 1, of which the largest are then cut off.
  const ratios = Float64Array.from({ length: 2000 }, (_, i) => 2000 / (i + 0.5));
  const train = ratios.map((ratio) => Math.min(ratio, 60));
  const dataset = datasetOf({ x: [[...ratios], [...ratios]] });
  const shape = (untruncatedTail) =>
    summarizeWeights(dataset, { method: 'logistic', tuning: '', values: { train }, untruncatedTail }, 1)
      .report.paretoK;
  expect(shape(tailOfLogRatios(ratios.map(Math.log)))).toBeGreaterThan(0.85);
  expect(shape(undefined)).toBeLessThan(0.5);
});
