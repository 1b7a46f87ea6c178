import { type Moments, momentsOf, responseMoments } from '../moments';
import { type FittedRows, leftOutResiduals } from './leave-out';
import { gramEigen } from '../../numeric/gram-eigen';
import { fromRows, type Matrix, matrixOf, scaleRows, transpose } from '../../numeric/matrix';
import { multiply, squareEntries, times, transposeTimes } from '../../numeric/products';
import { tabulate } from '../../numeric/buffers';

/** Eigenvalues below this share of the largest are rounding error. A looser cutoff spoils Ĵ_test. */
const RANK_CUTOFF = 1e-12;

/**
 * Weighted ridge regression, decomposed once for every λ: (AᵀVA + λI)⁻¹ = B·diag(1/(s + λ))·Bᵀ.
 * With an intercept, the design's last column is constant and is left out of the penalty: the other
 * directions are then centred, and the last is the constant itself.
 */
export interface RidgePath {
  /** B, one direction in each column. */
  directions: Matrix;
  /** s */
  values: Float64Array;
  /** BᵀAᵀVy */
  projected: Float64Array;
  /** How many of the directions, from the first on, are penalised. */
  penalised: number;
  moments: Moments;
}

export function ridgePath(moments: Moments, intercept: boolean): RidgePath {
  const size = moments.gram.cols;
  const terms = intercept ? size - 1 : size;
  const { data } = moments.gram;
  const centre = tabulate(terms, (j) => (intercept ? data[terms * size + j] / moments.total : 0));
  const { values, vectors } = gramEigen(
    matrixOf(terms, terms, (i, j) => data[i * size + j] - centre[i] * centre[j] * moments.total),
  );
  const penalised = values.length;
  const offsets = transposeTimes(vectors, centre);
  const directions = matrixOf(size, penalised + size - terms, (i, k) => {
    if (k === penalised) return i === terms ? 1 : 0;
    return i === terms ? -offsets[k] : vectors.data[i * penalised + k];
  });
  return {
    directions,
    values: tabulate(directions.cols, (k) => (k < penalised ? Math.max(0, values[k]) : moments.total)),
    projected: transposeTimes(directions, moments.cross),
    penalised,
    moments,
  };
}

/** A path with an intercept for each response, all from one decomposition. */
export function responsePaths(
  design: Matrix,
  responses: Float64Array[],
  weights?: Float64Array,
): RidgePath[] {
  const first = ridgePath(momentsOf(design, responses[0], weights), true);
  const others = responses.slice(1).map((y) => {
    const moments = { ...first.moments, ...responseMoments(design, y, weights) };
    return { ...first, moments, projected: transposeTimes(first.directions, moments.cross) };
  });
  return [first, ...others];
}

/** 1/(s + λ) for each direction. λ = 0 gives the pseudo-inverse. */
export function inverseValues({ values, penalised }: RidgePath, ridge: number): Float64Array {
  // Centring cancels terms the size of the intercept's, so that too sets the scale of rounding error.
  const floor = RANK_CUTOFF * Math.max(values[0], values[values.length - 1]);
  return values.map((value, k) => {
    if (k >= penalised) return 1 / value;
    return ridge > 0 || value > floor ? 1 / (value + ridge) : 0;
  });
}

export function rankOf(path: RidgePath): number {
  return inverseValues(path, 0).filter((value) => value > 0).length;
}

function rotatedCoefficients(path: RidgePath, ridge: number): Float64Array {
  return inverseValues(path, ridge).map((inverse, k) => inverse * path.projected[k]);
}

export function coefficientsAt(path: RidgePath, ridge: number): Float64Array {
  return times(path.directions, rotatedCoefficients(path, ridge));
}

/** The weighted sum of squared residuals. */
export function residualSquares(path: RidgePath, ridge: number): number {
  const explained = rotatedCoefficients(path, ridge).reduce(
    (total, value, k) => total + value * (2 * path.projected[k] - value * path.values[k]),
    0,
  );
  return Math.max(0, path.moments.squares - explained);
}

