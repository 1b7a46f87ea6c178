// Which test cells of one column lie outside what training holds.
import { defineTask } from '../../runtime/executor';
import { FINDINGS_PER_CODE } from '../../findings';
import { indicesWhere } from '../../numeric/buffers';
import type { PerSide } from '../../sides';
import { blockLength, columnKernels, forEachBlock } from '../columns/column-kernels';
import { countLevels } from '../columns/compare-levels';
import { roundingAt } from '../columns/same-values';
import { inOneUnit, trainingRange } from './training-range';

/** How many of the least supported rows the report lists. */
export const ROWS_LISTED = 20;

/** A cell past an end of the training range, by `distance` times the range's width. */
interface FarCell {
  row: number;
  distance: number;
}

/** Test cells that hold one thing which training never does: a level, or with code -1 a gap. */
interface UnseenValue {
  code: number;
  /** At most `ROWS_LISTED`. */
  firstRows: number[];
  count: number;
}

export interface Outside {
  /** The test rows that the column leaves unsupported. */
  rows: Uint32Array;
  /** The training rows that would be outside if they were held out. */
  loneRows: number[];
  min: number;
  max: number;
  /** How many cells are past the range, and the farthest of them. */
  beyond: number;
  farthest: FarCell[];
  unseenValues: UnseenValue[];
}

export function rowsOutside(
  values: Float64Array,
  min: number,
  max: number,
  gapsAllowed: boolean,
): Uint32Array {
  const [block, out] = columnKernels.scratch(blockLength(values.length), Math.ceil(values.length / 2));
  let listed = 0;
  forEachBlock(values, block, (count, start) => {
    const at = out.byteOffset + 4 * listed;
    listed += columnKernels.kernels.listOutside(
      block.byteOffset,
      count,
      min,
      max,
      Number(!gapsAllowed),
      start,
      at,
    );
  });
  return new Uint32Array(out.buffer, out.byteOffset, listed).slice();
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

export interface ScanOptions {
  /** Each training row's unit, where whole units are held out. */
  unitOf: Uint32Array | null;
  /** Unseen gaps and levels are described, but leave no row unsupported. */
  unseenAllowed: boolean;
}

export const numbersOutside = defineTask(
  'numbers-outside',
  ({ train, test, unseenAllowed, unitOf }: PerSide<Float64Array> & ScanOptions): Outside => {
    const { min, max, gaps, loneRows } = trainingRange(train, unitOf);
    const rows = rowsOutside(
      test,
      min - roundingAt(min, min, max),
      max + roundingAt(max, min, max),
      gaps > 0,
    );
    const gapRows = rows.filter((row) => Number.isNaN(test[row]));
    // A constant column has no width to measure by: any other value counts as one width away.
    const distanceOf = (row: number): number =>
      max > min ? Math.min(Number.MAX_VALUE, Math.max(min - test[row], test[row] - max) / (max - min)) : 1;
    const beyondRows = gapRows.length > 0 ? rows.filter((row) => !Number.isNaN(test[row])) : rows;
    return {
      rows: unseenAllowed ? beyondRows : rows,
      loneRows,
      min,
      max,
      beyond: beyondRows.length,
      farthest: farthestOf(beyondRows, distanceOf),
      unseenValues:
        gapRows.length > 0
          ? [{ code: -1, firstRows: [...gapRows.subarray(0, ROWS_LISTED)], count: gapRows.length }]
          : [],
    };
  },
);

export const levelsOutside = defineTask(
  'levels-outside',
  ({
    train,
    test,
    levels,
    unseenAllowed,
    unitOf,
  }: PerSide<Int32Array> & ScanOptions & { levels: number }): Outside => {
    const counts = countLevels(train, levels);
    const gaps = counts.reduce((left, count) => left - count, train.length);
    const seen = (code: number): number => (code < 0 ? gaps : counts[code]);
    const rowsSeen = (codes: Int32Array, times: number): Uint32Array =>
      (gaps === times && codes.includes(-1)) || counts.includes(times)
        ? indicesWhere(codes.length, (row) => seen(codes[row]) === times)
        : new Uint32Array(0);
    const rows = rowsSeen(test, 0);
    const unseenValues = new Map<number, UnseenValue>();
    for (const row of rows) {
      const unseen = unseenValues.get(test[row]) ?? { code: test[row], firstRows: [], count: 0 };
      if (unseen.count++ < ROWS_LISTED) unseen.firstRows.push(row);
      unseenValues.set(test[row], unseen);
    }
    return {
      rows: unseenAllowed ? new Uint32Array(0) : rows,
      loneRows: unseenAllowed ? [] : [...(unitOf ? inOneUnit(train, levels, unitOf) : rowsSeen(train, 1))],
      min: NaN,
      max: NaN,
      beyond: 0,
      farthest: [],
      unseenValues: [...unseenValues.values()],
    };
  },
);
