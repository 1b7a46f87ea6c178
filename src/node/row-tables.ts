// The exports that have a line for each row of a file.
import { cellText } from '../core/table/cells/cell-text';
import type { DataColumn, Dataset } from '../core/table/dataset';
import { OWN_HEADINGS } from '../core/table/labels/column-pairs';
import { usedIndices } from '../core/table/rows/row-origins';
import { rowOf } from '../core/numeric/matrix';
import type { Analysis, RowResults } from '../core/service/analysis';
import { InputError } from '../core/runtime/errors';
import type { Side } from '../core/sides';
import { type FileRows, joinableCsv, numberCell, quoted, textCell } from './csv-text';

/** More than anyone labels by hand, and few enough to open in a spreadsheet. */
export const MOST_ROWS_TO_LABEL = 10_000;

const isId = ({ id, key }: Dataset, name: string): boolean => name === id || key.includes(name);

export async function fileRows(dataset: Dataset, side: Side): Promise<FileRows> {
  const ids = [];
  for (const { name, present } of dataset.columns)
    if (present[side] && isId(dataset, name)) ids.push({ name, values: await dataset.readIds(side, name) });
  return { ...dataset.origins[side], ids };
}

/** The cells `class`, `p_NAME` for each class, and `classes`; all empty for a row with no prediction. */
function classCells(names: string[], classes: NonNullable<RowResults['classes']>): (row: number) => string[] {
  const [cells, sets] = [names.map(textCell), classes.sets()];
  // A set such as -1|1 is no formula, although it starts like one.
  const setCell = names.every((name) => Number.isFinite(Number(name))) ? quoted : textCell;
  const members = names.map((name) => name.replace(/[\\|]/g, '\\$&'));
  const empty = new Array<string>(names.length + 2).fill('');
  return (row) =>
    row < 0 || classes.predicted[row] < 0
      ? empty
      : [
          cells[classes.predicted[row]],
          ...Array.from(rowOf(classes.probabilities, row), numberCell),
          setCell(members.filter((_, k) => sets[row * names.length + k]).join('|')),
        ];
}

export async function* predictionsCsv({ dataset, rows }: Analysis): AsyncGenerator<string> {
  const { train, test } = dataset.origins;
  const tested = usedIndices(test);
  const trained = train.lines === test.lines ? usedIndices(train) : null;
  const names = dataset.outcome?.classes?.names ?? [];
  const ofClasses = rows.classes && classCells(names, rows.classes);
  const headings = ['prediction', 'lower', 'upper', 'supported'];
  if (ofClasses) headings.push('class', ...names.map((name) => `p_${name}`), 'classes');
  const predicted = rows.predictions && { value: rows.predictions.value, ...rows.predictions.intervals() };
  yield* joinableCsv(await fileRows(dataset, 'test'), headings, (fileRow) => {
    // A split's training row is neither supported nor unsupported, so all its cells are empty.
    if (trained && trained[fileRow] >= 0) return ','.repeat(headings.length - 1);
    const row = tested[fileRow];
    const classes = ofClasses?.(row);
    const rest = `${row >= 0 && rows.supported[row] ? 'true' : 'false'}${classes ? `,${classes.join(',')}` : ''}`;
    if (row < 0 || !predicted) return `${classes?.[0] ?? ''},-inf,inf,${rest}`;
    const { value, lower, upper } = predicted;
    return `${numberCell(value[row])},${numberCell(lower[row])},${numberCell(upper[row])},${rest}`;
  });
}

export async function* weightsCsv({ dataset, rows: { trainWeights } }: Analysis): AsyncGenerator<string> {
  const used = usedIndices(dataset.origins.train);
  yield* joinableCsv(await fileRows(dataset, 'train'), ['weight'], (fileRow) =>
    used[fileRow] < 0 ? '0' : numberCell(trainWeights[used[fileRow]]),
  );
}

/** The predictions stay out of it, since they would sway whoever labels the rows. */
export function columnsToLabelBy(dataset: Dataset): DataColumn[] {
  return dataset.columns.filter(
    (column) =>
      !isId(dataset, column.name) &&
      column.present.test &&
      (['input', 'group'].includes(column.role) || column === dataset.time),
  );
}

export async function* toLabelCsv({ dataset, rows }: Analysis): AsyncGenerator<string> {
  const { target, origins } = dataset;
  const order = rows.labelOrder();
  if (!order || !target) throw new InputError('This analysis made no forecast, so it has no rows to label.');
  const shown = columnsToLabelBy(dataset);
  const heading = (name: string, suffix: string): string =>
    OWN_HEADINGS.includes(name) ? `${name}_${suffix}` : name;
  const headings = [...shown.map(({ name }) => heading(name, 'input')), heading(target.name, 'label')];
  const used = usedIndices(origins.test);
  yield* joinableCsv(
    await fileRows(dataset, 'test'),
    headings,
    (fileRow) => `${shown.map((column) => textCell(cellText(column, 'test', used[fileRow]))).join(',')},`,
    order.subarray(0, MOST_ROWS_TO_LABEL).map((row) => origins.test.fileRow[row]),
  );
}