/**
 * The fit's mean squared error along each direction, in units of σ²: (s + λ²/λ′)/(s + λ)² for a truth of prior
 * variance σ²/λ′, which at λ′ = λ is the posterior variance. A tiny λ only says that the rows needed no penalty,
 * not that a direction which they lack has a vast effect, so λ′ is at least σ² over the target's variance.
 */
export function errorVariances(path: RidgePath, ridge: number): Float64Array {
  const { values, penalised, moments } = path;
  const prior = Math.max(ridge, residualSquares(path, ridge) / moments.squares || 0);
  return inverseValues(path, ridge).map(
    (inverse, k) => inverse ** 2 * (values[k] + (k < penalised ? ridge ** 2 / prior : 0)),
  );
}

function scaledDirections({ directions: { rows, cols, data } }: RidgePath, squares: Float64Array): Matrix {
  const roots = squares.map(Math.sqrt);
  return matrixOf(rows, cols, (i, k) => data[i * cols + k] * roots[k]);
}

/** (AᵀVA + λI)⁻¹ is this matrix times its transpose. */
export function inverseRootAt(path: RidgePath, ridge: number): Matrix {
  return scaledDirections(path, inverseValues(path, ridge));
}

/** R such that the fit's mean squared error at a row a is σ²·‖aᵀR‖². */
export function errorRootAt(path: RidgePath, ridge: number): Matrix {
  return scaledDirections(path, errorVariances(path, ridge));
}

/** The training rows' residuals and leverages: one column of each matrix for each λ. */
export interface PathFits {
  /** With several responses, the root of their summed squares. */
  residuals: Matrix;
  leverages: Matrix;
  /** The first response's residual that each row would have had, left out of the fit. */
  leftOut: Matrix;
  /** The squares of those residuals, summed over the responses. */
  leftOutLosses: Matrix;
  /** Each training row's squared coordinate along each direction. */
  spread: Matrix;
}

/** `rows.weights` must be the V that the paths were built with. `room` is for the spread. */
export function fitsOfResponses(
  paths: RidgePath[],
  design: Matrix,
  responses: Float64Array[],
  ridges: number[],
  rows: FittedRows,
  room?: Float64Array,
): PathFits {
  const alongRidges = (vectorAt: (ridge: number) => Float64Array): Matrix =>
    transpose(fromRows(ridges.map(vectorAt)));
  const rotated = multiply(design, paths[0].directions, { room });
  const all = paths.map((path, r) => {
    const coefficients = alongRidges((ridge) => rotatedCoefficients(path, ridge));
    return subtractedFrom(responses[r], multiply(rotated, coefficients));
  });
  const spread = squareEntries(rotated);
  const leverages = multiply(
    spread,
    alongRidges((ridge) => inverseValues(paths[0], ridge)),
  );
  const leftOut = all.map((residuals) => leftOutResiduals(residuals, leverages, rows));
  scaleRows(leverages, rows.weights);
  const residuals = all.length === 1 ? all[0] : { ...all[0], data: summedSquares(all).data.map(Math.sqrt) };
  return { residuals, leverages, spread, leftOut: leftOut[0], leftOutLosses: summedSquares(leftOut) };
}

/** In place. */
function subtractedFrom(y: Float64Array, fitted: Matrix): Matrix {
  const { cols, data } = fitted;
  for (let i = 0, at = 0; i < y.length; i++) for (let l = 0; l < cols; l++, at++) data[at] = y[i] - data[at];
  return fitted;
}

function summedSquares(parts: Matrix[]): Matrix {
  const [total, ...others] = parts.map((part) => squareEntries({ ...part, data: part.data.slice() }));
  for (const { data } of others) for (let at = 0; at < data.length; at++) total.data[at] += data[at];
  return total;
}

/** For one response, on independent rows. */
export function fitsAlong(
  path: RidgePath,
  design: Matrix,
  y: Float64Array,
  ridges: number[],
  weights: Float64Array = new Float64Array(y.length).fill(1),
): PathFits {
  return fitsOfResponses([path], design, [y], ridges, { weights });
}
