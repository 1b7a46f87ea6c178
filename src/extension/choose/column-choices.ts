// What the headers alone say about which column plays which part.
import { isIdName, isPredictionName } from '../../core/table/roles/identifiers';
import type { ColumnType } from '../../core/options';
import { nameKey, positionalName } from '../../core/formats/names';
import type { PeekedColumn } from '../../core/formats/peek';
import type { Choice } from './pick';

export type HeadColumn = Omit<PeekedColumn, 'range'>;

export interface Heads {
  train: HeadColumn[];
  /** The training file's own, with a split. */
  test: HeadColumn[];
  labels: HeadColumn[];
}

const ICONS: Record<ColumnType, string> = {
  number: 'symbol-number',
  category: 'symbol-enum',
  date: 'calendar',
  text: 'symbol-text',
};
const WORDS_IN_A_PHRASE = 3;
const TARGET_LIKE = /^(y|target|label|class|outcome|response)$/i;

export function findColumn<Column extends { name: string }>(
  columns: Column[],
  name: string,
): Column | undefined {
  return (
    columns.find((column) => column.name === name) ??
    columns.find((column) => nameKey(column.name) === nameKey(name))
  );
}

function lacking(columns: HeadColumn[], others: HeadColumn[]): HeadColumn[] {
  const keys = new Set(others.map(({ name }) => nameKey(name)));
  return columns.filter(({ name }) => !keys.has(nameKey(name)));
}

/** The target is obvious where there is exactly one of these. As in the core, row labels do not count. */
export function trainingOnly({ train, test, labels }: Heads): HeadColumn[] {
  const only = labels.length > 0 ? lacking(labels, train) : lacking(train, test);
  const isRowLabel = ({ name }: HeadColumn): boolean => isIdName(name) || name === positionalName(0);
  return only.length > 1 ? only.filter((column) => !isRowLabel(column)) : only;
}

export function columnChoice({ name, type, examples }: HeadColumn): Choice<string> {
  const shown = examples
    .slice(0, 3)
    .map((example) => (example.length > 20 ? `${example.slice(0, 20)}…` : example));
  return {
    label: name,
    description: [type, shown.join(', ')].filter(Boolean).join(': '),
    icon: ICONS[type],
    value: name,
  };
}

/** Phrases that all differ, such as names or comments. The classes of a target are short, and recur. */
function looksLikeFreeText({ type, examples }: HeadColumn): boolean {
  const phrases = examples.filter((example) => example.trim().split(/\s+/).length >= WORDS_IN_A_PHRASE);
  return (
    type === 'text' || (type === 'category' && examples.length > 3 && phrases.length > examples.length / 2)
  );
}

/**
 * Likeliest first: those that only training has, then by name, then the last column, then numbers. Free text,
 * dates, ids and predictions come last.
 */
export function targetChoices(heads: Heads): Choice<string | null>[] {
  const only = trainingOnly(heads);
  const isUnlikely = (column: HeadColumn): boolean =>
    looksLikeFreeText(column) ||
    column.type === 'date' ||
    isIdName(column.name) ||
    (isPredictionName(column.name) && !only.includes(column));
  const last = heads.train.findLast((column) => !isUnlikely(column));
  const rank = (column: HeadColumn): number => {
    const signs = [
      only.includes(column),
      TARGET_LIKE.test(column.name),
      column === last,
      column.type === 'number',
      true,
    ];
    return isUnlikely(column) ? signs.length : signs.indexOf(true);
  };
  const [likeliest, ...others] = [...lacking(heads.labels, heads.train), ...heads.train]
    .sort((a, b) => rank(a) - rank(b))
    .map((column) => ({
      ...columnChoice(column),
      detail: only.includes(column) ? 'Not in the test file' : undefined,
    }));
  return [likeliest, { label: 'No target: shift only', icon: 'circle-slash', value: null }, ...others];
}
