// The labels in a --test-labels file, each with its test row.
import { listColumns, quoteColumn } from '../../format';
import type { ValueCells } from '../../formats/column-builder';
import type { Source } from '../../formats/source';
import { Table } from '../../formats/table';
import type { ReadContext } from '../../formats/table-source';
import { InputError } from '../../runtime/errors';
import { classFinder } from '../roles/classes';
import type { Dataset } from '../dataset';
import { checkSameRows, joinLabelRows, type NamedSlot, OWN_HEADINGS } from './label-rows';
import { findNamed } from '../columns/lookup';
import { type Outcome, UNSEEN_CLASS } from '../outcome';
import { hasHeader, isUnnamed, namedSlots } from '../columns/pairs';
import { usedIndices } from '../rows/row-origins';

export interface GivenLabel {
  /** Among the test rows used; -1 where it is none of them. */
  row: number;
  text: string;
  /** Where the reader has parsed it, by its file's decimal mark. */
  value?: number;
  place: { file?: string; line?: number };
}

function labelColumn(slots: NamedSlot[], dataset: Dataset, target: string): NamedSlot {
  const named = findNamed(slots, OWN_HEADINGS.includes(target) ? `${target}_label` : target);
  const isTaken = (slot: NamedSlot): boolean =>
    isUnnamed(slot) ||
    OWN_HEADINGS.includes(slot.name) ||
    findNamed(dataset.columns, slot.name) !== undefined;
  const rest = slots.filter((slot) => !hasHeader(slot) || !isTaken(slot));
  const found = named ?? (rest.length === 1 ? rest[0] : undefined);
  if (found) return found;
  const file = slots[0].table.name;
  const has = hasHeader(slots[0])
    ? listColumns(
        slots.map(({ name }) => name),
        8,
      )
    : 'no header';
  throw new InputError(`${file} has no column ${quoteColumn(target)} for the test labels; it has ${has}.`, {
    file,
  });
}

/** Over one column of words, only the classes and the target's name tell whether the first is a header. */
async function readTable(source: Source, outcome: Outcome, context: ReadContext): Promise<Table> {
  const table = await Table.read(source, {}, context);
  const { headings, headerLine, dataLine } = table.head;
  if (headings.length > 1 || !outcome.classes) return table;
  const first = headerLine > 0 ? headings[0] : (await table.verbatim(0, context))[0];
  const header = first.trim() === outcome.name ? dataLine : 0;
  const isMisread =
    headerLine > 0 ? header === 0 && classFinder(outcome.classes)(first) !== UNSEEN_CLASS : header > 0;
  return isMisread ? Table.read(source, { header }, context) : table;
}

export async function readLabelFile(
  source: Source,
  dataset: Dataset,
  outcome: Outcome,
  context: ReadContext,
): Promise<GivenLabel[]> {
  const table = await readTable(source, outcome, context);
  const slots = namedSlots({ source: 'labels', table });
  if (slots.length === 0) return [];
  const label = labelColumn(slots, dataset, outcome.name);
  const usedOf = usedIndices(dataset.origins.test);
  const used = (await joinLabelRows(slots, label, dataset, context)).map((row) =>
    row in usedOf ? usedOf[row] : -1,
  );
  const file = table.name;
  if (used.every((row) => row < 0))
    throw new InputError(
      `No row of ${file} matches a test row of ${dataset.files.test.file} by its id or \`row\`.`,
      { file },
    );
  await checkSameRows(table, slots, used, dataset, context);
  const texts = await table.verbatim(label.index, context);
  const numbers = outcome.classes
    ? undefined
    : ((await table.columnsAs([{ index: label.index, type: 'number' }], context))[0] as ValueCells);
  const { fileRow, lines, ragged } = table.index;
  if (ragged.length > 0 && fileRow.length < lines.length) {
    const line = lines[[...lines.keys()].find((at) => fileRow[at] !== at) ?? 0];
    throw new InputError(
      `Line ${line} of ${file} has more or fewer cells than its header, so its label cannot be read.`,
      { file, line },
    );
  }
  return Array.from(fileRow, (at, k) => ({
    row: used[at],
    text: texts[at].trim(),
    value: numbers?.values[k],
    place: { file, line: lines[at] },
  }));
}
