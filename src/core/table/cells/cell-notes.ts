import { formatDate, quoteColumn } from '../../format';
import { type DraftFinding, hint } from '../../findings';
import type { ColumnCells, ValueCells } from '../../formats/column-builder';
import { kindOf, otherWay, parseValue } from '../../formats/readings';
import { countOf, type Occurrences } from '../../formats/tally';
import { quoteCell } from '../../formats/wording';
import type { Options } from '../../options';
import { cellOf, headerOf, type Note, type Slot } from '../notes';
import { retype } from './type-notes';

function onEachCell(
  slot: Slot,
  name: string,
  cells: Occurrences | undefined,
  say: (text: string) => DraftFinding<never>,
): Note[] {
  if (!cells) return [];
  return cells.first.map(({ row, text }, i) => ({
    ...say(text),
    at: cellOf(slot, name, row),
    omitted: i === 0 ? cells.count - cells.first.length : 0,
  }));
}

function unreadable(text: string, name: string, { reading }: ValueCells): DraftFinding<never> {
  const [convention, option] =
    reading.type === 'number'
      ? (['decimal mark', 'decimal'] as const)
      : (['order of day and month', 'dateOrder'] as const);
  const isNoValue = Number.isNaN(parseValue(text, otherWay(reading)));
  const cause = isNoValue
    ? `is not a ${reading.type}, so it counts as missing; to keep it, make the column a category`
    : `does not have the column's ${convention}, so it counts as missing; if it is the right one, set that`;
  return {
    code: 'unreadable-cell',
    severity: 'warning',
    message: `${quoteCell(text)} in ${quoteColumn(name)} ${cause}.`,
    hints: [isNoValue ? hint('types', [{ column: name, type: 'category' }]) : hint(option)],
  };
}

/** A cell that reads in two ways, in a column where nothing says which is meant. */
export function doubtfulCell(
  { table, index }: Slot,
  cells: ValueCells,
): { row: number; text: string } | undefined {
  const { reading, tally } = cells;
  const guess = table.guesses[index][reading.type];
  if (cells.isVouched || guess.certain || countOf(tally, 'onlyThisWay') > 0) return undefined;
  const { samples, separator } = table.head;
  // The kernel takes 1.234 or 1,234 for a plain number. The first is in doubt only between semicolons.
  const plain = reading.way === 'comma' ? /^-?[1-9]\d{0,2},\d{3}$/ : /^-?[1-9]\d{0,2}\.\d{3}$/;
  const mayBeGrouped = reading.way === 'comma' || separator === 'semicolon';
  const row = mayBeGrouped ? samples[index].findIndex((cell) => plain.test(cell)) : -1;
  return tally.ambiguous?.first[0] ?? (row < 0 ? undefined : { row, text: samples[index][row] });
}

function ambiguity(slot: Slot, name: string, cells: ValueCells): Note[] {
  const cell = doubtfulCell(slot, cells);
  if (!cell) return [];
  const other = otherWay(cells.reading);
  const isDate = other.type === 'date';
  const [taken, possible] = [cells.reading, other].map((reading) =>
    (isDate ? formatDate : String)(parseValue(cell.text, reading)),
  );
  const message = `${quoteCell(cell.text)} in ${quoteColumn(name)} was read as ${taken}, and no cell of this file says otherwise; if it means ${possible}, set the ${isDate ? 'date order' : 'decimal mark'}.`;
  const option = isDate ? 'dateOrder' : 'decimal';
  const format = { ...slot.table.format, [option]: other.way };
  const fix = {
    title: `Read it as ${possible}`,
    options: { [slot.source === 'test' ? 'testFormat' : 'trainFormat']: format },
  };
  const [at, hints] = [cellOf(slot, name, cell.row), [hint(option, other.way)]];
  return [{ code: `ambiguous-${other.type}`, severity: 'warning', message, at, fix, hints }];
}

/** Between commas, "3,1" may as well be a list, where the file's other numbers have points. */
function possibleList(
  slot: Slot,
  name: string,
  { reading, isVouched }: ValueCells,
  types: Options['types'],
): Note[] {
  const { head, format } = slot.table;
  if (reading.way !== 'comma' || head.separator !== 'comma' || format.decimal || isVouched) return [];
  const cell = head.samples[slot.index].find((text) => /^\d+,\d+$/.test(text));
  if (cell === undefined || !head.samples.flat().some((text) => /^-?\d+\.\d\d?$/.test(text))) return [];
  const message = `The comma in ${quoteCell(cell)} in ${quoteColumn(name)} was read as a decimal mark, although other columns use points; if it lists choices, make the column a category.`;
  return [
    {
      code: 'ambiguous-number',
      severity: 'warning',
      message,
      at: headerOf(slot, name),
      ...retype(types, name, 'category'),
    },
  ];
}

/** What there is to say of single cells in one column of one file. */
export function cellNotes(slot: Slot, name: string, cells: ColumnCells, types: Options['types']): Note[] {
  const strays = onEachCell(slot, name, cells.tally.strayQuote, (text) => ({
    code: 'stray-quote',
    severity: 'warning',
    message: `The cell ${quoteCell(text)} in ${quoteColumn(name)} has a quote that does not enclose it; it is kept as written.`,
  }));
  if (!('values' in cells)) return strays;
  const words = onEachCell(slot, name, cells.tally.unreadable, (text) => unreadable(text, name, cells));
  return [...strays, ...words, ...ambiguity(slot, name, cells), ...possibleList(slot, name, cells, types)];
}

/** The first of a category's levels that is neither a number nor a gap. */
export const firstWord = (levels: string[]): string | undefined =>
  levels.find((level) => kindOf(level.trim()) === 'word');
