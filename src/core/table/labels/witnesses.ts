// Every other column that stands beside the labels bears a match out, or speaks against it.
import { isMissing } from '../../formats/numbers';
import { type ColumnPair, variety } from './column-pairs';
import { isCopyOf, normalKeys } from './keys';
import { type Match, NO_ROW } from './matches';
import type { TextColumn } from './text-table';

/** Each is a pass over both files. */
const MOST_WITNESSES = 5;
/** With this many values, two rows seldom agree by chance. */
const MANY_VALUES = 20;

export interface CheckedMatch extends Match {
  /** The lines that still have a row. */
  kept: number;
  /** Whether a column that would not agree by chance agrees on most of them. */
  isBorneOut: boolean;
  /** Where most lines were spoken against: the first, and by which column. */
  objection?: { at: number; column: string };
}

/** Whether it holds each of 0 or 1 up to its length once, as a new index or a labelling tool's task number does. */
export async function numbersItsLines(column: TextColumn): Promise<boolean> {
  if (!column.samples.every((cell) => Number.isInteger(Number(cell)))) return false;
  const numbers = new Set((await normalKeys(column)).map(Number));
  const [from, count] = [numbers.has(0) ? 0 : 1, (await column.cells()).length];
  return (
    numbers.size === count && [...numbers].every((n) => Number.isInteger(n) && n >= from && n < from + count)
  );
}

const isTelling = (column: TextColumn): boolean =>
  variety(column) > 0.5 || new Set(column.samples).size >= MANY_VALUES;

/** A line loses its row where some columns differ from that row's, and no more than that agree. */
export async function checked(match: Match, pairs: ColumnPair[]): Promise<CheckedMatch> {
  const others = pairs.filter((pair) => !match.key.includes(pair));
  const witnesses = [
    ...others.filter(({ theirs }) => isTelling(theirs)),
    ...others.filter(({ theirs }) => !isTelling(theirs)),
  ];
  const [agreeing, differing] = [new Uint8Array(match.rows.length), new Uint8Array(match.rows.length)];
  const objectors: string[] = [];
  for (const { own, theirs } of witnesses.slice(0, MOST_WITNESSES)) {
    const [copies, originals] = [await own.cells(), await theirs.cells()];
    // Two files that each number their lines agree by position, in whatever order their rows are.
    const [isNumbering, isByPosition] = [await numbersItsLines(own), match.basis === 'position'];
    const weight = Number(isTelling(theirs) && !(isNumbering && isByPosition));
    const mayDiffer = !own.isNamed || (isNumbering && !isByPosition);
    match.rows.forEach((row, at) => {
      if (row < 0 || isMissing(copies[at]) || isMissing(originals[row])) return;
      if (isCopyOf(copies[at], own.way, originals[row], theirs.way)) agreeing[at] += weight;
      else if (!mayDiffer && differing[at]++ === 0) objectors[at] = own.name;
    });
  }
  const isDenied = (at: number): boolean => differing[at] > 0 && differing[at] >= agreeing[at];
  const lines = [...match.rows.keys()];
  const [denied, kept] = [lines.filter(isDenied), lines.filter((at) => match.rows[at] >= 0 && !isDenied(at))];
  return {
    ...match,
    rows: match.rows.map((row, at) => (isDenied(at) ? NO_ROW : row)),
    kept: kept.length,
    isBorneOut: 2 * kept.filter((at) => agreeing[at] > 0).length > kept.length,
    objection: denied.length > kept.length ? { at: denied[0], column: objectors[denied[0]] } : undefined,
  };
}
