// Samples of the inputs, which only the fits on recent labels need. They are kept for as short a time as those allow.
import { pick } from '../numeric/buffers';
import { sampleIndices, seededRandom } from '../numeric/random';
import { clamp } from '../numeric/summary';
import type { Side } from '../sides';
import { type Dataset, isNumeric } from '../table/dataset';
import { hashOf } from './hash';
import type { BatchRecord, Columns, History } from './history';

const ROWS = { test: 1000, train: 2000 };
/** A wide table keeps fewer rows, but this share of them at least. */
const [MOST_COLUMNS, LEAST_SHARE] = [100, 0.2];
/** So many of the latest labelled batches are of use, if they have so many labels. */
const [LABELLED_BATCHES, LEAST_LABELS] = [6, 30];
/** A batch waits for its labels until so many later ones have come. */
const LONGEST_WAIT = 100;

export const NUMBER = 'number:';
export const LEVEL = 'level:';

/** `row` counts the side's rows used. A level is kept as its hash. */
export function sampleInputs(
  { inputs, files, time }: Dataset,
  side: Side,
  seed: number,
): Columns & { row: Float64Array } {
  const kept = inputs.filter(({ name, type }) => name !== time?.name && type !== 'date');
  const count = Math.round(ROWS[side] * clamp(MOST_COLUMNS / kept.length, LEAST_SHARE, 1));
  const rows = sampleIndices(files[side].rows, count, seededRandom(seed, 'kept inputs'));
  const columns = kept.map((column) => {
    if (isNumeric(column)) return [NUMBER + column.name, pick(column.values[side], rows)] as const;
    const cells = pick(column.codes[side], rows).map((code) => hashOf(column.levels[code] ?? ''));
    return [LEVEL + column.name, cells] as const;
  });
  return { row: Float64Array.from(rows), ...Object.fromEntries(columns) };
}

const isLabelled = ({ labelledRows, faults }: BatchRecord): boolean =>
  labelledRows >= LEAST_LABELS && faults.length === 0;

/** The newest period's latest sound batches with labels, among those up to `horizon`. Oldest first. */
export function recentLabelled({ batches, periods }: History, horizon: number): BatchRecord[] {
  return batches
    .filter((batch, at) => at <= horizon && batch.period === periods.length - 1)
    .filter((batch) => isLabelled(batch) && batch.tables.inputs !== null)
    .slice(-LABELLED_BATCHES);
}

/** Lets go of the inputs that no later fit can use. */
export function dropOldInputs(history: History, horizon: number): void {
  const { batches, periods } = history;
  const recent = recentLabelled(history, horizon);
  const oldest = recent.length < LABELLED_BATCHES ? 0 : batches.indexOf(recent[0]);
  batches.forEach((batch, at) => {
    const isAwaited = at >= oldest && at >= batches.length - LONGEST_WAIT && batch.faults.length === 0;
    if (batch.period < periods.length - 1 || !(isAwaited || recent.includes(batch)))
      batch.tables.inputs = null;
  });
  for (const period of periods.slice(0, -1)) period.inputs = null;
}
