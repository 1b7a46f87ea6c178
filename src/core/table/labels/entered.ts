// Labels typed into the panel. Each belongs to the row that its fingerprint describes, wherever that row now is.
import { type EnteredLabel, type Options, sheetOf } from '../../options';
import { findNamed } from '../columns/lookup';
import type { Dataset } from '../dataset';
import { heldRowFinder, usedIndices } from '../rows/row-origins';
import { hashTestRows, hashText, type RowHashes, rowsByHash, WAYS } from './fingerprints';

/** Written as these numbers in base 36, with points between. */
interface Fingerprint extends Record<keyof RowHashes, number> {
  /** How many rows had the same cells. */
  copies: number;
  /** Of the row's number and its text, which no option changes. */
  place: number;
}

const FIELDS = ['key', 'cells', 'copies', 'inputs', 'place'] as const;

const written = (print: Fingerprint): string =>
  FIELDS.map((field) => (Number.isNaN(print[field]) ? '' : print[field].toString(36))).join('.');

/** Any other text describes no row. */
export function readFingerprint(text = ''): Fingerprint {
  const parts = text.split('.');
  const numbers = FIELDS.map((field, i) => [
    field,
    parts.length === FIELDS.length ? parseInt(parts[i], 36) : NaN,
  ]);
  return Object.fromEntries(numbers) as Fingerprint;
}

/** Whether two labels' rows agree in more than their key. */
export function hasSameValues(...labels: [EnteredLabel, EnteredLabel]): boolean {
  const [a, b] = labels.map(({ fingerprint }) => readFingerprint(fingerprint));
  return a.cells === b.cells || a.inputs === b.inputs || a.place === b.place;
}

/** Differs wherever the test rows are another table. The editor stores labels under it, so it must stay as it is. */
export function testRowsKey(options: Options): string {
  const side = options.test === undefined ? 'train' : 'test';
  return JSON.stringify([
    options[side],
    options.split,
    sheetOf(options, side),
    options[`${side}Format`].header,
  ]);
}

/** What is costly to work out is kept for as long as the dataset is. */
const known = new WeakMap<Dataset, { hashes?: Promise<RowHashes>; places: Map<number, number> }>();

function knownOf(dataset: Dataset): NonNullable<ReturnType<typeof known.get>> {
  const kept = known.get(dataset) ?? { places: new Map<number, number>() };
  known.set(dataset, kept);
  return kept;
}

const hashesOf = (dataset: Dataset): Promise<RowHashes> =>
  (knownOf(dataset).hashes ??= hashTestRows(dataset));

/** Among the data rows of the whole file, as the exports count them. */
function fileRowOf({ origins: { test } }: Dataset, row: number): number {
  return test.rowNumbers?.[test.fileRow[row]] ?? test.fileRow[row];
}

async function placeHash(dataset: Dataset, row: number): Promise<number> {
  const { places } = knownOf(dataset);
  const hash =
    places.get(row) ??
    hashText(
      JSON.stringify([fileRowOf(dataset, row), (await dataset.readRow({ side: 'test', row })).values]),
    );
  places.set(row, hash);
  return hash;
}

/** In place of a fingerprint: `row` decides, as 0.2 counted it, with a folder's part 10 after its part 9. */
export const IN_NUMBER_ORDER = '#';

export const isForTarget = ({ target }: EnteredLabel, name: string | null | undefined): boolean =>
  typeof name === 'string' && findNamed([{ name }], target ?? name) !== undefined;

/** For each label, its row among the test rows used; -1 where it is none of them. With no fingerprint, `row` decides. */
export async function findLabelledRows(dataset: Dataset, labels: EnteredLabel[]): Promise<number[]> {
  const [used, held] = [usedIndices(dataset.origins.test), heldRowFinder(dataset.origins.test)];
  const isOurs = labels.map((label) => isForTarget(label, dataset.outcome?.name));
  // A label that names no target was saved by 0.2 too.
  const rowOf = ({ row, target, fingerprint }: EnteredLabel): number =>
    target === undefined || fingerprint === IN_NUMBER_ORDER ? dataset.testRowInNumberOrder(row) : row;
  const hasPrint = labels.map(({ fingerprint = IN_NUMBER_ORDER }) => fingerprint !== IN_NUMBER_ORDER);
  const numbered = labels.map((label, i) => (isOurs[i] ? (used[held(rowOf(label))] ?? -1) : -1));
  const sought = [...labels.keys()].filter((i) => isOurs[i] && hasPrint[i]);
  if (sought.length === 0) return numbered;

  const hashes = await hashesOf(dataset);
  const prints = labels.map(({ fingerprint }) => readFingerprint(fingerprint));
  const rows = numbered.map((row, i) => (hasPrint[i] ? -1 : row));
  for (const way of WAYS) {
    const found = rowsByHash(
      hashes[way],
      prints.map((print) => print[way]),
    );
    const taken = new Set(numbered.filter((row, i) => hashes[way][row] === prints[i][way]));
    for (const i of sought.filter((each) => rows[each] < 0)) {
      const alike = found.get(prints[i][way]) ?? [];
      // Where rows recur, any other file would have such a row too, but hardly as many of them.
      if (alike.length !== (way === 'cells' ? prints[i].copies : 1)) continue;
      rows[i] = alike.includes(numbered[i])
        ? numbered[i]
        : (alike.find((row) => !taken.has(row)) ?? alike[0]);
      taken.add(rows[i]);
    }
  }
  for (const i of sought.filter((each) => rows[each] < 0 && numbered[each] >= 0 && prints[each].place >= 0))
    if ((await placeHash(dataset, numbered[i])) === prints[i].place) rows[i] = numbered[i];
  return rows;
}

/** Each label with the number and the fingerprint that its row has now; null where it has no row. */
export async function pinLabels(dataset: Dataset, labels: EnteredLabel[]): Promise<(EnteredLabel | null)[]> {
  if (labels.length === 0) return [];
  const [rows, hashes] = [await findLabelledRows(dataset, labels), await hashesOf(dataset)];
  const [byKey, byCells, byInputs] = WAYS.map((way) => {
    const found = rowsByHash(
      hashes[way],
      rows.map((row) => hashes[way][row]),
    );
    return (row: number): number => found.get(hashes[way][row])?.length ?? 0;
  });
  const pinned: (EnteredLabel | null)[] = labels.map(() => null);
  for (const [i, row] of rows.entries()) {
    if (row < 0) continue;
    const fingerprint = written({
      key: byKey(row) === 1 ? hashes.key[row] : NaN,
      cells: hashes.cells[row],
      copies: byCells(row),
      inputs: byInputs(row) === 1 ? hashes.inputs[row] : NaN,
      place: await placeHash(dataset, row),
    });
    pinned[i] = { ...labels[i], row: fileRowOf(dataset, row), target: dataset.outcome?.name, fingerprint };
  }
  return pinned;
}

/** The labels that have a row, one for each: the last, unless that is empty, which takes the row's label away. */
export function latestLabels(pinned: (EnteredLabel | null)[]): EnteredLabel[] {
  const byRow = new Map(pinned.flatMap((entry) => (entry ? [[entry.row, entry] as const] : [])));
  return [...byRow.values()].filter(({ label }) => label !== '');
}
