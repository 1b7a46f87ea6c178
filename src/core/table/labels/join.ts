// The one join of labels to rows. Every way to match them is tried, and the files themselves say which is right.
import { type Finding, hint } from '../../findings';
import { formatCount, listColumns, plural, quoteColumn } from '../../format';
import { quoteCell } from '../../formats/wording';
import { InputError } from '../../runtime/errors';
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
import { looksRounded, normalKeys } from './keys';
import { byEachKey, byKey, byPosition, byRowNumber, type Match, SEVERAL_ROWS } from './matches';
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

/** The labels are sound, but none of them is for these rows. */
export class OtherRowsError extends InputError {}

const keyName = ({ key }: Match): string => listColumns(key.map(({ own }) => own.name));
const hints = [hint('id')];

const basisName = (match: Match): string =>
  ({ key: keyName(match), row: `\`row\`, counted from ${match.from}`, position: 'position' })[match.basis];

/** Whether this key would match rows even if it had nothing to do with them. */
async function mayMatchByChance({ key }: Match, hasRowNumbers: boolean): Promise<boolean> {
  if (key.length > 1) return false;
  const [{ own, theirs, isRenamed }] = key;
  if (own.isNamed && !isRenamed) return hasRowNumbers && numbersItsLines(own);
  if (theirs.way === 'mdy' || theirs.way === 'dmy') return true;
  const numbers = Float64Array.from(await normalKeys(theirs), Number).sort();
  return numbers.length > SPARSE * (numbers[numbers.length - 1] - numbers[0]);
}

async function refusal(
  tried: CheckedMatch[],
  labels: LabelTable,
  table: RowTable,
  stray?: TextColumn,
): Promise<InputError> {
  const { file, lines } = labels;
  const repeating = tried.find(({ rows, key }) => rows.includes(SEVERAL_ROWS) && !key[0].isRenamed);
  if (repeating) {
    const at = repeating.rows.indexOf(SEVERAL_ROWS);
    const cell = quoteCell((await repeating.key[0].own.cells())[at]);
    const message = `${cell} on line ${lines[at]} of ${file} does not say whose label that is: several rows of ${table.file} have the same ${keyName(repeating)}. Add the columns that tell them apart, or a column \`row\` that counts the rows from 0.`;
    return new InputError(message, { file, line: lines[at], hints });
  }
  const denied = tried.find(({ objection }) => objection);
  const failed = tried.find(({ basis }) => basis !== 'position');
  if (denied?.objection && (denied.basis !== 'position' || !failed)) {
    const line = lines[denied.objection.at];
    const message = `${file} was made for other rows: joined to ${table.file} by ${basisName(denied)}, it has another ${quoteColumn(denied.objection.column)} on line ${line}, and most lines differ likewise. If that join is right, name its key.`;
    return new OtherRowsError(message, { file, line, hints });
  }
  const own = failed?.key.at(0)?.own ?? stray;
  if (!own && !failed) {
    const message = `${file} has ${plural(lines.length, 'label')} for the ${formatCount(table.rowNumbers ? table.total : table.fileRow.length)} rows of ${table.file}; give one for each, or add an id column or \`row\` (from 0) to say whose they are.`;
    return new InputError(message, { file, hints });
  }
  const rounded = own?.samples.find(looksRounded);
  const cause =
    rounded === undefined
      ? ''
      : `: a spreadsheet has rounded its ids, such as ${quoteCell(rounded)}, so save them as text`;
  const message = `No row of ${file} matches a row of ${table.file} by ${failed && !failed.key.at(0)?.isRenamed ? basisName(failed) : quoteColumn(own?.name ?? '')}${cause}.`;
  return new (rounded === undefined ? OtherRowsError : InputError)(message, { file, hints });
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

function findingsOn(
  match: CheckedMatch,
  tried: CheckedMatch[],
  labels: LabelTable,
  table: RowTable,
  stray?: TextColumn,
): Finding[] {
  const { file } = labels;
  const joined = `The labels in ${file} were joined to ${table.file} by ${basisName(match)}`;
  if (match.basis === 'position') {
    const message = `${joined}, row for row, since ${stray ? `no column there holds their ${quoteColumn(stray.name)}` : 'the files share no key'}.`;
    return [{ code: 'labels-joined-by-position', severity: stray ? 'warning' : 'info', message, file }];
  }
  const rival = tried.find(
    ({ basis, from = 0, key }) =>
      basis !== match.basis && basis !== 'position' && from === 0 && !key.at(0)?.isRenamed,
  );
  const isDisputed =
    !match.isBorneOut &&
    rival?.rows.some((row, at) => row >= 0 && match.rows[at] >= 0 && row !== match.rows[at]);
  if (rival && isDisputed)
    return [
      {
        code: 'labels-joined-by-id',
        severity: 'warning',
        message: `${joined}; by ${basisName(rival)} they would belong to other rows.`,
        file,
        hints,
      },
    ];
  if (match.from)
    return [
      {
        code: 'labels-joined-by-id',
        severity: match.isBorneOut ? 'info' : 'warning',
        message: `${joined} and not from 0 as in the exports.`,
        file,
      },
    ];
  const isPlain = match.key.length < 2 && match.key.every(({ own, theirs }) => own.name === theirs.name);
  if (isPlain) return [];
  const theirs = listColumns(match.key.map((pair) => pair.theirs.name));
  const message = `${joined}${theirs === keyName(match) ? '' : `, taken as its ${theirs}`}.`;
  return [{ code: 'labels-joined-by-id', severity: 'info', message, file }];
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
      if (match.isBorneOut || !(await mayMatchByChance(match, rowColumn !== undefined))) sure.push(match);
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
  const { file } = labels;
  const doubt = `Joined to ${table.file} by ${basisName(match)}, the labels in ${file} bear no relation to the rows' predictions or inputs, although the training labels do`;
  if (match.basis === 'row')
    return {
      ...match,
      isWeak: true,
      findings: [
        {
          code: 'suspect-labels',
          severity: 'warning',
          message: `${doubt}; check that \`row\` counts this file's rows from 0.`,
          file,
        },
      ],
    };
  throw new InputError(
    `${doubt}, so they seem to be in another order. Add an id column to both files, or a column \`row\` that counts the rows from 0.`,
    { file, hints },
  );
}
