// One spelling for a key, whichever program wrote it.
import { parseDate } from '../../formats/dates';
import { nameKey } from '../../formats/names';
import { isMissing, parseNumber } from '../../formats/numbers';
import type { TextColumn } from './text-table';

const WHOLE = /^(0|[1-9]\d*)$/;
const UUID = /^\{?[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}\}?$/;
/** No cell holds it. */
const BETWEEN_PARTS = '\u001f';

export const lettersAndDigits = (text: string): string => text.replace(/[^\p{L}\p{N}]+/gu, '');

/** `Order ID`, `order_id` and `orderId` are one heading. */
export const headingKey = (name: string): string => lettersAndDigits(nameKey(name)) || name.replace(/^'/, '');

/** 007 and 7.0 are 7, a date is its moment, and letter case and a guard against formulas are dropped. */
export function normalKey(cell: string, way?: TextColumn['way']): string {
  if (WHOLE.test(cell)) return cell;
  const moment = way === 'mdy' || way === 'dmy' ? parseDate(cell, way) : NaN;
  if (Number.isFinite(moment)) return new Date(moment).toISOString();
  const text = cell
    .replace(/^'|^="(.*)"$/, '$1')
    .normalize('NFKC')
    .toLowerCase();
  // As text, since a double would lose the last digits of a long id.
  const digits = /^0*(\d+?)(?:\.0+)?$/.exec(text);
  if (digits) return digits[1];
  const value = way === 'point' || way === 'comma' ? parseNumber(text, way) : NaN;
  if (Number.isFinite(value)) return String(value);
  if (UUID.test(text)) return lettersAndDigits(text);
  return way !== undefined && isMissing(text) ? '' : text.replace(/\s+/g, ' ');
}

export const normalKeys = async ({ cells, way }: TextColumn): Promise<string[]> =>
  (await cells()).map((cell) => normalKey(cell, way));

/** Each row's parts as one key, which is empty where they all are. */
export function wholeKeys(parts: string[][]): string[] {
  if (parts.length === 1) return parts[0];
  return parts[0].map((_, row) =>
    parts.every((part) => part[row] === '') ? '' : parts.map((part) => part[row]).join(BETWEEN_PARTS),
  );
}

export const readKeys = async (columns: TextColumn[]): Promise<string[]> =>
  wholeKeys(await Promise.all(columns.map(normalKeys)));

/** A spreadsheet keeps 15 digits of a number, and may save only those that it shows. */
export const looksRounded = (cell: string): boolean => /^\d[.,]?\d*e\+\d\d$|^\d{15}0+$/i.test(cell);

/** Whether `copy` is `original`, but for its spelling or the digits that it leaves out. */
export function isCopyOf(
  copy: string,
  copyWay: TextColumn['way'],
  original: string,
  way: TextColumn['way'],
): boolean {
  if (copy === original) return true;
  const [own, theirs] = [normalKey(copy, copyWay), normalKey(original, way)];
  if (own === theirs) return true;
  if (way === 'mdy' || way === 'dmy') {
    const unit = own.endsWith('T00:00:00.000Z') ? 86_400_000 : 60_000;
    const moments = (['mdy', 'dmy'] as const).map((order) => parseDate(copy, order));
    return moments.some((moment) => Math.floor(Date.parse(theirs) / unit) === Math.floor(moment / unit));
  }
  const [value, exact] = [Number(own), Number(theirs)];
  if (Number.isNaN(value - exact)) return lettersAndDigits(own) === lettersAndDigits(theirs);
  const [, decimals = '', exponent = '0'] =
    /(?:\.(\d+))?(?:e([-+]?\d+))?$/i.exec(/e/i.test(copy) ? copy.replace(',', '.') : own) ?? [];
  const lastDigit = 10 ** (Number(exponent) - decimals.length);
  // A fraction may also have been through single precision.
  const precision = Number.isInteger(exact) ? 1e-14 : 1e-6;
  return Math.abs(value - exact) <= 0.501 * lastDigit + precision * Math.abs(exact);
}
