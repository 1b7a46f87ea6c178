// The one join of labels to rows. Every way to match them is tried, and the files themselves say which is right.
import type { Finding } from '../../findings';
import { findNamed } from '../columns/lookup';
import { isCounterName, isIdName } from '../roles/identifiers';
import {
  align,
  type ColumnPair,
  likeliestKeyFirst,
  OWN_HEADINGS,
  pairByName,
  pairByValues,
  variety,
} from './column-pairs';
import { findingsOn, refusal, unrelated } from './join-messages';
import { normalKeys } from './keys';
import { byEachKey, byEqualIds, byKey, byPosition, byRowNumber, type Match, SEVERAL_ROWS } from './matches';
import type { LabelTable, RowTable, TextColumn } from './text-table';
import { checked, type CheckedMatch, numbersItsLines } from './witnesses';

/** Standard errors by which one match must fit better than another to overrule it. */
const CLEARLY_BETTER = 3;
/** Whole numbers that fill less of their range than this do not match by chance. */
const SPARSE = 0.1;

/** How well the labels, on these rows, go with what is predicted for them. */
export type Agreement = (rows: Int32Array) => { z: number; isAbsent: boolean };

export interface JoinSettings {
  /** The `id` option. */
  id: string[];
  agreement?: Agreement;
}

export interface Join extends Pick<Match, 'basis' | 'rows' | 'firstAlike'> {
  /** Whether nothing but an order or a numbering vouches for it. */
  isWeak: boolean;
  findings: Finding[];
}

/** Whether this key would match rows even if it had nothing to do with them. */
async function mayMatchByChance({ key }: Match): Promise<boolean> {
  if (key.length > 1) return false;
  const [{ own, theirs, isRenamed }] = key;
  if (own.isNamed && !isRenamed) return numbersItsLines(own);
  if (theirs.way === 'mdy' || theirs.way === 'dmy') return true;
  const numbers = Float64Array.from(await normalKeys(theirs), Number).sort();
  return numbers.length > SPARSE * (numbers[numbers.length - 1] - numbers[0]);
}

/** The match by the key that the user has named, if the labels have all its columns. */
async function byGivenKey(
  labels: LabelTable,
  table: RowTable,
  id: string[],
  named: ColumnPair[],
): Promise<Match | undefined> {
  const wanted = id.flatMap((name) => findNamed(table.columns, name) ?? []);
  if (wanted.length === 0 || wanted.length < id.length) return undefined;
  const free = labels.columns.filter(
    ({ name }, j) => !OWN_HEADINGS.includes(name) && !named.some(({ own }) => own === labels.columns[j]),
  );
  const pairs = [
    ...named,
    ...(await pairByValues(
      free,
      wanted.filter((column) => !named.some(({ theirs }) => theirs === column)),
    )),
  ];
  const key = wanted.flatMap((column) => pairs.find(({ theirs }) => theirs === column) ?? []);
  return key.length < wanted.length ? undefined : byKey(key, await Promise.all(key.map(align)), table);
}

/** The first of the rivals that keep the most labels, unless another fits what is predicted clearly better. */
function likeliest(rivals: CheckedMatch[], agreement?: Agreement): CheckedMatch {
  const [first, ...others] = rivals.toSorted((a, b) => b.kept - a.kept);
  if (!agreement || others.length === 0) return first;
  const [own, ...z] = [first, ...others].map(({ rows }) => agreement(rows).z);
  const best = Math.max(...z);
  return best > Math.max(own, 0) + CLEARLY_BETTER ? others[z.indexOf(best)] : first;
}

