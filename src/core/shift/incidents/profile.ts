// What the search for faults knows of the training rows, and a sample of the test rows in the same form.
import { type DataColumn, isNumeric } from '../../table/dataset';
import { type Folds, foldsOfRows } from '../../table/folds/folds';
import { pick } from '../../numeric/buffers';
import { sampleIndices, seededRandom } from '../../numeric/random';
import { sortAscending } from '../../numeric/sorting';
import { clamp, countBelow } from '../../numeric/summary';
import type { Side } from '../../sides';

/** A column's cells in some rows, with NaN for a gap: numbers, or places among `levels`. */
export interface Cells {
  values: Float64Array;
  levels: string[] | null;
}

/** The same in the terms of an input's profile. */
export interface Sample {
  values: Float64Array;
  /** Ascending, without the gaps. */
  sorted: Float64Array;
}

export interface InputProfile extends Sample {
  name: string;
  type: DataColumn['type'];
  /** The commonest first, so that trees can tell those apart by a threshold. Null for numbers and dates. */
  levels: string[] | null;
}

/** Plain data, from a sample of the training rows alone. */
export interface TrainingProfile {
  rows: Uint32Array;
  /** In the order of their names, so that a file's order of columns decides nothing. */
  inputs: InputProfile[];
  folds: Folds;
  seed: number;
}

/** A wide table is sampled more thinly, down to the fewest rows. */
const [FEWEST_ROWS, MOST_ROWS, MOST_CELLS] = [400, 3000, 200_000];

/** With fewer values on a side, too many faults would fit. */
export const FEWEST_VALUES = 30;

export function sampleRows(rows: number, inputs: number, seed: number): Uint32Array {
  const count = clamp(Math.floor(MOST_CELLS / inputs), FEWEST_ROWS, MOST_ROWS);
  return sampleIndices(rows, count, seededRandom(seed, 'incident rows'));
}

export function sampleOf(values: Float64Array): Sample {
  // Gaps sort last.
  const sorted = sortAscending(values.slice());
  return { values, sorted: sorted.subarray(0, values.length && countBelow(sorted, Infinity)) };
}

export function cellsOf(column: DataColumn, side: Side, rows: Uint32Array): Cells {
  if (isNumeric(column)) return { values: pick(column.values[side], rows), levels: null };
  return {
    values: pick(column.codes[side], rows).map((code) => (code < 0 ? NaN : code)),
    levels: column.levels,
  };
}

/** The cells with the levels of another column. One that it lacks takes the place after its last. */
export function inTermsOf({ levels: known }: Pick<Cells, 'levels'>, { values, levels }: Cells): Float64Array {
  if (!known || !levels) return values;
  const places = new Map(known.map((level, place) => [level, place]));
  return values.map((code) => (Number.isNaN(code) ? NaN : (places.get(levels[code]) ?? known.length)));
}

function levelsByCount({ values, levels }: Cells): string[] | null {
  if (!levels) return null;
  const counts = new Map<string, number>();
  for (const code of values) if (code >= 0) counts.set(levels[code], (counts.get(levels[code]) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1)).map(([level]) => level);
}

export function profileColumn(column: DataColumn, rows: Uint32Array): InputProfile {
  const cells = cellsOf(column, 'train', rows);
  const levels = levelsByCount(cells);
  return { name: column.name, type: column.type, levels, ...sampleOf(inTermsOf({ levels }, cells)) };
}

/** `folds` are of every training row. */
export function profileInputs(inputs: DataColumn[], folds: Folds, seed: number): TrainingProfile {
  const rows = sampleRows(folds.unitOf.length, inputs.length, seed);
  const byName = inputs.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  return {
    rows,
    inputs: byName.map((input) => profileColumn(input, rows)),
    folds: foldsOfRows(folds, rows),
    seed,
  };
}

/** The columns of those names, in their order. */
export function columnsOf(profiles: InputProfile[], columns: DataColumn[]): DataColumn[] {
  const byName = new Map(columns.map((column) => [column.name, column]));
  return profiles.map(({ name }) => {
    const column = byName.get(name);
    if (!column) throw new Error(`The column ${name} is not loaded.`);
    return column;
  });
}
