// Each test row's chances of its classes, once some rows have labels.
import { classify, TOP_SCORE } from '../../metrics/measure';
import { indicesWhere, pick, tabulate } from '../../numeric/buffers';
import { columnMeans } from '../../numeric/column-means';
import { type Matrix, matrixOf, pickRows, rowOf, stackRows } from '../../numeric/matrix';
import {
  clamp,
  dot,
  effectiveRows,
  evenlySpaced,
  indexOfMinimum,
  maximum,
  quantileOfSorted,
  sum,
  weightedMean,
} from '../../numeric/summary';
import { withPriors } from '../../shift/class-priors';
import type { Evaluated, Labels } from '../evaluate';
import type { ClassForecast } from './class-forecast';

const LEAST_SHARE = 1e-4;
const SCALINGS = 40;

/** Iterative proportional fitting: the classes' odds are scaled until their means are `shares`. */
function scaledTo(chances: Matrix, shares: Float64Array): Matrix {
  let scaled = chances;
  for (let step = 0; step < SCALINGS; step++)
    scaled = withPriors(
      scaled,
      columnMeans(scaled).map((now, k) => shares[k] / Math.max(now, Number.EPSILON)),
    );
  return scaled;
}

/** Each row's predicted class, and whether the model is surer of it than of half the scored rows. */
function grouper({ model, scored }: ClassForecast): (scores: Matrix) => Float64Array {
  const rule = { ...model.rule, threshold: TOP_SCORE.threshold };
  const topScores = (scores: Matrix): Float64Array => tabulate(scores.rows, (i) => maximum(rowOf(scores, i)));
  const median = quantileOfSorted(topScores(scored.test.scores).sort(), 1 / 2);
  return (scores) => {
    const { predicted } = classify(scores, rule);
    return topScores(scores).map((top, i) => 2 * predicted[i] + Number(top > median));
  };
}

/** The labelled rows of one group: their classes' shares less those expected, and the variance that chance gives that. */
function surpriseAmong(
  known: Uint32Array,
  expected: Matrix,
  { labelled, weights }: Labels,
): { miss: Float64Array; chance: number } {
  const [own, mass] = [pickRows(expected, known), pick(weights, known)];
  const average = sum(mass) / mass.length;
  const misses = matrixOf(
    own.rows,
    own.cols,
    (k, c) => (mass[k] / average) * (Number(labelled.labels[known[k]] === c) - own.data[k * own.cols + c]),
  );
  const scatter = tabulate(own.rows, (k) => 1 - dot(rowOf(own, k), rowOf(own, k)));
  return { miss: columnMeans(misses), chance: weightedMean(scatter, mass) / effectiveRows(mass) };
}

/** How far these chances put the metrics of the confusion matrix outside their ranges, in widths of those. */
function disagreement(
  { forecast: { model, scored, metrics }, evaluations }: Evaluated<ClassForecast>,
  chances: Matrix,
): number {
  const classified = classify(scored.test.scores, model.rule);
  return sum(
    metrics.map(({ metric }, k) => {
      const range = evaluations[k].combined;
      if (!range || metric.task !== 'classification' || metric.needs !== 'classes') return 0;
      const value = metric.expected(chances, classified, scored.test.sampleWeight);
      return Math.max(0, range.low - value, value - range.high) / (range.high - range.low) || 0;
    }),
  );
}

/**
 * For the scored test rows. A labelled row has its own class. The others' shares move by a part of the surprise
 * among the labelled rows of their group: the part that chance does not explain (James and Stein, 1961), or as
 * near to that as agrees with the model's evaluations, which weigh the same labels against the usual drift.
 */
export function correctedChances(leader: Evaluated<ClassForecast>, labels: Labels): Matrix {
  const { forecast } = leader;
  const { chances, calibrated, scored } = forecast;
  const { places, outside, scores, labels: classes } = labels.labelled;
  const { rows, cols } = chances.test;
  const expected = pickRows(stackRows(chances.test, calibrated.at(outside)), places);
  const [groups, labelledGroups] = [scored.test.scores, scores].map(grouper(forecast));
  const isLabelled = new Set(places);
  const surprises = [...new Set(labelledGroups)].map((group) => {
    const known = indicesWhere(places.length, (k) => labelledGroups[k] === group);
    const others = indicesWhere(rows, (i) => groups[i] === group && !isLabelled.has(i));
    return { others, count: known.length, ...surpriseAmong(known, expected, labels) };
  });
  const [byChance, seen] = [
    sum(surprises.map(({ count, chance }) => count * chance)),
    sum(surprises.map(({ count, miss }) => count * dot(miss, miss))),
  ];
  const trust = clamp(1 - byChance / seen || 0, 0, 1);
  const unmoved = chances.test.data.slice();
  places.forEach((place, k) => {
    if (place < rows) for (let c = 0; c < cols; c++) unmoved[place * cols + c] = Number(classes[k] === c);
  });
  const moved = unmoved.slice();
  for (const { others, miss } of surprises) {
    const own = pickRows(chances.test, others);
    const scaled = scaledTo(
      own,
      columnMeans(own).map((share, c) => Math.max(LEAST_SHARE, share + miss[c])),
    );
    others.forEach((row, place) => moved.set(rowOf(scaled, place), row * cols));
  }
  const at = (part: number): Matrix => ({
    rows,
    cols,
    data: unmoved.map((chance, k) => chance + part * (moved[k] - chance)),
  });
  const parts = [trust, ...evenlySpaced(0, 1, 11)].sort((a, b) => Math.abs(a - trust) - Math.abs(b - trust));
  return at(parts[Math.max(0, indexOfMinimum(parts.map((part) => disagreement(leader, at(part)))))]);
}
