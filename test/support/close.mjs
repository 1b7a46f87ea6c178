import { expect } from 'vitest';

/** Every entry is within `tolerance` of its counterpart. */
export function expectClose(actual, expected, tolerance = 1e-9) {
  const [got, wanted] = [actual, expected].map((value) => (typeof value === 'number' ? [value] : [...value]));
  expect(got.length).toBe(wanted.length);
  expect(got.reduce((worst, value, i) => Math.max(worst, Math.abs(value - wanted[i])), 0)).toBeLessThan(
    tolerance,
  );
}
