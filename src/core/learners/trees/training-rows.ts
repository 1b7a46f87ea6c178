// The rows that the trees learn from, binned and put in folds: the sample's, and more of a large file.
import type { DataColumn } from '../../table/dataset';
import { type Folds, foldsOfRows, independentRows, modelFolds } from '../../table/folds/folds';
import {
  binCount,
  binSources,
  fitTreeInputs,
  MOST_BINS,
  type TreeInput,
  writeTreeBins,
} from '../../encoding/tree-inputs';
import { indicesWhere, sharedUint8 } from '../../numeric/buffers';
import { sampleIndices, seededRandom } from '../../numeric/random';
import { FOLDS } from '../ridge/problem';
import { SMALL_TABLE_ROWS } from './settings';
import type { BinnedColumn } from './column-choice';

export interface TreeRows {
  /** Among all training rows, ascending. */
  rows: Uint32Array;
  /** Where each of the sample's rows is among them. */
  samplePlaces: Uint32Array;
  unitOf: Uint32Array;
  foldOf: Uint8Array;
  foldCount: number;
  inputs: TreeInput[];
  columns: BinnedColumn[];
  bins: Uint8Array;
}

/** Beyond these rows, or these scores of rows × classes, more would cost more time than they save loss. */
const [MOST_ROWS, MOST_SCORES] = [120_000, 600_000];
/** Each fold's trees see half of so many rows, which is enough, and two sets of trees predict twice as fast as four. */
const ROWS_FOR_TWO_FOLDS = 50_000;

function rowsFor(sampled: Uint32Array, count: number, outputs: number, seed: number): Uint32Array {
  const most = Math.min(MOST_ROWS, Math.floor(MOST_SCORES / outputs));
  if (sampled.length >= Math.min(count, most)) return sampled;
  const taken = new Uint8Array(count);
  for (const rows of [sampled, sampleIndices(count, most, seededRandom(seed, 'tree rows'))]) {
    for (let i = 0; i < rows.length; i++) taken[rows[i]] = 1;
  }
  return indicesWhere(count, (i) => taken[i] === 1);
}

/** `sampled` are the sample's training rows, and `folds` are of all. */
export function treeRows(
  modelled: DataColumn[],
  { sampled, folds, outputs, seed }: { sampled: Uint32Array; folds: Folds; outputs: number; seed: number },
): TreeRows {
  const rows = rowsFor(sampled, folds.unitOf.length, outputs, seed);
  const units = folds.by === 'row' ? independentRows(rows.length) : foldsOfRows(folds, rows);
  const foldCount = rows.length >= ROWS_FOR_TWO_FOLDS && units.by !== 'time' ? 2 : FOLDS;
  const foldOf = modelFolds(units, seed, foldCount);
  const inputs = fitTreeInputs(
    modelled,
    rows,
    rows.length > SMALL_TABLE_ROWS ? MOST_BINS - 1 : MOST_BINS / 2,
  );
  const bins = sharedUint8(rows.length * inputs.length);
  writeTreeBins(binSources(inputs, modelled, 'train'), rows, bins, rows.length);
  const columns = inputs.map((input) => ({ bins: binCount(input), category: 'levels' in input }));
  let place = 0;
  const samplePlaces = sampled.map((row) => (place = rows.indexOf(row, place)));
  return { rows, samplePlaces, unitOf: units.unitOf, foldOf, foldCount, inputs, columns, bins };
}
