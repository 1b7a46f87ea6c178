import { tabulate } from '../../numeric/buffers';
import { cholesky, inverseRoot, symmetricEigen } from '../../numeric/decompose';
import { asColumn, joinColumns, type Matrix, matrixOf, pickColumns, transpose } from '../../numeric/matrix';
import { gram, multiply, times, transposeTimes } from '../../numeric/products';
import { ascendingOrder, dot } from '../../numeric/summary';
import { type PerSide, perSide } from '../../sides';
import { columnMeans } from '../../numeric/column-means';

/** Along further axes the two sides are taken to have one spread. */
export const MOST_AXES = 32;

/** Directions along which both sides' Gaussians are independent, each of pooled variance 1. */
export interface Axes {
  /** One in each column, largest change of spread first. The last holds what is left of the means' gap. */
  directions: Matrix;
  means: PerSide<Float64Array>;
  variances: PerSide<Float64Array>;
}

function covariance(x: Matrix, means: Float64Array): Matrix {
  const products = gram(x);
  return matrixOf(x.cols, x.cols, (i, j) => products.data[i * x.cols + j] / x.rows - means[i] * means[j]);
}

/** Whitens by the pooled covariance, then diagonalises the difference of the two covariances. */
export function commonAxes(x: PerSide<Matrix>): Axes {
  const { cols } = x.train;
  const rows = x.train.rows + x.test.rows;
  const testShare = x.test.rows / rows;
  const means = perSide((side) => columnMeans(x[side]));
  const spread = perSide((side) => covariance(x[side], means[side]).data);
  const gap = means.test.map((value, j) => value - means.train[j]);
  const difference = matrixOf(cols, cols, (i, j) => spread.test[i * cols + j] - spread.train[i * cols + j]);
  // Collinear columns, or more columns than rows, leave it singular without a heavier diagonal.
  const pooled = matrixOf(cols, cols, (i, j) => {
    const entry = spread.train[i * cols + j] + testShare * difference.data[i * cols + j];
    return i === j ? entry + (cols / rows) * (entry + gap[j] ** 2) + 1e-6 : entry;
  });
  const whiten = inverseRoot(cholesky(pooled));
  const change = symmetricEigen(multiply(transpose(whiten), multiply(difference, whiten)));
  const allDirections = multiply(whiten, change.vectors);

  const order = ascendingOrder(change.values.map((value) => -Math.abs(value)));
  const leading = order.subarray(0, MOST_AXES);
  const remainder = transposeTimes(allDirections, gap);
  for (const axis of leading) remainder[axis] = 0;
  const length = Math.sqrt(dot(remainder, remainder)) || 1;
  const last = times(allDirections, remainder).map((value) => value / length);

  const directions = joinColumns(pickColumns(allDirections, leading), asColumn(last));
  const varianceBy = (factor: number): Float64Array =>
    tabulate(directions.cols, (k) => (k < leading.length ? 1 + factor * change.values[leading[k]] : 1));
  return {
    directions,
    means: perSide((side) => transposeTimes(directions, means[side])),
    variances: { train: varianceBy(-testShare), test: varianceBy(1 - testShare) },
  };
}
