// Weight truncation (after Ionides, 2008). A ratio that is smooth in the inputs can give one outlying row nearly
// all the weight. Each limit here caps log ratios in place, and leaves an ordinary row alone.
import { pick } from '../../numeric/buffers';
import { maximum } from '../../numeric/summary';
import type { PerSide } from '../../sides';
import { largestValues } from './pareto';

/** Enough rows for the share of test rows that score as high to be known within a third. */
const TAIL_ROWS = 10;

function truncate(values: Float64Array, limit: number): void {
  for (let i = 0; i < values.length; i++) if (values[i] > limit) values[i] = limit;
}

/** W ≤ (largest W in the sample)·(rows ÷ sampled rows), since the fit says nothing of rows beyond the sample's. */
export function truncateBySample(train: Float64Array, sampled: Uint32Array): void {
  if (sampled.length === train.length) return;
  truncate(train, maximum(pick(train, sampled)) + Math.log(train.length / sampled.length));
}

/**
 * Let t be the 11th largest training weight, and p the share of test rows with W > t. True weights have
 * Σ(W > t) ÷ Σ(W ≤ t) ≈ p/(1 − p) over the training rows, so none may exceed Σ(W ≤ t)·p/(1 − p).
 */
export function truncateByTestShare({ train, test }: PerSide<Float64Array>): void {
  if (train.length <= 2 * TAIL_ROWS) return;
  const [threshold] = largestValues(train, TAIL_ROWS + 1);
  let lighter = 0;
  for (let i = 0; i < train.length; i++) if (train[i] <= threshold) lighter += Math.exp(train[i] - threshold);
  let above = 0;
  for (let i = 0; i < test.length; i++) if (test[i] > threshold) above++;
  const odds = (above + 1) / (test.length - above);
  truncate(train, threshold + Math.log(Math.max(1, lighter * odds)));
}

/** A test row with an unseen gap or level was scored on a filled-in value, so it weighs no more than a complete one. */
export function truncateIncomplete(test: Float64Array, incomplete: Uint8Array): void {
  let limit = -Infinity;
  for (let i = 0; i < test.length; i++) if (incomplete[i] === 0 && test[i] > limit) limit = test[i];
  truncate(test, limit);
}
