// Which test row each row of a --test-labels file belongs to.
import { formatCount, plural, quoteColumn } from '../../format';
import type { ValueCells } from '../../formats/column-builder';
import type { ReadContext } from '../../formats/table-source';
import type { Table } from '../../formats/table';
import { quoteCell } from '../../formats/wording';
import { InputError } from '../../runtime/errors';
import type { Dataset } from '../dataset';
import { findNamed } from '../columns/lookup';
import type { Slot } from '../notes';
import { hasHeader, isUnnamed } from '../columns/pairs';
import { heldRowFinder } from '../rows/row-origins';

export type NamedSlot = Slot & { name: string };

/** The headings that the exports use for themselves. A column of the user's with such a name gets a suffix. */
export const OWN_HEADINGS = ['row', 'line'];
const COLUMNS_CHECKED = 5;
/** A spreadsheet may save a number with only the digits that it shows. */
const ROUNDING = 0.05;

/** As pandas and spreadsheets leave an id: 007 and 7.0 are 7, and our own guard against formulas is dropped. */
const idKey = (id: string): string =>
  id
    .trim()
    .replace(/^'/, '')
    .replace(/^0*(\d+?)(\.0+)?$/, '$1');

async function byRowNumber(slot: Slot, context: ReadContext): Promise<number[]> {
  const { table } = slot;
  return (await table.verbatim(slot.index, context)).map((text, at) => {
    if (text.trim() === '') return -1;
    if (Number.isInteger(Number(text)) && Number(text) >= 0) return Number(text);
    const [file, line] = [table.name, table.index.lines[at]];
    throw new InputError(
      `\`row\` counts the test rows from 0, but is ${quoteCell(text)} on line ${line} of ${file}.`,
      { file, line },
    );
  });
}

/** `numbered` is the join by `row`, which stands where the ids bear it out. */
async function byId(
  slot: NamedSlot,
  dataset: Dataset,
  numbered: number[],
  context: ReadContext,
): Promise<number[]> {
  const [own, theirs] = [await slot.table.verbatim(slot.index, context), await dataset.readIds('test')];
  const rowsWith = (keyOf: (id: string) => string): Map<string, number | null> => {
    const rows = new Map<string, number | null>();
    for (const row of dataset.origins.test.fileRow)
      rows.set(keyOf(theirs[row]), rows.has(keyOf(theirs[row])) ? null : row);
    return rows;
  };
  const [exact, loose] = [rowsWith(String), rowsWith(idKey)];
  const agrees = own.map((id, at) => numbered[at] in theirs && idKey(theirs[numbered[at]]) === idKey(id));
  if (agrees.every(Boolean)) return numbered;
  return own.map((id, at) => {
    if (id.trim() === '') return -1;
    const row = exact.get(id) ?? loose.get(idKey(id));
    if (row !== null) return row ?? -1;
    const [file, line] = [slot.table.name, slot.table.index.lines[at]];
    throw new InputError(
      `${quoteCell(id)} on line ${line} of ${file} is the ${quoteColumn(slot.name)} of several test rows; add a column \`row\` that counts the test file's rows from 0.`,
      { file, line },
    );
  });
}

/** Row for row with the test rows used, or with the whole file. A blank line is a missing label. */
function byPosition({ table, ...slot }: NamedSlot, { origins, files }: Dataset): number[] | undefined {
  const { lines } = table.index;
  if (lines.length === files.test.sampledFrom) return [...lines.keys()].map(heldRowFinder(origins.test));
  const firstLine = hasHeader({ ...slot, table }) ? table.head.dataLine : 1;
  const choices = [Array.from(origins.test.lines, (_, row) => row), Array.from(origins.test.fileRow)];
  const spanned = choices.find((rows) => rows.length === lines[lines.length - 1] - firstLine + 1);
  return (
    choices.find((rows) => rows.length === lines.length) ??
    (spanned && Array.from(lines, (line) => spanned[line - firstLine]))
  );
}

/** For each data row of the labels, the test file's data row that it belongs to, or -1. */
export async function joinLabelRows(
  slots: NamedSlot[],
  label: NamedSlot,
  dataset: Dataset,
  context: ReadContext,
): Promise<number[]> {
  const others = slots.filter((slot) => slot !== label && hasHeader(slot));
  const named = (name: string): NamedSlot | undefined => findNamed(others, name);
  const idName = dataset.columns.find(({ name, present }) => name === dataset.id && present.test)?.name;
  const id = idName === undefined ? undefined : (named(`${idName}_id`) ?? named(idName));
  const row = named('row') === id ? undefined : named('row');
  const numbered = row
    ? (await byRowNumber(row, context)).map(heldRowFinder(dataset.origins.test))
    : byPosition(label, dataset);
  const rows = id ? await byId(id, dataset, numbered ?? [], context) : numbered;
  // An index that pandas has reset in one file no longer names the same rows, but their order holds.
  if (id && isUnnamed(id) && numbered && rows?.includes(-1)) return numbered;
  if (rows) return rows;
  const { name: file, index } = label.table;
  throw new InputError(
    `${file} has ${plural(index.lines.length, 'label')} for ${formatCount(dataset.files.test.rows)} test rows; give one for each, or add the id column or \`row\` (from 0) to say whose they are.`,
    { file },
  );
}

/**
 * Refuses labels that were made for other rows, such as yesterday's to-label.csv, by the inputs that stand beside them.
 * `used` gives each data row of the labels its index among the test rows used.
 */
export async function checkSameRows(
  table: Table,
  slots: NamedSlot[],
  used: number[],
  dataset: Dataset,
  context: ReadContext,
): Promise<void> {
  const shared = dataset.inputs
    .filter(({ name }) => !OWN_HEADINGS.includes(name))
    .flatMap((input) => {
      const slot = findNamed(slots, input.name);
      return slot && input.type === 'number' && table.types[slot.index] === 'number'
        ? [{ input, index: slot.index }]
        : [];
    })
    .slice(0, COLUMNS_CHECKED);
  if (shared.length === 0) return;
  const cells = (await table.columnsAs(
    shared.map(({ index }) => ({ index, type: 'number' })),
    context,
  )) as ValueCells[];
  const joined = [...table.index.fileRow.keys()].filter((at) => used[table.index.fileRow[at]] >= 0);
  const differing = joined.filter((at) =>
    shared.some(({ input }, j) => {
      const [own, theirs] = [cells[j].values[at], input.values.test[used[table.index.fileRow[at]]]];
      return (
        Math.abs(own - theirs) > ROUNDING * Math.abs(theirs) &&
        own !== Number(theirs.toFixed(decimalsOf(own)))
      );
    }),
  );
  if (2 * differing.length <= joined.length) return;
  const [file, line] = [table.name, table.index.lines[table.index.fileRow[differing[0]]]];
  throw new InputError(
    `${file} was made for other rows: the inputs on line ${line}, and on most lines, differ from those of the matching row of ${dataset.files.test.file}.`,
    { file, line },
  );
}

const decimalsOf = (value: number): number => (value.toString().split('.').at(1) ?? '').length;
