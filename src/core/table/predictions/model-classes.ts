// What the user's models say of the target's classes.
import { isMissing } from '../../formats/numbers';
import type { DataColumn } from '../dataset';
import type { JoinedColumn } from '../columns/join';
import { isPlaceholderWord } from '../labels/placeholders';
import { type Classes, UNSEEN_CLASS } from '../outcome';
import { classFinder, countClasses } from '../roles/classes';
import { areNumbered, stemFinder } from './class-columns';
import type { PredictionColumns } from './prediction-columns';

/**
 * The spellings of a gap that are classes here: those that have a column, as `p_NA`; NA in a format that has true
 * nulls; and all, if the target is `isIncluded`.
 */
export function gapLikeClasses(
  { data, train }: JoinedColumn,
  predictions: PredictionColumns[],
  isIncluded: boolean,
): string[] {
  if (!('levels' in data)) return [];
  const stems = predictions.flatMap(
    (prediction) => prediction.stems?.map((stem) => stem.toLowerCase()) ?? [],
  );
  const others = data.levels.filter((level) => !isMissing(level));
  const hasNulls =
    train !== undefined && ['parquet', 'arrow', 'jsonl', 'memory'].includes(train.table.source.kind);
  const areNames = !others.some((level) => /^(yes|no|true|false|[\d.-]+)$/i.test(level));
  return data.levels.filter(
    (level) =>
      isMissing(level) &&
      (isIncluded || stems.includes(level.toLowerCase()) || (level === 'NA' && hasNulls && areNames)),
  );
}

function beyond(
  prediction: PredictionColumns<DataColumn>,
  target: DataColumn,
  classes: Omit<Classes, 'positive'>,
): string[] {
  const { columns, stems } = prediction;
  if (stems) {
    const named = stems.map(stemFinder(classes));
    const isComplete =
      classes.names.every((_, k) => named.includes(k)) && !areNumbered(stems, columns, classes);
    return isComplete ? stems.filter((_, j) => named[j] === UNSEEN_CLASS) : [];
  }
  const [column] = columns;
  if (!('levels' in column)) return [];
  const find = classFinder(classes);
  const inTraining = countClasses(column)?.names ?? [];
  const labels =
    'levels' in target ? classFinder({ names: target.levels, values: null }) : (): number => UNSEEN_CLASS;
  // A word that only the test predictions hold is as likely a fault of the service.
  const others = column.levels.filter(
    (level) =>
      find(level) === UNSEEN_CLASS &&
      !isPlaceholderWord(level) &&
      (inTraining.includes(level) || labels(level) !== UNSEEN_CLASS),
  );
  return others.length < column.levels.length - others.length ? others : [];
}

/** The classes that a model predicts, although no training row has them. */
export function classesBeyond(
  given: PredictionColumns<DataColumn>[],
  target: DataColumn,
  classes: Omit<Classes, 'positive'>,
): string[] {
  const names = given.flatMap((prediction) => beyond(prediction, target, classes));
  return [
    ...new Set(
      classes.values
        ? names.filter((name) => Number.isFinite(Number(name))).map((name) => String(Number(name)))
        : names,
    ),
  ];
}
