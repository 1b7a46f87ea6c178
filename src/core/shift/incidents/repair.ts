// The test inputs as they would be without a fault, and the rows that it concerns.
import { type DataColumn, isNumeric } from '../../table/dataset';
import { indicesBetween, indicesWhere, pick, sharedFloat64, sharedInt32 } from '../../numeric/buffers';
import { seededRandom } from '../../numeric/random';
import { drawValues, fitColumnModel, predictColumn } from './column-model';
import { restorer } from './conversions';
import { gainOf } from './default-value';
import type { InputFault } from './faults';
import { type Cells, cellsOf, inTermsOf, type TrainingProfile } from './profile';

export interface Repair {
  /** In the order of the profile's inputs. A column that the fault leaves alone is the same object. */
  columns: DataColumn[];
  /** Test rows, ascending. */
  rows: Uint32Array;
}

const BLOCK_ROWS = 65_536;
/** A drawn value that is the default again is drawn anew, this many times at most. */
const REDRAWS = 3;

const testRowsOf = (column: DataColumn): number =>
  (isNumeric(column) ? column.values : column.codes).test.length;

function withTestCells(column: DataColumn, cells: Cells): DataColumn {
  if (isNumeric(column)) {
    const test = sharedFloat64(cells.values.length);
    test.set(cells.values);
    return { ...column, values: { ...column.values, test } };
  }
  const levels = [...new Set([...column.levels, ...(cells.levels ?? [])])];
  const test = sharedInt32(cells.values.length);
  inTermsOf({ levels }, cells).forEach((code, row) => (test[row] = Number.isNaN(code) ? -1 : code));
  return { ...column, levels, codes: { ...column.codes, test } };
}

/**
 * A value for each of the rows, drawn from what the other inputs say of it. A mean over the rows then takes in that
 * the values are unknown, which their best guess would not.
 */
function imputed(
  profile: TrainingProfile,
  columns: DataColumn[],
  place: number,
  rows: Uint32Array,
  not: number,
): Float64Array {
  const input = profile.inputs[place];
  const model = fitColumnModel(profile, input);
  const random = seededRandom(profile.seed, 'imputation');
  const values = new Float64Array(rows.length);
  for (let start = 0; start < rows.length; start += BLOCK_ROWS) {
    const block = rows.subarray(start, start + BLOCK_ROWS);
    const cells = (j: number): Float64Array =>
      inTermsOf(profile.inputs[j], cellsOf(columns[j], 'test', block));
    const predicted = predictColumn(model, cells, block.length);
    let drawn = drawValues(model, input.values, predicted, random);
    for (let k = 0; k < REDRAWS && drawn.includes(not); k++) {
      const again = drawValues(model, input.values, predicted, random);
      drawn = drawn.map((value, i) => (value === not ? again[i] : value));
    }
    values.set(drawn, start);
  }
  return values;
}

/** `columns` follow the profile's inputs. */
export function repair(profile: TrainingProfile, columns: DataColumn[], fault: InputFault): Repair {
  const { places } = fault;
  const all = indicesBetween(0, testRowsOf(columns[0]));
  if (fault.kind === 'swap') {
    const moved = (column: DataColumn, k: number): DataColumn =>
      withTestCells(column, cellsOf(columns[places[(k + 1) % places.length]], 'test', all));
    return {
      columns: columns.map((own, j) => (places.includes(j) ? moved(own, places.indexOf(j)) : own)),
      rows: all,
    };
  }
  const [place] = places;
  const input = profile.inputs[place];
  const given = cellsOf(columns[place], 'test', all);
  const values = inTermsOf(input, given).slice();
  const rows = indicesWhere(all.length, (row) => {
    if (fault.kind === 'default') return values[row] === fault.value;
    if (fault.kind === 'unit' && fault.outside)
      return values[row] < fault.outside[0] || values[row] > fault.outside[1];
    return !Number.isNaN(values[row]);
  });
  // Some of the rows hold a default by right, and which is not known.
  const random = seededRandom(profile.seed, 'defaulted rows');
  const changed = fault.kind === 'default' ? rows.filter(() => random() < gainOf(fault) / fault.share) : rows;
  const restored =
    fault.kind === 'unit'
      ? pick(values, rows).map(restorer(fault, input.sorted))
      : imputed(profile, columns, place, changed, fault.kind === 'default' ? fault.value : NaN);
  inTermsOf(given, { values: restored, levels: input.levels }).forEach(
    (value, k) => (given.values[changed[k]] = value),
  );
  return { columns: columns.with(place, withTestCells(columns[place], given)), rows };
}