/** `labels` and `table` list only the columns that may say which row is which. */
export async function joinLabels(
  labels: LabelTable,
  table: RowTable,
  { id, agreement }: JoinSettings,
): Promise<Join> {
  const named = pairByName(labels.columns, table.columns);
  const unpaired = labels.columns.filter((column) => !named.some(({ own }) => own === column));
  const rowColumn = findNamed(unpaired, 'row');
  const numbered = rowColumn ? await byRowNumber(rowColumn, labels, table) : [];
  const tried: CheckedMatch[] = [];
  const attempt = async (matches: Match[], witnesses = named): Promise<CheckedMatch[]> => {
    for (const match of matches) tried.push(await checked(match, witnesses));
    return tried
      .slice(tried.length - matches.length)
      .filter(({ kept, objection, rows }) => kept > 0 && !objection && !rows.includes(SEVERAL_ROWS));
  };
  const chosen = (match: CheckedMatch, isWeak = false, stray?: TextColumn): Join => ({
    ...match,
    isWeak,
    findings: findingsOn(match, tried, labels, table, stray),
  });

  const given = id.join() === 'row' && rowColumn ? numbered[0] : await byGivenKey(labels, table, id, named);
  if (given) {
    // `row` or the order may still tell apart rows that share the key.
    const match =
      (await attempt([given], [])).at(0) ??
      (await attempt([...numbered.slice(0, 1), ...byPosition(labels, table)], given.key)).at(0);
    if (!match || given.key.some(({ isRenamed }) => isRenamed && match.basis !== 'key'))
      throw await refusal(tried, labels, table);
    return { ...match, isWeak: false, findings: [] };
  }

  const inOrder = (await attempt(await byEqualIds(named, table))).at(0);
  if (inOrder && !rowColumn && !(agreement && (await mayMatchByChance(inOrder)))) return chosen(inOrder);

  const byRow = await attempt(numbered);
  const exported = byRow.find(({ isBorneOut, kept }) => isBorneOut && kept === labels.lines.length);
  if (exported) return chosen(exported);

  const [sure, weak] = [
    byRow.filter(({ isBorneOut }) => isBorneOut),
    byRow.filter(({ isBorneOut }) => !isBorneOut),
  ];
  const tryKeys = async (pairs: ColumnPair[]): Promise<void> => {
    for (const match of await attempt(await byEachKey(pairs, table))) {
      const [{ own, theirs }] = match.key;
      const isId = isCounterName(own.name) || isCounterName(theirs.name);
      // Inputs are no name of a row: another day's rows may have the same.
      if (rowColumn && !isId && !match.isBorneOut && match.kept < labels.lines.length) continue;
      if (match.isBorneOut || !(await mayMatchByChance(match))) sure.push(match);
      else weak.push(match);
    }
  };
  await tryKeys(named);
  const others = unpaired.filter(({ name }) => !OWN_HEADINGS.includes(name));
  if (sure.length === 0) {
    const renamed = await pairByValues(
      others,
      table.columns.filter((column) => !named.some(({ theirs }) => theirs === column)),
    );
    if (renamed.length > 0) await tryKeys(likeliestKeyFirst([...named, ...renamed]));
  }
  // An id that the rows lack: they may have been sorted by it.
  let stray: TextColumn | undefined;
  for (const column of others)
    if (
      column.isNamed &&
      isCounterName(column.name) &&
      variety(column) > 0.5 &&
      !(await numbersItsLines(column))
    )
      stray ??= column;
  const hasOwnId = table.columns.some(({ name }) => isIdName(name));
  if (!rowColumn && !(stray && hasOwnId) && !sure.some(({ kept }) => kept === labels.lines.length)) {
    for (const match of await attempt(byPosition(labels, table))) {
      if (match.isBorneOut) sure.push(match);
      else if (weak.some(({ key }) => !key[0].isRenamed || isIdName(key[0].own.name))) weak.push(match);
      else weak.unshift(match);
    }
  }
  if (sure.length > 0) return chosen(likeliest(sure));
  if (weak.length === 0) throw await refusal(tried, labels, table, stray);

  const match = likeliest(weak, agreement);
  if (!agreement?.(match.rows).isAbsent) return chosen(match, true, stray);
  return { ...match, isWeak: true, findings: [unrelated(match, labels, table)] };
}
