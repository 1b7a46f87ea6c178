// Which class each of a pattern's columns is for: by its name, or else by its number.
import { listColumns, listWords, quoteColumn } from '../../format';
import { type DraftFinding, hint } from '../../findings';
import { quoteCell } from '../../formats/wording';
import { thinned } from '../../numeric/buffers';
import { indexOfMinimum } from '../../numeric/summary';
import { InputError } from '../../runtime/errors';
import type { DataColumn, NumberColumn } from '../dataset';
import { lettersAndDigits } from '../labels/keys';
import { type Classes, UNSEEN_CLASS } from '../outcome';
import { classFinder } from '../roles/classes';
import { CLEAR_LEAN, leanTo } from './positive-class';

type Names = Omit<Classes, 'positive'>;

/** Rows enough to see whether probabilities sum to 1. */
const ROWS_SUMMED = 200;

/** Also as R and databases write a class into a column's name: `very.good`, `X1`. */
export function stemFinder(classes: Names): (stem: string) => number {
  const find = classFinder(classes);
  const bare = (text: string): string => lettersAndDigits(text.replace(/^X(?=[\d.])/, '')).toLowerCase();
  const keys = classes.names.map(bare);
  return (stem) => {
    const [named, k] = [find(stem), keys.indexOf(bare(stem))];
    const isRespelt = !classes.values || stem.startsWith('X');
    return named === UNSEEN_CLASS && isRespelt && k === keys.lastIndexOf(bare(stem)) ? k : named;
  };
}

/** The mean distance of a training row's sum from `whole`. */
export function distanceFrom(whole: number, columns: DataColumn[]): number {
  const vectors = columns.flatMap((column) =>
    'values' in column ? [thinned(column.values.train, ROWS_SUMMED)] : [],
  );
  const rows = vectors.at(0)?.length ?? 0;
  let total = 0;
  for (let i = 0; i < rows; i++)
    total += Math.abs(vectors.reduce((sum, values) => sum + values[i], 0) / whole - 1) || 0;
  return rows > 0 ? total / rows : 1;
}

/** Whether they are predict_proba's columns: one for each class, counted from 0 or 1, and not named for the classes. */
export function areNumbered(stems: string[], columns: DataColumn[], classes: Names): boolean {
  const numbers = stems.map(Number).sort((a, b) => a - b);
  return (
    stems.length === classes.names.length &&
    numbers[0] <= 1 &&
    numbers.every((number, j) => Number.isInteger(number) && number === numbers[0] + j) &&
    stems.map(stemFinder(classes)).includes(UNSEEN_CLASS) &&
    [1, 100].some((whole) => distanceFrom(whole, columns) < 0.05)
  );
}

/** In the classes' ascending order, as scikit-learn has them, unless the training rows plainly show another. */
function inOrder(columns: NumberColumn[], labels: Float64Array): NumberColumn[] {
  const lean = (column: NumberColumn, k: number): number => leanTo(k, column.values.train, labels);
  if (!columns.some((column, k) => lean(column, k) < -CLEAR_LEAN)) return columns;
  const best = columns.map((_, k) => columns[indexOfMinimum(columns.map((column) => -lean(column, k)))]);
  return new Set(best).size === best.length && best.every((column, k) => lean(column, k) > CLEAR_LEAN)
    ? best
    : columns;
}

export function columnForEachClass(
  { name, columns, stems = [] }: { name: string; columns: NumberColumn[]; stems?: string[] },
  classes: Names,
  labels: Float64Array,
): { own: NumberColumn[]; findings: DraftFinding[] } {
  if (areNumbered(stems, columns, classes)) {
    const own = inOrder(
      [...stems.keys()].sort((a, b) => Number(stems[a]) - Number(stems[b])).map((j) => columns[j]),
      labels,
    );
    const pairs = own.map((column, k) => `${quoteColumn(column.name)} for ${quoteCell(classes.names[k])}`);
    const message = `The columns of ${quoteColumn(name)} are numbered rather than named for the classes, and are read as ${listWords(pairs, 6)}.`;
    return {
      own,
      findings: [
        { code: 'class-columns', severity: 'info', message, at: { side: 'train', column: own[0].name } },
      ],
    };
  }
  const named = stems.map(stemFinder(classes));
  const twice = columns.filter(
    (_, j) => named[j] !== UNSEEN_CLASS && named.indexOf(named[j]) !== named.lastIndexOf(named[j]),
  );
  if (twice.length > 0)
    throw new InputError(
      `${listColumns(twice.map((column) => column.name))} name the same class, since letter case and spaces do not tell classes apart; rename the classes.`,
    );
  const lacking = classes.names.filter((_, k) => !named.includes(k));
  if (lacking.length === 0)
    return { own: classes.names.map((_, k) => columns[named.indexOf(k)]), findings: [] };
  const example = name.includes('*') ? name.replace('*', () => lacking[0]) : `${name}[${lacking[0]}]`;
  throw new InputError(
    `${quoteColumn(name)} matches ${listColumns(
      columns.map((column) => column.name),
      6,
    )}, but no column for the class ${listWords(lacking.map(quoteCell))}; add one such as ${quoteColumn(example)} to both files.`,
    { hints: [hint('prediction')] },
  );
}
