// The forecast as a prior, corrected by labels. Each labelled row is compared with its own expected term, so
// labels for only the easy or the hard rows do not mislead.
import { dot, mean, sum } from '../../numeric/summary';
import { badWay, isOnLogScale, type MetricForecast, type RowTerms, tailStretch } from '../forecast';
import { rootMeanSquare, usualDrift } from '../range/drift';
import SHAPES from '../range/drift.json';
import { type Mixture, posteriorOf, quantileOf, scaledWithNoise } from '../range/mixture';
import { driftIn, inMetric, pointsOf } from '../range/range';
import type { Evaluation } from '../result';

export interface LabelEvidence extends RowTerms {
  /** The inverse of each row's chance of being labelled, up to a constant. */
  weights: Float64Array;
  /** The labelled share of the test rows, and how many others there are. */
  share: number;
  unlabelled: number;
  /** The metric on every labelled row, and the forecast's centre for those rows. */
  observed: number | null;
  centreOnLabelled: number;
  representative: boolean;
}

/** Where only some kind of row has labels, the others' correction may differ by this share of the usual drift. */
const UNLIKE_ROWS = 0.35;

/** A drift beyond any that was fitted, so that labels which show one are not drawn back to the forecast. */
const UNFORESEEN = { weight: 1e-3, mean: 0, variance: 5 ** 2 };

/** The labelled rows' actual terms less their expected ones, on the working scale. */
function surprise(
  { metric }: MetricForecast,
  { actual, expected, variance, weights }: LabelEvidence,
): { value: number; variance: number } {
  const total = isOnLogScale(metric) ? dot(weights, expected) : sum(weights);
  const squares = weights.map((weight) => (weight / total) ** 2);
  const modelled = dot(squares, variance);
  const level = (dot(weights, actual) - dot(weights, expected)) / total;
  if (isOnLogScale(metric)) {
    // The log of a ratio with mean 1 and variance v has a variance of about log(1 + v), and half that as its bias.
    const logVariance = Math.log1p(modelled);
    return { value: Math.log(Math.max(1 + level, 1e-6)) + logVariance / 2, variance: logVariance };
  }
  // A model that is surer than it should be understates the variance; the labels' own scatter then shows it.
  const seen = dot(
    squares,
    actual.map((term, i) => (term - expected[i] - level) ** 2),
  );
  return { value: level, variance: Math.max(modelled, (modelled + seen) / 2) };
}

/** What the labelled rows' terms miss of their own metric's change. It is large where a ratio's classes are not as forecast. */
function remainder({ actual, expected, observed, centreOnLabelled }: LabelEvidence): number {
  return (observed ?? NaN) - centreOnLabelled - (mean(actual) - mean(expected)) || 0;
}

/** The metric on all test rows, if the unlabelled ones differ from their forecast by `correction`. */
function overall(forecast: MetricForecast, evidence: LabelEvidence, correction: number): number {
  const { metric, centre, toMetric } = forecast;
  const { share, observed, centreOnLabelled, actual, expected } = evidence;
  if (metric.task === 'regression' && isOnLogScale(metric)) {
    const rest = Math.max(0, Math.exp(centre) - (share * sum(expected)) / expected.length);
    // Of very many labels only some have terms. The observed value has its own rows' weights and unit.
    const isWhole = actual.length >= (share * evidence.unlabelled) / (1 - share) - 0.5;
    const rescaled = sum(expected) / expected.length / Math.exp(centreOnLabelled) || 1;
    const known =
      isWhole || observed === null ? sum(actual) / actual.length : rescaled * metric.toMeanLoss(observed);
    return metric.fromMeanLoss(share * known + rest * Math.exp(correction));
  }
  // Few labels enter to first order; as their share nears 1 the exact difference takes over.
  const known = mean(actual) - mean(expected) + share * remainder(evidence);
  return toMetric(centre + share * known + (1 - share) * correction);
}

/** All that a metric on every test row leaves open. */
export const exactly = (value: number | null): Evaluation['combined'] =>
  value === null ? null : { estimate: value, low: value, high: value, planFor: value };

const quartileWidth = (mixture: Mixture): number => quantileOf(mixture, 0.75) - quantileOf(mixture, 0.25);

