// Models ranked in one metric. Their errors on the same rows are alike, so a paired difference is far steadier
// than either figure, and a drift that they share cancels. Differences are worked on the working scale.
import { worseBy } from '../metrics/catalog';
import type { Metric } from '../metrics/metric';
import { indicesWhere, pick } from '../numeric/buffers';
import { Z_90 } from '../numeric/distributions';
import { effectiveRows, weightedMean } from '../numeric/summary';
import type { MetricId } from '../options';
import type { Evaluated } from './evaluate';
import { designEffect, isOnLogScale, type MetricForecast, onWorkingScale } from './forecast';
import { type Mixture, posteriorOf, quantileOf, scaledWithNoise } from './range/mixture';
import type { Comparison, Interval } from './result';

interface Contender extends Pick<Evaluated, 'forecast' | 'evidence'> {
  metric: MetricForecast;
  train: number | null;
  figure: Interval;
}

type Ends = [low: number, high: number];

/** The shares of a difference's forecast move from training, and of its size, that are in doubt. Set on the tuning tables. */
const [MOVE_DOUBT, SIZE_DOUBT] = [0.6, 0.3];
/** The chance that the difference is nothing like its forecast: give or take half a row's standard deviation. */
const VAGUE = { chance: 0.02, size: 0.5 };
/** Fewer labels do not show their own scatter. */
const FEWEST_LABELS = 20;

const squared = (values: Float64Array): Float64Array => values.map((value) => value * value);

/** The variance of one training row's difference. */
function rowVarianceOf(one: Contender, best: Contender): { rowVariance: number; clustering: number } {
  const { train, folds } = one.forecast.scored;
  const differences = one.metric.residuals.map((residual, i) => residual - best.metric.residuals[i]);
  return {
    rowVariance: weightedMean(squared(differences), train.weight.map(Math.sqrt)),
    clustering: designEffect(differences, folds),
  };
}

/**
 * Without labels. Each model is forecast by loss models of its own, whose errors do not cancel, so the difference is
 * taken halfway back to the one measured in training. Null where a doubt is about more than the weights.
 */
function forecastDifference(one: Contender, best: Contender): Mixture | null {
  const doubts = [one, best].flatMap(({ evidence }) => evidence.doubts);
  if (doubts.some(({ kind }) => kind !== 'uneven-weights')) return null;
  const { rowVariance, clustering } = rowVarianceOf(one, best);
  const { scored, testRows } = one.forecast;
  const forecast = one.metric.centre - best.metric.centre;
  const [own, other] = [one, best].map(({ metric, train }) => onWorkingScale(metric.metric, train ?? NaN));
  const mean = (forecast + own - other) / 2;
  const variance =
    clustering * rowVariance * (1 / effectiveRows(scored.train.weight.map(Math.sqrt)) + 1 / testRows) +
    (MOVE_DOUBT * (forecast - own + other)) ** 2 +
    (SIZE_DOUBT * mean) ** 2 +
    one.metric.ownSd ** 2 +
    best.metric.ownSd ** 2;
  const parts = [
    { weight: 1 - VAGUE.chance, mean, variance },
    { weight: VAGUE.chance, mean, variance: variance + VAGUE.size ** 2 * rowVariance },
  ];
  return Number.isFinite(mean + variance) ? scaledWithNoise(parts, 1, 0) : null;
}

/** The difference as the rows labelled for both models show it, each against its own forecast. */
function labelledDifference(
  one: Contender,
  best: Contender,
): { value: number; rowVariance: number; rows: number; effective: number } | null {
  const [own, other] = [one.evidence.labels, best.evidence.labels];
  if (!own || !other) return null;
  const placeOf = new Map(Array.from(other.labelled.rows, (row, k) => [row, k]));
  const shared = indicesWhere(own.labelled.rows.length, (k) => placeOf.has(own.labelled.rows[k]));
  if (shared.length < FEWEST_LABELS) return null;
  const weights = pick(own.weights, shared);
  const [first, second] = [
    { metric: one.metric, labelled: own.labelled, places: shared },
    {
      metric: best.metric,
      labelled: other.labelled,
      places: shared.map((k) => placeOf.get(own.labelled.rows[k]) ?? 0),
    },
  ].map(({ metric, labelled, places }) => {
    const terms = metric.termsOf(labelled);
    const [actual, expected] = [terms.actual, terms.expected].map((values) => pick(values, places));
    const [level, usual] = [actual, expected].map((values) => weightedMean(values, weights));
    return isOnLogScale(metric.metric)
      ? {
          value: metric.centre + Math.log(level / usual),
          rest: actual.map((term, k) => term / level - expected[k] / usual),
        }
      : {
          value: metric.centre + level - usual,
          rest: actual.map((term, k) => term - level - expected[k] + usual),
        };
  });
  const seen = weightedMean(squared(first.rest.map((term, k) => term - second.rest[k])), squared(weights));
  // A few rows on which two models agree would understate it.
  const rowVariance = Math.max(seen, (seen + rowVarianceOf(one, best).rowVariance) / 2) + Number.MIN_VALUE;
  const value = first.value - second.value;
  return Number.isFinite(value + rowVariance)
    ? { value, rowVariance, rows: shared.length, effective: effectiveRows(weights) }
    : null;
}

