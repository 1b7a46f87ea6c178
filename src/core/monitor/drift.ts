// How far a batch's metric lies from its label-free forecast, given the misses of the labelled batches near it.
// The miss is a level that wanders, plus a part of the batch's own: a local-level model, in its Gaussian-process
// form, so that gaps and later batches need no special case. How much the stream drifts is learnt by weighing a few
// sizes of drift by their likelihood.
import type { Normal } from '../forecast/range/mixture';
import { mean, sum } from '../numeric/summary';

/** A batch, on the working scale. */
export interface Step {
  /** How many batches of its period came before it. */
  age: number;
  /** Its forecast less the reference's figure. */
  rise: number;
  /** Whether its inputs differ from the reference's. */
  isShifted: boolean;
}

export interface Miss extends Step {
  /** Observed less forecast, on its labelled rows. */
  value: number;
  samplingVariance: number;
  /** The share of its rows that have no label. */
  unlabelled: number;
}

export const DRIFT = {
  /** One unit of drift: in the logarithm of MSE, and in arcsin √ of the error rate. */
  unit: { regression: 0.4, classification: 0.09 },
  /** Sizes of drift in those units, with their chances in a stream whose inputs move. */
  sizes: [
    { size: 0.3, chance: 0.2 },
    { size: 0.6, chance: 0.25 },
    { size: 1, chance: 0.25 },
    { size: 1.5, chance: 0.15 },
    { size: 2.5, chance: 0.1 },
    { size: 4, chance: 0.05 },
  ],
  /** Kinds of drift, as variances: of the level at first, of its step at each batch, and of a batch's own part. */
  kinds: [
    { start: 1, step: 0.05, own: 0.5 },
    { start: 1, step: 0.5, own: 0.05 },
  ],
  /** The standard deviation of the share by which a stream's forecasts overstate or understate their rises. */
  slope: 0.5,
  /** What is left of the level one batch later. */
  persistence: 0.97,
  /** The chance of no drift at all, where no batch's inputs moved and where all did. */
  steady: { unshifted: 0.9, shifted: 0.02 },
  /** The weight of a loss model fitted on recent labels, where the stream drifts. */
  refitWeight: 0.55,
  /** Labelled rows may be unlike the rest of their batch, by this share of the drift. */
  unlikeRows: 0.35,
  /** The labelled batches that are heeded. */
  nearest: 12,
};

/** The lower triangle of the batches' covariance, for one unit of drift. */
function driftCovariance(steps: Step[], { start, step, own }: (typeof DRIFT.kinds)[number]): number[][] {
  const kept = DRIFT.persistence;
  const settled = step / (1 - kept ** 2);
  const variances = steps.map(({ age }) => settled + (start - settled) * kept ** (2 * age));
  return steps.map((a, i) =>
    steps
      .slice(0, i + 1)
      .map(
        (b, j) =>
          variances[a.age < b.age ? i : j] * kept ** Math.abs(a.age - b.age) + (a.age === b.age ? own : 0),
      ),
  );
}

/** Conditions a normal vector on all its entries but the last. `covariance` is its lower triangle, and is used up. */
function condition(covariance: number[][], seen: number[]): Normal {
  const means = new Float64Array(covariance.length);
  let logLikelihood = 0;
  seen.forEach((value, k) => {
    const [variance, surprise] = [covariance[k][k], value - means[k]];
    logLikelihood -= (Math.log(variance) + surprise ** 2 / variance) / 2;
    for (let i = k + 1; i < covariance.length; i++) {
      const gain = covariance[i][k] / variance;
      means[i] += gain * surprise;
      for (let j = k + 1; j <= i; j++) covariance[i][j] -= gain * covariance[j][k];
    }
  });
  const last = seen.length;
  return {
    weight: logLikelihood,
    mean: means[last],
    variance: Math.max(Number.MIN_VALUE, covariance[last][last]),
  };
}

/**
 * The miss of `batch`, without its rows' sampling error. `unit` is one unit of drift, and `sharedVariance` that of
 * the error which the reference's own sampling puts in every forecast. `refit` is a second opinion of the miss.
 */
export function expectedMiss(
  batch: Step & { refit?: number },
  misses: Miss[],
  unit: number,
  sharedVariance: number,
): Normal[] {
  const steps = [...misses, batch];
  const shifted = mean(steps.map(({ isShifted }) => Number(isShifted)));
  const steady = DRIFT.steady.unshifted + (DRIFT.steady.shifted - DRIFT.steady.unshifted) * shifted;
  const accounts = DRIFT.kinds.flatMap((kind) => {
    const [pattern, share] = [driftCovariance(steps, kind), (1 - steady) / DRIFT.kinds.length];
    return DRIFT.sizes.map(({ size, chance }) => ({
      chance: share * chance,
      drift: (size * unit) ** 2,
      pattern,
    }));
  });
  accounts.unshift({ ...accounts[0], chance: steady, drift: 0 });
  const seen = misses.map(({ value }) => value);
  const normals = accounts.map(({ chance, drift, pattern }) => {
    const covariance = steps.map(({ rise }, i) => {
      const row = pattern[i].map(
        (value, j) => sharedVariance + DRIFT.slope ** 2 * rise * steps[j].rise + drift * value,
      );
      if (i < misses.length)
        row[i] += misses[i].samplingVariance + misses[i].unlabelled * DRIFT.unlikeRows ** 2 * drift;
      return row;
    });
    const normal = condition(covariance, seen);
    const pull = drift > 0 && batch.refit !== undefined ? DRIFT.refitWeight * (batch.refit - normal.mean) : 0;
    return { ...normal, mean: normal.mean + pull, weight: normal.weight + Math.log(chance) };
  });
  const best = Math.max(...normals.map(({ weight }) => weight));
  const total = sum(normals.map(({ weight }) => Math.exp(weight - best)));
  return normals.map((normal) => ({ ...normal, weight: Math.exp(normal.weight - best) / total }));
}
