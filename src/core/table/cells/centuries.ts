// The century of years that are written with two digits.
import { formatDate, quoteColumn } from '../../format';
import type { ColumnCells, ValueCells } from '../../formats/column-builder';
import { LAST_SHORT_YEAR } from '../../formats/dates';
import { sharedFloat64, thinned } from '../../numeric/buffers';
import { cellOf, type Note, type Slot } from '../notes';

const DATES_JUDGED = 2000;
/** Dates from here on are far enough ahead to doubt. The core has no clock. */
const FAR_YEAR = 2045;

const hasShortYears = (cells: ColumnCells): cells is ValueCells => cells.tally.shortYear !== undefined;

function yearsOf(cells: ColumnCells): number[] {
  const known = 'values' in cells ? thinned(cells.values, DATES_JUDGED).filter(Number.isFinite) : [];
  return [...new Set(Array.from(known, (time) => new Date(time).getUTCFullYear()))].sort((a, b) => a - b);
}

/**
 * The last year that two digits stand for. A file that writes years in full puts them within 50 years of its own.
 * Else the century turns in the widest gap among the years, if that is over twice the gap at 2068.
 */
export function lastYearOf(columns: ColumnCells[]): number {
  if (!columns.some(hasShortYears)) return LAST_SHORT_YEAR;
  const full = columns.filter((cells) => !hasShortYears(cells)).flatMap(yearsOf);
  if (full.length > 0)
    return Math.min(LAST_SHORT_YEAR, Math.round((full[0] + full[full.length - 1]) / 2) + 50);
  const years = columns.flatMap(yearsOf).sort((a, b) => a - b);
  let [widest, last] = [2 * (years[0] + 100 - years[years.length - 1]), LAST_SHORT_YEAR];
  for (let i = 1; i < years.length; i++) {
    const gap = years[i] - years[i - 1];
    if (gap > widest) [widest, last] = [gap, years[i] - Math.ceil(gap / 2)];
  }
  return last;
}

/** Moves two-digit years after `lastYear` back by a century. */
export function withLastYear(cells: ColumnCells, lastYear: number): ColumnCells {
  if (!hasShortYears(cells) || lastYear >= LAST_SHORT_YEAR) return cells;
  const [values, end] = [sharedFloat64(cells.values.length), Date.UTC(lastYear + 1, 0)];
  cells.values.forEach((time, row) => {
    values[row] = time >= end ? new Date(time).setUTCFullYear(new Date(time).getUTCFullYear() - 100) : time;
  });
  return { ...cells, values };
}

/** `cells` are as they were parsed, before any year was moved. */
export function centuryNotes(slot: Slot, name: string, cells: ColumnCells, lastYear: number): Note[] {
  if (!hasShortYears(cells)) return [];
  const [end, far] = [Date.UTC(lastYear + 1, 0), Date.UTC(FAR_YEAR, 0)];
  const moved = cells.values.findIndex((time) => time >= end);
  const row = moved >= 0 ? moved : cells.values.findIndex((time) => time >= far);
  if (row < 0) return [];
  const how =
    moved >= 0
      ? `are read as ${lastYear - 99} to ${lastYear}, which fits its other dates`
      : `are read as dates far in the future, such as ${formatDate(cells.values[row])}`;
  const message = `The two-digit years in ${quoteColumn(name)} ${how}; if the century is wrong, save them with four digits.`;
  return [
    {
      code: 'two-digit-year',
      severity: moved >= 0 ? 'info' : 'warning',
      message,
      at: cellOf(slot, name, row),
    },
  ];
}
