import { InputError } from '../../runtime/errors';
import { hint } from '../../findings';
import { formatCount, listColumns, plural, quoteColumn } from '../../format';
import { nameKey } from '../../formats/names';
import type { ReadContext } from '../../formats/table-source';
import type { Table } from '../../formats/table';
import { quoteCell } from '../../formats/wording';
import { findNamed, requireNamed } from '../columns/lookup';
import { headerOf, type InputFile, type Note, type Slot } from '../notes';
import { hasHeader, headingOf, isUnnamed, namedSlots, type Pair } from '../columns/pairs';
import { isIdName } from '../roles/identifiers';

type NamedSlot = Slot & { name: string };

/** pandas heads a series that has no name with 0. */
const isNameless = (slot: Slot): boolean => ['', '0'].includes(headingOf(slot));

function chooseLabelColumn(slots: NamedSlot[], pairs: Pair[], target?: string): NamedSlot {
  const file = slots[0].table.name;
  const isIndex = (slot: NamedSlot, j: number): boolean =>
    hasHeader(slot)
      ? isUnnamed(slot) ||
        isIdName(slot.name) ||
        (j === 0 && findNamed(pairs, slot.name)?.train !== undefined)
      : j === 0;
  const candidates = slots.length === 1 ? slots : slots.filter((slot, j) => !isIndex(slot, j));
  if (candidates.length === 1 && (target === undefined || isNameless(candidates[0]))) return candidates[0];
  if (target !== undefined) return requireNamed(slots, target, file, 'target');
  const names = listColumns(slots.map((slot) => slot.name));
  throw new InputError(`${file} has the columns ${names}; say which is the target.`, {
    file,
    hints: [hint('target')],
  });
}

/** For each data row of the training file, the data row of the labels with the same key. */
async function joinByKey(own: Slot, theirs: Slot, context: ReadContext): Promise<number[] | undefined> {
  const keys = (await own.table.verbatim(own.index, context)).map((key) => key.trim());
  const wanted = (await theirs.table.verbatim(theirs.index, context)).map((key) => key.trim());
  if (keys.length === wanted.length && keys.every((key, i) => key === wanted[i])) return undefined;
  const rowOf = new Map(keys.map((key, row) => [key, row]));
  const rows = wanted.map((key) => (key === '' ? -1 : (rowOf.get(key) ?? -1)));
  // An index that pandas has reset in one file no longer names the same rows, but their order holds.
  if (isUnnamed(own) && keys.length === wanted.length && rows.includes(-1)) return undefined;
  const repeated = keys.findIndex((key, row) => key !== '' && rowOf.get(key) !== row);
  const file = own.table.name;
  if (repeated >= 0) {
    const line = own.table.index.lines[repeated];
    throw new InputError(
      `The labels cannot be joined to ${theirs.table.name}: the ids differ, and ${quoteCell(keys[repeated])} on line ${line} of ${file} is there twice.`,
      { file, line },
    );
  }
  if (rows.some((row) => row >= 0)) return rows;
  throw new InputError(`No id in ${file} is also in ${theirs.table.name}, so the labels cannot be joined.`, {
    file,
  });
}

/** Row for row with the whole training file. A blank line among the labels is a missing one, if that makes the counts agree. */
function joinByPosition(label: Slot, train: Table): number[] {
  const { index, name, head } = label.table;
  const [found, wanted] = [index.lines.length, train.source.facts.sample?.of ?? train.index.lines.length];
  const isHeadedByZero = !hasHeader(label) && found === wanted + 1 && head.samples[label.index][0] === '0';
  if (found === wanted || isHeadedByZero) return Array.from({ length: wanted }, (_, i) => i + found - wanted);
  const firstLine = hasHeader(label) ? head.dataLine : 1;
  if (found < wanted && index.lines[found - 1] - firstLine === wanted - 1) {
    const rows = new Array<number>(wanted).fill(-1);
    index.lines.forEach((line, row) => (rows[line - firstLine] = row));
    return rows;
  }
  throw new InputError(
    `${name} has ${plural(found, 'label')}, but ${train.name} has ${formatCount(wanted)} rows; they must match row for row.`,
    { file: name },
  );
}

/** Adds the labels file's column to the training side, and gives its name. */
export async function addLabels(
  pairs: Pair[],
  labels: InputFile,
  train: Table,
  target: string | undefined,
  context: ReadContext,
): Promise<{ name: string; notes: Note[] }> {
  const slots = namedSlots(labels);
  if (slots.length === 0)
    throw new InputError(`${labels.table.name} holds no labels.`, { file: labels.table.name });
  const label = chooseLabelColumn(slots, pairs, target);
  const key = slots.find((slot) => slot !== label && hasHeader(slot));
  const theirKey = pairs.find((pair) => key && nameKey(pair.name) === nameKey(key.name))?.train;
  const keyed = key && theirKey && (await joinByKey(key, theirKey, context));
  const { rowNumbers } = train.index;
  const joined = keyed ?? joinByPosition(label, train);
  const dataRows = keyed || !rowNumbers ? joined : Array.from(rowNumbers, (row) => joined[row]);
  const tableRow = new Int32Array(labels.table.index.lines.length).fill(-1);
  labels.table.index.fileRow.forEach((fileRow, row) => (tableRow[fileRow] = row));
  const alignment = Int32Array.from(train.index.fileRow, (row) =>
    dataRows[row] < 0 ? -1 : tableRow[dataRows[row]],
  );

  const name = isNameless(label)
    ? (target ?? (findNamed(pairs, 'target') ? 'labels' : 'target'))
    : label.name;
  const pair = findNamed(pairs, name) ?? pairs[pairs.push({ name }) - 1];
  pair.train = { ...label, alignment };
  const isInOrder = keyed?.every((row, at) => row === rowNumbers?.[at]) ?? true;
  if (isInOrder || !key) return { name: pair.name, notes: [] };
  const message = `${labels.table.name} lists its rows in another order than ${train.name}, so they were joined by ${quoteColumn(key.name)}.`;
  return {
    name: pair.name,
    notes: [{ code: 'labels-joined-by-id', severity: 'info', message, at: headerOf(key, key.name) }],
  };
}
