// The search for terms costs the square of the features, and the diffuse shift their cube. So a wide table is
// screened first (Fan and Lv, 2008), by how far each feature's mean and spread differ between the files.
import { tabulate } from '../../numeric/buffers';
import { blockRowsFor, dense, forEachBlockOf } from '../../numeric/dense-kernels';
import type { Matrix } from '../../numeric/matrix';
import { ascendingOrder } from '../../numeric/summary';
import { type PerSide, perSide } from '../../sides';

/** Up to here every feature is searched; past it, this many are. */
const [MOST_UNSCREENED, SCREENED] = [64, 32];
/** Standardised values are held within this, so that an outlier does not hide a shift. */
const CLIP = 3;
/** χ² with 2 degrees of freedom passes 2·ln(features) + this in one unshifted table of 20. */
const SIGNIFICANT_EXCESS = 2 * Math.log(20);

export const isWide = ({ cols }: Matrix): boolean => cols > MOST_UNSCREENED;

/** For each feature, the sums of its first four powers. */
function powerSums(x: Matrix): Float64Array {
  const [block, sums] = dense.scratch(blockRowsFor(x.cols) * x.cols, 4 * x.cols);
  forEachBlockOf(x, block.byteOffset, (count) =>
    dense.kernels.addPowerSums(block.byteOffset, count, x.cols, CLIP, sums.byteOffset),
  );
  return sums.slice();
}

/** Hotelling's statistic for each feature and its square, and whether it has more than two values. */
function shiftStatistics(x: PerSide<Matrix>): { statistic: number; isNumber: boolean }[] {
  const sums = perSide((side) => powerSums(x[side]));
  const [n, m] = [x.train.rows, x.test.rows];
  return Array.from({ length: x.train.cols }, (_, j) => {
    const moment = (k: number): number => (sums.train[4 * j + k - 1] + sums.test[4 * j + k - 1]) / (n + m);
    const gap = (k: number): number => sums.test[4 * j + k - 1] / m - sums.train[4 * j + k - 1] / n;
    const spread = moment(2) - moment(1) ** 2;
    if (!(spread > 1e-12)) return { statistic: 0, isNumber: false };
    const slope = (moment(3) - moment(1) * moment(2)) / spread;
    const left = moment(4) - moment(2) ** 2 - slope ** 2 * spread;
    const isNumber = left > 1e-9;
    const distance = gap(1) ** 2 / spread + (isNumber ? (gap(2) - slope * gap(1)) ** 2 / left : 0);
    return { statistic: distance / (1 / n + 1 / m), isNumber };
  });
}

export interface Screened {
  features: number[];
  /** For each of them, its χ² over the limit that chance seldom passes; Infinity in a table that is not wide. */
  significance: Float64Array;
}

/** The significant features first; then numbers, whose correlations may have changed; then indicators. */
export function screenForShift(x: PerSide<Matrix>): Screened {
  const { cols } = x.train;
  if (!isWide(x.train))
    return {
      features: [...new Array<number>(cols).keys()],
      significance: new Float64Array(cols).fill(Infinity),
    };
  const statistics = shiftStatistics(x);
  const limit = 2 * Math.log(cols) + SIGNIFICANT_EXCESS;
  const priorities = statistics.map(({ statistic, isNumber }) =>
    statistic > limit ? statistic : (statistic + (isNumber ? limit : 0)) / 2,
  );
  const features = [...ascendingOrder(priorities).subarray(-SCREENED).sort()];
  return { features, significance: tabulate(SCREENED, (k) => statistics[features[k]].statistic / limit) };
}
