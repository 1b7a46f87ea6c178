import erfc from '@stdlib/math-base-special-erfc';
import gammainc from '@stdlib/math-base-special-gammainc';

/** The standard normal's 95th percentile: the half-width of a 90% interval, in standard deviations. */
export const Z_90 = 1.6448536269514722;

/** Its 90th percentile. */
export const Z_ONE_SIDED = 1.2815515655446004;

/** P(Z > z). */
export function normalTail(z: number): number {
  return erfc(z / Math.SQRT2) / 2;
}

/** P(χ² > statistic). */
export function chiSquareTail(statistic: number, degreesOfFreedom: number): number {
  return gammainc(statistic / 2, degreesOfFreedom / 2, true, true);
}