/** The prior on the metric's working scale, toward its bad side, and what the labels measure there. */
function measurement(
  forecast: MetricForecast,
  evidence: LabelEvidence,
  drift: Mixture,
  { value, variance } = surprise(forecast, evidence),
): { prior: Mixture; seen: { value: number; variance: number } } {
  const { metric, driftScale, badSd } = forecast;
  const unlike = evidence.representative
    ? 0
    : (UNLIKE_ROWS * driftScale * rootMeanSquare(usualDrift(SHAPES[metric.task]))) ** 2;
  const gap = metric.task === 'classification' ? remainder(evidence) : 0;
  return {
    prior: scaledWithNoise(driftIn(forecast, drift), driftScale, badSd ** 2),
    seen: { value: badWay(forecast) * (value + gap), variance: variance + unlike + (gap / 2) ** 2 },
  };
}

/**
 * A relation that has changed for one metric has changed for all, though the labels may show that in some alone. So
 * each part of the drift takes the mean of its chance before the labels and its chances after each witness.
 */
export function driftAfter(usual: Mixture, witnesses: [MetricForecast, LabelEvidence][]): Mixture {
  const drift = [...usual, UNFORESEEN];
  const chances = witnesses.flatMap(([forecast, evidence]) => {
    const { prior, seen } = measurement(forecast, evidence, drift);
    const weights = posteriorOf(prior, seen).map(({ weight }) => weight);
    // A bias has each part twice, once for each way.
    const ways = prior.length / drift.length;
    return Number.isFinite(sum(weights))
      ? [drift.map((_, k) => sum(weights.slice(k * ways, (k + 1) * ways)))]
      : [];
  });
  return drift.map((part, k) => ({ ...part, weight: mean([part.weight, ...chances.map((own) => own[k])]) }));
}

/** `drift` is the one that the forecast's range allows for, or that after the labels. */
export function combine(
  forecast: MetricForecast,
  evidence: LabelEvidence,
  drift: Mixture,
): Evaluation['combined'] {
  const { observed, unlabelled, share } = evidence;
  const seen = surprise(forecast, evidence);
  if (unlabelled === 0 || !Number.isFinite(seen.value + seen.variance)) return exactly(observed);
  const [{ metric }, way] = [forecast, badWay(forecast)];
  const { prior, seen: measured } = measurement(forecast, evidence, drift, seen);
  const updated = posteriorOf(prior, measured);
  // The estimate is the forecast's until labels move it, so what is left of the prior's lean to the bad side goes.
  const lean =
    quantileOf(prior, 0.5) * Math.min(1, (quartileWidth(updated) / quartileWidth(prior)) ** 2 || 0);
  const middle = quantileOf(updated, 0.5);
  // The unlabelled rows scatter about their own expectation too.
  const posterior = scaledWithNoise(
    updated,
    1,
    (seen.variance * evidence.actual.length * share) / unlabelled,
  );
  // A few losses seldom hold the tail. Their mean is about a gamma variable, whose skewness is twice its variation.
  const stretch = isOnLogScale(metric) ? tailStretch(Math.min(1, 2 * Math.sqrt(seen.variance))) : 1;
  const quantile = (level: number): number =>
    middle + (level > 0.5 ? stretch : 1) * (quantileOf(posterior, level) - middle);
  const points = pointsOf(quantile, { good: middle - lean, bad: middle - lean });
  return inMetric((correction) => overall(forecast, evidence, way * correction), middle - lean, points);
}

/** Fewer labels than this do not show their own scatter, whatever the formula says. */
const FEWEST_LABELS = 20;

/**
 * About how many more labels would halve an interval whose half-width is `halfWidth` on the working scale.
 * With n labels among m rows the variance is (1 − n/m)·c/n, for a row's variance c.
 */
export function labelsToHalve(rowVariance: number, sd: number, labelled: number, rows: number): number {
  const wanted = Math.ceil(1 / ((sd / 2) ** 2 / rowVariance + 1 / rows));
  const more = Math.max(wanted - labelled, labelled, FEWEST_LABELS);
  return Math.min(rows - labelled, Number(more.toPrecision(more < 100 ? 1 : 2)));
}
