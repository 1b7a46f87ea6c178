// Numbers and dates that look like codes for a missing value. It is a guess, so they are only reported.
import { type DraftFinding, hint } from '../../findings';
import { formatDate, plural, quoteColumn } from '../../format';
import { hasMoreValuesThan, FEW_VALUES } from '../../formats/column-types';
import { concatenate, thinned } from '../../numeric/buffers';
import { SIDES } from '../../sides';
import { isNumeric, type DataColumn, type NumberColumn } from '../dataset';

/** Of an input, on each side. The target is searched whole, since one code there spoils every error. */
const ROWS_SEARCHED = 4096;
const MOST_CODES = 3;
/** A code stands this many times as far from the other values as those spread. */
const NUMBER_GAP = 1;
/** Runs of nines or eights, as surveys and instruments write them, and the ends of machine types. */
const NUMBER_CODE =
  /^(-?(9{2,}[5-8]?(\.(9+|25))?|8{3,}|7{3,}|3276[78]|214748364[78])|65535|4294967295|-[19]|-?1e\+30|-?3\.4028\d*e\+38|9\.9692\d*e\+36|10{20})$/;
/** The ends of the calendars of databases, spreadsheets and pandas, and their zeros. */
const DATE_CODE =
  /^(\d?9{3}-|0001-|1753-01-01|1899-12-3[01]|1900-01-01|1970-01-01|2099-12-31|2262-04-11|[3-9]000-)/;
/** -1 and -9 can be measurements, so they must be this many times as common as a typical value. */
const SPIKE = 3;

const spell = (value: number, { type }: NumberColumn): string =>
  type === 'date' ? formatDate(value) : String(value);

function extremes(values: Float64Array, skipped: number[]): [low: number, high: number] {
  let [low, high] = [Infinity, -Infinity];
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if ((value < low || value > high) && !skipped.includes(value)) {
      low = Math.min(low, value);
      high = Math.max(high, value);
    }
  }
  return [low, high];
}

function standsApart(
  code: number,
  values: Float64Array,
  [low, high]: [number, number],
  isDate: boolean,
): boolean {
  const gap = Math.max(low - code, code - high);
  if (low < high && gap > NUMBER_GAP * (high - low) && (code !== -1 || low >= 0)) return true;
  // A negative code among amounts need not be far off.
  if (isDate || code > 0 || low < 0 || !hasMoreValuesThan(values, FEW_VALUES)) return false;
  const some = thinned(values, ROWS_SEARCHED);
  const count = some.filter((value) => value === code).length;
  const zeros = some.filter((value) => value === 0).length;
  return code < -9 || (count > zeros && count >= SPIKE * Math.max(1, some.length / new Set(some).size));
}

/** Peels code-like values off both ends, and keeps those that stand apart from the rest. */
function codesIn(column: NumberColumn): number[] {
  const { train, test } = column.values;
  const values =
    column.role === 'target'
      ? train
      : concatenate(thinned(train, ROWS_SEARCHED), thinned(test, ROWS_SEARCHED));
  const pattern = column.type === 'date' ? DATE_CODE : NUMBER_CODE;
  const peeled: number[] = [];
  for (;;) {
    const range = extremes(values, peeled);
    const next =
      peeled.length < MOST_CODES
        ? range.find((end) => Number.isFinite(end) && pattern.test(spell(end, column)))
        : undefined;
    if (next === undefined)
      return peeled.filter((code) => standsApart(code, values, range, column.type === 'date'));
    peeled.push(next);
  }
}

export function missingCodeFindings(columns: DataColumn[], missing: string[]): DraftFinding[] {
  const used = columns.filter(isNumeric).filter(({ role }) => role !== 'ignored' && role !== 'group');
  return used.flatMap((column) =>
    codesIn(column).map((code): DraftFinding => {
      const { name, values } = column;
      const [text, side] = [spell(code, column), values.train.includes(code) ? 'train' : 'test'] as const;
      const count = SIDES.reduce(
        (total, each) => total + values[each].filter((value) => value === code).length,
        0,
      );
      return {
        code: 'missing-code',
        severity: 'warning',
        message: `${text} in ${quoteColumn(name)} (${plural(count, 'cell')}) stands apart from the other values, like a placeholder for a missing value, but is used as a ${column.type}; you can count it as missing.`,
        hints: [hint('missing', [`${name}=${text}`])],
        at: { side, row: values[side].indexOf(code), column: name },
        fix: {
          title: `Count ${text} in "${name}" as missing`,
          options: { missing: [...missing, `${name}=${text}`] },
        },
      };
    }),
  );
}
