// Counts since 1970. One count does not show its unit, but a column's size does.

/** Milliseconds for each count, after the least size at which it is likelier than the next. */
const UNITS = [
  [1e16, 1e-6],
  [1e13, 1e-3],
  [1e10, 1],
  [1e8, 1000],
];
const COUNT = /^-?\d+(\.\d+)?(e\+?\d+)?$/i;
/** A day and an hour, as in 202103041030. */
const CALENDAR_DIGITS = /^(19|20)\d\d(0\d|1[0-2])[0-3]\d[0-2]\d([0-5]\d){0,2}$/;

export const countsAmong = (cells: string[]): number[] =>
  cells.filter((cell) => COUNT.test(cell)).map(Number);

/** The milliseconds for each count, if most of these cells could be Unix times. */
export function unixUnitOf(filled: string[]): number | undefined {
  const sizes = countsAmong(filled)
    .map(Math.abs)
    .sort((a, b) => a - b);
  if (2 * sizes.length <= filled.length || filled.every((cell) => CALENDAR_DIGITS.test(cell)))
    return undefined;
  return UNITS.find(([least]) => sizes[sizes.length >> 1] >= least)?.[1];
}

/** To the microsecond, which is as fine as a double holds. */
export const parseUnixTime = (text: string, unit: number): number =>
  COUNT.test(text) ? (unit < 1 ? Math.round(Number(text) * unit * 1000) / 1000 : Number(text) * unit) : NaN;
