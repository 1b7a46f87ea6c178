// Single inputs that give a class away. Separating the classes is not enough, since an honest measurement can:
// the input must name them, be constant in just one of two, or be the score from which they were cut.
import { columnOf, pickColumns } from '../../numeric/matrix';
import { maximum, sum, variance } from '../../numeric/summary';
import type { Sample } from './leak-value';
import { rowKeys } from '../row-keys';

/** The rows that a leak may get wrong, as a share of those that the commonest class gets wrong. */
const EXCEPTIONS = 0.01;
/** The largest chance, over all columns, that levels are so pure by luck. */
const FAMILYWISE_ERROR_RATE = 1e-5;
/**
 * Rows within half its standard deviation of the next class are 14% of a uniform class that was cut there, and
 * 24% of a half-normal one. Of two normal classes that happen not to overlap they are a row or two.
 */
const [CROWDED_SHARE, CROWDED_ROWS] = [0.08, 5];

/** Runs of one class, in a target that is sorted. */
function classRuns(y: Float64Array): [start: number, end: number][] {
  const starts = [...y.keys()].filter((i) => y[i] !== y[i - 1]);
  return starts.map((start, k) => [start, starts[k + 1] ?? y.length]);
}

/** The rows outside the commonest class of a sorted target. */
export function minorityRows(y: Float64Array): number {
  return y.length - maximum(classRuns(y).map(([start, end]) => end - start));
}

function hasAtMost(values: Float64Array, distinct: number): boolean {
  const seen = new Set<number>();
  return values.every((value) => seen.add(value).size <= distinct);
}

/** Whether each level holds one class. With shares π, a level of n rows does so by luck with chance Σₖ πₖⁿ. */
function levelsNameClasses(byClass: Float64Array[], columns: number): boolean {
  const sizes = byClass.map(({ length }) => length);
  const rows = sum(sizes);
  const commonest = new Map<number, number>();
  for (const levels of byClass) {
    const counts = new Map<number, number>();
    for (const level of levels) counts.set(level, (counts.get(level) ?? 0) + 1);
    for (const [level, count] of counts) commonest.set(level, Math.max(count, commonest.get(level) ?? 0));
  }
  const pure = [...commonest.values()];
  if (rows - sum(pure) > EXCEPTIONS * (rows - maximum(sizes))) return false;
  const logChance = sum(pure.map((count) => Math.log(sum(sizes.map((size) => (size / rows) ** count)))));
  return logChance < Math.log(FAMILYWISE_ERROR_RATE / columns);
}

/** As a refund is 0 for all who stayed, and for none who left. */
function isConstantInOneClass(byClass: Float64Array[], columns: number): boolean {
  return byClass.some((own) => {
    const constant = own[0];
    if (constant !== own[own.length - 1] && constant !== own[1]) return false;
    return levelsNameClasses(
      byClass.map((values) => values.map((value) => Number(value === constant))),
      columns,
    );
  });
}

/** Whether the classes lie in bands that do not overlap, with rows right up to each cut from both sides. */
function isCutIntoClasses(byClass: Float64Array[]): boolean {
  const ranges = byClass
    // A gap is encoded as exactly 0.
    .map((all) => all.filter((value) => value !== 0))
    .map((values) => ({ values, low: -maximum(values.map((value) => -value)), high: maximum(values) }))
    .sort((a, b) => a.low - b.low);
  if (ranges.some(({ values, low }, k) => values.length === 0 || (k > 0 && low <= ranges[k - 1].high)))
    return false;
  const bands = ranges.map(({ values }) => values.sort());
  // Whole numbers on either side of a cut are a step apart.
  const steps = bands.flatMap((band) => [...band.subarray(1).map((value, i) => value - band[i])]);
  const step = Math.min(...steps.filter((size) => size > 0));
  if (!Number.isFinite(step)) return false;
  const rowsNear = (band: Float64Array, edge: number): number => {
    const distance = 1.001 * step + Math.sqrt(variance(band)) / 2;
    return band.filter((value) => Math.abs(value - edge) <= distance).length;
  };
  const crowded = bands.slice(1).filter((upper, k) => {
    const lower = bands[k];
    const [below, above] = [rowsNear(lower, upper[0]), rowsNear(upper, lower[lower.length - 1])];
    const share = Math.max(below / lower.length, above / upper.length);
    return Math.min(below, above) >= CROWDED_ROWS && share >= CROWDED_SHARE;
  });
  // The outermost bands may have too few rows to show it.
  return 2 * crowded.length >= bands.length - 1;
}

export function columnsGivingClass({ x, y }: Sample, featureColumns: string[]): string[] {
  const runs = classRuns(y);
  if (runs.length < 2) return [];
  const split = (values: Float64Array): Float64Array[] =>
    runs.map(([start, end]) => values.subarray(start, end));
  const featuresOf = new Map<string, number[]>();
  featureColumns.forEach((name, j) => featuresOf.get(name)?.push(j) ?? featuresOf.set(name, [j]));
  const columns = featuresOf.size;

  const numberGivesAway = (values: Float64Array): boolean => {
    const byClass = split(values);
    if (hasAtMost(values, runs.length)) return levelsNameClasses(byClass, columns);
    return (runs.length === 2 && isConstantInOneClass(byClass, columns)) || isCutIntoClasses(byClass);
  };
  const givesAway = (features: number[]): boolean => {
    const values = features.map((j) => columnOf(x, j));
    return values.every((indicator) => hasAtMost(indicator, 2))
      ? levelsNameClasses(split(rowKeys(pickColumns(x, features))), columns)
      : values.some(numberGivesAway);
  };
  return [...featuresOf].filter(([, features]) => givesAway(features)).map(([name]) => name);
}
