// Words for the test rows that training does not support.
import { type DataColumn, isNumeric } from '../../table/dataset';
import { type DraftFinding, FINDINGS_PER_CODE } from '../../findings';
import { formatCount, formatDate, formatNumber, formatResolved, plural, quoteColumn } from '../../format';
import { levelLabel } from '../columns/compare-levels';
import type { Outside } from './outside';

const REST_OF_KIND = {
  'outside-training': [
    'cell lies',
    'cells lie',
    'outside the training range, none farther than those marked',
  ],
  'unseen-category': ['level is', 'levels are', 'absent from the training rows'],
  'unseen-missing': ['column has', 'columns have', 'gaps only in the test rows'],
  'sparse-training': ['row lies', 'rows lie', 'where training rows are very sparse'],
};

type Kind = keyof typeof REST_OF_KIND;

/** Why one test row is unsupported. */
export interface Complaint {
  kind: Kind;
  row: number;
  column?: string;
  /** In widths of the training range; what has no such measure is ranked by a stand-in. */
  distance: number;
  /** A phrase, without the column's name. */
  note: string;
  /** Test rows with the very same fault, this one included. */
  rows: number;
  /** The first few of those, where there may be several. */
  firstRows?: number[];
  /** An unseen gap or level in a column of no importance: the row stays supported. */
  harmless?: boolean;
}

/** Something that training never holds ranks with a value this far past its range. */
const UNSEEN_DISTANCE = 0.5;
/** Chance seldom takes a value this far, so it is a warning even where the count raises no alarm. */
const STRIKING_DISTANCE = 1;

function describeValue(value: number, { min, max }: Outside, isDate: boolean): string {
  if (min > max) return 'has a value, though it is empty in every training row';
  const gap = Math.max(min - value, value - max);
  const show = (shown: number): string =>
    isDate ? formatDate(shown) : formatResolved(shown, Math.min(gap, max - min || gap));
  if (min === max) return `is ${show(value)}, but always ${show(min)} in training`;
  return `is ${show(value)}, ${value < min ? 'below' : 'above'} the training range of ${show(min)} to ${show(max)}`;
}

export function complaintsOn(column: DataColumn, outside: Outside, harmless: boolean): Complaint[] {
  const novel = outside.unseenValues.map(({ code, firstRows, count }): Complaint => {
    const place = {
      row: firstRows[0],
      firstRows,
      harmless,
      column: column.name,
      distance: UNSEEN_DISTANCE,
      rows: count,
    };
    return code < 0 || isNumeric(column)
      ? { ...place, kind: 'unseen-missing', note: 'is missing, which it never is in training' }
      : {
          ...place,
          kind: 'unseen-category',
          note: `is "${levelLabel(column.levels[code])}", a level that training lacks`,
        };
  });
  if (!isNumeric(column)) return novel;
  const far = outside.farthest.map(({ row, distance }): Complaint => {
    const note = describeValue(column.values.test[row], outside, column.type === 'date');
    return { kind: 'outside-training', row, column: column.name, distance, note, rows: 1 };
  });
  return [...far, ...novel];
}

/** `excess` is the row's weight over the limit, above 1. */
export function sparseComplaint(row: number, weight: number, excess: number): Complaint {
  const note = `lies where training rows are very sparse (importance weight ${formatNumber(weight)})`;
  return { kind: 'sparse-training', row, distance: UNSEEN_DISTANCE * (1 - 1 / excess), note, rows: 1 };
}

export function sentenceOf({ column, note, rows }: Complaint): string {
  const others = rows > 1 ? ` (${plural(rows, 'test row')} in all)` : '';
  return `${column === undefined ? 'This row' : quoteColumn(column)} ${note}${others}.`;
}

/** `complaints` come farthest first; `unlisted` counts those of a kind that were too near to be among them. */
export function supportFindings(
  complaints: Complaint[],
  unlisted: Partial<Record<Kind, number>>,
  alarm: boolean,
): DraftFinding[] {
  return (Object.keys(REST_OF_KIND) as Kind[]).flatMap((code) => {
    const ofKind = complaints.filter(({ kind }) => kind === code);
    const total = ofKind.length + (unlisted[code] ?? 0);
    const shown = ofKind.slice(0, total > FINDINGS_PER_CODE ? FINDINGS_PER_CODE - 1 : total);
    const findings = shown.map((complaint): DraftFinding => {
      const { row, column, distance, harmless } = complaint;
      const serious = !harmless && (alarm || distance >= STRIKING_DISTANCE || code === 'unseen-category');
      const at = { side: 'test' as const, row, column };
      return { code, severity: serious ? 'warning' : 'info', message: sentenceOf(complaint), at };
    });
    const rest = total - shown.length;
    if (rest === 0) return findings;
    const [one, many, where] = REST_OF_KIND[code];
    const message = `${formatCount(rest)} more ${rest === 1 ? one : many} ${where}.`;
    return [...findings, { code, severity: 'info', message, at: { side: 'test' } }];
  });
}
