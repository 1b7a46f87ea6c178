// What the client must know before an analysis: what an engine should count, and how to fold the estimators.
import { spellingsFor } from '../core/formats/missing-spellings';
import { parseNumber } from '../core/formats/numbers';
import { parseDate } from '../core/formats/dates';
import { FOLDS } from '../core/learners/ridge/problem';
import type { Options } from '../core/options';
import { InputError } from '../core/runtime/errors';
import type { DataColumn, Dataset } from '../core/table/dataset';
import { modelFolds } from '../core/table/folds/folds';
import { planFolds } from '../core/table/folds/plan-folds';
import { rangeOf } from '../core/table/rows/exact-counts';
import { hint } from '../core/findings';
import { classValues, type ResultColumn, ResultRows } from './result-tables';

function describeInput(column: DataColumn, missing: string[]): object {
  const { name, type } = column;
  if ('levels' in column) return { name, type };
  const codes = spellingsFor(name, missing).map((spelling) =>
    type === 'number' ? parseNumber(spelling, 'point') : parseDate(spelling, 'mdy'),
  );
  return { name, type, missing: codes.filter(Number.isFinite), range: rangeOf(column.values.train) };
}

export function describe({ inputs, target, outcome, key }: Dataset, { missing }: Options): object {
  const names = outcome?.classes?.names;
  return {
    inputs: inputs.map((column) => describeInput(column, missing)),
    target: target?.name ?? null,
    key,
    classes: names ? { names, values: classValues(names) } : null,
  };
}

/** The rows in use on each side, and each training row's fold and label. */
export function foldTables(dataset: Dataset, { seed }: Options): Record<string, ResultColumn[]> {
  const { outcome, origins } = dataset;
  if (!outcome)
    throw new InputError('The estimators need a target that is a number or a class.', {
      hints: [hint('target')],
    });
  const folds = modelFolds(planFolds(dataset), seed, FOLDS);
  const train = new ResultRows(origins.train, origins.train.fileRow);
  const label = train.column('label', (row) => outcome.labels.train[row]);
  return {
    train: [
      ...train.keys(),
      train.column('fold', (row) => folds[row]),
      { ...label, levels: outcome.classes ? classValues(outcome.classes.names) : undefined },
    ],
    test: new ResultRows(origins.test, origins.test.fileRow).keys(),
  };
}
