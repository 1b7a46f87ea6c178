import { formatDate } from '../../format';
import type { Side } from '../../sides';
import type { DataColumn } from '../dataset';

/** A cell as it was read, with all its digits; empty where it is missing. `row` indexes the rows used. */
export function cellText(column: DataColumn, side: Side, row: number): string {
  if ('levels' in column) return column.codes[side][row] < 0 ? '' : column.levels[column.codes[side][row]];
  const value = column.values[side][row];
  if (Number.isNaN(value)) return '';
  return column.type === 'date' ? formatDate(value) : String(value);
}
