// The columns as trees take them: a byte for each cell. Bin 0 is a gap; no category is expanded.
import { type CategoryColumn, countCodes, type DataColumn, isNumeric } from '../table/dataset';
import { pick } from '../numeric/buffers';
import { dense } from '../numeric/dense-kernels';
import { sortAscending } from '../numeric/sorting';
import { countBelow } from '../numeric/summary';
import type { Side } from '../sides';
import { cutsOfSorted } from './binning';
import { BLOCK_ROWS, levelKey } from './encode-rows';

/** Plain JSON, since a saved model holds it. A number's bin is 1 plus the count of cuts below it. */
export type TreeInput =
  | { column: string; cuts: number[] }
  /** These levels take the bins from 2 on; every other level takes bin 1. */
  | { column: string; levels: string[] };

/** A split's set of bins fills one vector of 128 bits. */
export const MOST_BINS = 128;
const LEAST_LEVEL_ROWS = 3;
/** Rows to a bin, among those that the cuts are drawn from. */
const ROWS_PER_CUT = 16;

export function binCount(input: TreeInput): number {
  return 2 + ('cuts' in input ? input.cuts.length : input.levels.length);
}

function commonLevels(column: CategoryColumn, rows: Uint32Array): string[] {
  const [{ levels }, counts] = [column, countCodes(column, 'train', rows)];
  return [...levels.keys()]
    .filter((code) => counts[code + 1] >= LEAST_LEVEL_ROWS)
    .sort((a, b) => counts[b + 1] - counts[a + 1] || (levels[a] < levels[b] ? -1 : 1))
    .slice(0, MOST_BINS - 2)
    .map((code) => levels[code]);
}

/** From some training rows, in the order of the names so that column order never matters. */
export function fitTreeInputs(columns: DataColumn[], rows: Uint32Array, numberBins: number): TreeInput[] {
  const count = Math.min(rows.length, ROWS_PER_CUT * numberBins);
  const spaced = Uint32Array.from({ length: count }, (_, i) => rows[Math.floor((i * rows.length) / count)]);
  return columns
    .toSorted((a, b) => (a.name < b.name ? -1 : 1))
    .map((column) => {
      if (!isNumeric(column)) return { column: column.name, levels: commonLevels(column, rows) };
      // Gaps sort last.
      const sorted = sortAscending(pick(column.values.train, spaced));
      const known = sorted.subarray(0, countBelow(sorted, Infinity));
      return { column: column.name, cuts: cutsOfSorted(known, numberBins) };
    });
}

/** An input beside one side's cells: all that a thread needs to bin any of its rows. */
export type BinSource =
  | { values: Float64Array; cuts: Float64Array }
  /** `binOf` is indexed by code + 1. */
  | { codes: Int32Array; binOf: Uint8Array }
  | { bins: Uint8Array };

/** The columns of bins that are written already, with `rows` in each. */
export const binnedSources = (bins: Uint8Array, rows: number): BinSource[] =>
  Array.from({ length: bins.length / rows }, (_, j) => ({ bins: bins.subarray(j * rows, (j + 1) * rows) }));

export function binSources(inputs: TreeInput[], columns: DataColumn[], side: Side): BinSource[] {
  const byName = new Map(columns.map((column) => [column.name, column]));
  return inputs.map((input) => {
    const column = byName.get(input.column);
    if (column && isNumeric(column) && 'cuts' in input) {
      return { values: column.values[side], cuts: Float64Array.from(input.cuts) };
    }
    if (!column || isNumeric(column) || 'cuts' in input)
      throw new Error(`The column ${input.column} is not loaded.`);
    const bins = new Map(input.levels.map((level, place) => [levelKey(level), place + 2]));
    const binOf = Uint8Array.from([0, ...column.levels.map((level) => bins.get(levelKey(level)) ?? 1)]);
    return { codes: column.codes[side], binOf };
  });
}

/** Writes the rows' bins column after column, `stride` apart. */
export function writeTreeBins(
  sources: BinSource[],
  rows: Uint32Array,
  out: Uint8Array,
  stride: number,
): void {
  sources.forEach((source, j) => {
    if ('bins' in source) copyBins(source.bins, rows, out, j * stride);
    else if ('codes' in source) writeLevelBins(source.codes, source.binOf, rows, out, j * stride);
    else writeNumberBins(source.values, source.cuts, rows, out, j * stride);
  });
}

function copyBins(bins: Uint8Array, rows: Uint32Array, out: Uint8Array, at: number): void {
  for (let i = 0; i < rows.length; i++) out[at + i] = bins[rows[i]];
}

function writeLevelBins(
  codes: Int32Array,
  binOf: Uint8Array,
  rows: Uint32Array,
  out: Uint8Array,
  at: number,
): void {
  for (let i = 0; i < rows.length; i++) out[at + i] = binOf[codes[rows[i]] + 1];
}

function writeNumberBins(
  values: Float64Array,
  cuts: Float64Array,
  rows: Uint32Array,
  out: Uint8Array,
  at: number,
): void {
  const slots = 2 ** Math.ceil(Math.log2(cuts.length + 1));
  const [table, block, bins] = dense.reserve(slots, BLOCK_ROWS, BLOCK_ROWS / 8);
  dense.view(table, slots).fill(Infinity).set(cuts);
  for (let start = 0; start < rows.length; start += BLOCK_ROWS) {
    const { length } = pick(values, rows.subarray(start, start + BLOCK_ROWS), dense.view(block, BLOCK_ROWS));
    dense.kernels.writeBins(block, length, table, slots, bins);
    out.set(new Uint8Array(dense.kernels.memory.buffer, bins, length), at + start);
  }
}
