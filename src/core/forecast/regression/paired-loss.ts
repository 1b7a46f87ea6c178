// A second model's loss from the first one's forecast and their disagreement, with no new loss models.
import { tabulate } from '../../numeric/buffers';
import { clamp, dot, mean } from '../../numeric/summary';
import { type PerSide, perSide } from '../../sides';
import type { LossForecast } from './loss-forecast';

/** However much the training rows favour the second model, a row keeps this share of the first one's loss. */
const LEAST_SHARE = 0.25;

/**
 * For predictions a and b, E(y − b)² − E(y − a)² = s·(a − b)², where s is 1 if a is the truth and −1 if b is.
 * The training rows give s.
 */
export function pairedLoss(
  first: { squared: LossForecast; prediction: PerSide<Float64Array> },
  second: { prediction: PerSide<Float64Array>; residuals: Float64Array },
  importance: Float64Array,
): Pick<LossForecast, 'expected' | 'logSd'> {
  const { squared } = first;
  const roots = importance.map(Math.sqrt);
  const gaps = perSide((side) =>
    first.prediction[side].map((value, i) => (value - second.prediction[side][i]) ** 2),
  );
  const extra = second.residuals.map((residual, i) => residual * residual - squared.loss[i]);
  const slope = clamp(dot(roots, extra) / dot(roots, gaps.train) || 0, -1, 1);
  const scaled = perSide((side) =>
    tabulate(gaps[side].length, (i) => {
      const ratio = Math.max(LEAST_SHARE, 1 + (slope * gaps[side][i]) / squared.expected[side][i] || 1);
      return squared.expected[side][i] * ratio;
    }),
  );
  const loss = second.residuals.map((residual) => residual * residual);
  // Both forecasts then stand in the same ratio to their own training losses.
  const factor =
    (dot(roots, loss) / dot(roots, scaled.train)) *
      (dot(roots, squared.expected.train) / dot(roots, squared.loss)) || 1;
  const expected = perSide((side) => scaled[side].map((value) => value * factor));
  const move = Math.log(mean(expected.test) / mean(squared.expected.test)) || 0;
  // The part of the move that training does not show rests on s holding far from the training rows.
  const ownSd = Math.abs(move - Math.log(dot(roots, loss) / dot(roots, squared.loss))) / 2 || 0;
  return { expected, logSd: Math.hypot(squared.logSd, ownSd) };
}
