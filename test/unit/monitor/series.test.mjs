import { describe, expect, test } from 'vitest';
import { METRIC_BY_ID } from '../../../src/core/metrics/catalog';
import { DRIFT, expectedMiss } from '../../../src/core/monitor/drift';
import { hashOf } from '../../../src/core/monitor/hash';
import { labelledFigures, yardsticksOf } from '../../../src/core/monitor/measure';
import { workingScale } from '../../../src/core/monitor/scale';
import { rangeOf } from '../../../src/core/monitor/series';
import { isWorse } from '../../../src/core/monitor/worse';
import { indicesBetween, tabulate } from '../../../src/core/numeric/buffers';
import { asColumn, matrixOf } from '../../../src/core/numeric/matrix';
import { normal, seededRandom } from '../../../src/core/numeric/random';
import { mean } from '../../../src/core/numeric/summary';

const { mse, rmse, accuracy } = METRIC_BY_ID;

/** Rows with these errors, or with these marks of a wrong class. */
function scored(metric, errors) {
  const isClass = metric.task === 'classification';
  const scores = isClass ? matrixOf(errors.length, 2, (_, k) => 1 - k) : asColumn(errors.map(() => 0));
  return { scores, labels: errors, rule: { positive: null, threshold: 0.5 }, weights: undefined };
}

/** The series of a model whose label-free forecast is always its reference's figure. `batches` hold errors. */
function seriesOf(metric, reference, batches, { isShifted = false } = {}) {
  const loss = mean(reference.map((error) => error ** 2));
  const value = metric === accuracy ? 1 - loss : loss;
  const [yardstick] = yardsticksOf([metric], scored(metric, reference), 1);
  const points = batches.map((errors) => {
    const model = scored(metric, errors);
    const [labelled] = labelledFigures(
      [{ metric, forecast: value }],
      model,
      { ...model, loss: errors.map(() => loss) },
      { among: indicesBetween(0, errors.length), ...yardstick },
    );
    const forecast = { estimate: value, low: value, high: value };
    return { rows: errors.length, forecast, labelled, regime: '', isShifted };
  });
  return { metric, ...yardstick, referenceRows: reference.length, start: 0, points, reference: value };
}

const noise = (random, rows, sd = 1) => tabulate(rows, () => sd * normal(random));
const mistakes = (random, rows, rate) => tabulate(rows, () => Number(random() < rate));
const hidden = (errors, kept) => errors.map((error, i) => (i < kept ? error : NaN));
const holds = ({ low, high }, truth) => Number(low <= truth && truth <= high);

test('every working scale rises and comes back', () => {
  for (const metric of Object.values(METRIC_BY_ID)) {
    const { forward, back } = workingScale(metric);
    expect(forward(0.6)).toBeGreaterThan(forward(0.3));
    expect(back(forward(0.3))).toBeCloseTo(0.3, 12);
  }
});

test('each account of the drift gives what a Kalman filter gives', () => {
  const [unit, noiseVariance] = [0.5, 0.02];
  const seen = [0.3, 0.5, null, 0.2, 0.9, null];
  const step = (index) => ({ age: index, rise: 0, isShifted: true });
  const misses = seen.flatMap((value, index) =>
    value === null ? [] : [{ ...step(index), value, samplingVariance: noiseVariance, unlabelled: 0 }],
  );
  const [, ...found] = expectedMiss(step(seen.length), misses, unit, 0);
  const filtered = DRIFT.kinds.flatMap((kind) =>
    DRIFT.sizes.map(({ size, chance }) => {
      const [start, move, own] = [kind.start, kind.step, kind.own].map((share) => share * (size * unit) ** 2);
      const kept = DRIFT.persistence;
      let [centre, variance, weight] = [0, start, chance];
      for (const value of seen) {
        const total = variance + own + noiseVariance;
        if (value !== null) {
          weight *= Math.exp(-((value - centre) ** 2) / (2 * total)) / Math.sqrt(total);
          [centre, variance] = [
            centre + (variance / total) * (value - centre),
            variance * (1 - variance / total),
          ];
        }
        [centre, variance] = [kept * centre, kept ** 2 * variance + move];
      }
      return { centre, variance: variance + own, weight };
    }),
  );
  filtered.forEach(({ centre, variance, weight }, k) => {
    expect(found[k].mean).toBeCloseTo(centre, 10);
    expect(found[k].variance).toBeCloseTo(variance, 10);
    expect(found[k].weight / found[0].weight).toBeCloseTo(weight / filtered[0].weight, 4);
  });
});

