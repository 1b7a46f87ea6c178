// The forecast as a prior, corrected by labels. Each labelled row is compared with its own expected term, so
// labels for only the easy or the hard rows do not mislead.
import { normalTail } from '../../numeric/distributions';
import { dot, sum } from '../../numeric/summary';
import { isOnLogScale, type MetricForecast, type RowTerms, tailStretch } from '../forecast';
import type { Interval } from '../result';

/** A changed relation, in units of drift (see plan.ts), and how likely one is before any label is seen. */
export interface Change {
  sd: number;
  chance: number;
}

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

export interface Normal {
  weight: number;
  mean: number;
  variance: number;
}

/** Where only some kind of row has labels, the others' correction may differ by this share of a change. */
const UNLIKE_ROWS = 0.35;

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

/** A mixture of normal priors about 0, after one normal observation. */
export function posteriorOf(
  priors: Omit<Normal, 'mean'>[],
  seen: { value: number; variance: number },
): Normal[] {
  const logs = priors.map(({ weight, variance }) => {
    const total = variance + seen.variance;
    return Math.log(weight) - (Math.log(total) + seen.value ** 2 / total) / 2;
  });
  const weights = logs.map((log) => Math.exp(log - Math.max(...logs)));
  return priors.map(({ variance }, k) => {
    const trust = variance / (variance + seen.variance);
    return { weight: weights[k] / sum(weights), mean: trust * seen.value, variance: trust * seen.variance };
  });
}

export function quantileOf(mixture: Normal[], share: number): number {
  const ends = mixture.flatMap(({ mean, variance }) => [
    mean - 4 * Math.sqrt(variance),
    mean + 4 * Math.sqrt(variance),
  ]);
  let [low, high] = [Math.min(...ends), Math.max(...ends)];
  for (let step = 0; step < 40; step++) {
    const middle = (low + high) / 2;
    const below = sum(
      mixture.map(({ weight, mean, variance }) => weight * normalTail((mean - middle) / Math.sqrt(variance))),
    );
    if (below > share) high = middle;
    else low = middle;
  }
  return (low + high) / 2;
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
  const linear = (sum(actual) - sum(expected)) / actual.length;
  const exact = observed === null || Number.isNaN(centreOnLabelled) ? linear : observed - centreOnLabelled;
  return toMetric(centre + share * (share * exact + (1 - share) * linear) + (1 - share) * correction);
}

export function combine(forecast: MetricForecast, evidence: LabelEvidence, change: Change): Interval | null {
  const { observed, unlabelled, share } = evidence;
  if (unlabelled === 0)
    return observed === null ? null : { estimate: observed, low: observed, high: observed };
  const seen = surprise(forecast, evidence);
  if (!Number.isFinite(seen.value + seen.variance))
    return observed === null ? null : { estimate: observed, low: observed, high: observed };
  const changed = (change.sd * forecast.driftScale) ** 2;
  const unlike = evidence.representative ? 0 : UNLIKE_ROWS ** 2 * changed;
  const own = forecast.badSd ** 2 + Number.MIN_VALUE;
  const priors = [
    { weight: 1 - change.chance, variance: own },
    { weight: change.chance, variance: own + changed },
  ];
  // The unlabelled rows scatter about their own expectation too.
  const scatter = (seen.variance * evidence.actual.length * share) / unlabelled;
  const posterior = posteriorOf(priors, { ...seen, variance: seen.variance + unlike }).map((normal) => ({
    ...normal,
    variance: normal.variance + scatter,
  }));
  const centre = sum(posterior.map(({ weight, mean }) => weight * mean));
  // A few losses seldom hold the tail. Their mean is about a gamma variable, whose skewness is twice its variation.
  const stretch = isOnLogScale(forecast.metric) ? tailStretch(Math.min(1, 2 * Math.sqrt(seen.variance))) : 1;
  const top = centre + stretch * (quantileOf(posterior, 0.95) - centre);
  const [estimate, ...ends] = [centre, quantileOf(posterior, 0.05), top].map((correction) =>
    overall(forecast, evidence, correction),
  );
  return { estimate, low: Math.min(...ends), high: Math.max(...ends) };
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
