// Each test row's chances of its classes, once some rows have labels.
import { softmax } from '../../learners/stacking';
import { classify, TOP_SCORE } from '../../metrics/measure';
import { indicesWhere, pick, tabulate } from '../../numeric/buffers';
import { columnMeans } from '../../numeric/column-means';
import { type Matrix, matrixOf, pickRows, rowOf, stackRows } from '../../numeric/matrix';
import {
  clamp,
  dot,
  effectiveRows,
  maximum,
  mean,
  quantileOfSorted,
  sum,
  weightedMean,
} from '../../numeric/summary';
import { withPriors } from '../../shift/class-priors';
import type { Evaluated, Labels } from '../evaluate';
import { type ClassForecast, momentsOf } from './class-forecast';

const LEAST_SHARE = 1e-4;
const [SCALINGS, SWEEPS] = [40, 12];
/** A metric that is out of its range is aimed this share of the way from the nearer end to the estimate. */
const MARGIN = 0.25;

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

/** Multiplies each chance by exp(step·term), which leaves a known class as it is. */
function tilted(chances: Matrix, terms: Matrix, step: number): Matrix {
  const data = chances.data.map((chance, at) => Math.log(chance) + step * terms.data[at]);
  return softmax({ ...chances, data });
}

/**
 * The nearest chances, in divergence, that put each metric of the confusion matrix within its range: those that lie
 * outside are tilted back in turn, by Newton's steps (Csiszár, 1975).
 */
function withinRanges(
  { forecast: { model, scored, metrics }, evaluations }: Evaluated<ClassForecast>,
  given: Matrix,
): Matrix {
  const [classified, weights] = [classify(scored.test.scores, model.rule), scored.test.sampleWeight];
  let chances = given;
  for (let sweep = 0, before; sweep < SWEEPS && before !== chances; sweep++) {
    before = chances;
    metrics.forEach(({ metric }, k) => {
      const range = evaluations[k].combined;
      if (!range || metric.task !== 'classification' || metric.needs !== 'classes') return;
      const value = metric.expected(chances, classified, weights);
      const end = clamp(value, range.low, range.high);
      if (!(Math.abs(end - value) > 0)) return;
      const terms = metric.influence(chances, classified, weights);
      const { variance } = momentsOf(chances, terms);
      const most = 1 / Math.sqrt(maximum(variance));
      const step = (end + MARGIN * (range.estimate - end) - value) / mean(variance);
      if (Number.isFinite(step)) chances = tilted(chances, terms, clamp(step, -most, most));
    });
  }
  return chances;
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
  return withinRanges(leader, {
    rows,
    cols,
    data: unmoved.map((chance, k) => chance + trust * (moved[k] - chance)),
  });
}
