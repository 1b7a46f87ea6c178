import { describe, expect, test } from 'vitest';
import { formatDifference, formatMetric, METRIC_BY_ID } from '../../../src/core/metrics/catalog';
import { cost } from '../../../src/core/metrics/cost';
import { precisionAtTop } from '../../../src/core/metrics/precision-at-top';
import { classify, measure, TOP_SCORE } from '../../../src/core/metrics/measure';
import { tabulate } from '../../../src/core/numeric/buffers';
import { fromRows, rowOf } from '../../../src/core/numeric/matrix';
import { dot, mean } from '../../../src/core/numeric/summary';
import { CLASS_METRICS } from '../../../src/core/options';
// Generated rows, with the values that sklearn.metrics gives for them.
import reference from './scikit-learn.json';

const PRICES = { fp: 5, fn: 100, tp: -2, tn: 0.5 };
const twoClasses = (...chances) => fromRows(chances.map((chance) => [1 - chance, chance]));
const ruleFor = (scores) => (scores.cols === 2 ? { positive: 1, threshold: 0.5 } : TOP_SCORE);

describe.each(Object.entries(reference))('with %s', (_, { plain, weighted, ...rows }) => {
  const [labels, weights] = [rows.labels, rows.weights].map((values) => Float64Array.from(values));
  const scores = fromRows(rows.scores);
  const rule = ruleFor(scores);

  test.each(Object.keys(plain))("%s has scikit-learn's value", (id) => {
    expect(measure(METRIC_BY_ID[id], labels, scores, { rule })).toBeCloseTo(plain[id], 9);
    expect(measure(METRIC_BY_ID[id], labels, scores, { rule, weights })).toBeCloseTo(weighted[id], 9);
  });
});

describe.each(['2 classes', '4 classes'])('with %s', (name) => {
  const scores = fromRows(reference[name].scores);
  const model = classify(scores, ruleFor(scores));
  const chances = { ...scores, data: scores.data.map((p) => 0.8 * p + 0.2 / scores.cols) };

  const weights = Float64Array.from(reference[name].weights);
  const metrics = { ...METRIC_BY_ID, cost: cost(PRICES), 'precision-at-top': precisionAtTop(0.8) };
  const ids = CLASS_METRICS.filter((id) => scores.cols === 2 || !['cost', 'precision-at-top'].includes(id));

  test.each(ids)("the influence of %s, about its mean, is its derivative in a row's weight", (id) => {
    const { expected, influence } = metrics[id];
    const { rows, cols, data } = influence(chances, model);
    const terms = tabulate(rows, (i) => dot(rowOf(chances, i), data.subarray(i * cols, (i + 1) * cols)));
    for (const row of [0, 5, 11]) {
      const moved = (step) =>
        expected(
          chances,
          model,
          tabulate(rows, (i) => 1 + (i === row ? step : 0)),
        );
      expect((rows * (moved(1e-5) - moved(-1e-5))) / 2e-5).toBeCloseTo(terms[row] - mean(terms), 5);
    }
  });

  test.each(ids)('the influence of %s is its derivative', (id) => {
    const { expected, influence } = metrics[id];
    const { data } = influence(chances, model, weights);
    for (const at of [0, 5 * scores.cols, 11 * scores.cols]) {
      const moved = (step) => {
        const copy = chances.data.slice();
        copy[at] += step;
        copy[at + 1] -= step;
        return expected({ ...chances, data: copy }, model, weights);
      };
      expect((scores.rows * (moved(1e-5) - moved(-1e-5))) / 2e-5).toBeCloseTo(data[at] - data[at + 1], 5);
    }
  });
});

test('a class that training lacks is always missed', () => {
  const [labels, scores] = [
    Float64Array.of(0, -1),
    fromRows([
      [1, 0, 0],
      [1, 0, 0],
    ]),
  ];
  expect(measure(METRIC_BY_ID.accuracy, labels, scores)).toBe(0.5);
  expect(measure(METRIC_BY_ID.brier, labels, scores)).toBe(1);
});

test('classes that only the labels have count in the means over classes, as in scikit-learn', () => {
  const labels = Float64Array.of(0, 1, 2, -5, -5, -9, 0, 1);
  const scores = fromRows([0, 1, 1, 0, 2, 2, 0, 2].map((k) => [0, 1, 2].map((own) => Number(own === k))));
  const values = ['balanced-accuracy', 'f1', 'precision', 'recall'].map((id) =>
    measure(METRIC_BY_ID[id], labels, scores),
  );
  expect(values).toEqual([0.3, 0.26, 7 / 30, 0.3].map((value) => expect.closeTo(value, 12)));
});

test('a tie at one half goes to the first class, as in predict(); a score at another threshold is positive', () => {
  const predicted = (score, positive) =>
    classify(twoClasses(score), { positive, threshold: score }).predicted[0];
  expect([predicted(0.5, 1), predicted(0.5, 0), predicted(0.25, 1)]).toEqual([0, 0, 1]);
});

test('cost is the mean price of a row', () => {
  const [labels, scores] = [Float64Array.of(1, 0, 1, 0), twoClasses(0.9, 0.8, 0.2, 0.1)];
  const [rule, weights] = [ruleFor(scores), Float64Array.of(1, 2, 3, 4)];
  expect(measure(cost(PRICES), labels, scores, { rule })).toBe((-2 + 5 + 100 + 0.5) / 4);
  expect(measure(cost(PRICES), labels, scores, { rule, weights })).toBe((-2 + 10 + 300 + 2) / 10);
});

test('precision at the top takes the highest scores, and tied rows share the last places', () => {
  const [labels, scores] = [Float64Array.of(0, 1, 0, 1, 1), twoClasses(0.1, 0.6, 0.6, 0.9, 0.3)];
  const at = (share, weights) =>
    measure(precisionAtTop(share), labels, scores, { rule: ruleFor(scores), weights });
  expect([0.01, 0.4, 0.6, 1].map((share) => at(share))).toEqual([1, 1.5 / 2, 2 / 3, 3 / 5]);
  expect(at(0.6, Float64Array.of(9, 1, 2, 3, 9))).toBe(4 / 6);
});

test.each([
  ['auc', [1, 1], twoClasses(0.9, 0.2)],
  ['average-precision', [0, 0], twoClasses(0.9, 0.2)],
  ['recall', [0, 0], twoClasses(0.9, 0.2)],
  ['specificity', [1, 1], twoClasses(0.9, 0.2)],
  ['precision', [1, 0], twoClasses(0.3, 0.2)],
  ['f1', [0, 0], twoClasses(0.3, 0.2)],
  ['r2', [0.1, 0.1, 0.1], fromRows([[1], [2], [3]])],
  ['wape', [0, 0], fromRows([[1], [2]])],
])('%s has no value on the labels %j', (id, labels, scores) => {
  expect(measure(METRIC_BY_ID[id], Float64Array.from(labels), scores, { rule: ruleFor(scores) })).toBeNaN();
});

test('a single row has no expected AUC', () => {
  const scores = twoClasses(0.7);
  expect(METRIC_BY_ID.auc.expected(scores, classify(scores, ruleFor(scores)))).toBeNaN();
});

test('shares read as percentages, and their differences as points', () => {
  expect([formatMetric('accuracy', 0.8637), formatMetric('auc', 0.8637)]).toEqual(['86.4%', '0.864']);
  expect([formatDifference('recall', -0.031), formatDifference('rmse', 12.4)]).toEqual(['3.1 points', '12']);
});
