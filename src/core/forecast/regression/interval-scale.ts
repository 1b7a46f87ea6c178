/** A rising map of the target, on which intervals are symmetric. */
export interface Scale {
  forward: (value: number) => number;
  back: (value: number) => number;
}

export const IDENTITY: Scale = { forward: (value) => value, back: (value) => value };

/** log(y + c), with c = 0 for a positive target, and its least positive value otherwise. */
export function logScale(y: Float64Array): Scale {
  const least = y.reduce((low, value) => (value > 0 && value < low ? value : low), Infinity);
  const [offset, floor] = y.includes(0) ? [least, 0] : [0, least / 2];
  return {
    forward: (value) => Math.log(Math.max(value, floor) + offset),
    back: (value) => Math.exp(value) - offset,
  };
}
