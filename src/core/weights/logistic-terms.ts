import { RANK_LIMIT } from '../features/ranks';
import { type Matrix, zeros } from '../numeric/matrix';

/** Encoded inputs, and their ranks in both files pooled. */
export interface RankedRows {
  values: Matrix;
  ranks: Matrix;
}

/** One term of the log ratio. Squares and products follow changes of spread and of correlation. */
export type Term = { of: keyof RankedRows; feature: number } & (
  { shape: 'linear' } | { shape: 'product'; partner: number } | { shape: 'above' | 'below'; knot: number }
);

const HINGE_RANKS = [0, 0.5, 0.8].map((share) => share * RANK_LIMIT);

/** The terms in one feature that has `levels` different values. */
export function termsOf(feature: number, levels: number): Term[] {
  const linear: Term = { of: 'values', feature, shape: 'linear' };
  if (levels <= 2) return [linear];
  return [
    linear,
    { ...linear, of: 'ranks' },
    ...productsOf(feature, feature),
    ...HINGE_RANKS.flatMap((knot): Term[] => [
      { of: 'ranks', feature, shape: 'above', knot },
      { of: 'ranks', feature, shape: 'below', knot: -knot },
    ]),
  ];
}

export function productsOf(feature: number, partner: number): Term[] {
  return (['values', 'ranks'] as const).map((of) => ({ of, feature, shape: 'product', partner }));
}

export function featuresOf(term: Term): number[] {
  return term.shape === 'product' ? [term.feature, term.partner] : [term.feature];
}

/** A constant column, then one for each term. */
export function termDesign(rows: RankedRows, terms: Term[]): Matrix {
  const design = zeros(rows.values.rows, terms.length + 1);
  const { data: out, cols: step } = design;
  for (let at = 0; at < out.length; at += step) out[at] = 1;
  terms.forEach((term, k) => {
    const { data, cols } = rows[term.of];
    const own = term.feature;
    if (term.shape === 'linear') {
      for (let at = k + 1, from = own; at < out.length; at += step, from += cols) out[at] = data[from];
    } else if (term.shape === 'product') {
      const gap = term.partner - own;
      for (let at = k + 1, from = own; at < out.length; at += step, from += cols) {
        out[at] = data[from] * data[from + gap];
      }
    } else {
      const [sign, knot] = [term.shape === 'above' ? 1 : -1, term.knot];
      for (let at = k + 1, from = own; at < out.length; at += step, from += cols) {
        const beyond = sign * (data[from] - knot);
        out[at] = beyond + Math.abs(beyond);
      }
    }
  });
  return design;
}
