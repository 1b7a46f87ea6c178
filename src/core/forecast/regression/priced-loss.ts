// The loss of predictions that a fault has moved, from that of the sound ones.
import { normalTail } from '../../numeric/distributions';
import { mean } from '../../numeric/summary';
import type { LossForecast } from './loss-forecast';

/** For each scored test row, on the metric's scale. */
export interface Harm {
  /** The given prediction less the sound one. */
  moves: Float64Array;
  /** The mean of the truth less the sound prediction. */
  bias: Float64Array;
  /** What not knowing the sound prediction exactly adds to the truth's variance. */
  variance: Float64Array;
}

/** The price rests on our own model's idea of the truth, so it is known to this much in the logarithm of a square. */
const PRICE_SD = 0.25;

/** E|X| for a normal X. */
function foldedMean(centre: number, sd: number): number {
  if (!(sd > 0)) return Math.abs(centre);
  const z = centre / sd;
  return sd * Math.sqrt(2 / Math.PI) * Math.exp(-0.5 * z * z) + centre * (1 - 2 * normalTail(z));
}

export function pricedLoss(sound: LossForecast, { moves, bias, variance }: Harm, power: 1 | 2): LossForecast {
  const test = sound.expected.test.map((loss, i) => {
    if (moves[i] === 0 && variance[i] === 0) return loss;
    // A normal error of mean size s has the mean square πs²/2.
    const square = power === 2 ? loss : (Math.PI / 2) * loss * loss;
    const scatter = Math.max(0, square - bias[i] ** 2) + variance[i];
    const miss = moves[i] - bias[i];
    return power === 2 ? scatter + miss * miss : foldedMean(miss, Math.sqrt(scatter));
  });
  const rise = Math.log(mean(test) / mean(sound.expected.test));
  const kept = Math.min(1, Math.exp(-rise)) || 0;
  const priceSd = (power / 2) * PRICE_SD * Math.sqrt(1 - kept);
  return {
    ...sound,
    expected: { ...sound.expected, test },
    logSd: Math.hypot(kept * sound.logSd, priceSd),
    tailSd: kept * sound.tailSd,
    ownSd: Math.hypot(kept * sound.ownSd, priceSd),
  };
}
