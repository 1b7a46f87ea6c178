import type { Metric } from '../../src/core/metrics/metric';

/** A score's scale spans at least this many tenths, so that a difference of a point does not look large. */
const LEAST_TENTHS = 2;

function roundUp(value: number): number {
  if (value <= 0) return 0;
  const step = 10 ** Math.floor(Math.log10(value)) / 2;
  return +(Math.ceil(value / step) * step).toPrecision(3);
}

/** Round ends for a scale. Errors and shares reach to 0; scores take the tenths around them. */
export function scaleOf(values: number[], better?: Metric['better']): [min: number, max: number] {
  const [least, largest] = [Math.min(...values), Math.max(0, ...values)];
  if (better === 'higher') {
    const top = Math.min(10, Math.max(LEAST_TENTHS, Math.ceil(10 * largest)));
    return [Math.min(Math.floor(10 * least), top - LEAST_TENTHS) / 10, top / 10];
  }
  const [min, max] = [0 - roundUp(-least), roundUp(largest)];
  return min === max ? [0, 1] : [min, max];
}
