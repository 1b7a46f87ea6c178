// Whether one column by itself puts many test rows where training has next to none.
import { type DataColumn, isNumeric } from '../../table/dataset';
import { pick } from '../../numeric/buffers';
import { countBelow } from '../../numeric/summary';
import { type PerSide, perSide } from '../../sides';
import { countLevels } from './compare-levels';

/**
 * A column separates the files when this share of the test rows has a density ratio above `SPARSE_RATIO`. A normal
 * mean must move by 2.4 standard deviations for that, which leaves under 1% of the training rows in effect.
 */
const SEPARATED_SHARE = 0.25;
const SPARSE_RATIO = 100;
const BINS = 20;

/** Rows in each bin; the last holds the gaps. */
function numberCounts(values: PerSide<Float64Array>): PerSide<number[]> {
  const sorted = perSide((side) => values[side].filter((value) => !Number.isNaN(value)).sort());
  const { test } = sorted;
  const quantiles = Array.from({ length: BINS }, (_, k) => test[Math.floor((k * test.length) / BINS)]);
  const starts = test.length > 0 ? [...new Set(quantiles)] : [];
  // A bin ends at its last test value, so that training rows between two test values cover neither.
  const ends = starts.map((_, k) => test[countBelow(test, starts[k + 1] ?? Infinity) - 1]);
  return perSide((side) => {
    const own = sorted[side];
    const upTo = (value: number): number => {
      let count = countBelow(own, value);
      while (own[count] === value) count++;
      return count;
    };
    return [
      ...starts.map((start, k) => upTo(ends[k]) - countBelow(own, start)),
      values[side].length - own.length,
    ];
  });
}

function binCounts(column: DataColumn, rows: PerSide<Uint32Array>): PerSide<number[]> {
  if (isNumeric(column)) return numberCounts(perSide((side) => pick(column.values[side], rows[side])));
  return perSide((side) => {
    const codes = Int32Array.from(pick(column.codes[side], rows[side]));
    return [...countLevels(codes, column.levels.length), codes.filter((code) => code < 0).length];
  });
}

export function separatesFiles(column: DataColumn, rows: PerSide<Uint32Array>): boolean {
  const { train, test } = binCounts(column, rows);
  const isSparse = (bin: number): boolean =>
    test[bin] / rows.test.length > (SPARSE_RATIO * train[bin]) / rows.train.length;
  const sparse = test.reduce((total, count, bin) => total + (isSparse(bin) ? count : 0), 0);
  return sparse >= SEPARATED_SHARE * rows.test.length;
}
