// Labels by their key, for rows whose files may be long gone.
import { type Finding, hint } from '../../findings';
import { listColumns, quoteColumn } from '../../format';
import type { Source } from '../../formats/source';
import type { ReadContext } from '../../formats/table-source';
import { InputError } from '../../runtime/errors';
import type { Outcome } from '../outcome';
import { isIdName } from '../roles/identifiers';
import { columnNamedLike, isMeasurement } from './column-pairs';
import { lastLabels } from './file-labels';
import { looksRounded, readKeys } from './keys';
import { type LabelFile, readLabelFiles, type WrittenLabel } from './label-file';
import { allAlike, labelValues } from './label-values';
import type { TextColumn } from './text-table';
import { numbersItsLines } from './witnesses';

export interface KeyedLabel extends Omit<WrittenLabel, 'number'> {
  /** As `Dataset.readKeys` spells it. */
  key: string;
  /** As in `Outcome.labels`, and never NaN. */
  value: number;
}

interface Wanted {
  /** The names of the key's columns. */
  key: string[];
  outcome: Outcome;
  missing: string[];
  /** Whether these keys leave no row of their batches without a label, so that one class alone is no biased sample. */
  areWhole?: (keys: string[]) => Promise<boolean>;
  /** Gives a test of whether some row has a key, by which a column of the key is found under another name. */
  knownKeys: () => Promise<(key: string) => boolean>;
}

async function keysOf(
  { table: { file, columns } }: LabelFile,
  { key, knownKeys }: Wanted,
): Promise<string[]> {
  const named = key.map((name) => columnNamedLike(columns, name));
  const found = named.filter((column) => column !== undefined);
  const rounded = found.find(({ samples }) => samples.length > 0 && samples.every(looksRounded));
  if (rounded)
    throw new InputError(
      `A spreadsheet has rounded the ids in ${quoteColumn(rounded.name)} of ${file}; save them as text.`,
      { file },
    );
  if (found.length === key.length) return readKeys(found);
  const mayStandIn = async (column: TextColumn): Promise<boolean> =>
    !found.includes(column) &&
    !isMeasurement(column) &&
    column.isNamed &&
    column.name !== 'row' &&
    column.name !== 'line' &&
    (key.length > 1 || isIdName(column.name) || !(await numbersItsLines(column)));
  let best = { keys: new Array<string>(), known: 0 };
  for (const column of found.length === key.length - 1 ? columns : []) {
    if (!(await mayStandIn(column))) continue;
    const keys = await readKeys(named.map((each) => each ?? column));
    const distinct = [...new Set(keys)];
    const known = distinct.filter(await knownKeys()).length;
    const isLikely = isIdName(column.name) || 2 * known > distinct.length;
    if (isLikely && known > best.known && 2 * distinct.length > keys.length) best = { keys, known };
  }
  if (best.known > 0) return best.keys;
  const lacking = listColumns(key.filter((_, j) => !named[j]));
  throw new InputError(
    `${file} has no column ${lacking} to say whose its labels are; add it, or name the key that it has.`,
    { file, hints: [hint('id')] },
  );
}

/** One label for each key. Gaps and placeholders are left out, and so are labels that are all alike, unless `areWhole`. */
export async function readKeyedLabels(
  source: Source,
  wanted: Wanted,
  context: ReadContext,
): Promise<{ labels: KeyedLabel[]; findings: Finding[] }> {
  const { key, outcome, missing } = wanted;
  const files = await readLabelFiles(source, outcome, key, context);
  const keys = (await Promise.all(files.map((file) => keysOf(file, wanted)))).flat();
  const written = files.flatMap((file) => file.labels);
  const { values, findings } = labelValues(written, outcome, missing);
  const alike = allAlike(values, outcome, false);
  const labelled = keys.filter((_, at) => !Number.isNaN(values[at]));
  if (alike && !(outcome.classes && (await wanted.areWhole?.(labelled))))
    return { labels: [], findings: [...findings, alike] };
  const { last, findings: corrections } = lastLabels(
    written,
    values,
    keys.map((each) => each || undefined),
  );
  const labels = [...last].map(([each, at]) => ({
    key: each,
    text: written[at].text,
    value: values[at],
    place: written[at].place,
  }));
  return { labels, findings: [...findings, ...corrections] };
}
