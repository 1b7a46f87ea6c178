import { type DataColumn, isNumeric, type NumberColumn } from '../../table/dataset';
import { writeTreeBins } from '../../encoding/tree-inputs';
import { indicesBetween, pick } from '../../numeric/buffers';
import { type Random, sampleIndices, seededRandom } from '../../numeric/random';
import { clamp, effectiveRows, mean, sum } from '../../numeric/summary';
import { type PerSide, perSide, SIDES } from '../../sides';
import type { WeightsReport } from './result';

/** About this many cells of each side are read, over all columns. */
const CELLS = 120_000;
const FEWEST_ROWS = 2500;
/** Distribution functions are compared at about this many values; a power of two. */
const CUTS = 128;

/** Training rows, each with the mass that it stands for before and after weighting. */
interface WeightedRows {
  rows: Uint32Array;
  before: Float64Array;
  after: Float64Array;
}

/** Bin 0 holds the missing values. */
interface Bins extends PerSide<Int32Array> {
  count: number;
}

/** A stratified draw with chances in proportion to 1 + weight, so that it cannot miss the heavy rows. */
function sampleWeighted(weights: Float64Array, count: number, random: Random): WeightedRows {
  if (count >= weights.length) {
    return { rows: indicesBetween(0, weights.length), before: weights.map(() => 1), after: weights };
  }
  const typical = mean(weights);
  const stratum = (2 * typical * weights.length) / count;
  const rows = new Uint32Array(count);
  for (let k = 0, row = 0, reached = typical + weights[0]; k < count; k++) {
    const point = (k + random()) * stratum;
    while (reached < point && row < weights.length - 1) reached += typical + weights[++row];
    rows[k] = row;
  }
  const drawn = pick(weights, rows);
  return {
    rows,
    before: drawn.map((weight) => 1 / (typical + weight)),
    after: drawn.map((weight) => weight / (typical + weight)),
  };
}

/** Ascending values from evenly spaced rows of both sides. Infinity stands in for a missing one. */
function chooseCuts({ values }: NumberColumn, rows: PerSide<Uint32Array>): Float64Array {
  const cuts = new Float64Array(CUTS - 1).fill(Infinity);
  for (let k = 0; k < CUTS - 1; k++) {
    const side = SIDES[k % 2];
    const value = values[side][rows[side][Math.floor(((k >> 1) * 2 * rows[side].length) / CUTS)]];
    if (!Number.isNaN(value)) cuts[k] = value;
  }
  return cuts.sort();
}

function numberBins(values: Float64Array, rows: Uint32Array, cuts: Float64Array): Int32Array {
  const bins = new Uint8Array(rows.length);
  writeTreeBins([{ values, cuts }], rows, bins, 0);
  return new Int32Array(bins);
}

function categoryBins(codes: Int32Array, rows: Uint32Array): Int32Array {
  const bins = new Int32Array(rows.length);
  for (let i = 0; i < bins.length; i++) bins[i] = codes[rows[i]] + 1;
  return bins;
}

function binRows(column: DataColumn, rows: PerSide<Uint32Array>): Bins {
  if (!isNumeric(column)) {
    return {
      ...perSide((side) => categoryBins(column.codes[side], rows[side])),
      count: column.levels.length + 1,
    };
  }
  const cuts = chooseCuts(column, rows);
  return { ...perSide((side) => numberBins(column.values[side], rows[side], cuts)), count: CUTS + 1 };
}

function binMasses(bins: Int32Array, count: number, masses?: Float64Array): Float64Array {
  const totals = new Float64Array(count);
  for (let i = 0; i < bins.length; i++) totals[bins[i]] += masses ? masses[i] : 1;
  return totals;
}

/** KS distance or total variation among the values present, or the gap in missing rate if that is larger. */
function distance(a: Float64Array, b: Float64Array, ordered: boolean): number {
  const [presentA, presentB] = [sum(a.subarray(1)), sum(b.subarray(1))];
  const missingGap = Math.abs(a[0] / (a[0] + presentA) - b[0] / (b[0] + presentB));
  if (presentA === 0 || presentB === 0) return missingGap;
  let [running, largest, variation] = [0, 0, 0];
  for (let bin = 1; bin < a.length; bin++) {
    const gap = a[bin] / presentA - b[bin] / presentB;
    running += gap;
    largest = Math.max(largest, Math.abs(running));
    variation += Math.abs(gap) / 2;
  }
  return clamp(ordered ? largest : variation, missingGap, 1);
}

/** About the largest distance that samples of these sizes show by chance. Missing values do not count. */
function chanceDistance(
  column: DataColumn,
  train: Float64Array,
  test: Float64Array,
  trainRows: number,
): number {
  const present = { train: (trainRows * sum(train.subarray(1))) / sum(train), test: sum(test.subarray(1)) };
  const factor = isNumeric(column) ? 1.4 : Math.sqrt(column.levels.length) / 2;
  return factor * Math.sqrt(1 / present.train + 1 / present.test);
}

export type Balance = WeightsReport['balance'][number] & { chance: number };

/** Each input's distance from the test rows before and after weighting, the most shifted first. */
export function measureBalance(
  inputs: DataColumn[],
  weights: Float64Array,
  testRows: number,
  seed: number,
): Balance[] {
  const random = seededRandom(seed, 'balance');
  const count = Math.max(FEWEST_ROWS, Math.floor(CELLS / Math.max(inputs.length, 20)));
  const train = sampleWeighted(weights, count, random);
  const rows = { train: train.rows, test: sampleIndices(testRows, count, random) };
  const effective = effectiveRows(train.after);
  const balance = inputs.map((column) => {
    const bins = binRows(column, rows);
    const test = binMasses(bins.test, bins.count);
    const [before, after] = [train.before, train.after].map((masses) =>
      binMasses(bins.train, bins.count, masses),
    );
    return {
      column: column.name,
      before: distance(before, test, isNumeric(column)),
      after: distance(after, test, isNumeric(column)),
      chance: chanceDistance(column, after, test, effective),
    };
  });
  return balance.sort((a, b) => b.before - a.before);
}
