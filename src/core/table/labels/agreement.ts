// Whether labels go with their rows at all. A wrong join leaves no trace of the relation that training shows.
import { mean, quantileOfSorted, countBelow, variance } from '../../numeric/summary';
import type { DraftFinding } from '../../findings';
import { quoteColumn } from '../../format';
import { columnOf } from '../../numeric/matrix';
import { thinned } from '../../numeric/buffers';
import type { Side } from '../../sides';
import type { DataColumn, Dataset } from '../dataset';
import type { Outcome, Prediction } from '../outcome';

const ROWS_COMPARED = 4000;
const FEWEST_ROWS = 100;
const MOST_INPUTS = 50;
const MOST_CLASSES = 4;
const BINS = 6;
/** Rows' worth of pull towards the mean, for each bin or level. */
const SHRINKAGE = 20;
/** Standard errors: within this of no relation, and beyond this from the relation in training. */
const [CHANCE, SHORTFALL] = [2.5, 3];

type Predictor = (side: Side, row: number) => number;

export function correlation(pairs: [number, number][]): number {
  const known = pairs.filter(([a, b]) => Number.isFinite(a + b));
  const [a, b] = [0, 1].map((j) => known.map((pair) => pair[j]));
  const [centreA, centreB] = [mean(a), mean(b)];
  return (
    mean(a.map((each, i) => (each - centreA) * (b[i] - centreB))) / Math.sqrt(variance(a) * variance(b)) || 0
  );
}

/** A value's place among the training values, from 0 to 1, which no outlier can sway. */
function ranker(values: Float64Array): (value: number) => number {
  const sorted = thinned(values, ROWS_COMPARED).filter(Number.isFinite).sort();
  return (value) => (Number.isNaN(value) ? NaN : countBelow(sorted, value) / sorted.length);
}

function binner(column: DataColumn): Predictor {
  if ('codes' in column) return (side, row) => column.codes[side][row];
  const sorted = thinned(column.values.train, ROWS_COMPARED).filter(Number.isFinite).sort();
  const edges = Float64Array.from({ length: BINS - 1 }, (_, j) => quantileOfSorted(sorted, (j + 1) / BINS));
  return (side, row) =>
    Number.isNaN(column.values[side][row]) ? -1 : countBelow(edges, column.values[side][row]);
}

/** The sum of each input's own effect on `response`: rough, but it needs no model. */
function additive(bins: Predictor[], rows: number[], response: (row: number) => number): Predictor {
  const centre = mean(rows.map(response));
  const effects = bins.map((binOf) => {
    const sums = new Map<number, { total: number; count: number }>();
    for (const row of rows) {
      const { total = 0, count = 0 } = sums.get(binOf('train', row)) ?? {};
      sums.set(binOf('train', row), { total: total + response(row) - centre, count: count + 1 });
    }
    return sums;
  });
  return (side, row) =>
    effects.reduce((sum, sums, j) => {
      const { total = 0, count = 0 } = sums.get(bins[j](side, row)) ?? {};
      return sum + total / (count + SHRINKAGE);
    }, 0);
}

/**
 * Gives the correlation of test labels, each with its row among those used, with the user's predictions and with
 * the inputs' effects. The relation is absent only if both miss it, since the predictions may be what is broken.
 */
export function agreementOf(
  { inputs, predictions }: Dataset,
  { labels: { train }, classes }: Outcome,
): (labelled: { row: number; value: number }[]) => { z: number; isAbsent: boolean } {
  const step = Math.ceil(train.length / ROWS_COMPARED);
  const rows = Array.from({ length: Math.ceil(train.length / step) }, (_, i) => i * step);
  const [fitted, heldOut] = [rows.filter((_, i) => i % 2 === 0), rows.filter((_, i) => i % 2 === 1)];
  const counts = classes?.names.map((_, k) => rows.filter((row) => train[row] === k).length) ?? [];
  const columns = classes
    ? [...counts.keys()]
        .sort((a, b) => counts[b] - counts[a])
        .slice(0, Math.min(MOST_CLASSES, counts.length - 1))
    : [0];
  const bins = inputs.slice(0, MOST_INPUTS).map(binner);
  const scores = predictions.at(-1)?.scores;
  const signs = columns.flatMap((k) => {
    const response = classes ? (value: number): number => Number(value === k) : ranker(train);
    const predictors = [additive(bins, fitted, (row) => response(train[row]))];
    if (scores) predictors.push((side, row) => scores[side].data[row * scores[side].cols + k]);
    return predictors.map((predict) => ({
      predict,
      response,
      expected: correlation(heldOut.map((row) => [predict('train', row), response(train[row])])),
    }));
  });
  return (labelled) => {
    const some = labelled.filter((_, i) => i % Math.ceil(labelled.length / ROWS_COMPARED) === 0);
    const root = Math.sqrt(some.length);
    const found = signs.map(({ predict, response, expected }) => {
      const pairs = some.map(({ row, value }): [number, number] => [predict('test', row), response(value)]);
      const varies = [0, 1].every((j) => pairs.some((pair) => Math.abs(pair[j] - pairs[0][j]) > 0));
      const z = root * correlation(pairs) * Math.sign(expected);
      const shortfall =
        (Math.abs(expected) - Math.abs(z) / root) / Math.sqrt(1 / some.length + 1 / heldOut.length);
      return { z, isMissed: varies && shortfall > SHORTFALL };
    });
    return {
      z: Math.max(...found.map(({ z }) => z)),
      isAbsent:
        found.some(({ isMissed }) => isMissed) &&
        found.every(({ z }) => Math.abs(z) < CHANCE + Math.log(found.length) / 2),
    };
  };
}

/** For training labels that only an order vouches for. */
export function unrelatedLabels({
  outcome,
  predictions,
}: Pick<Dataset, 'outcome' | 'predictions'>): DraftFinding[] {
  if (!outcome || predictions.length === 0 || outcome.labels.train.length < FEWEST_ROWS) return [];
  const labels = thinned(outcome.labels.train, ROWS_COMPARED);
  const isRelated = ({ scores: { train } }: Prediction): boolean =>
    (outcome.classes?.names ?? ['']).some((_, k) => {
      const scores = thinned(columnOf(train, k), ROWS_COMPARED);
      const [rankOf, response] = [
        ranker(scores),
        outcome.classes ? (value: number): number => Number(value === k) : ranker(labels),
      ];
      const z =
        Math.sqrt(labels.length) *
        correlation(Array.from(labels, (label, i) => [rankOf(scores[i]), response(label)]));
      return Math.abs(z) > CHANCE + Math.log(train.cols) / 2;
    });
  if (predictions.some(isRelated)) return [];
  const message = `The training labels in ${quoteColumn(outcome.name)}, joined by position or by a numbering, bear no relation to your model's predictions, so they may be in another order; add an id column to both files.`;
  return [
    { code: 'suspect-labels', severity: 'warning', message, at: { side: 'train', column: outcome.name } },
  ];
}
