// Cells that their column's role does not allow.
import type { CellAddress, Hint } from '../../findings';
import { quoteColumn } from '../../format';
import { quoteCell } from '../../formats/wording';
import type { Options } from '../../options';
import { InputError } from '../../runtime/errors';
import { cellText } from './cell-text';
import type { DataColumn, Dataset } from '../dataset';
import type { FileSpot } from '../notes';

/** An error that states the rule, and then the cell's value and line. */
export type RefuseCell = (rule: string, cell: Required<CellAddress>, hints?: Hint[]) => InputError;

export function checkValues(
  { outcome, predictions, weight }: Dataset,
  options: Options,
  refuse: RefuseCell,
): void {
  const refuseFirst = (
    column: string,
    values: Float64Array,
    isBad: (value: number) => boolean,
    rule: string,
  ): void => {
    const row = values.findIndex(isBad);
    if (row >= 0) throw refuse(rule, { side: 'train', row, column });
  };
  if (outcome?.task === 'regression') {
    // The transform shapes our model alone, and is not applied when the user's is judged.
    const isLogged =
      predictions.length > 0 ? options.predictionScale === 'log' : options.targetTransform === 'log';
    const rule = 'A log transform needs targets above -1';
    if (isLogged) refuseFirst(outcome.name, outcome.labels.train, (value) => value <= -1, rule);
  }
  if (!weight) return;
  refuseFirst(
    weight.name,
    weight.values.train,
    (value) => !(value >= 0),
    'Each training row needs a weight of 0 or more',
  );
  if (weight.values.train.every((value) => value === 0))
    throw new InputError(`Every weight in ${quoteColumn(weight.name)} is 0.`);
}

export function cellRefuser(columns: DataColumn[], find: (address: CellAddress) => FileSpot): RefuseCell {
  return (rule, cell, hints) => {
    const { table, fileRow = 0 } = find(cell);
    const column = columns.find(({ name }) => name === cell.column) as DataColumn;
    const text = cellText(column, cell.side, cell.row);
    const found = text === '' ? 'missing' : 'levels' in column ? quoteCell(text) : text;
    const line = table.index.lines[fileRow];
    const message = `${rule}, but ${quoteColumn(column.name)} is ${found} on line ${line} of ${table.name}.`;
    return new InputError(message, { file: table.name, line, hints });
  };
}
