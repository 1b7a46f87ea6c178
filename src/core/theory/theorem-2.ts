// Yamazaki et al.'s Theorem 2 under covariate shift: G¹ ≤ M·G⁰ as the training rows grow many.
// Both sides are estimates, and neither is adjusted to make it hold.
import type { BoundReport } from '../forecast/result';
import { Z_90 } from '../numeric/distributions';
import type { WholeFit } from './learning-curve';

type Terms = Pick<BoundReport, 'g0' | 'g1' | 'g1Upper' | 'g0Error' | 'g1Error' | 'theoremNote'>;

const WITHIN_NOISE =
  'G¹ exceeds M·G⁰ by no more than their standard errors explain: this is estimation noise.';
const BEYOND_NOISE =
  'G¹ exceeds M·G⁰ by more than estimation noise explains, so an assumption is broken: M may be underestimated, or the test rows may lie where training has none.';

export function theorem2(whole: Pick<WholeFit, 'g' | 'gError'> | null, m: number | null): Terms {
  if (!whole) return { g0: null, g1: null, g1Upper: null };
  const { g, gError } = whole;
  const estimates = { g0: g.train, g1: g.test, g0Error: gError.train, g1Error: gError.test };
  if (m === null) return { ...estimates, g1Upper: null };
  const excess = g.test - m * g.train;
  const theoremNote = excess > Z_90 * Math.hypot(gError.test, m * gError.train) ? BEYOND_NOISE : WITHIN_NOISE;
  return { ...estimates, g1Upper: m * g.train, ...(excess > 0 && { theoremNote }) };
}
