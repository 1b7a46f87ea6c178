import type { LevelCells, ValueCells } from './column-builder';
import { prevailingKind, type CellKind } from './readings';
import { countOf } from './tally';

const SAMPLED_CELLS = 500;
/** Up to this many different numbers may be the levels of a scale, as months are. */
export const FEW_VALUES = 12;

/** Whether the values, missing ones aside, take more than `count` different values. */
export function hasMoreValuesThan(values: Float64Array, count: number): boolean {
  const seen = new Set<number>();
  for (let i = 0; i < values.length && seen.size <= count; i++)
    if (!Number.isNaN(values[i])) seen.add(values[i]);
  return seen.size > count;
}

export function readableCount({ values, tally }: ValueCells): number {
  return values.length - countOf(tally, 'missing') - countOf(tally, 'unreadable');
}

/** Whether a column is numbers or dates with a few words among them, rather than a category. */
export function holdsValues(cells: ValueCells): boolean {
  const { tally, values } = cells;
  if (countOf(tally, 'code') > 0 && values.every((value) => Number.isInteger(value) || Number.isNaN(value)))
    return false;
  const isMeasured = (): boolean => hasMoreValuesThan(values, FEW_VALUES);
  // "<5" among 5 and 6 is a level.
  const flagged = countOf(tally, 'flagged') > 0 && !isMeasured() ? countOf(tally, 'flagged') : 0;
  const words = countOf(tally, 'unreadable') + flagged;
  const filled = countOf(tally, 'unreadable') + readableCount(cells);
  if (words <= Math.max(0.05 * filled, Math.min(3, 0.25 * filled))) return true;
  // One word such as "unknown" among measurements stands for a gap; "3+" among 0, 1 and 2 is a level.
  const spellings = new Set(tally.unreadable?.first.map(({ text }) => text.toLowerCase()));
  return (spellings.size <= (words < filled / 2 ? 3 : 2) || words <= 0.1 * filled) && isMeasured();
}

/** The kind of most cells of a column that was read as a category, from rows all through it. */
export function kindOfLevels({ levels, codes }: LevelCells): CellKind {
  if (!levels) return 'word';
  if (levels.length < SAMPLED_CELLS && !levels.some((level) => /\d/.test(level))) return 'word';
  const step = Math.ceil(codes.length / SAMPLED_CELLS);
  const sample = Array.from({ length: Math.ceil(codes.length / step) }, (_, k) => codes[k * step])
    .filter((code) => code >= 0)
    .map((code) => levels[code].trim());
  // Where one word fills most cells, the different values tell what the rest are.
  const different = [...new Set(sample)];
  const kind = prevailingKind(sample);
  return kind === 'word' && different.length > FEW_VALUES ? prevailingKind(different) : kind;
}
