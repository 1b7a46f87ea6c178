// The ways in which data is plainly broken. No verdict is "ok" with one, and `--fail-on data` fails on each.
import { formatCount, listColumns, plural, quoteColumn } from '../format';
import { type Side, SIDES } from '../sides';
import type { DataColumn, Dataset } from './dataset';
import { EMPTY, IN_ONE_FILE, TEXT } from './roles/left-out';
import { textDifference } from './columns/text-differences';

export interface Defect {
  kind:
    | 'rows-left-out'
    | 'column-in-one-file'
    | 'empty-input'
    | 'missing-predictions'
    | 'left-out-column'
    | 'coded-target';
  /** One sentence. */
  message: string;
  /** Where it lies, if that is one side, and in which columns. */
  side?: Side;
  columns?: string[];
}

/** Fewer lost rows than this are ordinary, and have only their findings. */
const MANY_ROWS = { share: 0.05, count: 3 };
const MANY_PREDICTIONS = 0.01;

const isEmptyInTest = (column: DataColumn): boolean =>
  'values' in column ? column.values.test.every(Number.isNaN) : column.codes.test.every((code) => code < 0);

function lostRows({ files }: Dataset): Defect[] {
  return SIDES.flatMap((side): Defect[] => {
    const { rows, leftOut, file } = files[side];
    if (leftOut < Math.max(MANY_ROWS.count, MANY_ROWS.share * (rows + leftOut))) return [];
    const cause = side === 'train' ? 'as unreadable or incomplete' : 'as unreadable';
    const message = `${formatCount(leftOut)} of ${formatCount(rows + leftOut)} ${side === 'train' ? 'training' : 'test'} rows in ${file} were left out ${cause}, so the rest may not stand for them.`;
    return [{ kind: 'rows-left-out', message, side }];
  });
}

function absentColumns({ columns, target, files, inputs }: Dataset): Defect[] {
  const defects = SIDES.flatMap((side): Defect[] => {
    const names = columns
      .filter(({ reason, present }) => reason === IN_ONE_FILE && !present[side])
      .map(({ name }) => name);
    // With no target, a lone column that one file lacks is the target all the same, as after a swap.
    const lone = side === 'test' ? names : columns.filter(({ reason }) => reason === IN_ONE_FILE);
    if (names.length === 0 || (!target && lone.length === 1)) return [];
    const message = `${listColumns(names)} ${names.length === 1 ? 'is' : 'are'} absent from the ${side === 'train' ? 'training' : 'test'} file, ${files[side].file}, and could not be compared.`;
    return [{ kind: 'column-in-one-file', message, side, columns: names }];
  });
  const empty = inputs.filter(isEmptyInTest).map(({ name }) => name);
  if (empty.length === 0 || files.test.rows < MANY_ROWS.count) return defects;
  return [
    ...defects,
    {
      kind: 'empty-input',
      message: `No test row has a readable value in ${listColumns(empty)}.`,
      side: 'test',
      columns: empty,
    },
  ];
}

function missingPredictions({ predictions }: Dataset): Defect[] {
  return predictions.flatMap(({ name, columns, scores: { test } }): Defect[] => {
    let count = 0;
    for (let row = 0; row < test.rows; row++) if (Number.isNaN(test.data[row * test.cols])) count++;
    if (count < MANY_PREDICTIONS * test.rows) return [];
    const message = `${plural(count, 'test row')} of ${formatCount(test.rows)} ${count === 1 ? 'has' : 'have'} no prediction in ${quoteColumn(name)}.`;
    return [{ kind: 'missing-predictions', message, side: 'test', columns }];
  });
}

/** Ids, row numbers and timestamps differ by their nature, and what the user ignores is their affair. */
function differingLeftOut({ columns }: Dataset): Defect[] {
  return columns.flatMap((column): Defect[] => {
    const isNew = column.reason === EMPTY && !isEmptyInTest(column);
    const ofText = column.reason === TEXT.reason && 'levels' in column ? textDifference(column) : undefined;
    const how = isNew ? 'only test rows have values in it' : ofText;
    if (how === undefined) return [];
    return [
      {
        kind: 'left-out-column',
        message: `${quoteColumn(column.name)} was left out, but plainly differs between the files: ${how}.`,
      },
    ];
  });
}

function codedTarget({ findings, target }: Dataset): Defect[] {
  if (
    !target ||
    !findings.some((finding) => finding.code === 'missing-code' && finding.column === target.name)
  )
    return [];
  const message = `The target ${quoteColumn(target.name)} seems to hold a code for missing values, which would distort every error.`;
  return [{ kind: 'coded-target', message }];
}

export function defectsOf(dataset: Dataset): Defect[] {
  return [lostRows, absentColumns, missingPredictions, differingLeftOut, codedTarget].flatMap((find) =>
    find(dataset),
  );
}
