// The shift in each window of the test rows. A month of a seasonal column always differs from a whole year, so a
// column that varies over the training period is also compared with the likest training period of the same length.
import type { DataColumn, Dataset, NumberColumn } from '../../table/dataset';
import { indicesWhere, pick } from '../../numeric/buffers';
import { type Random, sampleIndices, seededRandom } from '../../numeric/random';
import { clamp, countBelow } from '../../numeric/summary';
import { LEAST_EFFECT, SIGNIFICANCE } from '../columns/columns';
import type { ShiftTest } from '../columns/comparison';
import { likestPeriod } from './likest-period';
import { withSameValues } from '../columns/same-values';
import { subsetTester } from '../columns/subset-tests';
import { cutWindows } from './windows';

const MOST_WINDOWS = 24;
const LEAST_WINDOW_ROWS = 25;
/** Rows compared: enough that chance stays well below the least effect that counts. */
const [TRAINING_ROWS, WINDOW_ROWS] = [3000, 1000];
const TIMES_SAMPLED = 20_000;
/** The latest this many training periods are compared, if they hold this many rows: a year of days, and more. */
const [MOST_PERIODS, LEAST_PERIOD_ROWS] = [400, 5];

export interface WindowShift {
  label: string;
  /** Among the test rows used, ascending. */
  testRows: Uint32Array;
  effect: number;
  column: string | null;
  shifted: boolean;
}

function sampleOf(rows: Uint32Array, count: number, random: Random): Uint32Array {
  return sampleIndices(rows.length, count, random).map((k) => rows[k]);
}

/** The rows whose time falls in each window. */
function groupByWindow(times: Float64Array, starts: Float64Array): Uint32Array[] {
  const later = starts.subarray(1);
  const windowOf = new Int8Array(times.length);
  const sizes = new Int32Array(starts.length);
  for (let i = 0; i < times.length; i++) {
    const before = countBelow(later, times[i]);
    windowOf[i] = Number.isNaN(times[i]) ? -1 : later[before] === times[i] ? before + 1 : before;
    if (windowOf[i] >= 0) sizes[windowOf[i]]++;
  }
  const groups = Array.from(sizes, (size) => new Uint32Array(size));
  for (let i = times.length - 1; i >= 0; i--)
    if (windowOf[i] >= 0) groups[windowOf[i]][--sizes[windowOf[i]]] = i;
  return groups;
}

function trainingPeriods(
  times: Float64Array,
  periodOf: (time: number) => number,
  random: Random,
): Uint32Array[] {
  const periods = new Map<number, number[]>();
  for (const row of sampleIndices(times.length, TIMES_SAMPLED, random)) {
    if (Number.isNaN(times[row])) continue;
    const period = periodOf(times[row]);
    const rows = periods.get(period) ?? [];
    if (rows.push(row) === 1) periods.set(period, rows);
  }
  return [...periods]
    .filter(([, rows]) => rows.length >= LEAST_PERIOD_ROWS)
    .sort(([a], [b]) => a - b)
    .slice(-MOST_PERIODS)
    .map(([, rows]) => Uint32Array.from(rows));
}

interface Compared {
  trainRows: Uint32Array;
  periods: Uint32Array[];
  /** Some of the periods, to tell whether a column varies among them. */
  probes: Uint32Array[];
  windows: Uint32Array[];
  /** The significance level of one test. */
  level: number;
}

type Outcome = Pick<WindowShift, 'effect' | 'shifted'>;

const byStrength = (a: Outcome, b: Outcome): number =>
  Number(b.shifted) - Number(a.shifted) || b.effect - a.effect;

function outcomeOf(tests: ShiftTest[], level: number): Outcome {
  const outcomes = tests.map(({ effect, pValue }) => ({
    effect,
    shifted: pValue <= level && effect >= LEAST_EFFECT,
  }));
  return outcomes.sort(byStrength).at(0) ?? { effect: 0, shifted: false };
}

function shiftOfColumn(
  column: DataColumn,
  { trainRows, periods, probes, windows, level }: Compared,
): Outcome[] {
  const againstAll = subsetTester(column, trainRows);
  const outcomes = windows.map((rows) => outcomeOf(againstAll('test', rows), level));
  const varies = (): boolean =>
    probes.some((rows) => outcomeOf(againstAll('train', rows), SIGNIFICANCE / probes.length).shifted);
  if (!outcomes.some(({ shifted }) => shifted) || !varies()) return outcomes;
  const likest = likestPeriod(column, periods);
  return outcomes.map((whole, w) => {
    const like = outcomeOf(subsetTester(column, likest(windows[w]))('test', windows[w]), level);
    return { effect: Math.min(whole.effect, like.effect), shifted: whole.shifted && like.shifted };
  });
}

/** Empty where the test rows' times are all alike, and null where they have none. */
export function shiftInWindows(
  { inputs, files }: Dataset,
  time: NumberColumn,
  seed: number,
): WindowShift[] | null {
  const random = seededRandom(seed, 'timeline');
  const times = time.values.test;
  const dated = indicesWhere(times.length, (row) => !Number.isNaN(times[row]));
  if (dated.length === 0) return null;
  const most = clamp(Math.floor(dated.length / LEAST_WINDOW_ROWS), 2, MOST_WINDOWS);
  const sorted = pick(times, sampleOf(dated, TIMES_SAMPLED, random)).sort();
  const { windows, periodOf } = cutWindows(sorted, most, time.type === 'date');
  if (windows.length < 2) return [];

  const groups = groupByWindow(
    times,
    Float64Array.from(windows, ({ start }) => start),
  );
  const columns = inputs.filter(({ name }) => name !== time.name).sort((a, b) => (a.name < b.name ? -1 : 1));
  const periods = trainingPeriods(time.values.train, periodOf, random);
  const compared: Compared = {
    trainRows: sampleIndices(files.train.rows, TRAINING_ROWS, random),
    periods,
    probes: Array.from(sampleIndices(periods.length, MOST_WINDOWS, random), (k) => periods[k]),
    windows: groups.map((rows) => sampleOf(rows, WINDOW_ROWS, random)),
    // Bonferroni over every column and window, so that a steady series seldom shows any shift at all.
    level: SIGNIFICANCE / (columns.length * windows.length),
  };
  const outcomes = columns.map((column) => shiftOfColumn(withSameValues(column), compared));
  return windows.map(({ label }, w) => {
    const strongest = columns
      .map(({ name }, c) => ({ ...outcomes[c][w], column: name }))
      .sort(byStrength)
      .at(0);
    return { label, testRows: groups[w], ...(strongest ?? { effect: 0, column: null, shifted: false }) };
  });
}
