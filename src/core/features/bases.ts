import { type Matrix, pickColumns, zeros } from '../numeric/matrix';
import { gaussianKernel, multiply } from '../numeric/products';
import type { BasisName } from '../options';
import { applyWarps, type Warp } from './warp';

/** A bell around each centre c, in the distance ‖xP − c‖ among some of the encoded inputs, unskewed. */
export interface Bumps {
  features: number[];
  warps: (Warp | null)[];
  projection: Matrix;
  centres: Matrix;
}

/** Functions of the encoded inputs: bumps, linear terms, hinges, products, and last a constant. */
export interface Basis {
  name: BasisName;
  description: string;
  bumps: Bumps | null;
  /** One for each encoded input. A term's scale sets how strongly the ridge penalty holds it. */
  linearScales: number[];
  /** scale·max(0, x − knot) */
  hinges: { feature: number; knot: number; scale: number }[];
  products: { first: number; second: number; scale: number }[];
  /** Each input is held within these first; null leaves it free. */
  limits: { low: number[]; high: number[] } | null;
}

export function termCount({ bumps, linearScales, hinges, products }: Basis): number {
  return (bumps?.centres.rows ?? 0) + linearScales.length + hinges.length + products.length + 1;
}

export function withinLimits(x: Matrix, limits: Basis['limits']): Matrix {
  if (!limits) return x;
  const held = zeros(x.rows, x.cols);
  const { low, high } = limits;
  for (let i = 0, at = 0; i < x.rows; i++) {
    for (let j = 0; j < x.cols; j++, at++) {
      const value = x.data[at];
      held.data[at] = value < low[j] ? low[j] : value > high[j] ? high[j] : value;
    }
  }
  return held;
}

/** Each bump is three Gaussians, each half as wide as the last: one λ then serves smooth and rough truths. */
export function bumpKernel(points: Matrix, centres: Matrix): Matrix {
  const kernel = gaussianKernel(points, centres, 0.18);
  const { data } = kernel;
  for (let i = 0; i < data.length; i++) {
    // The floor keeps the powers clear of denormal numbers, which are very slow.
    const wide = data[i] + 1e-18;
    const middle = wide * wide * wide * wide;
    data[i] = wide + 0.2 * middle + 0.04 * middle * middle * middle * middle;
  }
  return kernel;
}

function bumpValues({ features, warps, projection, centres }: Bumps, x: Matrix): Matrix {
  return bumpKernel(multiply(applyWarps(pickColumns(x, features), warps), projection), centres);
}

/** `mixing`, if given, multiplies the bumps. */
export function expand(basis: Basis, inputs: Matrix, mixing: Matrix | null = null): Matrix {
  const x = withinLimits(inputs, basis.limits);
  const design = zeros(x.rows, termCount(basis));
  const raw = basis.bumps && bumpValues(basis.bumps, x);
  const bumps = raw && mixing ? multiply(raw, mixing) : raw;
  const { data, cols } = x;
  const { linearScales, hinges, products } = basis;
  const out = design.data;
  for (let i = 0, at = 0, row = 0; i < x.rows; i++, row += cols) {
    if (bumps) {
      out.set(bumps.data.subarray(i * bumps.cols, (i + 1) * bumps.cols), at);
      at += bumps.cols;
    }
    for (let j = 0; j < cols; j++) out[at++] = linearScales[j] * data[row + j];
    for (let k = 0; k < hinges.length; k++) {
      const beyond = hinges[k].scale * (data[row + hinges[k].feature] - hinges[k].knot);
      out[at++] = (beyond + Math.abs(beyond)) / 2;
    }
    for (let k = 0; k < products.length; k++) {
      out[at++] = products[k].scale * data[row + products[k].first] * data[row + products[k].second];
    }
    out[at++] = 1;
  }
  return design;
}
