import { type CategoryColumn, type DataColumn, isNumeric, type NumberColumn } from '../core/table/dataset';
import type { SplitPoint } from '../protocol';

const MOST_LEVELS = 200;
const TEST_SHARES = [0.1, 0.2, 0.3, 0.5];

/** Values of a column's `test` side that would leave rows on both sides of a split. */
export function splitPoints(column: DataColumn, fileRows: number): SplitPoint[] {
  return (isNumeric(column) ? thresholds(column) : commonestLevels(column))
    .filter(({ rows }) => rows > 0 && rows < fileRows)
    .map((point) => ({ ...point, share: point.rows / fileRows }));
}

function commonestLevels({ levels, codes }: CategoryColumn): Omit<SplitPoint, 'share'>[] {
  const counts = new Uint32Array(levels.length);
  for (const code of codes.test) if (code >= 0) counts[code]++;
  return levels
    .map((value, code) => ({ value, rows: counts[code] }))
    .sort((a, b) => b.rows - a.rows)
    .slice(0, MOST_LEVELS);
}

function thresholds({ type, values }: NumberColumn): Omit<SplitPoint, 'share'>[] {
  const sorted = values.test.filter((value) => !Number.isNaN(value)).sort();
  if (sorted.length === 0) return [];
  const cuts = new Set(TEST_SHARES.map((share) => sorted[Math.floor((1 - share) * sorted.length)]));
  return [...cuts].map((cut) => ({
    value: type === 'date' ? new Date(cut).toISOString().replace(/(T00:00:00)?\.000Z$/, '') : String(cut),
    rows: sorted.length - sorted.indexOf(cut),
  }));
}
