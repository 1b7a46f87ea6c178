// The classes of a target: their names and order, and which of them a text names.
import { parseNumber } from '../../formats/numbers';
import { sharedFloat64 } from '../../numeric/buffers';
import type { DataColumn } from '../dataset';
import { keyerFor } from '../cells/levels';
import { type Classes, UNSEEN_CLASS } from '../outcome';

/** Every row holds a probability for each class, so memory sets the limit. */
export const MOST_CLASSES = 1000;

export interface CountedClasses extends Omit<Classes, 'positive'> {
  /** Training rows in each class. */
  counts: number[];
}

function countValues(cells: Float64Array | Int32Array, most: number): Map<number, number> | null {
  const counts = new Map<number, number>();
  for (let i = 0; i < cells.length; i++) {
    if (Number.isNaN(cells[i])) continue;
    counts.set(cells[i], (counts.get(cells[i]) ?? 0) + 1);
    if (counts.size > most) return null;
  }
  return counts;
}

/** The values that the training rows hold, in ascending order; null where there are more than `most`. */
export function countClasses(column: DataColumn, most = MOST_CLASSES): CountedClasses | null {
  const found = countValues('values' in column ? column.values.train : column.codes.train, most);
  if (!found) return null;
  if ('values' in column) {
    const values = [...found.keys()].sort((a, b) => a - b);
    return { names: values.map(String), values, counts: values.map((value) => found.get(value) ?? 0) };
  }
  const { levels } = column;
  const codes = [...found.keys()].filter((code) => code >= 0);
  const areNumbers = codes.every((code) => Number.isFinite(Number(levels[code])));
  const byNumber = (a: number, b: number): number => (areNumbers ? Number(levels[a]) - Number(levels[b]) : 0);
  codes.sort((a, b) => byNumber(a, b) || (levels[a] < levels[b] ? -1 : 1));
  const counts = codes.map((code) => found.get(code) ?? 0);
  return { names: codes.map((code) => levels[code]), values: null, counts };
}

/** The signs in A+, <5 and 1.5 tell classes apart. A last full stop, or what stands between words, does not. */
const lettersOf = (text: string): string =>
  text
    .toLowerCase()
    .replace(/\.$/, '')
    .replace(/[\s_]+|(?<=\p{L})[.-](?=\p{L})/gu, ' ');

/** Finds the class that a text names, whatever its letter case, its way of writing a number or a truth value. */
export function classFinder({ names, values }: Omit<Classes, 'positive'>): (text: string) => number {
  const keyOf = keyerFor(names);
  const keyers = [String, keyOf, lettersOf];
  const indices = keyers.map((key) => new Map(names.map((name, k) => [key(name), k])));
  return (text) => {
    const found = keyers.map((key, j) => indices[j].get(key(text))).find((k) => k !== undefined);
    const index = found ?? values?.indexOf(parseNumber(text.trim(), 'point')) ?? -1;
    return index < 0 ? UNSEEN_CLASS : index;
  };
}

/** For each row, the index of the class in its cell: NaN for a gap, `UNSEEN_CLASS` for any other value. */
export function classIndices(
  column: DataColumn,
  side: 'train' | 'test',
  classes: Omit<Classes, 'positive'>,
): Float64Array {
  const find = classFinder(classes);
  const cells = 'values' in column ? column.values[side] : column.codes[side];
  const known = new Map<number, number>('values' in column ? [[NaN, NaN]] : [[-1, NaN]]);
  const indices = sharedFloat64(cells.length);
  for (let i = 0; i < cells.length; i++) {
    let index = known.get(cells[i]);
    if (index === undefined) {
      index = find('values' in column ? String(cells[i]) : column.levels[cells[i]]);
      known.set(cells[i], index);
    }
    indices[i] = index;
  }
  return indices;
}

/** Of two classes, the one that convention calls positive: true, yes or the larger number. */
export function conventionalPositive(classes: Omit<Classes, 'positive'>): number | undefined {
  const { names } = classes;
  const truthy = classFinder(classes)('true');
  if (truthy !== UNSEEN_CLASS) return truthy;
  if (names.every((name) => Number.isFinite(Number(name)))) return 1;
  const named = names.findIndex((name) => /^pos(itive)?$/i.test(name));
  return named < 0 ? undefined : named;
}

/** With further classes that no training row has, each in its place. */
export function withClasses(classes: CountedClasses, more: string[]): CountedClasses {
  if (more.length === 0) return classes;
  const names = [...classes.names, ...more];
  const areNumbers = names.every((name) => Number.isFinite(Number(name)));
  names.sort((a, b) => (areNumbers ? Number(a) - Number(b) : a < b ? -1 : 1));
  return {
    names,
    values: classes.values && names.map(Number),
    counts: names.map((name) => classes.counts[classes.names.indexOf(name)] ?? 0),
  };
}
