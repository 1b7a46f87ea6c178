import { rowRanges } from '../../runtime/executor';
import { RANK_LIMIT } from '../../encoding/ranks';
import {
  addDerivatives,
  type Derivatives,
  derivativesAt,
  type Likelihood,
} from '../../learners/logistic-regression';
import { type Matrix, zeros } from '../../numeric/matrix';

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

const BLOCK_ROWS = 512;

// These write a column of `out` from one of `data`, whose rows are `step` and `cols` apart.

function writeLine(data: Float64Array, from: number, cols: number, out: Float64Array, step: number): void {
  for (let at = 0; at < out.length; at += step, from += cols) out[at] = data[from];
}

function multiplyBy(data: Float64Array, from: number, cols: number, out: Float64Array, step: number): void {
  for (let at = 0; at < out.length; at += step, from += cols) out[at] *= data[from];
}

function bendAt(knot: number, sign: number, out: Float64Array, step: number): void {
  for (let at = 0; at < out.length; at += step) {
    const beyond = sign * (out[at] - knot);
    out[at] = beyond + Math.abs(beyond);
  }
}

function writeTerm(term: Term, { data, cols }: Matrix, start: number, out: Float64Array, step: number): void {
  writeLine(data, start * cols + term.feature, cols, out, step);
  if (term.shape === 'product') multiplyBy(data, start * cols + term.partner, cols, out, step);
  else if (term.shape !== 'linear') bendAt(term.knot, term.shape === 'above' ? 1 : -1, out, step);
}

/** The rows from `start` on, as many as fill `out`. */
function writeDesign(rows: RankedRows, terms: Term[], start: number, out: Float64Array): Matrix {
  const cols = terms.length + 1;
  out.fill(1);
  terms.forEach((term, k) => writeTerm(term, rows[term.of], start, out.subarray(k + 1), cols));
  return { rows: out.length / cols, cols, data: out };
}

/** A constant column, then one for each term. */
export function termDesign(rows: RankedRows, terms: Term[]): Matrix {
  const design = zeros(rows.values.rows, terms.length + 1);
  for (const { start, end } of rowRanges(design.rows, BLOCK_ROWS)) {
    writeDesign(rows, terms, start, design.data.subarray(start * design.cols, end * design.cols));
  }
  return design;
}

/** The derivatives in these terms' coefficients at a fit, without holding their whole design. */
export function termDerivatives(
  rows: RankedRows,
  terms: Term[],
  { residuals, curvatures }: Likelihood,
): Derivatives {
  const cols = terms.length + 1;
  const blockRows = Math.max(BLOCK_ROWS, 4 * cols);
  const buffer = new Float64Array(blockRows * cols);
  const total = { gradient: new Float64Array(cols), hessian: zeros(cols, cols) };
  for (const { start, end } of rowRanges(residuals.length, blockRows)) {
    const design = writeDesign(rows, terms, start, buffer.subarray(0, (end - start) * cols));
    const block = { residuals: residuals.subarray(start, end), curvatures: curvatures.subarray(start, end) };
    addDerivatives(total, derivativesAt(design, block));
  }
  return total;
}
