// The training period whose values of one column are most like those of a window of test rows.
import { type DataColumn, isNumeric } from '../../table/dataset';
import { pick } from '../../numeric/buffers';
import { countBelow, indexOfMinimum } from '../../numeric/summary';
import type { Side } from '../../sides';
import { sortedSample } from '../columns/bulk';

/** The shares of some rows in each bin: cumulative for a number, so that near values count as near. */
function profiler(column: DataColumn): (side: Side, rows: Uint32Array) => Float64Array {
  const cuts = isNumeric(column) ? Float64Array.from(new Set(sortedSample(column.values.train))) : null;
  const bins = cuts ? cuts.length + 2 : 1 + ('levels' in column ? column.levels.length : 0);
  return (side, rows) => {
    const shares = new Float64Array(bins);
    for (const cell of pick(isNumeric(column) ? column.values[side] : column.codes[side], rows))
      shares[Number.isNaN(cell) ? 0 : 1 + (cuts ? countBelow(cuts, cell) : cell)] += 1 / rows.length;
    if (cuts) for (let bin = 1; bin < bins; bin++) shares[bin] += shares[bin - 1];
    return shares;
  };
}

function squaredDistance(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let bin = 0; bin < a.length; bin++) total += (a[bin] - b[bin]) ** 2;
  return total;
}

/** `periods` hold training rows. The result gives the one for any test rows. */
export function likestPeriod(
  column: DataColumn,
  periods: Uint32Array[],
): (testRows: Uint32Array) => Uint32Array {
  const profileOf = profiler(column);
  const profiles = periods.map((rows) => profileOf('train', rows));
  return (testRows) => {
    const own = profileOf('test', testRows);
    return periods[indexOfMinimum(profiles.map((profile) => squaredDistance(profile, own)))];
  };
}
