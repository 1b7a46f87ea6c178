import { InputError } from '../../runtime/errors';
import { hint } from '../../findings';
import { listColumns, quoteColumn } from '../../format';
import { nameKey, uniqueNames } from '../../formats/names';
import { findNamed } from './lookup';
import { headerOf, type InputFile, type Note, type Slot } from '../notes';

/** One column of the dataset, and where each side has it. */
export interface Pair {
  name: string;
  train?: Slot;
  test?: Slot;
}

export const slotsOf = ({ train, test }: Pair): Slot[] => [train, test].filter((slot) => slot !== undefined);

export const headingOf = ({ table, index }: Slot): string => table.head.headings[index];

export const hasHeader = ({ table }: InputFile): boolean => table.head.headerLine > 0;

/** An index as pandas and R write it, or as pandas renames it on a second trip. */
export const isUnnamed = (slot: Slot): boolean =>
  hasHeader(slot) && /^(unnamed: ?\d+(\.\d+)?)?$/i.test(headingOf(slot));

/** A file's columns, but for those with neither a name nor a value, which are a spreadsheet's margins. */
export function namedSlots(file: InputFile): (Slot & { name: string })[] {
  const { table } = file;
  const slots = uniqueNames(table.head.headings).map((name, index) => ({ ...file, index, name }));
  return slots.filter(
    (slot) => !hasHeader(file) || headingOf(slot) !== '' || table.types[slot.index] !== null,
  );
}

const MATCHERS: ((name: string) => string)[] = [
  (name) => name,
  nameKey,
  (name) => nameKey(name).replace(/[_.-]/g, ''),
];

/** Gives each pair the file's column of the same name; returns the columns that no pair took. */
export function matchByName(pairs: Pair[], file: InputFile): Pair[] {
  // An index has no name but its position, which differs where one file lacks the target. They are matched in turn.
  const indexes = pairs.filter(({ train }) => train && isUnnamed(train));
  const slots = namedSlots(file);
  const ownIndexes = slots.filter(isUnnamed);
  if (ownIndexes.length === indexes.length) indexes.forEach((pair, k) => (pair.test = ownIndexes[k]));
  let unmatched = slots.filter((slot) => !indexes.some(({ test }) => test === slot));
  for (const keyOf of MATCHERS) {
    if (unmatched.length === 0) break;
    const free = new Map(
      pairs
        .filter((pair) => !pair.test)
        .reverse()
        .map((pair) => [keyOf(pair.name), pair]),
    );
    unmatched = unmatched.filter((slot) => {
      const pair = free.get(keyOf(slot.name));
      if (pair) pair.test = slot;
      return !free.delete(keyOf(slot.name));
    });
  }
  return unmatched.map((slot) => ({ name: slot.name, test: slot }));
}

/** With no header to go by, a test file one column short lacks the named target, or else the last column. */
function matchByPosition(pairs: Pair[], train: InputFile, test: InputFile, target?: string): void {
  const slots = namedSlots(test);
  const lacking = pairs.length - slots.length;
  if (lacking !== 0 && lacking !== 1) {
    const bare = (hasHeader(test) ? train : test).table.name;
    throw new InputError(
      `${bare} has no header, and its columns cannot be matched by position: ${train.table.name} has ${pairs.length} and ${test.table.name} has ${slots.length}; if it has one, set its line.`,
      { file: bare, hints: [hint('header')] },
    );
  }
  const skipped = lacking === 0 ? undefined : (findNamed(pairs, target ?? '') ?? pairs.at(-1));
  const shared = pairs.filter((pair) => pair !== skipped);
  slots.forEach((slot, j) => {
    shared[j].test = slot;
    if (hasHeader(test)) shared[j].name = slot.name;
  });
}

export function pairColumns(train: InputFile, test: InputFile | undefined, target?: string): Pair[] {
  const pairs = namedSlots(train).map((slot): Pair => ({ name: slot.name, train: slot }));
  if (!test) return pairs;
  if (hasHeader(train) && hasHeader(test)) pairs.push(...matchByName(pairs, test));
  else matchByPosition(pairs, train, test, target);
  if (pairs.some((pair) => pair.train && pair.test)) return pairs;
  const names = (file: InputFile): string => listColumns(namedSlots(file).map((slot) => slot.name));
  throw new InputError(
    `The files have no column in common: ${train.table.name} has ${names(train)}, and ${test.table.name} has ${names(test)}.`,
    { file: test.table.name },
  );
}

export function duplicateNotes(file: InputFile): Note[] {
  const seen = new Set<string>();
  return namedSlots(file).flatMap((slot): Note[] => {
    const heading = headingOf(slot);
    const isRepeat = heading !== '' && seen.has(heading);
    seen.add(heading);
    if (!isRepeat) return [];
    const message = `${file.table.name} has more than one column ${quoteColumn(heading)}; this one goes by ${quoteColumn(slot.name)}.`;
    return [{ code: 'duplicate-column', severity: 'warning', message, at: headerOf(slot, slot.name) }];
  });
}
