import { indicesWhere, pick, thinned } from '../numeric/buffers';
import { Z_90 } from '../numeric/distributions';
import { dot, maximum, mean, variance } from '../numeric/summary';
import type { Status } from '../status';
import type { Weights } from '../shift/weights/result';
import type { BoundReport } from './result';

/** The mean of the largest `share` of the losses, counting the last one in part. */
export function worstShareMean(losses: Float64Array, share: number): number {
  const count = share * losses.length;
  // A cut from a thinned copy spares sorting a million losses; if it proves too high, all are sorted.
  const probe = thinned(losses, 2000).sort();
  const cut = probe[Math.floor(Math.max(0, 0.98 - 1.5 * share) * probe.length)];
  const tail = pick(
    losses,
    indicesWhere(losses.length, (i) => losses[i] >= cut),
  );
  const sorted = (tail.length >= count ? tail : losses.slice()).sort().reverse();
  let total = 0;
  for (let i = 0; i < count; i++) total += sorted[i] * Math.min(1, count - i);
  return total / count;
}

/** Where an increasing function crosses 0 between two ends, roughly. */
function crossing(rising: (x: number) => number, low: number, high: number, steps: number): number {
  for (let step = 0; step < steps; step++) {
    const middle = (low + high) / 2;
    if (rising(middle) > 0) high = middle;
    else low = middle;
  }
  return (low + high) / 2;
}

/** The means of W, W² and W·L for W = (L − η)/β held to [0, m]. */
function worstWeights(
  losses: Float64Array,
  eta: number,
  beta: number,
  m: number,
): { mean: number; meanSquare: number; meanLoss: number } {
  let total = 0;
  let squares = 0;
  let weighted = 0;
  for (let i = 0; i < losses.length; i++) {
    if (losses[i] <= eta) continue;
    const weight = Math.min(m, (losses[i] - eta) / beta);
    total += weight;
    squares += weight * weight;
    weighted += weight * losses[i];
  }
  const count = losses.length;
  return { mean: total / count, meanSquare: squares / count, meanLoss: weighted / count };
}

/**
 * The largest mean of W·L over all W in [0, m] with mean 1 and mean square at most χ. Cauchy-Schwarz gives
 * mean(L) + sd(L)·√(χ − 1), but lets W go negative or past m. The worst W is really (L − η)/β held to [0, m],
 * and by duality any η and β > 0 give a true bound, so they need only be found roughly.
 */
export function chiSquareBound(losses: Float64Array, chi: number, m: number): number {
  const spread = Math.sqrt(variance(losses));
  const cauchySchwarz = mean(losses) + spread * Math.sqrt(chi - 1);
  if (!(spread > 0 && chi > 1)) return cauchySchwarz;
  const probe = thinned(losses, 2000);
  const largest = maximum(probe);
  const etaFor = (beta: number): number =>
    crossing((eta) => 1 - worstWeights(probe, eta, beta, m).mean, -beta, largest, 20);
  const slack = (beta: number): number => chi - worstWeights(probe, etaFor(beta), beta, m).meanSquare;
  const beta = spread * Math.exp(crossing((power) => slack(spread * Math.exp(power)), -10, 6, 12));
  const eta = etaFor(beta);
  const worst = worstWeights(losses, eta, beta, m);
  const dual = worst.meanLoss + eta * (1 - worst.mean) + (beta * (chi - worst.meanSquare)) / 2;
  return Math.min(cauchySchwarz, dual);
}

export interface BoundInputs {
  /** Of the training rows, out of sample. */
  losses: Float64Array;
  weights: Pick<Weights, 'values' | 'exactM'>;
  /** The top of the forecast's interval. */
  forecastHigh: number;
  /** Why no bound can be given, if none can. */
  obstacle: Status | null;
}

/** `upper` is the tightest bound with a margin for sampling error, or the top of the interval if that is higher. */
export type LossBounds = Status &
  Pick<BoundReport, 'm' | 'mExact' | 'bounds' | 'upperFrom'> & { upper: number | null };

/** A bound this many times the forecast says nothing. */
const USELESS_BOUND = 1e4;

export function withheldBound(status: Status): Omit<LossBounds, 'upper'> {
  return {
    ...status,
    m: null,
    mExact: false,
    bounds: { largestWeight: null, worstShare: null, chiSquare: null },
  };
}

/** Every bound scales with the losses, whose level is itself an estimate: this is its upper 95% limit over it. */
function samplingMargin(losses: Float64Array): number {
  return 1 + ((Z_90 * Math.sqrt(variance(losses) / losses.length)) / mean(losses) || 0);
}

/**
 * For a fixed model the expected test loss is the mean of W·L over training rows. Three things cap it:
 * W ≤ M; that a W with mean 1 can at worst put M on the largest losses; and the spread of W.
 */
export function boundLoss({ losses, weights, forecastHigh, obstacle }: BoundInputs): LossBounds {
  if (obstacle) return { ...withheldBound(obstacle), upper: null };
  const { train, test } = weights.values;
  const chi = Math.max(1, dot(train, train) / train.length, mean(test));
  const m = Math.max(1, weights.exactM ?? Math.max(maximum(train), maximum(test)));
  const chiSquare = chiSquareBound(losses, chi, m);
  const headline = (tightest: number): Pick<LossBounds, 'upper' | 'upperFrom'> => {
    const bound = tightest * samplingMargin(losses);
    return bound >= forecastHigh
      ? { upper: bound, upperFrom: 'bound' }
      : { upper: forecastHigh, upperFrom: 'interval' };
  };
  if (m === Infinity) {
    const reason =
      'M is infinite, since the test rows spread at least as widely as the training rows in some direction.';
    const withheld = { ...withheldBound({ status: 'unbounded', reason }), mExact: true, upper: null };
    if (!(chiSquare < USELESS_BOUND * forecastHigh)) return withheld;
    return { ...withheld, ...headline(chiSquare), bounds: { ...withheld.bounds, chiSquare } };
  }
  const bounds = { largestWeight: m * mean(losses), worstShare: worstShareMean(losses, 1 / m), chiSquare };
  return {
    status: 'ok',
    m,
    mExact: weights.exactM !== undefined,
    ...headline(Math.min(...Object.values(bounds))),
    bounds,
  };
}
