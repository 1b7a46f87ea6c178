// What training holds of one column, and which of its rows would lie outside that if they were held out.
import { indicesWhere } from '../../numeric/buffers';
import { totalsOf } from '../columns/column-kernels';

/** The rows above every value of the other units: those of the unit with the largest. `sign` -1 looks below. */
function beyondOtherUnits(
  values: Float64Array,
  unitOf: Uint32Array,
  extreme: number,
  sign: number,
): number[] {
  const unit = unitOf[values.indexOf(extreme)];
  let others = -Infinity;
  for (let i = 0; i < values.length; i++)
    if (unitOf[i] !== unit && sign * values[i] > others) others = sign * values[i];
  return [...indicesWhere(values.length, (i) => sign * values[i] > others)];
}

export function trainingRange(
  values: Float64Array,
  unitOf: Uint32Array | null,
): { min: number; max: number; gaps: number; loneRows: number[] } {
  const { count, min, max } = totalsOf(values, 0);
  const gaps = values.length - count;
  const loneRows = [min, max].flatMap((extreme, end) => {
    if (unitOf) return beyondOtherUnits(values, unitOf, extreme, end === 0 ? -1 : 1);
    const first = values.indexOf(extreme);
    return first < 0 || values.includes(extreme, first + 1) ? [] : first;
  });
  if (gaps === 1) loneRows.push(values.findIndex(Number.isNaN));
  return { min, max, gaps, loneRows };
}

/** The rows whose level, or gap, stands in their own unit alone. */
export function inOneUnit(codes: Int32Array, levels: number, unitOf: Uint32Array): Uint32Array {
  const [none, several] = [-1, -2];
  const owners = new Int32Array(levels + 1).fill(none);
  for (let i = 0; i < codes.length; i++) {
    const owner = owners[codes[i] + 1];
    owners[codes[i] + 1] = owner === none || owner === unitOf[i] ? unitOf[i] : several;
  }
  return indicesWhere(codes.length, (i) => owners[codes[i] + 1] !== several);
}
