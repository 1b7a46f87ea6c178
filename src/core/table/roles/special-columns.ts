import { InputError } from '../../runtime/errors';
import { hint, type OptionName } from '../../findings';
import { quoteColumn } from '../../format';
import { type Options, predictionsOf } from '../../options';
import { quoteCell } from '../../formats/wording';
import { firstWord } from '../cells/cell-notes';
import type { DataColumn } from '../dataset';
import { defaultTarget } from './default-target';
import type { JoinedFiles } from '../files';
import type { JoinedColumn } from '../columns/join';
import { entriesNamed, findNamed, requireNamed } from '../columns/lookup';
import type { Note } from '../notes';
import { gapLikeClasses } from '../predictions/model-classes';
import {
  checkInBothFiles,
  findPredictionColumns,
  narrowPattern,
  type PredictionColumns,
  withPredictedClasses,
} from '../predictions/prediction-columns';

/** The columns that the options single out. */
export interface SpecialColumns {
  target?: JoinedColumn;
  predictions: PredictionColumns[];
  /** The columns of all `predictions`. */
  predicted: Set<JoinedColumn>;
  /** Such as NA for North America. */
  gapLikeClasses: string[];
  weight?: JoinedColumn;
  sampleWeight?: JoinedColumn;
  time?: JoinedColumn;
  /** Null where the user wants none. */
  group?: JoinedColumn | null;
  /** The `id` option's columns. */
  key: JoinedColumn[];
  ignored: Set<JoinedColumn>;
  included: Set<JoinedColumn>;
  notes: Note[];
}

export function weightColumnName({ weights }: Options): string | undefined {
  return weights.startsWith('column:') ? weights.slice('column:'.length) : undefined;
}

export function checkHoldsNumbers(data: DataColumn, option: OptionName, orDates = false): void {
  if (data.type === 'number' || (orDates && data.type === 'date')) return;
  const found =
    'levels' in data ? `text such as ${quoteCell(firstWord(data.levels) ?? data.levels[0])}` : 'dates';
  throw new InputError(
    `The "${option}" option needs ${orDates ? 'dates or ' : ''}numbers, but ${quoteColumn(data.name)} holds ${found}.`,
    { hints: [hint(option)] },
  );
}

export function findSpecialColumns(files: JoinedFiles, options: Options): SpecialColumns {
  const file = files.train.table.name;
  const find = (name: string, option: OptionName): JoinedColumn =>
    requireNamed(files.columns, name, file, option);
  const findIf = (name: string | null | undefined, option: OptionName): JoinedColumn | undefined =>
    typeof name === 'string' ? find(name, option) : undefined;
  const ignored = new Set(
    options.ignore.flatMap((name) => {
      const entries = entriesNamed(files.columns, name);
      return entries.length > 0 ? entries : find(name, 'ignore');
    }),
  );
  const included = new Set(options.include.map((name) => find(name, 'include')));
  const weight = findIf(weightColumnName(options), 'weights');
  const sampleWeight = findIf(options.sampleWeight, 'sampleWeight');
  const time = findIf(options.time, 'time');
  const group = findIf(options.group, 'group');
  // The exports' own `row` is a key that the files need not have.
  const isRowNumber = options.id.join() === 'row' && !findNamed(files.columns, 'row');
  const key = isRowNumber ? [] : options.id.map((name) => find(name, 'id'));
  const named = findIf(files.labelled?.name ?? options.target, 'target');
  const taken = new Set([...ignored, ...key, weight, sampleWeight, time, group]);
  const matched = findPredictionColumns(files, predictionsOf(options), new Set([...taken, ...included]));
  // A pattern may match the target's name too, but then the test file lacks that column.
  for (const { columns, stems } of matched)
    for (const column of columns) if (!stems || column.test) taken.add(column);
  const { target, notes } =
    named || options.target === null
      ? { target: named, notes: [] }
      : defaultTarget(files, taken, matched.at(-1), options.predictionScale);
  const free = files.columns.filter(
    (column) =>
      column.train &&
      (column.test || !files.test) &&
      !included.has(column) &&
      ![weight, sampleWeight, time, group].includes(column),
  );
  const predictions = matched.map((prediction) =>
    withPredictedClasses(
      narrowPattern(prediction, target),
      options.task === 'regression' ? undefined : target,
      free,
    ),
  );
  const predicted = new Set(predictions.flatMap(({ columns }) => columns));

  for (const [column, role] of [
    [target, 'target'],
    [weight, 'weight column'],
    [group, 'group column'],
  ] as const) {
    if (!column || column.train) continue;
    throw new InputError(
      `The ${role} ${quoteColumn(column.name)} is in the test file but not in ${file}; are the files swapped?`,
      { file },
    );
  }
  const twice = [target, weight, group, ...predicted].find(
    (column, i, all) => column && all.indexOf(column) < i,
  );
  if (twice)
    throw new InputError(
      `${quoteColumn(twice.name)} can be only one of the target, a prediction, the group and the weights.`,
    );
  for (const column of predicted) checkInBothFiles(column, files);
  if (weight) checkHoldsNumbers(weight.data, 'weights');
  if (sampleWeight) checkHoldsNumbers(sampleWeight.data, 'sampleWeight');
  if (time) checkHoldsNumbers(time.data, 'time', true);
  return {
    target,
    predictions,
    predicted,
    gapLikeClasses: target ? gapLikeClasses(target, predictions, included.has(target)) : [],
    weight,
    sampleWeight,
    time,
    group: options.group === null ? null : group,
    key,
    ignored,
    included,
    notes,
  };
}
