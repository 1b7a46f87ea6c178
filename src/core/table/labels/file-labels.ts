// The labels in a file or folder of test labels, each on its test row.
import { type Finding, hint } from '../../findings';
import { plural } from '../../format';
import type { Source } from '../../formats/source';
import type { ReadContext } from '../../formats/table-source';
import type { Options } from '../../options';
import { InputError } from '../../runtime/errors';
import type { Dataset } from '../dataset';
import type { Outcome } from '../outcome';
import { usedIndices } from '../rows/row-origins';
import { agreementOf } from './agreement';
import { type Agreement, joinLabels } from './join';
import { OtherRowsError } from './join-messages';
import { readLabelFiles, type WrittenLabel } from './label-file';
import { labelReader, labelValues } from './label-values';

export interface FileLabels {
  /** For each test row used, as in `Outcome.labels`. */
  labels: Float64Array;
  /** Whether they come from a list of rows that is filled in from the top, so that no label chose its row. */
  isWorkList: boolean;
  findings: Finding[];
}

function unmatchedLabels(labels: WrittenLabel[]): Finding[] {
  if (labels.length === 0) return [];
  const message = `Left out ${plural(labels.length, 'label')} whose key, \`row\` or inputs are not those of a test row in use.`;
  return [{ code: 'unmatched-labels', severity: 'warning', message, ...labels[0].place }];
}

/** The last label of each row, by its index. A later file may correct an earlier one, but no file itself. */
export function lastLabels<Row>(
  written: WrittenLabel[],
  values: Float64Array,
  rows: (Row | undefined)[],
): { last: Map<Row, number>; findings: Finding[] } {
  const [last, corrections] = [new Map<Row, number>(), new Array<WrittenLabel>()];
  rows.forEach((row, at) => {
    if (row === undefined || Number.isNaN(values[at])) return;
    const [earlier, { place }] = [last.get(row), written[at]];
    last.set(row, at);
    if (earlier === undefined || values[earlier] === values[at]) return;
    if (written[earlier].place.file !== place.file) corrections.push(written[at]);
    else
      throw new InputError(
        `Line ${place.line} of ${place.file} gives a second, different label to the row of line ${written[earlier].place.line}.`,
        { ...place, hints: [hint('id')] },
      );
  });
  if (corrections.length === 0) return { last, findings: [] };
  const message = `The files give different labels to ${plural(corrections.length, 'row')}; the file that comes last by name counts.`;
  return {
    last,
    findings: [{ code: 'corrected-labels', severity: 'warning', message, ...corrections[0].place }],
  };
}

export async function joinLabelFiles(
  source: Source,
  dataset: Dataset,
  outcome: Outcome,
  { id, missing }: Pick<Options, 'id' | 'missing'>,
  context: ReadContext,
): Promise<FileLabels> {
  const names = dataset.columns.filter(({ role }) => role !== 'target').map(({ name }) => name);
  const files = await readLabelFiles(source, outcome, names, context);
  const [table, used] = [dataset.rowTable('test'), usedIndices(dataset.origins.test)];
  const read = labelReader(outcome, missing);
  let agreementWith: ReturnType<typeof agreementOf> | undefined;
  const [findings, refusals] = [new Array<Finding>(), new Array<OtherRowsError>()];
  let rows: (number | undefined)[] = [];
  for (const { table: own, labels } of files) {
    const agreement: Agreement = (joined) =>
      (agreementWith ??= agreementOf(dataset, outcome))(
        labels
          .map((label, at) => ({ row: used[joined[at]] ?? -1, value: read(label) ?? NaN }))
          .filter(({ row, value }) => row >= 0 && !Number.isNaN(value) && !(outcome.classes && value < 0)),
      );
    const join = await joinLabels(own, table, { id, agreement }).catch((error: unknown) => {
      if (!(error instanceof OtherRowsError)) throw error;
      refusals.push(error);
    });
    findings.push(...(join?.findings ?? []));
    rows = rows.concat(
      labels.map((_, at) => (join && used[join.rows[at]] >= 0 ? used[join.rows[at]] : undefined)),
    );
  }
  if (refusals.length > 0 && refusals.length === files.length) throw refusals[0];
  const written = files.flatMap((file) => file.labels);
  const { values, findings: onValues } = labelValues(
    written.map((label, at) => (rows[at] === undefined ? { ...label, text: '' } : label)),
    outcome,
    missing,
  );
  const { last, findings: corrections } = lastLabels(written, values, rows);
  const labels = new Float64Array(dataset.files.test.rows).fill(NaN);
  for (const [row, at] of last) labels[row] = values[at];
  const unmatched = unmatchedLabels(
    written.filter((label, at) => rows[at] === undefined && !Number.isNaN(read(label))),
  );
  const isWorkList = files.every(
    (file) => file.table.columns.some(({ name }) => name === 'row') && file.labels.at(-1)?.text === '',
  );
  return { labels, isWorkList, findings: [...findings, ...unmatched, ...onValues, ...corrections] };
}
