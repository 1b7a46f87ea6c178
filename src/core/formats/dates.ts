import { utcFormat, utcParse } from 'd3-time-format';
import type { FormatOverrides } from '../options';

export type DateOrder = NonNullable<FormatOverrides['dateOrder']>;

/** Two-digit years run from 1969 to 2068, as in POSIX. */
export const LAST_SHORT_YEAR = 2068;
const LONGEST_DATE = 80;
const MOST_REMEMBERED = 1 << 16;

/** As for strptime, in lower case and with a hyphen between the parts. */
const NAMED = '%d-%b-%Y %b-%d-%Y %Y-%b-%d %d-%b-%y %b-%d-%y %b-%Y';
const DAYS = `%Y-%m-%d ${NAMED} ${NAMED.replaceAll('%b', '%B')}`;
const ORDERED = { mdy: '%m-%d-%Y %m-%d-%y', dmy: '%d-%m-%Y %d-%m-%y' };
/** These look like codes too, so they must be padded and lie in the years 1900 to 2099. */
const TERSE = '%Y%m%d %Y %Y-%m %Y-m-%m %Y-q-%q q-%q-%Y %G-w-%V %G-w-%V-%u'.split(' ');

const OTHER_WORD = /\b(?!jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{2}/;

/** Hours ahead of UTC. No standard lists these names, so only those with one common meaning are known. */
const ZONES: Partial<Record<string, number>> = {
  ...{
    '': 0,
    z: 0,
    ut: 0,
    utc: 0,
    gmt: 0,
    wet: 0,
    west: 1,
    bst: 1,
    cet: 1,
    cest: 2,
    eet: 2,
    eest: 3,
    msk: 3,
  },
  ...{
    est: -5,
    edt: -4,
    cst: -6,
    cdt: -5,
    mst: -7,
    mdt: -6,
    pst: -8,
    pdt: -7,
    jst: 9,
    kst: 9,
    aest: 10,
    aedt: 11,
  },
};
const ZONE = /^([a-z]*)(?:([-+])(\d\d?):?(\d\d)?)?\s*(?:utc|\[[\w/+-]+\]|\([\w ]+\))?$/;
/** The day, the clock, the zone, and the year where it comes last, as from the Unix `date`. */
const WITH_CLOCK =
  /^(.+?)(?:[t:_]|,?\s+(?:at\s+)?)(\d\d?)[:.]([0-5]\d)(?:[:.]([0-6]\d(?:[.,]\d+)?))?(?:\s*([ap])\.?m\.?)?\s*?(.*?)( \d{4})?$/;
const COMPACT = /^(\d{8})[t _]?(\d\d):?(\d\d):?(\d\d)/;

/** A spreadsheet's count of days, which a date cell shows once it has lost its format. */
const SERIAL = /^[1-7]\d{4}(\.\d+)?$/;
const SERIAL_OF_1970 = 25_569;
/** Unix time since 1973 in milliseconds, as pandas writes dates in JSON, or since 2001 in seconds. */
const UNIX_TIME = /^(?:\d{12,13}|1\d{9})$/;

function hyphenated(day: string): string {
  const bare = day.replace(
    /^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\s+|(?<=\d)(st|nd|rd|th)\b|(?<=sep)t\b|[.日일]$/g,
    '',
  );
  return bare.replace(
    /[a-z]/.test(bare) ? /[-/.,\s]+|(?<=\d)(?=[a-z])|(?<=[a-z])(?=\d)/g : /[-/.年月년월] ?/g,
    '-',
  );
}

function findDay(day: string, order: DateOrder): number {
  const text = hyphenated(day);
  // Ids and levels such as order-17 are common, and trying every format on them is slow.
  if (OTHER_WORD.test(text)) return NaN;
  const padded = /^\d{4}-/.test(text) ? text.replace(/\b\d\b/g, '0$&') : text.replace(/\b\d-/g, '0$&');
  for (const format of [...`${ORDERED[order]} ${DAYS}`.split(' '), ...TERSE]) {
    const isTerse = TERSE.includes(format);
    // Beside an ISO week the library heeds only %w.
    const date = utcParse(format.replace('%u', '%w'))(text);
    // The library carries 30 February into March, so a date must give back its text.
    if (!date || utcFormat(format)(date).toLowerCase() !== (isTerse ? text : padded)) continue;
    if (isTerse ? /^(19|20)\d\d$/.test(String(date.getUTCFullYear())) : date.getUTCFullYear() >= 100)
      return date.getTime();
  }
  return NaN;
}

/** A column of times has few different days. */
const remembered = new Map<string, number>();

function parseDay(day: string, order: DateOrder): number {
  if (remembered.size === MOST_REMEMBERED) remembered.clear();
  let time = remembered.get(order + day);
  if (time === undefined) remembered.set(order + day, (time = findDay(day, order)));
  return time;
}

/** The minutes by which `+05:30` or `CET` is ahead of UTC, or NaN. */
export function zoneMinutes(zone: string): number {
  const [, name = '?', sign, hours = '0', minutes = '0']: (string | undefined)[] =
    ZONE.exec(zone.trim().toLowerCase()) ?? [];
  return 60 * (ZONES[name] ?? NaN) + (sign === '-' ? -1 : 1) * (60 * Number(hours) + Number(minutes));
}

/** The zone at the end of a date, as in `+09:00`; empty if it has none. */
export const zoneIn = (text: string): string => WITH_CLOCK.exec(text.toLowerCase())?.[6].trim() ?? '';

/** Whether the cell's meaning depends on the order of day and month. */
export const hasYearLast = (text: string): boolean => /^\d\d?[-/.] ?\d\d?[-/.]/.test(text);

/** For a cell that is a date. */
export function hasShortYear(text: string): boolean {
  const parts = WITH_CLOCK.exec(text.toLowerCase());
  return !parts?.at(-1) && !/\d{4}|^\d+$/.test(parts?.[1] ?? text);
}

/** Milliseconds since 1970 for a trimmed cell, or NaN. A time with no zone is taken as UTC. */
export function parseDate(text: string, order: DateOrder): number {
  // pandas writes a week as its first and last day.
  if (/^[\d-]{10}\/\d{4}-\d\d-\d\d$/.test(text)) return parseDay(text.slice(0, 10), order);
  if (text.length > LONGEST_DATE) return NaN;
  // 1.2.10 is more likely a version than a date.
  if (/^(\d\.\d\d?|\d\d\.\d)\.\d\d$/.test(text)) return NaN;
  if (UNIX_TIME.test(text)) return Number(text) * (text.length === 10 ? 1000 : 1);
  if (SERIAL.test(text)) return 1000 * Math.round((Number(text) - SERIAL_OF_1970) * 86_400);
  const parts: (string | undefined)[] | null = WITH_CLOCK.exec(
    text.toLowerCase().replace(COMPACT, '$1 $2:$3:$4'),
  );
  if (!parts) return parseDay(text.toLowerCase(), order);
  const [, day = '', hour, minute, second = '0', half, zone = '', year = ''] = parts;
  const seconds = Number(second.replace(',', '.'));
  if (Number(hour) > (half ? 12 : 24) || seconds >= 61) return NaN;
  const hours = half ? (Number(hour) % 12) + (half === 'p' ? 12 : 0) : Number(hour);
  const minutes = 60 * hours + Number(minute) - zoneMinutes(zone);
  return parseDay(day + year, order) + 60_000 * minutes + Math.round(1e6 * seconds) / 1000;
}
