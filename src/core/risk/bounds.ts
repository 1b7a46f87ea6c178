import { indicesWhere, pick, thinned } from '../numeric/buffers';
import { dot, maximum, mean, variance } from '../numeric/summary';
import type { Weights } from '../weights/result';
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

export interface BoundInputs {
  /** Of every training row, out of sample. */
  losses: Float64Array;
  weights: Weights;
  forecastHigh: number;
  generalization: { g0: number; g1: number } | null;
  /** Why no bound can be given, if none can. */
  obstacle: Pick<BoundReport, 'status' | 'reason'> | null;
}

const NO_BOUNDS = { largestWeight: null, worstShare: null, chiSquare: null };

/**
 * For a fixed model the expected test loss is the mean of W·L over training rows. Three things cap it:
 * W ≤ M; that a W with mean 1 can at worst put M on the largest losses; and Cauchy-Schwarz.
 */
export function boundError({
  losses,
  weights,
  forecastHigh,
  generalization,
  obstacle,
}: BoundInputs): BoundReport {
  const { g0, g1 } = generalization ?? { g0: null, g1: null };
  const withheld = { m: null, mExact: false, g0, g1, g1Upper: null, mseUpper: null, bounds: NO_BOUNDS };
  if (obstacle) return { ...obstacle, ...withheld };

  const { train, test } = weights.values;
  const chi = Math.max(1, dot(train, train) / train.length, mean(test));
  const chiSquare = mean(losses) + Math.sqrt(variance(losses) * (chi - 1));
  if (weights.exactM === Infinity) {
    const reason =
      'M is infinite, since the test rows spread at least as widely as the training rows in some direction; only the χ² bound remains.';
    const mseUpper = Math.max(chiSquare, forecastHigh);
    return {
      status: 'unbounded',
      reason,
      ...withheld,
      mExact: true,
      mseUpper,
      bounds: { ...NO_BOUNDS, chiSquare },
    };
  }
  const m = Math.max(1, weights.exactM ?? Math.max(maximum(train), maximum(test)));
  const bounds = { largestWeight: m * mean(losses), worstShare: worstShareMean(losses, 1 / m), chiSquare };
  const mseUpper = Math.max(Math.min(...Object.values(bounds)), forecastHigh);
  return {
    status: 'ok',
    m,
    mExact: weights.exactM !== undefined,
    g0,
    g1,
    g1Upper: g0 === null ? null : m * g0,
    mseUpper,
    bounds,
  };
}
