// Reads a new file's columns as the analysis that saved a model read its own.
import { listWords, plural, quoteColumn } from '../../format';
import type { ColumnCells, ValueCells } from '../../formats/column-builder';
import { isMissing } from '../../formats/numbers';
import { CLOCK_UNITS } from '../../formats/quantities';
import type { ValueReading } from '../../formats/readings';
import type { ReadContext } from '../../formats/table-source';
import { countOf } from '../../formats/tally';
import { quoteCell } from '../../formats/wording';
import { doubtfulCell } from './cell-notes';
import type { CategoryColumn } from '../dataset';
import { keyerFor, recode } from './levels';
import { withFullPercent } from './percent';
import { cellOf, headerOf, type Note, type Slot } from '../notes';
import type { SavedColumn } from './saved-reading';

/**
 * The saved decimal mark or date order stands unless a flag or the cells themselves say otherwise.
 * A file with another separator comes from elsewhere, and follows it only where it is in doubt.
 */
export async function followConvention(
  slot: Slot,
  own: ValueCells,
  saved: SavedColumn,
  separator: string | undefined,
  context: ReadContext,
): Promise<ColumnCells> {
  const { table, index } = slot;
  const isGiven =
    (own.reading.type === 'number' ? table.format.decimal : table.format.dateOrder) !== undefined;
  const follows = !isGiven && (table.head.separator === separator || doubtfulCell(slot, own) !== undefined);
  const way = (follows ? saved.way : undefined) ?? own.reading.way;
  const isClock = own.reading.type === 'number' && CLOCK_UNITS.includes(saved.unit ?? '');
  const reading = { ...own.reading, way, ...(isClock && { unit: saved.unit }) } as ValueReading;
  const [followed] = await table.columns([{ index, reading }], context);
  const isWorse = countOf(followed.tally, 'unreadable') > countOf(own.tally, 'unreadable');
  const cells = isWorse ? own : { ...followed, isVouched: follows && saved.way !== undefined };
  return withFullPercent(slot, cells, saved.fullPercent);
}

export function unitChange(slot: Slot, { reading }: ValueCells, { name, unit }: SavedColumn): Note[] {
  const own = reading.type === 'number' ? reading.unit : undefined;
  if (own === undefined || unit === undefined || own === unit) return [];
  const message = `${quoteColumn(name)} has the unit ${quoteCell(own)}, but the model was fitted to ${quoteCell(unit)}; nothing is converted.`;
  return [{ code: 'unit-conflict', severity: 'warning', message, at: headerOf(slot, name) }];
}

/** Respells the levels as the model knows them. With `isPartial`, the model lists all levels but one. */
export function followLevels(
  slot: Slot,
  column: CategoryColumn,
  known: string[],
  isPartial: boolean,
): { column: CategoryColumn; notes: Note[] } {
  const { name, codes } = column;
  const keyOf = keyerFor(known, column.levels);
  const byKey = new Map(known.map((level) => [keyOf(level), level]));
  const gap = known.includes('') ? '' : known.find(isMissing);
  const spelled = column.levels.map(
    (level) => byKey.get(keyOf(level)) ?? (isMissing(level) ? gap : undefined),
  );
  const levels = column.levels.map((level, code) => spelled[code] ?? level);
  let test = recode(
    codes.test,
    levels.map((level, code) => (level === '' ? -1 : code)),
  );
  if (gap && !column.levels.some(isMissing)) {
    const code = levels.push(gap) - 1;
    test = test.map((each) => (each < 0 ? code : each));
  }
  const followed = { ...column, levels, codes: { ...codes, test } };
  const unseen = column.levels.filter((_, code) => spelled[code] === undefined);
  if (unseen.length <= Number(isPartial)) return { column: followed, notes: [] };
  const isUnseen = (code: number): boolean => code >= 0 && spelled[code] === undefined;
  const rows = plural(codes.test.filter(isUnseen).length, 'row');
  const message = `${quoteColumn(name)} has levels that the model does not know (${listWords(unseen.map(quoteCell))}) in ${rows}, whose predictions may be poor.`;
  const at = cellOf(slot, name, codes.test.findIndex(isUnseen));
  return { column: followed, notes: [{ code: 'unseen-category', severity: 'warning', message, at }] };
}
