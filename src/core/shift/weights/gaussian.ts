import type { Matrix } from '../../numeric/matrix';
import { multiply } from '../../numeric/products';
import { seededRandom } from '../../numeric/random';
import { clamp } from '../../numeric/summary';
import { type PerSide, perSide } from '../../sides';
import { type Axes, commonAxes, MOST_AXES } from './gaussian-axes';
import { largestGaussianRatio, type Normal } from './gaussian-ratio';
import { tuneRatio } from './held-out';
import type { RatioModel } from './ratio';

/** The share of an observed difference between the sides that is believed. */
const SHARES = [1, 0.8, 0.5, 0.25];
/** Rows × columns² that one covariance may cost. */
const MOST_OPERATIONS = 4e8;

interface Shrinkage {
  meanShare: number;
  spreadShare: number;
  /** How many of the leading axes may differ in spread. */
  spreadAxes: number;
}

function shrinkages(cols: number): Shrinkage[] {
  const counts = new Set([1, 2, 4, 8, MOST_AXES].map((count) => Math.min(count, cols)));
  const spreads = [...counts].flatMap((spreadAxes) =>
    SHARES.map((spreadShare) => ({ spreadAxes, spreadShare })),
  );
  return [{ spreadAxes: 0, spreadShare: 0 }, ...spreads].flatMap((spread) =>
    [...SHARES, 0].map((meanShare) => ({ ...spread, meanShare })),
  );
}

/** Both sides' distributions along each axis, drawn towards each other. */
function shrunkNormals({ means, variances }: Axes, shrinkage: Shrinkage): PerSide<Normal>[] {
  return Array.from(means.train, (trainMean, k) => {
    const middle = (trainMean + means.test[k]) / 2;
    const spreadShare = k < shrinkage.spreadAxes ? shrinkage.spreadShare : 0;
    return perSide((side) => ({
      mean: middle + shrinkage.meanShare * (means[side][k] - middle),
      sd: Math.sqrt(1 + spreadShare * (variances[side][k] - 1)),
    }));
  });
}

function logRatioAlong({ rows, cols, data }: Matrix, normals: PerSide<Normal>[]): Float64Array {
  const logRatios = new Float64Array(rows);
  normals.forEach(({ train, test }, k) => {
    const level = Math.log(train.sd / test.sd);
    const [trainScale, testScale] = [0.5 / train.sd ** 2, 0.5 / test.sd ** 2];
    for (let i = 0; i < rows; i++) {
      const fromTrain = data[i * cols + k] - train.mean;
      const fromTest = data[i * cols + k] - test.mean;
      logRatios[i] += level + trainScale * fromTrain * fromTrain - testScale * fromTest * fromTest;
    }
  });
  return logRatios;
}

function describe({ meanShare, spreadShare, spreadAxes }: Shrinkage): string {
  const means = meanShare ? `${100 * meanShare}% of the change in mean` : 'equal means';
  const directions = spreadAxes === 1 ? 'one direction' : `${spreadAxes} directions`;
  const spreads = spreadAxes
    ? `${100 * spreadShare}% of the change in spread along ${directions}`
    : 'equal spreads';
  return `${means}, ${spreads}`;
}

function fitShrunk(x: PerSide<Matrix>, shrinkage: Shrinkage): RatioModel {
  const axes = commonAxes(x);
  const normals = shrunkNormals(axes, shrinkage);
  return {
    tuning: describe(shrinkage),
    // The axes are independent on both sides, so the ratio and its maximum are products over them.
    exactM: normals.reduce((product, { train, test }) => product * largestGaussianRatio(train, test), 1),
    logRatio: (rows) => logRatioAlong(multiply(rows, axes.directions), normals),
  };
}

/** The ratio of two Gaussians with full covariances, shrunk towards each other as far as held-out rows ask. */
export function fitGaussian(inputs: PerSide<Matrix>, seed: number): RatioModel {
  const settings = shrinkages(inputs.train.cols);
  const tryAll = (x: PerSide<Matrix>, heldOut: Matrix): Float64Array[] => {
    const axes = commonAxes(x);
    const along = multiply(heldOut, axes.directions);
    return settings.map((shrinkage) => logRatioAlong(along, shrunkNormals(axes, shrinkage)));
  };
  const rows = Math.round(clamp(MOST_OPERATIONS / inputs.train.cols ** 2, 4000, 20_000));
  const family = { settings, rows: { search: Math.min(rows, 8000), fit: rows }, tryAll, fit: fitShrunk };
  return { exactM: 1, ...tuneRatio(family, inputs, seededRandom(seed, 'gaussian ratio')) };
}
