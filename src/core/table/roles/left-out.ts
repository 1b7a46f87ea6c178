import { type DraftFinding, hint } from '../../findings';
import { formatCount, quoteColumn } from '../../format';
import { LIMITS } from '../../formats/limits';
import type { CategoryColumn, DataColumn, NumberColumn } from '../dataset';
import type { JoinedColumn } from '../columns/join';
import { isUnnamed, slotsOf } from '../columns/pairs';
import * as labels from './identifiers';

export interface Exclusion extends Pick<DraftFinding, 'code' | 'severity'> {
  /** A short phrase for the column's report. */
  reason: string;
  /** Completes "`name` is left out: ". */
  why: string;
  /** No option puts the column back. */
  isFinal?: boolean;
}

/** Two of the reasons for which no option puts a column back. */
export const IN_ONE_FILE = 'in one file only';
export const EMPTY = 'empty';

const info = { severity: 'info' } as const;
export const ROW_NUMBER: Exclusion = {
  code: 'row-number',
  ...info,
  reason: 'row number',
  why: 'it numbers the rows',
};
export const ID: Exclusion = { code: 'id-column', ...info, reason: 'id', why: 'it identifies the rows' };
export const TIMESTAMP: Exclusion = {
  code: 'timestamp-column',
  ...info,
  reason: 'timestamp',
  why: 'it orders the rows in time',
};
export const TEXT: Exclusion = {
  code: 'text-column',
  ...info,
  reason: 'free text',
  why: 'it is free text, with values that seldom recur',
};
export const SPLIT: Exclusion = {
  code: 'split-column',
  ...info,
  reason: 'used to split',
  why: 'the split by it separates the two sides',
};
const CONSTANT: Exclusion = {
  code: 'constant-column',
  ...info,
  reason: 'constant',
  why: 'it is the same in every row',
  isFinal: true,
};

const vectorsOf = (column: DataColumn): Record<'train' | 'test', Float64Array | Int32Array> =>
  'values' in column ? column.values : column.codes;

function holdsOnly(vector: Float64Array | Int32Array, value: number): boolean {
  for (let i = 0; i < vector.length; i++)
    if (vector[i] !== value && !Object.is(vector[i], value)) return false;
  return true;
}

/** Why the column cannot be an input, whatever the user asks. */
export function unusable(column: DataColumn, joined: JoinedColumn): Exclusion | undefined {
  const final = { severity: 'warning', isFinal: true } as const;
  if (!column.present.train || !column.present.test) {
    const why = `only ${slotsOf(joined)[0].table.name} has it`;
    return { code: 'column-in-one-file', ...final, reason: IN_ONE_FILE, why };
  }
  if (joined.hasTooManyLevels) {
    return { ...TEXT, why: `it has over ${formatCount(LIMITS.levels)} different values`, isFinal: true };
  }
  const { train, test } = vectorsOf(column);
  const gap = 'values' in column ? NaN : -1;
  if (holdsOnly(train, gap)) {
    const severity = holdsOnly(test, gap) ? 'info' : 'warning';
    return {
      code: 'empty-column',
      ...final,
      severity,
      reason: EMPTY,
      why: 'no training row has a value in it',
    };
  }
  return holdsOnly(train, train[0]) && holdsOnly(test, train[0]) ? CONSTANT : undefined;
}

/** `inFile` is the column over all rows of the training file, before any split. */
function numberLabel(column: NumberColumn, inFile: Float64Array): Exclusion | undefined {
  const { name, values } = column;
  if (column.type === 'date') {
    return labels.ordersRows(inFile) || labels.separatesSides(values) ? TIMESTAMP : undefined;
  }
  if ((labels.isTimeName(name) || labels.areUnixTimes(inFile)) && labels.ordersRows(inFile)) return TIMESTAMP;
  const isNamedSo = labels.isCounterName(name);
  // The hour of the day counts up too, but comes round again.
  if (labels.countsRows(inFile) && (isNamedSo || labels.areDistinctWholes(inFile, 0.9))) return ROW_NUMBER;
  if (labels.isIdName(name) && labels.areDistinctWholes(inFile, /^id$/i.test(name) ? 0.05 : 0.5)) return ID;
  if (isNamedSo && inFile.length >= 50 && labels.areDistinctWholes(inFile, 1)) return ID;
  return labels.numberAllRows(values) ? ROW_NUMBER : undefined;
}

function textLabel(column: CategoryColumn): Exclusion | undefined {
  const { filled, distinct, alone } = labels.levelSpread(column);
  if (labels.isIdName(column.name) && distinct >= Math.max(5, filled / 2)) return ID;
  const seldomRecurs = alone > filled / 2 && (alone >= 20 || (alone >= 8 && alone === filled));
  return seldomRecurs ? TEXT : undefined;
}

/** Why the column looks like a label of the rows, which would separate the files by itself. */
export function rowLabel(column: DataColumn, joined: JoinedColumn, isTime: boolean): Exclusion | undefined {
  const { data, train, givenType } = joined;
  if (isTime) return TIMESTAMP;
  if (givenType === 'category') return undefined;
  const found = 'values' in column && 'values' in data ? numberLabel(column, data.values.train) : undefined;
  if (found) return found;
  const isIndex = train !== undefined && isUnnamed(train);
  if ('values' in data)
    return isIndex && labels.areDistinctWholes(data.values.train, 0.3) ? ROW_NUMBER : undefined;
  const label = textLabel(data);
  return label && isIndex ? ID : label;
}

export function exclusionRemark(
  { code, severity, why, isFinal }: Exclusion,
  name: string,
  included: string[],
): DraftFinding<never> {
  const message = `${quoteColumn(name)} is left out: ${why}.`;
  if (isFinal) return { code, severity, message };
  const fix = { title: `Put ${name} back`, options: { include: [...included, name] } };
  return {
    code,
    severity,
    message: `${message} You can put it back.`,
    fix,
    hints: [hint('include', [name])],
  };
}
