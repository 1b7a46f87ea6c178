// Which test cells of one column lie outside what training holds.
import { defineTask } from '../executor';
import { FINDINGS_PER_CODE } from '../findings';
import { indicesWhere } from '../numeric/buffers';
import type { PerSide } from '../sides';
import { countLevels } from './compare-levels';

/** A cell past an end of the training range, by `distance` times the range's width. */
interface FarCell {
  row: number;
  distance: number;
}

/** Test cells that hold one thing which training never does: a level, or with code -1 a gap. */
interface Novelty {
  code: number;
  firstRow: number;
  count: number;
}

export interface Outside {
  /** Every test row concerned. */
  rows: Uint32Array;
  /** The training rows that would be outside if they were held out. */
  loneRows: number[];
  min: number;
  max: number;
  /** How many cells are past the range, and the farthest of them. */
  beyond: number;
  farthest: FarCell[];
  novelties: Novelty[];
}

function trainingRange(values: Float64Array): { min: number; max: number; gaps: number; loneRows: number[] } {
  let min = Infinity;
  let max = -Infinity;
  let gaps = 0;
  // The one row that holds each of these, or -1 once it is shared.
  let minRow = -1;
  let maxRow = -1;
  let gapRow = -1;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (value > min && value < max) continue;
    if (value !== value) gapRow = gaps++ === 0 ? i : -1;
    if (value <= min) {
      minRow = value < min ? i : -1;
      min = value;
    }
    if (value >= max) {
      maxRow = value > max ? i : -1;
      max = value;
    }
  }
  return { min, max, gaps, loneRows: [minRow, maxRow, gapRow].filter((row) => row >= 0) };
}

function rowsOutside(values: Float64Array, min: number, max: number, gapsAllowed: boolean): Uint32Array {
  let rows = new Uint32Array(64);
  let count = 0;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if ((value >= min && value <= max) || (gapsAllowed && value !== value)) continue;
    if (count === rows.length) {
      const grown = new Uint32Array(Math.min(values.length, 4 * count));
      grown.set(rows);
      rows = grown;
    }
    rows[count++] = i;
  }
  return rows.slice(0, count);
}

/** The rows with the largest distances, largest first, found without sorting them all. */
export function farthestOf(rows: Uint32Array, distanceOf: (row: number) => number): FarCell[] {
  const trimmed = (cells: FarCell[]): FarCell[] =>
    cells.sort((a, b) => b.distance - a.distance || a.row - b.row).slice(0, FINDINGS_PER_CODE);
  let kept: FarCell[] = [];
  let threshold = -Infinity;
  for (let k = 0; k < rows.length; k++) {
    const distance = distanceOf(rows[k]);
    if (distance > threshold && kept.push({ row: rows[k], distance }) === 8 * FINDINGS_PER_CODE) {
      kept = trimmed(kept);
      threshold = kept[kept.length - 1].distance;
    }
  }
  return trimmed(kept);
}

export const numbersOutside = defineTask(
  'numbers-outside',
  ({ train, test }: PerSide<Float64Array>): Outside => {
    const { min, max, gaps, loneRows } = trainingRange(train);
    const rows = rowsOutside(test, min, max, gaps > 0);
    const gapRows = rows.filter((row) => Number.isNaN(test[row]));
    // A constant column has no width to measure by: any other value counts as one width away.
    const distanceOf = (row: number): number =>
      max > min ? Math.min(Number.MAX_VALUE, Math.max(min - test[row], test[row] - max) / (max - min)) : 1;
    const beyondRows = gapRows.length > 0 ? rows.filter((row) => !Number.isNaN(test[row])) : rows;
    return {
      rows,
      loneRows,
      min,
      max,
      beyond: beyondRows.length,
      farthest: farthestOf(beyondRows, distanceOf),
      novelties: gapRows.length > 0 ? [{ code: -1, firstRow: gapRows[0], count: gapRows.length }] : [],
    };
  },
);

export const levelsOutside = defineTask(
  'levels-outside',
  ({ train, test, levels }: PerSide<Int32Array> & { levels: number }): Outside => {
    const counts = countLevels(train, levels);
    const gaps = counts.reduce((left, count) => left - count, train.length);
    const seen = (code: number): number => (code < 0 ? gaps : counts[code]);
    const rowsSeen = (codes: Int32Array, times: number): Uint32Array =>
      gaps === times || counts.includes(times)
        ? indicesWhere(codes.length, (row) => seen(codes[row]) === times)
        : new Uint32Array(0);
    const rows = rowsSeen(test, 0);
    const novelties = new Map<number, Novelty>();
    for (const row of rows) {
      const known = novelties.get(test[row]);
      if (known) known.count++;
      else novelties.set(test[row], { code: test[row], firstRow: row, count: 1 });
    }
    const loneRows = [...rowsSeen(train, 1)];
    return {
      rows,
      loneRows,
      min: NaN,
      max: NaN,
      beyond: 0,
      farthest: [],
      novelties: [...novelties.values()],
    };
  },
);
