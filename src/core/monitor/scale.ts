// The scale on which a metric's errors are about normal and of one size. It follows from the metric's range.
import type { Metric } from '../metrics/metric';
import { clamp } from '../numeric/summary';

export interface WorkingScale {
  forward: (value: number) => number;
  back: (value: number) => number;
}

const logOf = (value: number): number => Math.log(Math.max(value, 1e-300));
const expOf = (value: number): number => Math.exp(Math.min(value, 700));

/** It always rises: arcsin √ between two ends, the logarithm beside one, and else the value itself. */
export function workingScale({ range: [low, high] }: Pick<Metric, 'range'>): WorkingScale {
  if (Number.isFinite(high - low) && high > low)
    return {
      forward: (value) => Math.asin(Math.sqrt(clamp((value - low) / (high - low), 0, 1))),
      back: (value) => low + (high - low) * Math.sin(clamp(value, 0, Math.PI / 2)) ** 2,
    };
  if (Number.isFinite(low) && high === Infinity)
    return { forward: (value) => logOf(value - low), back: (value) => low + expOf(value) };
  if (Number.isFinite(high) && low === -Infinity)
    return { forward: (value) => -logOf(high - value), back: (value) => high - expOf(-value) };
  return { forward: (value) => value, back: (value) => value };
}
