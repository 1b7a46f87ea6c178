import type { Matrix } from '../../numeric/matrix';

/** An estimate of q₁/q₀ as a function of the encoded inputs. */
export interface RatioModel {
  /** What the estimator chose for itself, as a short phrase. */
  tuning: string;
  /** The largest ratio where the method gives it in closed form; Infinity if it has none. */
  exactM?: number;
  /** Finite at every row. */
  logRatio: (x: Matrix) => Float64Array;
}

export function equalRatio(why: string): RatioModel {
  return { tuning: `equal weights: ${why}`, logRatio: (x) => new Float64Array(x.rows) };
}
