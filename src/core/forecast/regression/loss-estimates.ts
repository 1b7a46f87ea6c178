// Three estimates of each row's loss, with different blind spots. None reads a test label.
import { dot, mean } from '../../numeric/summary';
import type { LossParts } from '../../reference/loss-models';
import { type PerSide, perSide } from '../../sides';

type Vectors = PerSide<Float64Array>;

/** Held out on the training side. */
export interface LossEstimate {
  /** Of the forecast. */
  share: number;
  loss: Vectors;
}

/** The first counts double, since it alone sees a bias grow beyond the training rows. */
const SHARES = [0.5, 0.25, 0.25];
/** No row's scatter is taken as less than this share of the mean. */
const LEAST_SCATTER = 0.1;

/** Of |residual|^power. */
export function lossEstimates(
  parts: PerSide<LossParts>,
  residuals: Float64Array,
  importance: Float64Array,
  power: 1 | 2,
): LossEstimate[] {
  const [equal, roots] = [importance.map(() => 1), importance.map(Math.sqrt)];
  /** Scaled so that the training rows' weighted mean is that of |`actual`|^power. */
  const calibrated = (
    of: (own: LossParts) => Float64Array,
    actual: Float64Array,
    weights: Float64Array,
  ): Vectors => {
    const raw = perSide((side) => of(parts[side]));
    const sizes = actual.map((value) => Math.abs(value) ** power);
    const factor = dot(weights, sizes) / dot(weights, raw.train) || 1;
    return perSide((side) => raw[side].map((value) => value * factor));
  };
  const leftOver = residuals.map((residual, i) => Math.abs(residual - parts.train.bias[i]));
  const floor = LEAST_SCATTER * mean(leftOver);
  const squared = (): Vectors[] => {
    const noise = calibrated(
      ({ scatter }) => scatter.map((size) => Math.max(size, floor) ** 2),
      leftOver,
      equal,
    );
    return [
      perSide((side) => noise[side].map((variance, i) => variance + parts[side].bias[i] ** 2)),
      calibrated(({ direct }) => direct, residuals, roots),
      calibrated(({ smooth }) => smooth, residuals, equal),
    ];
  };
  const absolute: ((own: LossParts) => Float64Array)[] = [
    // E|b + ε| is about √(b² + (E|ε|)²), and exactly so where either is 0.
    ({ scatter, bias }) => scatter.map((size, i) => Math.hypot(Math.max(size, floor), bias[i])),
    ({ direct }) => direct.map(Math.sqrt),
    ({ smooth }) => smooth.map(Math.sqrt),
  ];
  const losses = power === 2 ? squared() : absolute.map((of) => calibrated(of, residuals, roots));
  return losses.map((loss, k) => ({ share: SHARES[k], loss }));
}
