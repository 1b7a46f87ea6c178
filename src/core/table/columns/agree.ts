// Brings the two files to one type and one convention for a column.
import { allFinished } from '../../runtime/executor';
import type { ColumnCells, ValueCells } from '../../formats/column-builder';
import { FEW_VALUES, hasMoreValuesThan, holdsValues } from '../../formats/column-types';
import type { ValueReading } from '../../formats/readings';
import type { CellType, ReadContext } from '../../formats/table-source';
import { countOf } from '../../formats/tally';
import { doubtfulCell } from '../cells/cell-notes';
import { withFullPercent } from '../cells/percent';
import type { Slot } from '../notes';
import { slotsOf, type Pair } from './pairs';
import { ownType } from '../cells/type-notes';

/** Reads each slot as its type, with at most one pass over each file. */
export async function readSlots(
  wanted: [Slot, CellType][],
  context: ReadContext,
): Promise<Map<Slot, ColumnCells>> {
  const cells = new Map<Slot, ColumnCells>();
  const tables = [...new Set(wanted.map(([slot]) => slot.table))];
  const reads = tables.map(async (table) => {
    const own = wanted.filter(([slot]) => slot.table === table);
    const columns = await table.columnsAs(
      own.map(([{ index }, type]) => ({ index, type })),
      context,
    );
    own.forEach(([slot], j) => cells.set(slot, columns[j]));
  });
  await allFinished(reads);
  return cells;
}

/** Where the files disagree: dates if the numbers are days, training's type if it has many values, else a category. */
export async function commonType({ train, test }: Pair, context: ReadContext): Promise<CellType> {
  const [ours, theirs] = [ownType(train), ownType(test)];
  if (!train || !test || !ours || !theirs || ours === theirs) return ours ?? theirs ?? 'number';
  const read = async ({ table, index }: Slot, type: CellType): Promise<ValueCells> =>
    (await table.columnsAs([{ index, type }], context))[0] as ValueCells;
  if (ours === 'category') return ours;
  if (theirs === 'category' && ours === 'number' && (await read(test, ours)).tally.code) return theirs;
  if (theirs !== 'category' && holdsValues(await read(ours === 'number' ? train : test, 'date')))
    return 'date';
  return hasMoreValuesThan((await read(train, ours)).values, FEW_VALUES) ? ours : 'category';
}

/** Where 45:10 shows that one file's times are minutes and seconds, so are the other's. */
async function shareClock(pair: Pair, cells: Map<Slot, ColumnCells>, context: ReadContext): Promise<void> {
  const timed = slotsOf(pair).flatMap((slot) => {
    const own = cells.get(slot);
    return own && 'reading' in own && own.reading.type === 'number' ? [{ slot, reading: own.reading }] : [];
  });
  if (!timed.some(({ reading }) => reading.unit === 'm:ss')) return;
  for (const { slot, reading } of timed.filter((each) => each.reading.unit === 'h:mm')) {
    const request = { index: slot.index, reading: { ...reading, unit: 'm:ss' } };
    cells.set(slot, (await slot.table.columns([request], context))[0]);
  }
}

/** Beside a file that writes 12%, a sheet takes that scale. */
function sharePercent(pair: Pair, cells: Map<Slot, ColumnCells>): void {
  if (!slotsOf(pair).some((slot) => cells.get(slot)?.tally.percent)) return;
  for (const slot of slotsOf(pair))
    cells.set(slot, withFullPercent(slot, cells.get(slot) as ColumnCells, 100));
}

/** A file whose cells read in two ways follows the other file, if that leaves no doubt and is written alike. */
export async function shareConvention(
  pair: Pair,
  cells: Map<Slot, ColumnCells>,
  context: ReadContext,
): Promise<void> {
  const { train, test } = pair;
  await shareClock(pair, cells, context);
  sharePercent(pair, cells);
  if (!train || !test || train.table.head.separator !== test.table.head.separator) return;
  for (const [slot, other] of [
    [test, train],
    [train, test],
  ]) {
    const [own, theirs] = [cells.get(slot), cells.get(other)];
    if (!own || !theirs || !('values' in own && 'values' in theirs) || own.reading.way === theirs.reading.way)
      return;
    if (!doubtfulCell(slot, own) || countOf(theirs.tally, 'onlyThisWay') === 0) continue;
    const [followed] = await slot.table.columns(
      [{ index: slot.index, reading: { ...own.reading, way: theirs.reading.way } as ValueReading }],
      context,
    );
    if (countOf(followed.tally, 'otherWay') === 0) cells.set(slot, followed);
  }
}
