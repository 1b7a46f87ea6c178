// Test cells that hold a gap or a level which no training row has.
import { type DataColumn, isNumeric } from '../../table/dataset';
import { indicesWhere } from '../../numeric/buffers';
import { sum } from '../../numeric/summary';
import { countLevels } from '../columns/compare-levels';

export interface UnseenCells {
  column: DataColumn;
  /** Test rows, ascending. */
  rows: Uint32Array;
  /** The share of training rows whose level would be unseen if they were held out (Good, 1953). */
  chanceShare: number;
}

function unseenIn(column: DataColumn): UnseenCells | null {
  if (isNumeric(column)) {
    const { train, test } = column.values;
    if (train.includes(NaN) || !test.includes(NaN)) return null;
    return { column, rows: indicesWhere(test.length, (row) => Number.isNaN(test[row])), chanceShare: 0 };
  }
  const { train, test } = column.codes;
  const counts = countLevels(train, column.levels.length);
  const hasGaps = sum(counts) < train.length;
  if (!counts.includes(0) && (hasGaps || !test.includes(-1))) return null;
  const rows = indicesWhere(test.length, (row) => (test[row] < 0 ? !hasGaps : counts[test[row]] === 0));
  const chanceShare = counts.filter((count) => count === 1).length / train.length;
  return rows.length > 0 ? { column, rows, chanceShare } : null;
}

/** For each input that has any, the most first. */
export function findUnseenCells(inputs: DataColumn[]): UnseenCells[] {
  return inputs
    .flatMap((column) => unseenIn(column) ?? [])
    .sort((a, b) => b.rows.length - a.rows.length || (a.column.name < b.column.name ? -1 : 1));
}
