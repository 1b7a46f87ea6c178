import type { PerSide } from '../sides';
import { type DataColumn, isNumeric } from '../table/dataset';
import { categoryFeatures } from './category-features';
import type { Feature } from './feature';
import { numberFeatures } from './number-features';

/** Standardised numbers, missing flags and levels, in the order of the names so that column order never matters. */
export function fitEncoding(inputs: DataColumn[], rows: PerSide<Uint32Array>): Feature[] {
  const sorted = inputs.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  const categories = categoryFeatures(
    sorted.flatMap((column) => (isNumeric(column) ? [] : [column])),
    rows,
  );
  return sorted.flatMap((column) =>
    isNumeric(column) ? numberFeatures(column, rows) : (categories.get(column) ?? []),
  );
}
