import { expect, it } from 'vitest';
import { tabulate } from '../../../../src/core/numeric/buffers';
import { normal, seededRandom } from '../../../../src/core/numeric/random';
import { effectiveRows } from '../../../../src/core/numeric/summary';
import { truncateByTestShare } from '../../../../src/core/shift/weights/truncation';

/** True log ratios, up to a constant, of N(1, 1) to N(0, 1). */
function logRatios(seed) {
  const random = seededRandom(seed);
  return { train: tabulate(2000, () => normal(random)), test: tabulate(2000, () => 1 + normal(random)) };
}

it('leaves true ratios alone', () => {
  for (let seed = 0; seed < 20; seed++) {
    const held = logRatios(seed);
    truncateByTestShare(held);
    expect(held).toEqual(logRatios(seed));
  }
});

it('keeps the other rows in effect beside an outlier that no test row is near', () => {
  const held = logRatios(1);
  held.train[0] = 40;
  truncateByTestShare(held);
  expect(effectiveRows(held.train.map(Math.exp))).toBeGreaterThan(150);
  expect(held.train.subarray(1)).toEqual(logRatios(1).train.subarray(1));
});

it('sets no limit where every test row outscores the training rows', () => {
  const held = { train: logRatios(1).train.fill(40, 0, 1), test: Float64Array.of(50, 60) };
  truncateByTestShare(held);
  expect(held.train[0]).toBe(40);
});
