// A file of labels as the training side's target.
import { hint } from '../../findings';
import { listColumns } from '../../format';
import type { Table } from '../../formats/table';
import type { ReadContext } from '../../formats/table-source';
import type { Options } from '../../options';
import { InputError } from '../../runtime/errors';
import { findNamed, requireNamed } from '../columns/lookup';
import { headingOf, namedSlots, type Pair } from '../columns/pairs';
import type { InputFile, Note, Slot } from '../notes';
import { joinLabels } from './join';
import { labelTable, loneLabelColumn } from './label-file';
import { type NamedSlot, rowTableOf } from './text-table';

export interface AddedLabels {
  /** Of the column that they fill. */
  name: string;
  /** Whether only their order or a numbering says whose they are. */
  isWeak: boolean;
  notes: Note[];
}

/** pandas heads a series that has no name with 0. */
const isNameless = (slot: Slot): boolean => ['', '0'].includes(headingOf(slot));

function chooseLabelColumn(slots: NamedSlot[], pairs: Pair[], target?: string): NamedSlot {
  const file = slots[0].table.name;
  const shared = pairs.filter(({ train, test }) => train && test).map(({ name }) => name);
  const lone =
    loneLabelColumn(slots, shared) ??
    (slots.length === 2 && findNamed(pairs, slots[0].name)
      ? slots[1]
      : loneLabelColumn(
          slots,
          pairs.map(({ name }) => name),
        ));
  if (lone && (target === undefined || isNameless(lone))) return lone;
  if (target !== undefined) return requireNamed(slots, target, file, 'target');
  const names = listColumns(slots.map((slot) => slot.name));
  throw new InputError(`${file} has the columns ${names}; say which is the target.`, {
    file,
    hints: [hint('target')],
  });
}

/** Adds the labels file's column to the training side. */
export async function addLabels(
  pairs: Pair[],
  labels: InputFile,
  train: Table,
  options: Pick<Options, 'target' | 'id'>,
  context: ReadContext,
): Promise<AddedLabels> {
  const [slots, target] = [namedSlots(labels), options.target ?? undefined];
  const { name: file, index } = labels.table;
  if (slots.length === 0) throw new InputError(`${file} holds no labels.`, { file });
  const label = chooseLabelColumn(slots, pairs, target);
  const name = isNameless(label)
    ? (target ?? (findNamed(pairs, 'target') ? 'labels' : 'target'))
    : label.name;
  const pair = findNamed(pairs, name) ?? pairs[pairs.push({ name }) - 1];
  const columns = pairs.flatMap((each) =>
    each.train && each !== pair ? { ...each.train, name: each.name } : [],
  );
  const table = { ...rowTableOf(train, train.index, columns, context), sharesLabels: true };
  const { rows, firstAlike, isWeak, findings } = await joinLabels(
    labelTable(slots, label, context),
    table,
    options,
  );

  const labelRow = new Int32Array(train.index.lines.length).fill(-1);
  let texts: string[] | undefined;
  for (const [own, at] of index.fileRow.entries()) {
    if (rows[at] < 0) continue;
    const earlier = index.fileRow[labelRow[rows[at]]];
    if (
      labelRow[rows[at]] >= 0 &&
      (texts ??= await labels.table.verbatim(label.index, context))[at] !== texts[earlier]
    ) {
      const message = `Line ${index.lines[at]} of ${file} gives a second, different label to the row of line ${index.lines[earlier]}.`;
      throw new InputError(message, { file, line: index.lines[at], hints: [hint('id')] });
    }
    labelRow[rows[at]] = own;
  }
  const alignment = Int32Array.from(train.index.fileRow, (row) => labelRow[firstAlike?.[row] ?? row] ?? -1);
  pair.train = { ...label, alignment };
  const notes = findings.map(({ code, severity, message, hints }) => ({
    code,
    severity,
    message,
    hints,
    at: labels,
  }));
  return { name: pair.name, isWeak, notes };
}
