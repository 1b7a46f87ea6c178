// Dates are kept in UTC, but a rule such as day>=2024-01-04 speaks of the column's own clock.
import { zoneIn, zoneMinutes } from '../../formats/dates';
import { inlineExecutor } from '../../runtime/executor';
import type { Slot } from '../notes';

/** For a name such as Asia/Tokyo, or an offset. */
function offsetsOf(zone: string): (time: number) => number {
  try {
    const format = new Intl.DateTimeFormat('en-US', { timeZone: zone, timeZoneName: 'longOffset' });
    return (time) => zoneMinutes(format.format(time).split(' ').at(-1) ?? '');
  } catch {
    return () => zoneMinutes(zone);
  }
}

/** The milliseconds by which a row's clock is ahead of UTC: by the column's zone, or else by its cell's. */
export async function clockLead({ table, index }: Slot): Promise<(row: number, time: number) => number> {
  const { displays, samples } = table.head;
  const zone = displays?.[index].zone;
  if (zone) {
    const offsetAt = offsetsOf(zone);
    return (_, time) => 60_000 * offsetAt(time) || 0;
  }
  if (samples[index].every((cell) => /^z?$/.test(zoneIn(cell)))) return () => 0;
  const texts = await table.verbatim(index, { executor: inlineExecutor });
  return (row) => 60_000 * zoneMinutes(zoneIn(texts[table.index.fileRow[row]])) || 0;
}
