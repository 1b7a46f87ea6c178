// Files of labels: their tables, which column holds the labels, and which may say whose they are.
import { hint } from '../../findings';
import { listColumns, quoteColumn } from '../../format';
import type { ValueCells } from '../../formats/column-builder';
import type { Source } from '../../formats/source';
import { Table } from '../../formats/table';
import type { ReadContext } from '../../formats/table-source';
import { InputError } from '../../runtime/errors';
import { findNamed } from '../columns/lookup';
import { hasHeader, isUnnamed, namedSlots } from '../columns/pairs';
import { type Outcome, UNSEEN_CLASS } from '../outcome';
import { classFinder } from '../roles/classes';
import { isCounterName, isIdName, isTargetName, isTimeName } from '../roles/identifiers';
import { columnNamedLike, OWN_HEADINGS } from './column-pairs';
import { type LabelTable, type NamedSlot, textColumn } from './text-table';

export interface WrittenLabel {
  text: string;
  /** Where the reader has parsed it, by its file's decimal mark. */
  number?: number;
  place: { file?: string; line?: number };
}

export interface LabelFile {
  table: LabelTable;
  /** For each data row. */
  labels: WrittenLabel[];
}

/** The one column that is neither a key nor among the rows' own `columns`. */
export function loneLabelColumn(slots: NamedSlot[], columns: string[]): NamedSlot | undefined {
  if (slots.length === 1) return slots[0];
  if (!hasHeader(slots[0])) return slots.length === 2 ? slots[1] : undefined;
  const repeated = new Set(columns.map((name) => columnNamedLike(slots, name)));
  const others = slots.filter(
    (slot) => !isUnnamed(slot) && !isIdName(slot.name) && !OWN_HEADINGS.includes(slot.name),
  );
  const fresh = others.filter((slot) => !repeated.has(slot));
  return [
    fresh,
    fresh.filter(({ name }) => !isCounterName(name) && !isTimeName(name)),
    fresh.filter(({ name }) => isTargetName(name)),
  ].find(({ length }) => length === 1)?.[0];
}

export function labelTable(slots: NamedSlot[], label: NamedSlot, context: ReadContext): LabelTable {
  const { name, head, index } = label.table;
  return {
    file: name,
    lines: index.lines,
    columns: slots.filter((slot) => slot !== label).map((slot) => textColumn(slot, context)),
    firstLine: hasHeader(label) ? head.dataLine : 1,
    mayBeHeadedByZero: !hasHeader(label) && head.samples[label.index][0] === '0',
  };
}

function testLabelColumn(slots: NamedSlot[], target: string, columns: string[]): NamedSlot {
  const named = OWN_HEADINGS.includes(target)
    ? findNamed(slots, `${target}_label`)
    : columnNamedLike(slots, target);
  const found = named ?? loneLabelColumn(slots, columns);
  if (found && (named || !(OWN_HEADINGS.includes(found.name) || columns.includes(found.name)))) return found;
  const file = slots[0].table.name;
  const has = hasHeader(slots[0])
    ? listColumns(
        slots.map(({ name }) => name),
        8,
      )
    : 'no header';
  throw new InputError(`${file} has no column ${quoteColumn(target)} for the test labels; it has ${has}.`, {
    file,
    hints: [hint('testLabels')],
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

/** A folder's files may each have their own columns. Parts with no key beside the labels make one table. */
export async function readLabelTables(
  source: Source,
  read: (source: Source) => Promise<Table>,
): Promise<Table[]> {
  if (!('parts' in source)) return [await read(source)];
  const tables: Table[] = [];
  for (const part of source.parts)
    tables.push(
      await read(part.keys.size > 0 ? { ...source, name: part.source.name, parts: [part] } : part.source),
    );
  const areBare = tables.every(({ head }, k) => head.headings.length <= 1 + source.parts[k].keys.size);
  return areBare ? [await read(source)] : tables;
}

async function labelsIn(
  { table, index }: NamedSlot,
  outcome: Outcome,
  context: ReadContext,
): Promise<WrittenLabel[]> {
  const { fileRow, lines } = table.index;
  const file = table.name;
  if (fileRow.length < lines.length) {
    const line = lines[[...lines.keys()].find((at) => fileRow[at] !== at) ?? 0];
    throw new InputError(
      `Line ${line} of ${file} has more or fewer cells than its header, so its label cannot be read.`,
      { file, line },
    );
  }
  const numbers = outcome.classes
    ? undefined
    : ((await table.columnsAs([{ index, type: 'number' }], context))[0] as ValueCells);
  return (await table.verbatim(index, context)).map((text, at) => ({
    text: text.trim(),
    number: numbers?.values[at],
    place: { file, line: lines[at] },
  }));
}

/** `columns` are the names of the rows' own, but for the target. */
export async function readLabelFiles(
  source: Source,
  outcome: Outcome,
  columns: string[],
  context: ReadContext,
): Promise<LabelFile[]> {
  const files: LabelFile[] = [];
  for (const table of await readLabelTables(source, (each) => readTable(each, outcome, context))) {
    const slots = namedSlots({ source: 'labels', table });
    if (slots.length === 0) continue;
    const label = testLabelColumn(slots, outcome.name, columns);
    files.push({ table: labelTable(slots, label, context), labels: await labelsIn(label, outcome, context) });
  }
  return files;
}
