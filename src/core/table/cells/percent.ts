// 12% is read as 12 from text, but a sheet stores it as 0.12. A column must keep to one of these scales.
import type { ColumnCells } from '../../formats/column-builder';
import { sharedFloat64 } from '../../numeric/buffers';
import type { Slot } from '../notes';

/** The value that 100% has in these cells; undefined if they are not shown as percentages. */
export function fullPercent({ table, index }: Slot, cells?: ColumnCells): number | undefined {
  if (cells?.tally.percent) return 100;
  return table.head.displays?.[index]?.isPercent ? 1 : undefined;
}

/** The cells on the scale where 100% is `wanted`. */
export function withFullPercent<Cells extends ColumnCells>(slot: Slot, cells: Cells, wanted?: number): Cells {
  const own = fullPercent(slot, cells);
  if (!own || !wanted || own === wanted || !('values' in cells)) return cells;
  const values = sharedFloat64(cells.values.length);
  cells.values.forEach((value, row) => (values[row] = Number(((value * wanted) / own).toPrecision(15))));
  const percent = wanted === 100 ? { count: values.length, first: [] } : undefined;
  return { ...cells, values, tally: { ...cells.tally, percent } };
}
