import { listWords, quoteColumn } from '../../format';
import { sharedFloat64, sharedInt32 } from '../../numeric/buffers';
import type { ColumnType, Options } from '../../options';
import { perSide, type PerSide, type Side } from '../../sides';
import type { ColumnCells, LevelCells, ValueCells } from '../../formats/column-builder';
import type { CellType, ReadContext } from '../../formats/table-source';
import { quoteCell } from '../../formats/wording';
import { commonType, readSlots, shareConvention } from './agree';
import { cellNotes } from '../cells/cell-notes';
import { centuryNotes, lastYearOf, withLastYear } from '../cells/centuries';
import { followConvention } from '../cells/follow-reading';
import { mergeLevels } from '../cells/levels';
import { headerOf, type Note, type Slot } from '../notes';
import { slotsOf, type Pair } from './pairs';
import type { SavedReading } from '../cells/saved-reading';
import { holdsUnixTimes } from './unix-times';
import { typeNotes, type TypedColumn } from '../cells/type-notes';

/** A column with one type across the files, over all their rows. */
export interface JoinedColumn extends TypedColumn {
  hasTooManyLevels: boolean;
  /** The last year that two digits stand for. */
  lastYear: number;
  notes: Note[];
}

/** A side's vector: all missing if it lacks the column, and in the training rows' order if from a labels file. */
function onSide<V extends Float64Array | Int32Array>(own: V | undefined, blank: () => V, slot?: Slot): V {
  if (own && !slot?.alignment) return own;
  const vector = blank();
  slot?.alignment?.forEach((from, row) => {
    if (own && from >= 0) vector[row] = own[from];
  });
  return vector;
}

function toData(
  pair: Pair,
  type: CellType,
  cells: Map<Slot, ColumnCells>,
  rows: PerSide<number>,
): Pick<JoinedColumn, 'data' | 'hasTooManyLevels'> & { gaps?: string[][] } {
  const base = {
    name: pair.name,
    role: 'input',
    present: perSide((side) => pair[side] !== undefined),
  } as const;
  const position = (side: Side): number => [...cells.keys()].findIndex((slot) => slot === pair[side]);
  if (type !== 'category') {
    const own = [...cells.values()] as (ValueCells | undefined)[];
    const values = perSide((side) =>
      onSide(own[position(side)]?.values, () => sharedFloat64(rows[side]).fill(NaN), pair[side]),
    );
    return { data: { ...base, type, values }, hasTooManyLevels: false };
  }
  const { levels, codes: own, gaps } = mergeLevels([...cells.values()] as LevelCells[]);
  const codes = perSide((side) =>
    onSide(own[position(side)], () => sharedInt32(rows[side]).fill(-1), pair[side]),
  );
  return {
    data: { ...base, type, levels: levels ?? ['(text)'], codes },
    hasTooManyLevels: levels === null,
    gaps,
  };
}

function gapNotes({ name, train, test }: Pair, gaps: string[][]): Note[] {
  if (!train || !test || gaps.length === 0) return [];
  const [ours, theirs] = gaps.map((each) =>
    listWords(each.map((gap) => (gap === '' ? 'empty cells' : quoteCell(gap)))),
  );
  const message = `${quoteColumn(name)} has ${ours} in ${train.table.name} but ${theirs} in ${test.table.name}; all count as missing.`;
  return [{ code: 'missing-spellings', severity: 'info', message, at: headerOf(train, name) }];
}

export interface JoinContext extends ReadContext {
  /** The `types` option, from which the quick fixes are made. */
  types: Options['types'];
  /** The column that the `time` option names. */
  time?: Pair;
  /** How a saved model's files were read. */
  reading?: SavedReading;
}

/** Gives each pair one type, the user's where `given` has one, and both sides' values in it. */
export async function joinColumns(
  pairs: Pair[],
  given: Map<Pair, ColumnType>,
  rows: PerSide<number>,
  context: JoinContext,
): Promise<JoinedColumn[]> {
  const types: CellType[] = [];
  for (const pair of pairs) {
    const type =
      given.get(pair) ??
      (holdsUnixTimes(pair, pair === context.time) ? 'date' : await commonType(pair, context));
    types.push(type === 'text' ? 'category' : type);
  }
  const wanted = pairs.flatMap((pair, j) => slotsOf(pair).map((slot): [Slot, CellType] => [slot, types[j]]));
  const allCells = await readSlots(wanted, context);
  const saved = new Map(context.reading?.columns.map((column) => [column.name, column]));
  for (const pair of pairs) {
    await shareConvention(pair, allCells, context);
    const [own, known] = [pair.test && allCells.get(pair.test), saved.get(pair.name)];
    if (!pair.test || !own || !('values' in own) || !known) continue;
    allCells.set(
      pair.test,
      await followConvention(pair.test, own, known, context.reading?.separator, context),
    );
  }
  return pairs.map((pair, j) => {
    const parsed = slotsOf(pair).map((slot) => [slot, allCells.get(slot) as ColumnCells] as const);
    const lastYear = saved.get(pair.name)?.lastYear ?? lastYearOf(parsed.map(([, own]) => own));
    const cells = new Map(parsed.map(([slot, own]) => [slot, withLastYear(own, lastYear)]));
    const { gaps = [], ...typed } = toData(pair, types[j], cells, rows);
    const column = { ...pair, ...typed, cells, lastYear, givenType: given.get(pair) };
    const onCells = parsed.flatMap(([slot, own]) => [
      ...cellNotes(slot, pair.name, own, context.types),
      ...centuryNotes(slot, pair.name, own, lastYear),
    ]);
    return { ...column, notes: [...typeNotes(column, context.types), ...gapNotes(pair, gaps), ...onCells] };
  });
}
