// The columns that each `prediction` names.
import { listColumns, quoteColumn } from '../../format';
import { hint } from '../../findings';
import { InputError } from '../../runtime/errors';
import { areNumbered, distanceFrom, stemFinder } from './class-columns';
import { predictedClassesOf } from './confidence';
import { liesWithin } from './shares';
import { countClasses } from '../roles/classes';
import type { DataColumn } from '../dataset';
import type { JoinedFiles } from '../files';
import type { JoinedColumn } from '../columns/join';
import { findNamed, requireNamed } from '../columns/lookup';
import { UNSEEN_CLASS } from '../outcome';

export interface PredictionColumns<Column = JoinedColumn> {
  /** As given. */
  name: string;
  columns: Column[];
  /** For a pattern: the text in place of the star, for each column. */
  stems?: string[];
  /** Whether the first column is the confidence in the class that the second predicts. */
  isConfidence?: boolean;
}

const dataOf = (column: DataColumn | JoinedColumn): DataColumn => ('data' in column ? column.data : column);

function matchPattern(pattern: string, columns: JoinedColumn[], file: string): PredictionColumns {
  const star = pattern.indexOf('*');
  const [before, after] = [pattern.slice(0, star), pattern.slice(star + 1)].map((part) => part.toLowerCase());
  const matched = columns.filter(({ name }) => {
    const key = name.toLowerCase();
    return key.length >= pattern.length && key.startsWith(before) && key.endsWith(after);
  });
  if (matched.length === 0) {
    const names = listColumns(
      columns.map(({ name }) => name),
      8,
    );
    throw new InputError(
      `No column of ${file} matches ${quoteColumn(pattern)} for the predictions; it has ${names}.`,
      { file, hints: [hint('prediction')] },
    );
  }
  const stems = matched.map(({ name }) => name.slice(before.length, name.length - after.length));
  return { name: pattern, columns: matched, stems };
}

/** A pattern passes over the columns in `taken`. A name given twice counts where it is given last. */
export function findPredictionColumns(
  files: JoinedFiles,
  names: string[],
  taken: Set<JoinedColumn | undefined>,
): PredictionColumns[] {
  const file = files.train.table.name;
  const free = files.columns.filter((column) => !taken.has(column));
  return names
    .filter((name, j) => names.lastIndexOf(name) === j)
    .map((name) => {
      const isColumn = findNamed(files.columns, name) !== undefined;
      if (!isColumn && name.includes('*')) return matchPattern(name, free, file);
      // `forest` also names the columns `forest[no]` and `forest[yes]`.
      if (!isColumn && free.some((column) => column.name.startsWith(`${name}[`) && column.name.endsWith(']')))
        return { ...matchPattern(`${name}[*]`, free, file), name };
      return { name, columns: [requireNamed(files.columns, name, file, 'prediction')] };
    });
}

/** Whether a pattern has a column for each value of the target, which is then a class. */
export function namesEveryClass(
  { stems, columns }: PredictionColumns<DataColumn | JoinedColumn>,
  target: DataColumn,
): boolean {
  const classes = stems && countClasses(target, stems.length + 1);
  if (!classes || classes.names.length < 2) return false;
  const named = new Set(stems.map(stemFinder(classes)));
  return classes.names.every((_, k) => named.has(k)) || areNumbered(stems, columns.map(dataOf), classes);
}

/**
 * `p_*` may also match the target, or an input such as `p_value`. A match that names no class is kept only if
 * it completes the sum, as does the probability of a class that training lacks.
 */
export function narrowPattern(prediction: PredictionColumns, target?: JoinedColumn): PredictionColumns {
  const { name, columns, stems } = prediction;
  if (!stems || !target) return prediction;
  const classes = countClasses(target.data);
  if (classes && areNumbered(stems, columns.map(dataOf), classes)) return prediction;
  const find = classes ? stemFinder(classes) : (): number => UNSEEN_CLASS;
  const ofClasses = columns.filter((column, j) => column !== target && find(stems[j]) !== UNSEEN_CLASS);
  const isKept = (column: JoinedColumn): boolean => {
    if (column === target) return false;
    if (ofClasses.length === 0 || ofClasses.includes(column)) return true;
    return (
      'values' in column.data &&
      distanceFrom(1, [...ofClasses, column].map(dataOf)) <= distanceFrom(1, ofClasses.map(dataOf)) + 1e-3
    );
  };
  const kept = [...columns.keys()].filter((j) => isKept(columns[j]));
  if (kept.length === 0)
    throw new InputError(`Only the target matches ${quoteColumn(name)} for the predictions.`, {
      hints: [hint('prediction')],
    });
  return { name, columns: kept.map((j) => columns[j]), stems: kept.map((j) => stems[j]) };
}

/** A confidence says nothing without its predicted class, which is then no input. */
export function withPredictedClasses(
  prediction: PredictionColumns,
  target: JoinedColumn | undefined,
  free: JoinedColumn[],
): PredictionColumns {
  if (!target || prediction.stems) return prediction;
  const [score] = prediction.columns;
  const found = predictedClassesOf(score.data, target.data, free.map(dataOf));
  const predicted = free.find(({ data }) => data === found);
  return predicted ? { ...prediction, columns: [score, predicted], isConfidence: true } : prediction;
}

/** Whether a pattern has several columns, each for a value of the target and with values from 0 to 1. */
export function holdsClassChances(
  { columns, stems }: PredictionColumns<DataColumn>,
  target: DataColumn,
): boolean {
  const classes = stems && countClasses(target);
  if (!classes || stems.length < 2 || stems.map(stemFinder(classes)).includes(UNSEEN_CLASS)) return false;
  return columns.every((column) => 'values' in column && liesWithin(column.values.train, 0, 1));
}

export function checkInBothFiles(column: JoinedColumn, { train, test }: JoinedFiles): void {
  const name = quoteColumn(column.name);
  if (!column.train) {
    throw new InputError(
      `Only the test file has ${name}: to judge your model, add its held-out predictions for the labelled rows to ${train.table.name}, for example from scikit-learn's cross_val_predict.`,
      { file: train.table.name },
    );
  }
  if (test && !column.test) {
    const file = test.table.name;
    throw new InputError(`${file} has no column ${name}: add your model's predictions for its rows.`, {
      file,
    });
  }
}
