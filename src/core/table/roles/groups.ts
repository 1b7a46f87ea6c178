// Rows that belong together: a patient, a shop, a site.
import { formatPercent, plural, quoteColumn } from '../../format';
import { type DraftFinding, hint } from '../../findings';
import { sharedInt32 } from '../../numeric/buffers';
import { type PerSide, perSide } from '../../sides';
import type { CategoryColumn, DataColumn, RowOrigins } from '../dataset';
import type { Folds } from '../folds/folds';
import type { JoinedColumn } from '../columns/join';
import { isGroupName, isIdName } from './identifiers';
import type { SpecialColumns } from './special-columns';

/** With fewer, holding one out leaves too little to fit and to average. */
export const FEWEST_UNITS = 3;
/** The test rows count as new, in their groups or dates, once this share of them is. */
export const MOSTLY_NEW = 0.5;
/** An id with more values than this, for each row, has only stray repeats. */
const MOST_GROUPS_PER_ROW = 0.8;

interface Grouping extends Folds {
  /** The share of the test rows whose group no training row has. */
  newShare: number;
}

const known = new WeakMap<object, Grouping>();

/** A row with no group is a group by itself. */
export function groupingOf(column: DataColumn): Grouping {
  const cells = 'values' in column ? column.values : column.codes;
  const cached = known.get(cells);
  if (cached) return cached;
  const { train, test } = cells;
  const gap = 'values' in column ? NaN : -1;
  const unitOfValue = new Map<number, number>();
  const unitOf = new Uint32Array(train.length);
  let units = 0;
  for (let i = 0; i < train.length; i++) {
    const isGap = Object.is(train[i], gap);
    const unit = isGap ? undefined : train[i] === train[i - 1] ? unitOf[i - 1] : unitOfValue.get(train[i]);
    unitOf[i] = unit ?? units++;
    if (unit === undefined && !isGap) unitOfValue.set(train[i], unitOf[i]);
  }
  let unseen = 0;
  for (let i = 0; i < test.length; i++) if (!unitOfValue.has(test[i])) unseen++;
  const grouping: Grouping = { by: 'group', unitOf, units, newShare: unseen / test.length };
  known.set(cells, grouping);
  return grouping;
}

/** The reader gives up on a column of very many texts, but a group needs them told apart. */
export function withEveryLevel(
  column: DataColumn,
  texts: PerSide<string[]>,
  origins: PerSide<RowOrigins>,
): CategoryColumn {
  const codeOf = new Map<string, number>();
  const encode = (text: string): number => {
    if (text !== '' && !codeOf.has(text)) codeOf.set(text, codeOf.size);
    return codeOf.get(text) ?? -1;
  };
  const codes = perSide((side) => {
    const own = sharedInt32(origins[side].fileRow.length);
    origins[side].fileRow.forEach((fileRow, row) => (own[row] = encode(texts[side][fileRow].trim())));
    return own;
  });
  return { ...column, type: 'text', levels: [...codeOf.keys()], codes };
}

/** Ascending whole numbers without a repeat: a plain id, found without the cost of counting its values. */
function risesThroughout(values: Float64Array): boolean {
  for (let i = 1; i < values.length; i++) if (!(values[i] > values[i - 1])) return false;
  return true;
}

/**
 * Whether an id-like column's values repeat. One that is of use as an input, such as `store_id` with the same
 * stores in both files, stays an input: folds by it would be newer than the test rows are.
 */
function looksLikeGroup(column: DataColumn, isLeftOut: boolean): boolean {
  if (column.type === 'date' || !(isIdName(column.name) || isGroupName(column.name))) return false;
  if ('values' in column) {
    const { train } = column.values;
    if (risesThroughout(train) || train.some((value) => value % 1 > 0)) return false;
  }
  const { unitOf, units, newShare } = groupingOf(column);
  const repeats = units >= FEWEST_UNITS && units <= MOST_GROUPS_PER_ROW * unitOf.length;
  return repeats && (isLeftOut || newShare >= MOSTLY_NEW);
}

/** The position of the id-like column that groups the rows; one with new groups in the test rows comes first. */
export function findGroup(
  columns: DataColumn[],
  joined: JoinedColumn[],
  special: SpecialColumns,
): number | undefined {
  const inputs = columns.filter(({ role }) => role === 'input').length;
  const candidates = [...columns.keys()].filter((j) => {
    const [{ role, present }, own] = [columns[j], joined[j]];
    const isChosen = special.ignored.has(own) || special.included.has(own) || own === special.time;
    const isFree = role === 'ignored' || (role === 'input' && inputs > 1);
    return (
      isFree && !isChosen && present.train && present.test && looksLikeGroup(columns[j], role === 'ignored')
    );
  });
  // Of nested groups, such as visits within patients, the larger ones hold the smaller.
  const rank = (j: number): number[] => [
    Number(groupingOf(columns[j]).newShare < MOSTLY_NEW),
    groupingOf(columns[j]).units,
  ];
  return candidates.sort((a, b) => rank(a)[0] - rank(b)[0] || rank(a)[1] - rank(b)[1]).at(0);
}

export function groupRemark(column: DataColumn): DraftFinding<never> {
  const { units, newShare } = groupingOf(column);
  const folds = newShare >= MOSTLY_NEW ? ', so whole groups are held out together' : '';
  const message = `${quoteColumn(column.name)} puts the training rows in ${plural(units, 'group')} and is not used as an input; ${formatPercent(newShare)} of the test rows are in new groups${folds}. You can turn this off.`;
  return {
    code: 'grouped-rows',
    hints: [hint('group', null)],
    severity: 'info',
    message,
    columns: [column.name],
    fix: { title: 'Do not group the rows', options: { group: null } },
  };
}
