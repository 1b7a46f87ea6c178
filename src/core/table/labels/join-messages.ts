// What is said of a join: why there is none, or how it was made.
import { type Finding, hint } from '../../findings';
import { formatCount, listColumns, plural, quoteColumn } from '../../format';
import { quoteCell } from '../../formats/wording';
import { InputError } from '../../runtime/errors';
import { looksRounded } from './keys';
import { type Match, SEVERAL_ROWS } from './matches';
import type { LabelTable, RowTable, TextColumn } from './text-table';
import type { CheckedMatch } from './witnesses';

/** The labels are sound, but none of them is for these rows. */
export class OtherRowsError extends InputError {}

const keyName = ({ key }: Match): string => listColumns(key.map(({ own }) => own.name));
const hints = [hint('id')];

const basisName = (match: Match): string =>
  ({ key: keyName(match), row: `\`row\`, counted from ${match.from}`, position: 'position' })[match.basis];

export async function refusal(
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

export function findingsOn(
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

/** The relation may truly be gone, so numbers that the user wrote are doubted. A guess of ours is refused. */
export function unrelated(match: Match, { file }: LabelTable, table: RowTable): Finding {
  const doubt = `Joined to ${table.file} by ${basisName(match)}, the labels in ${file} bear no relation to the rows' predictions or inputs, although the training labels do`;
  if (match.basis === 'position' || match.key.some(({ own, isRenamed }) => isRenamed || !own.isNamed))
    throw new InputError(
      `${doubt}, so they seem to be in another order. Add an id column to both files, or a column \`row\` that counts the rows from 0.`,
      { file, hints },
    );
  const message = `${doubt}; check that those numbers name the same rows in both files.`;
  return { code: 'suspect-labels', severity: 'warning', message, file };
}
