// What there is to say of a whole column's type and unit.
import { hint } from '../../findings';
import { formatCount, listWords, quoteColumn } from '../../format';
import type { ColumnType, Options } from '../../options';
import type { ColumnCells } from '../../formats/column-builder';
import { kindOfLevels } from '../../formats/column-types';
import { isCode } from '../../formats/numbers';
import { CLOCK_UNITS, splitUnit } from '../../formats/quantities';
import { kindOf } from '../../formats/readings';
import type { CellType } from '../../formats/table-source';
import { countOf } from '../../formats/tally';
import { quoteCell } from '../../formats/wording';
import type { Pair } from '../columns/pairs';
import { unixTimesOf } from '../columns/unix-times';
import type { DataColumn } from '../dataset';
import { cellOf, headerOf, type Note, type Slot } from '../notes';

export interface TypedColumn extends Pair {
  data: DataColumn;
  /** The user's choice of type. */
  givenType?: ColumnType;
  cells: Map<Slot, ColumnCells>;
}

const WORDS = { number: 'numbers', date: 'dates', category: 'text' };
const LEVELS_JUDGED = 200;
/** Fewer different values, each with a unit, do as well as a category. */
const FEWEST_QUANTITIES = 20;

export const ownType = (slot?: Slot): CellType | null => slot?.table.types[slot.index] ?? null;

/** The remedy of reading a column as another type. */
export function retype(
  types: Options['types'],
  column: string,
  type: ColumnType,
): Pick<Note, 'fix' | 'hints'> {
  const others = types.filter((each) => each.column !== column);
  return {
    fix: { title: `Read "${column}" as a ${type}`, options: { types: [...others, { column, type }] } },
    hints: [hint('types', [{ column, type }])],
  };
}

function categoryNotes({ name, data, cells }: TypedColumn, types: Options['types']): Note[] {
  const [[slot, first]] = cells;
  if (!('levels' in data) || !('codes' in first)) return [];
  const [column, at, kind] = [quoteColumn(name), headerOf(slot, name), kindOfLevels(first)];
  const code = kind === 'number' ? data.levels.find(isCode) : undefined;
  if (code !== undefined) {
    const message = `${column} holds codes such as ${quoteCell(code)}, whose digits a number would not keep, so it is read as a category; if they are amounts, change its type.`;
    return [{ code: 'code-column', severity: 'info', message, at, ...retype(types, name, 'number') }];
  }
  if ((kind === 'number' || kind === 'date') && !slot.table.guesses[slot.index].isFinal) {
    const word = data.levels.find((level) => kindOf(level) === 'word') ?? '';
    const message = `${column} mixes ${WORDS[kind]} with words such as ${quoteCell(word)}, so it is read as a category; to count the words as missing, change its type.`;
    return [{ code: 'mixed-column', severity: 'warning', message, at, ...retype(types, name, kind) }];
  }
  const judged = data.levels.slice(0, LEVELS_JUDGED);
  const units = judged.flatMap((level) => splitUnit(level)?.unit ?? []);
  const different = [...new Set(units)];
  const isMeasured = units.length >= Math.max(FEWEST_QUANTITIES, judged.length / 2);
  if (!isMeasured || different.length > units.length / 5) return [];
  const message = `${column} holds numbers that do not all have one unit (${listWords(different.map(quoteCell))}), so it is not read as numbers; convert them to one unit.`;
  return [{ code: 'mixed-units', severity: 'warning', message, at }];
}

function unitNotes({ name, cells }: TypedColumn): Note[] {
  const column = quoteColumn(name);
  const filled = [...cells].filter(([slot]) => ownType(slot) !== null);
  const units = filled.map(([, own]) =>
    'values' in own && own.reading.type === 'number' ? own.reading.unit : undefined,
  );
  const [[slot], [unit]] = [filled.at(-1) ?? [], units];
  if (!slot) return [];
  const at = headerOf(slot, name);
  const inPercent = filled.filter(([, own]) => countOf(own.tally, 'percent') > 0).map(([each]) => each);
  if (filled.length === 2 && inPercent.length === 1) {
    const message = `${column} has percent signs only in ${inPercent[0].table.name}, where 12% is read as 12; check that both files use the same scale.`;
    return [{ code: 'percent-in-one-file', severity: 'warning', message, at: headerOf(inPercent[0], name) }];
  }
  const said = units.map((each) =>
    each === undefined
      ? 'no unit'
      : CLOCK_UNITS.includes(each)
        ? 'times, read as seconds,'
        : `the unit ${quoteCell(each)}`,
  );
  // A format with types gives times as plain seconds.
  const isTimed = (k: number): boolean =>
    CLOCK_UNITS.includes(units[k] ?? '') || filled[k][0].table.guesses[filled[k][0].index].isFinal;
  if (new Set(said).size > 1 && ![...units.keys()].every(isTimed)) {
    const [ours, theirs] = filled.map(([each], k) => `${said[k]} in ${each.table.name}`);
    const message = `${column} has ${ours} but ${theirs}; nothing is converted, so check that both files use the same scale.`;
    return [{ code: 'unit-conflict', severity: 'warning', message, at }];
  }
  if (unit === undefined) return [];
  const how = CLOCK_UNITS.includes(unit)
    ? 'holds times of day or durations, which are read as seconds'
    : `is read as numbers, without its unit ${quoteCell(unit)}`;
  return [{ code: 'unit-dropped', severity: 'info', message: `${column} ${how}.`, at }];
}

function flagNotes({ name, cells }: TypedColumn): Note[] {
  return [...cells].flatMap(([slot, { tally }]): Note[] => {
    if (!tally.flagged) return [];
    const [{ row, text }] = tally.flagged.first;
    const message = `Numbers in ${quoteColumn(name)} with a mark, such as ${quoteCell(text)}, are read without it (${formatCount(tally.flagged.count)} in ${slot.table.name}).`;
    return [{ code: 'flagged-number', severity: 'info', message, at: cellOf(slot, name, row) }];
  });
}

export function typeNotes(column: TypedColumn, types: Options['types']): Note[] {
  const { name, train, test, data, givenType } = column;
  const [ours, theirs] = [ownType(train), ownType(test)];
  const own =
    'values' in data
      ? [...unitNotes(column), ...flagNotes(column)]
      : givenType
        ? []
        : categoryNotes(column, types);
  const isUnixTime =
    data.type === 'date' && [...column.cells.keys()].some((slot) => unixTimesOf(slot).length > 0);
  const isExplained = isUnixTime || own.some(({ code }) => code === 'code-column' || code === 'unit-dropped');
  if (!train || !test || !ours || !theirs || ours === theirs || givenType || isExplained) return own;
  const other = data.type === ours ? theirs : ours;
  const message = `${quoteColumn(name)} holds ${WORDS[ours]} in ${train.table.name} but ${WORDS[theirs]} in ${test.table.name}, and is read as a ${data.type} in both; you can change its type.`;
  const at = headerOf(test, name);
  const conflict: Note = {
    code: 'type-conflict',
    severity: 'warning',
    message,
    at,
    ...retype(types, name, other),
  };
  return 'values' in data ? [conflict, ...own] : [conflict];
}
