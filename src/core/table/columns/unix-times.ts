// Which columns of large numbers are dates.
import { countsAmong } from '../../formats/unix-time';
import type { Slot } from '../notes';
import { isTimeName } from '../roles/identifiers';
import { slotsOf, type Pair } from './pairs';

const DAY = 86_400_000;
const SECOND = 1000;
const RECENT = [Date.UTC(2001, 0), Date.UTC(2040, 0)];
/** A round amount such as 432,000,000 is a whole day too. */
const FEWEST_DAYS = 3;

function unitOf({ table, index }: Slot): number | undefined {
  const { reading } = table.guesses[index].date;
  return reading.type === 'date' ? reading.unixUnit : undefined;
}

/** A column's first cells as times, or none. */
export function unixTimesOf(slot: Slot): number[] {
  const [{ table, index }, unit] = [slot, unitOf(slot)];
  return unit ? countsAmong(table.head.samples[index]).map((count) => Math.round(count * unit)) : [];
}

/** Midnights are dates, as pandas writes them in JSON. So are recent times under a time's name, or `isTime`. */
export function holdsUnixTimes(pair: Pair, isTime: boolean): boolean {
  const times = slotsOf(pair).flatMap(unixTimesOf);
  const areDays = new Set(times).size >= FEWEST_DAYS && times.every((time) => time % DAY === 0);
  // Whole days in seconds may be durations.
  if (areDays && slotsOf(pair).every((slot) => unitOf(slot) !== SECOND)) return true;
  const isNamed = isTime || isTimeName(pair.name) || /[_ ](at|time)$/i.test(pair.name);
  return isNamed && times.filter((time) => time >= RECENT[0] && time < RECENT[1]).length > 0.9 * times.length;
}
