// Which training rows to hold out together, so that they are as new to a model as the test rows will be.
import { countBelow } from '../../numeric/summary';
import type { Dataset, NumberColumn } from '../dataset';
import { type Folds, independentRows } from './folds';
import { FEWEST_UNITS, groupingOf, MOSTLY_NEW } from '../roles/groups';

/** Holding out a unit with more of the rows than this leaves too few to fit. */
const LARGEST_UNIT = 0.9;

export interface Novelty {
  /** The share of the test rows whose group no training row has. */
  newGroups: number;
  /** The share of the test rows that lie outside the training rows' period, on either side of it. */
  laterDates: number;
}

function shareOutsidePeriod({ values: { train, test } }: NumberColumn): number {
  let [first, last, outside] = [Infinity, -Infinity, 0];
  for (let i = 0; i < train.length; i++) {
    if (train[i] < first) first = train[i];
    if (train[i] > last) last = train[i];
  }
  for (let i = 0; i < test.length; i++) if (test[i] > last || test[i] < first) outside++;
  return first <= last ? outside / test.length : 0;
}

export function novelty({ group, time }: Dataset): Novelty {
  return {
    newGroups: group ? groupingOf(group).newShare : 0,
    laterDates: time ? shareOutsidePeriod(time) : 0,
  };
}

function distinctAscending(times: Float64Array): Float64Array {
  const distinct = new Float64Array(times.length);
  let count = 0;
  for (let i = 0; i < times.length; i++) {
    if (count > 0 && times[i] < distinct[count - 1]) return distinctAscending(times.slice().sort());
    if (!Number.isNaN(times[i]) && (count === 0 || times[i] > distinct[count - 1]))
      distinct[count++] = times[i];
  }
  return distinct.subarray(0, count);
}

/** A unit for each moment. A row with no time goes with the row before it. */
export function timeUnits({ values: { train } }: NumberColumn): Folds {
  const moments = distinctAscending(train);
  const unitOf = new Uint32Array(train.length);
  for (let i = 0, unit = 0; i < train.length; i++) {
    if (train[i] === moments[unit + 1]) unit++;
    else if (train[i] !== moments[unit] && !Number.isNaN(train[i])) unit = countBelow(moments, train[i]);
    unitOf[i] = unit;
  }
  return { by: 'time', unitOf, units: moments.length };
}

function canBeHeldOut({ unitOf, units }: Folds): boolean {
  if (units < FEWEST_UNITS) return false;
  const sizes = new Uint32Array(units);
  for (let i = 0; i < unitOf.length; i++) sizes[unitOf[i]]++;
  return sizes.every((size) => size <= LARGEST_UNIT * unitOf.length);
}

/** The units of every training row: new groups, else later moments, else copies of a row, else rows. */
export function planFolds(dataset: Dataset): Folds {
  const { group, time, repeats, files } = dataset;
  const { newGroups, laterDates } = novelty(dataset);
  if (group && newGroups >= MOSTLY_NEW) {
    const { by, unitOf, units } = groupingOf(group);
    if (canBeHeldOut({ by, unitOf, units })) return { by, unitOf, units };
  }
  const moments = time && laterDates >= MOSTLY_NEW ? timeUnits(time) : null;
  if (moments && canBeHeldOut(moments)) return moments;
  return repeats ?? independentRows(files.train.rows);
}
