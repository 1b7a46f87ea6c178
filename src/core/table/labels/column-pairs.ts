// Which of the rows' columns a column beside the labels repeats.
import { findNamed } from '../columns/lookup';
import { isCounterName, isIdName } from '../roles/identifiers';
import { headingKey, lettersAndDigits, normalKey, normalKeys } from './keys';
import type { TextColumn } from './text-table';

/** The headings that the exports use for themselves. A column of the user's with such a name gets a suffix. */
export const OWN_HEADINGS = ['row', 'line'];
/** Each is a pass over its file. */
const MOST_SEARCHED = { labels: 6, rows: 12 };

export interface ColumnPair {
  /** The column beside the labels, and the rows'. */
  own: TextColumn;
  theirs: TextColumn;
  isRenamed: boolean;
}

/** A pair's cells in one spelling. */
export interface Aligned {
  own: string[];
  theirs: string[];
  /** The values on both sides, as a share of those on the side with fewer. */
  overlap: number;
}

export const variety = ({ samples }: TextColumn): number => new Set(samples).size / (samples.length || 1);

export const isMeasurement = ({ samples, way }: TextColumn): boolean =>
  (way === 'point' || way === 'comma') && samples.some((cell) => /\.\d+$/.test(normalKey(cell, way)));

/** Ids first and measurements last; between them, the more values the better. */
function fitnessAsKey(column: TextColumn): number {
  const rank = isIdName(column.name) ? 3 : isMeasurement(column) ? 0 : isCounterName(column.name) ? 2 : 1;
  return rank + variety(column) / 2;
}

export const likeliestKeyFirst = (pairs: ColumnPair[]): ColumnPair[] =>
  pairs
    .map((pair) => ({ pair, fitness: fitnessAsKey(pair.theirs) }))
    .sort((a, b) => b.fitness - a.fitness)
    .map(({ pair }) => pair);

/** The column that repeats the rows' column `name`, as an export, a spreadsheet or another system heads it. */
export function columnNamedLike<T extends { name: string }>(columns: T[], name: string): T | undefined {
  const renamed = OWN_HEADINGS.includes(name) ? [`${name}_id`, `${name}_input`] : [];
  for (const wanted of [...renamed, name]) {
    const found =
      findNamed(columns, wanted) ?? columns.find((each) => headingKey(each.name) === headingKey(wanted));
    if (found) return found;
  }
  return undefined;
}

export function pairByName(own: TextColumn[], rows: TextColumn[]): ColumnPair[] {
  const named = own.filter(({ isNamed }) => isNamed);
  const pairs = new Map<TextColumn, ColumnPair>();
  for (const theirs of rows) {
    const found = theirs.isNamed
      ? columnNamedLike(named, theirs.name)
      : own.find(({ name }) => name === theirs.name);
    if (found && (!pairs.has(found) || found.name === theirs.name))
      pairs.set(found, { own: found, theirs, isRenamed: false });
  }
  return likeliestKeyFirst([...pairs.values()]);
}

function valuesOf(cells: string[]): Set<string> {
  const values = new Set(cells);
  values.delete('');
  return values;
}

function sharedCount(own: Set<string>, theirs: Set<string>): number {
  let count = 0;
  for (const value of own) if (theirs.has(value)) count++;
  return count;
}

/** The strictest spelling under which the most cells match. None is taken that makes two rows' keys alike. */
export async function align({ own, theirs }: ColumnPair): Promise<Aligned> {
  const measured = (
    ours: string[],
    others: string[],
  ): Aligned & { shared: number; distinct: number; isWhole: boolean } => {
    const [a, b] = [valuesOf(ours), valuesOf(others)];
    const shared = sharedCount(a, b);
    return {
      own: ours,
      theirs: others,
      overlap: shared / (Math.min(a.size, b.size) || 1),
      shared,
      distinct: b.size,
      isWhole: shared === a.size,
    };
  };
  let best = measured(await own.cells(), await theirs.cells());
  if (best.isWhole) return best;
  const consider = (ours: string[], others: string[], gain = 1): void => {
    const next = measured(ours, others);
    // A column of few values is no key by itself, and may well spell one of them in two ways.
    const keepsApart = next.distinct >= best.distinct - 1 || 2 * best.distinct < others.length;
    if (keepsApart && next.shared > gain * best.shared) best = next;
  };
  const [ours, others] = [await normalKeys(own), await normalKeys(theirs)];
  consider(ours, others);
  if (own.way === 'mdy' || own.way === 'dmy')
    consider(await normalKeys({ ...own, way: own.way === 'mdy' ? 'dmy' : 'mdy' }), others);
  if (theirs.way === undefined && best.overlap < 1)
    consider(ours.map(lettersAndDigits), others.map(lettersAndDigits), 2);
  return best;
}

/** For each of `own`, the rows' column that holds the same values under another name. */
export async function pairByValues(own: TextColumn[], rows: TextColumn[]): Promise<ColumnPair[]> {
  const searched = (columns: TextColumn[], most: number): TextColumn[] =>
    columns
      .filter((column) => !isMeasurement(column))
      .sort((a, b) => fitnessAsKey(b) - fitnessAsKey(a))
      .slice(0, most);
  const free = new Set(searched(rows, MOST_SEARCHED.rows));
  const pairs: ColumnPair[] = [];
  for (const column of searched(own, MOST_SEARCHED.labels)) {
    const values = valuesOf(await normalKeys(column));
    let best: { theirs: TextColumn; shared: number } | undefined;
    for (const theirs of free) {
      const others = valuesOf(await normalKeys(theirs));
      const shared = sharedCount(values, others);
      if (2 * shared > Math.min(values.size, others.size) && shared > (best?.shared ?? 0))
        best = { theirs, shared };
      if (shared === values.size) break;
    }
    if (best && free.delete(best.theirs)) pairs.push({ own: column, theirs: best.theirs, isRenamed: true });
  }
  return pairs;
}
