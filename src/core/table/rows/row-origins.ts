import type { RowOrigins } from '../dataset';

/** For each data row of the file, its index among the rows used, or -1. */
export function usedIndices({ lines, fileRow }: RowOrigins): Int32Array {
  const indices = new Int32Array(lines.length).fill(-1);
  for (let used = 0; used < fileRow.length; used++) indices[fileRow[used]] = used;
  return indices;
}

/** From a row's index in the whole file to its index among the data rows held; -1 where a sample lacks it. */
export function heldRowFinder({ rowNumbers }: RowOrigins): (row: number) => number {
  if (!rowNumbers) return (row) => row;
  const held = new Map(Array.from(rowNumbers, (row, at) => [row, at]));
  return (row) => held.get(row) ?? -1;
}