describe('the range', () => {
  const judged = (drift, seed) => {
    const random = seededRandom(seed, 'range');
    let level = 0;
    const batches = Array.from({ length: 26 }, () =>
      noise(random, 300, Math.exp((level += drift * normal(random)) / 2)),
    );
    const series = seriesOf(mse, noise(random, 1000), batches, { isShifted: drift > 0 });
    // From the first batch that has as many labelled ones behind it as are heeded.
    const learnt = DRIFT.nearest + 1;
    return series.points.slice(learnt).map(({ labelled }, k) => {
      const range = rangeOf(series, learnt + k, learnt + k - 2);
      return { holds: holds(range, labelled.observed), width: range.high / range.low };
    });
  };

  test.each([
    [0, 1.25, 1.5],
    [0.1, 1.5, 2.6],
    [0.4, 5, 16],
  ])('learns a drift of %d a batch, and holds the truth about 9 times in 10', (drift, narrowest, widest) => {
    const all = Array.from({ length: 40 }, (_, seed) => judged(drift, seed)).flat();
    expect(mean(all.map((one) => one.holds))).toBeGreaterThan(0.84);
    expect(mean(all.map((one) => one.holds))).toBeLessThan(0.97);
    const width = Math.exp(mean(all.map((one) => Math.log(one.width))));
    expect(width).toBeGreaterThan(narrowest);
    expect(width).toBeLessThan(widest);
  });

  test("narrows as a batch's own labels come, and is the observed value once all have", () => {
    const random = seededRandom(1, 'own labels');
    const [reference, errors] = [noise(random, 1000), noise(random, 400, 1.5)];
    const ranges = [10, 100, 390, 400].map((kept) =>
      rangeOf(seriesOf(mse, reference, [hidden(errors, kept)], { isShifted: true }), 0, 0),
    );
    const truth = mean(errors.map((error) => error ** 2));
    const widths = ranges.map(({ low, high }) => high / low);
    expect(widths).toEqual(widths.toSorted((a, b) => b - a));
    expect(ranges.slice(1, 3).map((range) => holds(range, truth))).toEqual([1, 1]);
    expect(ranges[3].low).toBeCloseTo(truth, 12);
    expect(ranges[3].high).toBe(ranges[3].low);
  });

  test('is not flattered by five labels a batch, most of them all right', () => {
    const random = seededRandom(1, 'few labels');
    const estimates = Array.from({ length: 100 }, () => {
      const batches = Array.from({ length: 13 }, () => hidden(mistakes(random, 50, 0.05), 5));
      return rangeOf(seriesOf(accuracy, mistakes(random, 2000, 0.05), batches, { isShifted: true }), 12, 11)
        .estimate;
    });
    expect(mean(estimates)).toBeGreaterThan(0.94);
    expect(mean(estimates)).toBeLessThan(0.957);
  });

  test('takes labels from later batches too, but none past the horizon or from another regime', () => {
    const random = seededRandom(1, 'regimes');
    const batches = [hidden(noise(random, 300), 0), noise(random, 300, 2), noise(random, 300, 2)];
    const series = seriesOf(mse, noise(random, 1000), batches, { isShifted: true });
    expect(rangeOf(series, 0, 2).estimate).toBeGreaterThan(2);
    expect(rangeOf(series, 0, 0)).toEqual(series.points[0].forecast);
    series.points[0].regime = 'broken';
    expect(rangeOf(series, 0, 2)).toEqual(series.points[0].forecast);
  });
});

test('labels for only the hard rows are set against the forecast for those rows', () => {
  const loss = tabulate(100, (i) => (i < 20 ? 9 : 1));
  const model = scored(mse, hidden(loss.map(Math.sqrt), 20));
  const figures = [mse, rmse].map((metric) => ({ metric, forecast: metric.fromMeanLoss(mean(loss)) }));
  const found = labelledFigures(
    figures,
    model,
    { ...model, loss },
    { among: indicesBetween(0, 100), rowVariance: 2 },
  );
  expect(found.map(({ observed }) => observed)).toEqual([9, 3]);
  expect(found[0].expected).toBeCloseTo(9, 10);
  expect(found[1].expected).toBeCloseTo(3, 10);
});

describe('the performance alert', () => {
  /** The batches that raise it. With no shift, the inputs' p-value is uniform. */
  const alerted = (series, random, delay) =>
    [...series.points.keys()].filter((at) =>
      isWorse(series, 1.3, { at, horizon: at - delay, shiftPValue: random() }),
    );
  const heavy = (random, rows) => tabulate(rows, () => normal(random) * Math.exp(0.7 * normal(random)));

  test.each([
    ['normal errors in small batches', mse, (random, rows) => noise(random, rows), 30],
    ['heavy-tailed errors', mse, heavy, 200],
    ['rare mistakes', accuracy, (random, rows) => mistakes(random, rows, 0.02), 200],
    ['common mistakes in small batches', accuracy, (random, rows) => mistakes(random, rows, 0.25), 40],
  ])('is raised in at most one run in ten of 200 steady batches: %s', (_, metric, draw, rows) => {
    const runs = Array.from({ length: 40 }, (__, seed) => {
      const random = seededRandom(seed, 'steady');
      const series = seriesOf(
        metric,
        draw(random, 1000),
        Array.from({ length: 200 }, () => draw(random, rows)),
      );
      return alerted(series, random, seed % 3).length > 0;
    });
    expect(runs.filter(Boolean).length).toBeLessThanOrEqual(4);
  });

  test('follows a doubled loss after 200 steady batches, once two batches of it have labels', () => {
    const random = seededRandom(1, 'late change');
    const batches = Array.from({ length: 206 }, (_, at) => noise(random, 300, at < 200 ? 1 : Math.SQRT2));
    const found = alerted(seriesOf(mse, noise(random, 1000), batches), random, 2);
    expect(found[0]).toBeGreaterThanOrEqual(202);
    expect(found.slice(-3)).toEqual([203, 204, 205]);
  });

  test('is not raised by one wild label', () => {
    const random = seededRandom(1, 'wild label');
    const batches = Array.from({ length: 8 }, () => noise(random, 300));
    batches[3][0] = 1000;
    expect(alerted(seriesOf(mse, noise(random, 1000), batches), random, 1)).toEqual([]);
  });
});

test('the hash of keys stays as histories hold it, and tells many keys apart', () => {
  expect(hashOf('order-1-0')).toMatchInlineSnapshot(`8038496207643190`);
  expect(new Set(Array.from({ length: 200_000 }, (_, i) => hashOf(String(i)))).size).toBe(200_000);
});
