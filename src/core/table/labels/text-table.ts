// A table as the join sees it: named columns of cells as they were written.
import type { DateOrder } from '../../formats/dates';
import type { DecimalMark } from '../../formats/numbers';
import type { ReadContext, RowIndex } from '../../formats/table-source';
import type { Table } from '../../formats/table';
import { hasHeader, isUnnamed } from '../columns/pairs';
import type { Slot } from '../notes';

export interface TextColumn {
  name: string;
  /** False for pandas' index, and in a file with no header. */
  isNamed: boolean;
  /** The first cells. */
  samples: string[];
  /** How its dates or decimals are written. */
  way?: DateOrder | DecimalMark;
  /** A trimmed cell for each data row. They are read once, and only if asked for. */
  cells: () => Promise<string[]>;
}

interface TextTable {
  file: string;
  columns: TextColumn[];
  /** For each data row. */
  lines: Uint32Array;
}

export interface LabelTable extends TextTable {
  /** The line of the first label, if it is not blank. */
  firstLine: number;
  /** Whether the first cell may be pandas' heading of a series with no name. */
  mayBeHeadedByZero: boolean;
}

export interface RowTable extends TextTable, Pick<RowIndex, 'rowNumbers'> {
  /** The data rows that may take a label. */
  fileRow: Uint32Array;
  /** Data rows in the whole file, of which a sample holds only some. */
  total: number;
  /** Whether rows with one key share its label, as a patient's visits may. */
  sharesLabels?: boolean;
}

export type NamedSlot = Slot & { name: string };

export function textColumn(slot: NamedSlot, context: ReadContext): TextColumn {
  const { table, index, name } = slot;
  const type = table.types[index];
  const read = async (): Promise<string[]> =>
    (await table.verbatim(index, context)).map((cell) => cell.trim());
  let cells: Promise<string[]> | undefined;
  return {
    name,
    isNamed: hasHeader(slot) && !isUnnamed(slot),
    samples: table.head.samples[index].filter((cell) => cell !== ''),
    way: type === 'number' || type === 'date' ? table.guesses[index][type].reading.way : undefined,
    cells: () => (cells ??= read()),
  };
}

export function rowTableOf(
  { name, source }: Table,
  { lines, fileRow, rowNumbers }: Pick<RowTable, 'lines' | 'fileRow' | 'rowNumbers'>,
  slots: NamedSlot[],
  context: ReadContext,
): RowTable {
  const columns = slots.map((slot) => textColumn(slot, context));
  return { file: name, columns, lines, fileRow, rowNumbers, total: source.facts.sample?.of ?? lines.length };
}