/** Null where nothing that can be trusted speaks of the difference. */
function pairedRange(one: Contender, best: Contender): Ends | null {
  const [prior, seen] = [forecastDifference(one, best), labelledDifference(one, best)];
  const ends = (mixture: Mixture): Ends => [quantileOf(mixture, 0.05), quantileOf(mixture, 0.95)];
  if (!seen) return prior && ends(prior);
  if (!prior && !one.evidence.labels?.representative) return null;
  const rows = Math.max(one.forecast.testRows, best.forecast.testRows);
  const [measured, share] = [
    { value: seen.value, variance: seen.rowVariance / seen.effective },
    seen.rows / rows,
  ];
  const others = prior
    ? posteriorOf(prior, measured)
    : [{ weight: 1, mean: measured.value, variance: measured.variance }];
  const [low, high] = ends(scaledWithNoise(others, 1 - share, ((1 - share) * seen.rowVariance) / rows));
  return [low + share * seen.value, high + share * seen.value];
}

/** As if the two figures' errors had nothing in common. A model may score only a sample of the rows. */
function unpairedRange(one: Contender, best: Contender): Ends {
  const rows = Math.max(one.forecast.testRows, best.forecast.testRows);
  const [own, other] = [one, best].map(({ figure: { estimate, low, high }, metric, forecast }) => {
    const unscored = Z_90 * Math.sqrt(metric.rowVariance * (1 / forecast.testRows - 1 / rows)) || 0;
    const slope = metric.toMetric(onWorkingScale(metric.metric, estimate) + unscored) - estimate;
    const margin = unscored > 0 ? slope : 0;
    return { below: Math.hypot(estimate - low, margin), above: Math.hypot(high - estimate, margin) };
  });
  const gap = one.figure.estimate - best.figure.estimate;
  return [gap - Math.hypot(own.below, other.above), gap + Math.hypot(own.above, other.below)];
}

function inMetric(metric: Metric, from: number, difference: number): number {
  if (metric.task !== 'regression' || !isOnLogScale(metric)) return difference;
  return metric.fromMeanLoss(metric.toMeanLoss(from) * Math.exp(difference)) - from;
}

function standingOf(
  one: Contender,
  best: Contender,
): Pick<Comparison['models'][number], 'difference' | 'standing'> {
  const { metric } = one.metric;
  const estimate = one.figure.estimate - best.figure.estimate;
  const unpaired = unpairedRange(one, best);
  const isKnown = unpaired[0] === unpaired[1];
  const paired = isKnown
    ? null
    : pairedRange(one, best)?.map((end) => inMetric(metric, best.figure.estimate, end));
  const isNarrower = paired && Math.abs(paired[1] - paired[0]) < unpaired[1] - unpaired[0];
  const ends = [estimate, ...(isNarrower ? paired : unpaired)];
  const difference = { estimate, low: Math.min(...ends), high: Math.max(...ends) };
  const isLabelled = [one, best].every(
    ({ evidence: { labels } }) => (labels?.known.rows.length ?? 0) >= FEWEST_LABELS,
  );
  const isTrusted = isKnown || isLabelled || Boolean(paired);
  // A bias that differs from another may yet be no farther from 0.
  const sums = [one.figure.low + best.figure.low, one.figure.high + best.figure.high];
  const isClear = difference.low * difference.high > 0 && (metric.better !== 'zero' || sums[0] * sums[1] > 0);
  return { difference, standing: isTrusted && isClear ? 'worse' : 'cannot-tell' };
}

export function compareModels(all: Evaluated[], id: MetricId): Comparison | null {
  const ranked = all
    .flatMap(({ forecast, evidence, evaluations }): Contender[] => {
      const k = forecast.metrics.findIndex(({ metric }) => metric.id === id);
      if (k < 0) return [];
      const { estimate, low, high } = evaluations[k].combined ?? evaluations[k].forecast;
      if (estimate === null || low === null || high === null || !Number.isFinite(estimate)) return [];
      return [
        {
          forecast,
          evidence,
          metric: forecast.metrics[k],
          train: evaluations[k].train,
          figure: { estimate, low, high },
        },
      ];
    })
    .sort((a, b) => worseBy(id, a.figure.estimate, b.figure.estimate));
  if (ranked.length < 2) return null;
  const models = ranked.map((one, k) => ({
    model: one.forecast.model.name,
    ...one.figure,
    ...(k === 0 ? { difference: null, standing: 'best' as const } : standingOf(one, ranked[0])),
  }));
  return { metric: id, models };
}
