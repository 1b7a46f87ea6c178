// Mixtures of normal distributions. They stay such mixtures when noise is added, and when a measurement is seen.
import { normalTail } from '../../numeric/distributions';
import { sum } from '../../numeric/summary';

export interface Normal {
  weight: number;
  mean: number;
  variance: number;
}

export type Mixture = Normal[];

/** The distribution of factor·X + ε, where ε is normal with that variance. */
export const scaledWithNoise = (mixture: Mixture, factor: number, noise: number): Mixture =>
  mixture.map(({ weight, mean, variance }) => ({
    weight,
    mean: factor * mean,
    variance: factor * factor * variance + noise + Number.MIN_VALUE,
  }));

/** Each part's share of the density at `value`, as a logarithm and up to a common constant. @public for bench/ */
export const logDensities = (mixture: Mixture, value: number): number[] =>
  mixture.map(
    ({ weight, mean, variance }) =>
      Math.log(weight) - (Math.log(variance) + (value - mean) ** 2 / variance) / 2,
  );

/** After one measurement with a normal error. */
export function posteriorOf(prior: Mixture, seen: { value: number; variance: number }): Mixture {
  const logs = logDensities(scaledWithNoise(prior, 1, seen.variance), seen.value);
  const weights = logs.map((log) => Math.exp(log - Math.max(...logs)));
  return prior.map(({ mean, variance }, k) => {
    const trust = variance / (variance + seen.variance);
    return {
      weight: weights[k] / sum(weights),
      mean: mean + trust * (seen.value - mean),
      variance: trust * seen.variance,
    };
  });
}

/** By Newton's steps, or bisection where one strays. The answer lies among the parts' own quantiles, which are within 4 deviations for any share used. */
export function quantileOf(mixture: Mixture, share: number): number {
  const ends = mixture.flatMap(({ mean, variance }) => [-4, 4].map((z) => mean + z * Math.sqrt(variance)));
  let [low, high] = [Math.min(...ends), Math.max(...ends)];
  const tolerance = 1e-10 * (high - low);
  let point = (low + high) / 2;
  for (let step = 0; step < 60; step++) {
    let below = 0;
    let density = 0;
    for (const { weight, mean, variance } of mixture) {
      const z = (mean - point) / Math.sqrt(variance);
      below += weight * normalTail(z);
      density += (weight * Math.exp((-z * z) / 2)) / Math.sqrt(2 * Math.PI * variance);
    }
    if (below > share) high = point;
    else low = point;
    const aim = point + (share - below) / density;
    if (high - low <= tolerance || Math.abs(below - share) < 1e-10) break;
    point = aim > low && aim < high ? aim : (low + high) / 2;
  }
  return point;
}
