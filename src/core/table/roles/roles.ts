import { InputError } from '../../runtime/errors';
import { hint } from '../../findings';
import { listWords, quoteColumn } from '../../format';
import type { DataColumn, NumberColumn } from '../dataset';
import type { JoinedFiles } from '../files';
import { findGroup, groupRemark } from './groups';
import type { JoinedColumn } from '../columns/join';
import {
  exclusionRemark,
  ID,
  ROW_NUMBER,
  rowLabel,
  SPLIT,
  TEXT,
  TIMESTAMP,
  unusable,
  type Exclusion,
} from './left-out';
import { headerOf, type Note } from '../notes';
import { isUnnamed, slotsOf } from '../columns/pairs';
import { isCounterName, isIdName, isPredictionName, ordersRows } from './identifiers';
import { withGapsMissing, type ChosenRows } from '../rows/rows';
import type { SpecialColumns } from './special-columns';

export interface Roles {
  columns: DataColumn[];
  time: NumberColumn | null;
  id: JoinedColumn | undefined;
  key: JoinedColumn[];
  notes: Note[];
}

interface Screening {
  /** What the column looks like, whether or not it is left out for that. */
  label?: Exclusion;
  exclusion?: Exclusion;
}

function screen(
  column: DataColumn,
  joined: JoinedColumn,
  special: SpecialColumns,
  splitColumn?: string,
): Screening {
  if (joined === special.target || joined === special.weight || special.predicted.has(joined)) return {};
  const obstacle = unusable(column, joined);
  const isKey = special.key.length === 1 && joined === special.key[0] && column.type !== 'date';
  const label =
    isKey || (joined.hasTooManyLevels && isIdName(column.name))
      ? ID
      : rowLabel(column, joined, joined === special.time);
  // An index that only one file has is no loss, so it is named for what it is.
  const isLoneIndex =
    (label === ID || label === ROW_NUMBER) && !(column.present.train && column.present.test);
  if (obstacle) return { label, exclusion: isLoneIndex ? { ...label, isFinal: true } : obstacle };
  if (joined.givenType === 'text' && !special.included.has(joined))
    return { label, exclusion: { ...TEXT, why: 'its type is text' } };
  if (special.included.has(joined)) return { label };
  return { label, exclusion: column.name === splitColumn ? SPLIT : label };
}

function withRole(
  column: DataColumn,
  joined: JoinedColumn,
  special: SpecialColumns,
  { label, exclusion }: Screening,
): DataColumn {
  if (joined === special.target)
    return { ...withGapsMissing(column, special.gapLikeClasses), role: 'target' };
  if (special.predicted.has(joined))
    return { ...withGapsMissing(column, special.gapLikeClasses), role: 'prediction' };
  if (joined === special.group) return { ...column, role: 'group' };
  if (joined === special.weight) return { ...column, role: 'weight' };
  const reason = special.ignored.has(joined) ? 'ignored on request' : exclusion?.reason;
  if (reason === undefined) return column;
  const isText = 'levels' in column && (label !== undefined || exclusion?.code === TEXT.code);
  const leftOut = { role: 'ignored', reason, canInclude: !exclusion?.isFinal } as const;
  return isText ? { ...column, type: 'text', ...leftOut } : { ...column, ...leftOut };
}

function notesOn(
  column: DataColumn,
  joined: JoinedColumn,
  special: SpecialColumns,
  { exclusion }: Screening,
): Note[] {
  const { name, role } = column;
  const at = headerOf(slotsOf(joined)[0], name);
  if (role === 'group') return special.group === joined ? [] : [{ ...groupRemark(column), at }];
  if (role === 'ignored') {
    if (!exclusion || special.ignored.has(joined)) return [];
    // Odd cells in a row number or a constant change nothing, but what made a column text does.
    const causes = joined.notes.filter((note) => note.code !== 'unreadable-cell' || column.type === 'date');
    return [
      {
        ...exclusionRemark(
          exclusion,
          name,
          [...special.included].map((each) => each.name),
        ),
        at,
      },
      ...causes,
    ];
  }
  if (
    role !== 'input' ||
    column.type !== 'number' ||
    special.included.has(joined) ||
    !isPredictionName(name)
  ) {
    return joined.notes;
  }
  const message = `${quoteColumn(name)} is used as an input, but is named like a model's output: you can judge that model by it or leave it out.`;
  const hints = [hint('prediction', name), hint('ignore', [name])];
  return [
    { code: 'prediction-like-input', severity: 'warning', message, columns: [name], hints, at },
    ...joined.notes,
  ];
}

function noInputs(files: JoinedFiles, columns: DataColumn[]): InputError {
  const file = files.train.table.name;
  const uses = columns.map(({ name, role, reason }) => `${quoteColumn(name)} (${reason ?? role})`);
  const remedy =
    columns.length === 1
      ? 'it was read as one column, so set the separator if it has more'
      : 'you can put a column back';
  return new InputError(
    `${file} has no column left to use as an input, only ${listWords(uses, 6)}; ${remedy}.`,
    { file, hints: [hint(columns.length === 1 ? 'separator' : 'include')] },
  );
}

/** Gives every column its role, and says why any is left out. */
export function assignRoles(files: JoinedFiles, chosen: ChosenRows, special: SpecialColumns): Roles {
  const joined = files.columns;
  const screenings = chosen.columns.map((column, j) =>
    screen(column, joined[j], special, chosen.splitColumn),
  );
  const assign = (): DataColumn[] =>
    chosen.columns.map((column, j) => withRole(column, joined[j], special, screenings[j]));
  const lacksInputs = (columns: DataColumn[]): boolean => !columns.some((column) => column.role === 'input');
  if (lacksInputs(assign())) {
    // With nothing else to go on, x = 1, 2, 3, a date or the column of the split is what the user is studying.
    screenings.forEach((screening, j) => {
      const isStudied = [ROW_NUMBER, TIMESTAMP, SPLIT].some((each) => each === screening.exclusion);
      if (isStudied && 'values' in joined[j].data && !isCounterName(joined[j].name))
        screening.exclusion = undefined;
    });
  }
  const columns = assign();
  if (lacksInputs(columns)) throw noInputs(files, columns);
  const found = special.group === undefined ? findGroup(columns, joined, special) : undefined;
  if (found !== undefined) columns[found] = { ...chosen.columns[found], role: 'group' };
  const isOrderingDate = (column: DataColumn): boolean =>
    column.type === 'date' &&
    column.role !== 'target' &&
    column.present.test &&
    ordersRows(column.values.train);
  const time = special.time ? columns[joined.indexOf(special.time)] : columns.find(isOrderingDate);
  const labelled = (label: Exclusion): JoinedColumn[] =>
    joined.filter((_, j) => screenings[j].label === label);
  const ids = [...labelled(ID), ...labelled(ROW_NUMBER)];
  const id =
    special.key.length === 1 ? special.key[0] : (ids.find(({ name }) => isIdName(name)) ?? ids.at(0));
  // A nameless index is made anew whenever the rows are sorted or cut.
  const ownKey = id && !slotsOf(id).some(isUnnamed) ? [id] : [];
  return {
    columns,
    time: time && 'values' in time ? time : null,
    id,
    key: special.key.length > 0 ? special.key : ownKey,
    notes: columns.flatMap((column, j) => notesOn(column, joined[j], special, screenings[j])),
  };
}
