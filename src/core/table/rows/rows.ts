import { hint } from '../../findings';
import { InputError } from '../../runtime/errors';
import { listColumns, plural, quoteColumn } from '../../format';
import { indicesWhere, sharedFloat64, sharedInt32 } from '../../numeric/buffers';
import { perSide, type PerSide, type Side } from '../../sides';
import { isMissing } from '../../formats/numbers';
import { quoteCell } from '../../formats/wording';
import type { DataColumn, RowOrigins } from '../dataset';
import type { JoinedFiles } from '../files';
import type { JoinedColumn } from '../columns/join';
import { recode } from '../cells/levels';
import { cellOf, headerOf, type Note } from '../notes';
import { parseSplit } from './split';

/** The rows used on each side, and every column over them. */
export interface ChosenRows {
  /** Among the rows of the side's table; null for all of them. */
  rows: PerSide<Uint32Array | null>;
  origins: PerSide<RowOrigins>;
  columns: DataColumn[];
  /** Training rows left out for want of a target or prediction. */
  incomplete: number;
  splitColumn?: string;
  notes: Note[];
}

/** A column without which a training row is of no use. */
export interface Requirement {
  column: JoinedColumn;
  role: 'target' | 'prediction';
  /** Classes that are spelt like a gap. */
  kept: string[];
}

/** In a target, NA and the like are gaps rather than classes. None may well be a class. */
export function withGapsMissing(column: DataColumn, kept: string[] = []): DataColumn {
  if (!('levels' in column)) return column;
  const levels: string[] = [];
  const newCodes = column.levels.map((level) =>
    isMissing(level) && !/^(none|-)$/i.test(level) && !kept.includes(level) ? -1 : levels.push(level) - 1,
  );
  return { ...column, levels, codes: perSide((side) => recode(column.codes[side], newCodes)) };
}

function gapTest({ column: { data }, kept }: Requirement): (row: number) => boolean {
  const column = withGapsMissing(data, kept);
  return 'values' in column
    ? (row) => Number.isNaN(column.values.train[row])
    : (row) => column.codes.train[row] < 0;
}

export function hasGaps({ column, kept }: Requirement): boolean {
  const data = withGapsMissing(column.data, kept);
  return 'values' in data ? data.values.train.includes(NaN) : data.codes.train.includes(-1);
}

/** A run of rows is a view of the same memory; any other choice is a copy. */
function take<V extends Float64Array | Int32Array | Uint32Array>(
  from: V,
  rows: Uint32Array | null,
  allocate: (length: number) => V,
): V {
  if (!rows) return from;
  if (rows[rows.length - 1] - rows[0] === rows.length - 1)
    return from.subarray(rows[0], rows[0] + rows.length) as V;
  const taken = allocate(rows.length);
  for (let i = 0; i < rows.length; i++) taken[i] = from[rows[i]];
  return taken;
}

function overRows(column: DataColumn, rows: ChosenRows['rows'], from: PerSide<Side>): DataColumn {
  const present = perSide((side) => column.present[from[side]]);
  if ('values' in column) {
    return {
      ...column,
      present,
      values: perSide((side) => take(column.values[from[side]], rows[side], sharedFloat64)),
    };
  }
  return {
    ...column,
    present,
    codes: perSide((side) => take(column.codes[from[side]], rows[side], sharedInt32)),
  };
}

function incompleteNote({ column, role }: Requirement, gaps: Uint32Array): Note[] {
  const { name, train } = column;
  if (gaps.length === 0 || !train) return [];
  const row = train.alignment?.[gaps[0]] ?? gaps[0];
  const { data } = column;
  const word =
    role === 'target' && 'levels' in data
      ? Array.from(gaps, (gap) => data.levels[data.codes.train[gap]] ?? '').find((level) =>
          /^\p{L}+$/u.test(level),
        )
      : undefined;
  const note = {
    severity: 'warning',
    ...(word !== undefined && { hints: [hint('include', [name])] }),
    message: `Left out ${plural(gaps.length, 'training row')} with no value for the ${role} ${quoteColumn(name)}.${word === undefined ? '' : ` ${quoteCell(word)} is read as a gap; if it is a class, include the target by name.`}`,
    at: row < 0 ? headerOf(train, name) : cellOf(train, name, row),
  } as const;
  return [role === 'target' ? { code: 'missing-target', ...note } : { code: 'missing-prediction', ...note }];
}

export async function chooseRows(
  files: JoinedFiles,
  rule: string | undefined,
  required: Requirement[],
): Promise<ChosenRows> {
  const { name: file, rows: count } = files.train.table;
  const split = rule === undefined ? undefined : await parseSplit(rule, files);
  const isTest = split?.isTest ?? ((): boolean => false);
  const test = split ? indicesWhere(count, isTest) : null;
  if (test?.length === 0 || test?.length === count) {
    const side = test.length === 0 ? 'No row' : 'Every row';
    throw new InputError(
      `${side} of ${file} matches the split ${quoteCell(rule ?? '')}, so there is nothing to compare.`,
      { file },
    );
  }
  const lacks = required.map(gapTest);
  const isUsed = (row: number): boolean => !isTest(row) && !lacks.some((isGap) => isGap(row));
  const train = split || required.length > 0 ? indicesWhere(count, isUsed) : null;
  if (train?.length === 0) {
    const names = listColumns(required.map(({ column }) => column.name));
    throw new InputError(`No training row of ${file} has a value for ${names}.`, { file });
  }
  const rows = { train, test };
  const from = { train: 'train', test: split ? 'train' : 'test' } as const;
  const origins = perSide((side) => {
    const { lines, fileRow, rowNumbers } = (files[from[side]] ?? files.train).table.index;
    return { lines, rowNumbers, fileRow: take(fileRow, rows[side], (length) => new Uint32Array(length)) };
  });
  return {
    rows,
    origins,
    columns: files.columns.map(({ data }) => overRows(data, rows, from)),
    incomplete: count - (test?.length ?? 0) - origins.train.fileRow.length,
    splitColumn: split?.column,
    // Each row is counted under the first column that it lacks.
    notes: required.flatMap((each, k) =>
      incompleteNote(
        each,
        indicesWhere(
          count,
          (row) => lacks[k](row) && !isTest(row) && lacks.findIndex((isGap) => isGap(row)) === k,
        ),
      ),
    ),
  };
}
