// Cuts the test rows into consecutive windows along a date or an order column.
import { formatDate, formatResolved } from '../../format';

interface Window {
  label: string;
  /** It holds the times from here to the next window's start. */
  start: number;
}

interface CalendarUnit {
  /** Counts units from some origin. */
  indexOf: (ms: number) => number;
  startOf: (index: number) => number;
  label: (start: number) => string;
}

const MINUTE_MS = 60_000;
const DAY_MS = 1440 * MINUTE_MS;
const FIRST_MONDAY_MS = 4 * DAY_MS;

const fixedUnit = (length: number, prefix = '', origin = 0): CalendarUnit => ({
  indexOf: (ms) => Math.floor((ms - origin) / length),
  startOf: (index) => origin + index * length,
  label: (start) => prefix + formatDate(start),
});

const monthsUnit = (months: number, label: (year: number, month: number) => string): CalendarUnit => ({
  indexOf: (ms) => Math.floor((12 * new Date(ms).getUTCFullYear() + new Date(ms).getUTCMonth()) / months),
  startOf: (index) => Date.UTC(2000, index * months - 12 * 2000),
  label: (start) => label(new Date(start).getUTCFullYear(), new Date(start).getUTCMonth()),
});

export const CALENDAR = {
  day: fixedUnit(DAY_MS),
  week: fixedUnit(7 * DAY_MS, 'week of ', FIRST_MONDAY_MS),
  month: monthsUnit(1, (year, month) => `${year}-${String(month + 1).padStart(2, '0')}`),
};

/** Shortest first. */
const CALENDAR_UNITS = [
  ...[1, 10, 60, 360].map((minutes) => fixedUnit(minutes * MINUTE_MS)),
  ...Object.values(CALENDAR),
  monthsUnit(3, (year, month) => `${year} Q${month / 3 + 1}`),
  monthsUnit(12, (year) => String(year)),
  monthsUnit(120, (year) => `${year}s`),
];

/** A window for each unit that holds a time; it stops once there are more than `most`. */
function windowsOf(unit: CalendarUnit, sorted: Float64Array, most: number): Window[] {
  const windows: Window[] = [];
  for (let i = 0, end = -Infinity; i < sorted.length && windows.length <= most; i++) {
    if (sorted[i] < end) continue;
    const index = unit.indexOf(sorted[i]);
    windows.push({ label: unit.label(unit.startOf(index)), start: unit.startOf(index) });
    end = unit.startOf(index + 1);
  }
  return windows;
}

/** The shortest calendar unit that fills at most `most` windows, if that makes more than one. */
function calendarUnit(sorted: Float64Array, most: number): CalendarUnit | null {
  const unit = CALENDAR_UNITS.find((one) => windowsOf(one, sorted, most).length <= most);
  return unit && windowsOf(unit, sorted, most).length > 1 ? unit : null;
}

/** One window for each value if they are few; else windows of like size that split no tie. */
function evenWindows(sorted: Float64Array, most: number, isDate: boolean): Window[] {
  const distinct = sorted.filter((value, i) => value !== sorted[i - 1]);
  const cuts = Array.from({ length: most }, (_, k) => sorted[Math.floor((k * sorted.length) / most)]);
  const starts = [...new Set(distinct.length <= most ? distinct : cuts)];
  const width = (sorted[sorted.length - 1] - sorted[0]) / starts.length;
  const show = (value: number): string => (isDate ? formatDate(value) : formatResolved(value, width));
  return starts.map((start, k) => {
    const last = distinct.findLast((value) => value < (starts[k + 1] ?? Infinity)) ?? start;
    return { label: last === start ? show(start) : `${show(start)} to ${show(last)}`, start };
  });
}

export interface Windows {
  windows: Window[];
  /** Numbers the stretches of time that are as long as a window, wherever they lie. */
  periodOf: (time: number) => number;
}

/** `sorted` holds the times, ascending. */
export function cutWindows(sorted: Float64Array, most: number, isDate: boolean): Windows {
  const unit = isDate ? calendarUnit(sorted, most) : null;
  if (unit) return { windows: windowsOf(unit, sorted, most), periodOf: unit.indexOf };
  const windows = evenWindows(sorted, most, isDate);
  const length = (windows[windows.length - 1].start - sorted[0]) / (windows.length - 1);
  return { windows, periodOf: (time) => Math.floor((time - sorted[0]) / length) };
}
