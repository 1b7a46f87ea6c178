// Gives late labels to the rows that they belong to, in whichever batch those are.
import { tableStem } from '../formats/file-names';
import { pick } from '../numeric/buffers';
import { ascendingOrder, countBelow } from '../numeric/summary';
import { classFinder } from '../table/roles/classes';
import type { BatchRecord, HistoryStore, Subject } from './history';
import { type BatchRows, fromColumns, measureLabels, toColumns } from './rows';

/** Labels in the order read: of two for one row, the later counts. */
export interface Labels {
  keys: Float64Array;
  /** A number, or the name of a class. */
  texts: string[];
  /** The name of each one's file. */
  files: string[];
}

export const NO_LABELS: Labels = { keys: new Float64Array(), texts: [], files: [] };

/** In place of a batch: no row has the key, or several do. */
const [NONE, SEVERAL] = [-1, -2];

export function joinLists(lists: Labels[]): Labels {
  const keys = new Float64Array(lists.reduce((total, list) => total + list.keys.length, 0));
  lists.reduce((offset, list) => (keys.set(list.keys, offset), offset + list.keys.length), 0);
  return { keys, texts: lists.flatMap(({ texts }) => texts), files: lists.flatMap(({ files }) => files) };
}

const labelsAt = ({ keys, texts, files }: Labels, places: number[]): Labels => ({
  keys: pick(keys, places),
  texts: places.map((k) => texts[k]),
  files: places.map((k) => files[k]),
});

export const labelText = ({ classes }: Subject, label: number): string =>
  classes ? (classes.names[label] ?? '') : String(label);

const digitsOf = (name: string): string => (tableStem(name).match(/\d+/g) ?? []).map(Number).join();

/** Finds the one batch that a label file is named after, as labels-07.csv is after 07.csv; else -1. */
export function namesakeFinder(batches: BatchRecord[]): (file: string) => number {
  const indices = [tableStem, digitsOf].map((keyOf) => {
    const found = new Map([['', NONE]]);
    batches.forEach(({ name }, at) => found.set(keyOf(name), found.has(keyOf(name)) ? NONE : at));
    return (file: string): number | undefined => found.get(keyOf(file));
  });
  return (file) => indices[0](file) ?? indices[1](file) ?? NONE;
}

async function keysOf(store: HistoryStore, { tables }: BatchRecord): Promise<Float64Array> {
  return tables.rows === null
    ? NO_LABELS.keys
    : ((await store.read(tables.rows, ['key'])).key as Float64Array);
}

/** Tells whether any batch has a row with a key. */
export async function keyTest(store: HistoryStore): Promise<(key: number) => boolean> {
  const sorted: Float64Array[] = [];
  for (const batch of store.history.batches)
    sorted.push((await keysOf(store, batch)).filter((key) => !Number.isNaN(key)).sort());
  return (key) => sorted.some((keys) => keys[countBelow(keys, key)] === key);
}

function grouped<Key>(places: Iterable<number>, keyOf: (place: number) => Key): Map<Key, number[]> {
  const groups = new Map<Key, number[]>();
  for (const place of places) {
    const group = groups.get(keyOf(place)) ?? [];
    if (group.push(place) === 1) groups.set(keyOf(place), group);
  }
  return groups;
}

/**
 * Each label's batch and row, among the batches `open`. A file's namesake is tried first, which settles keys that
 * come again in every batch, and spares the search of the others.
 */
async function findRows(
  store: HistoryStore,
  labels: Pick<Labels, 'keys' | 'files'>,
  open: number[],
): Promise<{ batchOf: Int32Array; rowOf: Int32Array }> {
  const { batches } = store.history;
  const [batchOf, rowOf] = [
    new Int32Array(labels.keys.length).fill(NONE),
    new Int32Array(labels.keys.length),
  ];
  const search = async (places: number[], among: number[]): Promise<void> => {
    const order = ascendingOrder(pick(labels.keys, places)).map((k) => places[k]);
    const sorted = pick(labels.keys, order);
    for (const at of places.length > 0 ? among : []) {
      (await keysOf(store, batches[at])).forEach((key, row) => {
        for (let k = countBelow(sorted, key); sorted[k] === key && batchOf[order[k]] !== SEVERAL; k++) {
          batchOf[order[k]] = batchOf[order[k]] === NONE ? at : SEVERAL;
          rowOf[order[k]] = row;
        }
      });
    }
  };
  const namesakeOf = namesakeFinder(batches);
  for (const [file, places] of grouped(labels.keys.keys(), (k) => labels.files[k]))
    if (open.includes(namesakeOf(file))) await search(places, [namesakeOf(file)]);
  await search(
    [...batchOf.keys()].filter((k) => batchOf[k] === NONE),
    open,
  );
  return { batchOf, rowOf };
}

/** Whether these distinct keys are those of all the rows of some batches, and of no row of another. */
export async function coversBatches(
  store: HistoryStore,
  labels: Pick<Labels, 'keys' | 'files'>,
): Promise<boolean> {
  const { batches } = store.history;
  const { batchOf } = await findRows(store, labels, [...batches.keys()]);
  const groups = [...grouped(batchOf.keys(), (k) => batchOf[k])].filter(([at]) => at >= 0);
  return groups.length > 0 && groups.every(([at, places]) => places.length === batches[at].rows);
}

/** Sets the labels of these rows, where they are new or differ. */
export async function giveLabels(
  store: HistoryStore,
  batch: BatchRecord,
  given: Map<number, number>,
): Promise<void> {
  const period = store.history.periods[batch.period];
  if (!period.subject || batch.tables.rows === null) return;
  const rows = fromColumns(await store.read(batch.tables.rows), period.subject);
  const changed = [...given].filter(([row, label]) => label !== rows.labels[row]);
  if (changed.length === 0) return;
  batch.correctedLabels += changed.filter(([row]) => !Number.isNaN(rows.labels[row])).length;
  const labelled = { ...rows, labels: rows.labels.slice() };
  for (const [row, label] of changed) labelled.labels[row] = label;
  measureLabels(batch, labelled, period, period.subject);
  batch.tables.rows = await store.add(toColumns(labelled));
}

/** Gives the labels to the batches `open`. What comes back are those with no row there, and those with several. */
export async function placeLabels(
  store: HistoryStore,
  labels: Labels,
  open: number[],
): Promise<{ unmatched: Labels; ambiguous: Labels }> {
  const { batches, periods } = store.history;
  const { batchOf, rowOf } = await findRows(store, labels, open);
  const groups = grouped(batchOf.keys(), (k) => batchOf[k]);
  for (const [at, places] of groups) {
    if (at < 0) continue;
    const classes = periods[batches[at].period].subject?.classes;
    const valueOf = classes ? classFinder(classes) : Number;
    await giveLabels(store, batches[at], new Map(places.map((k) => [rowOf[k], valueOf(labels.texts[k])])));
  }
  return {
    unmatched: labelsAt(labels, groups.get(NONE) ?? []),
    ambiguous: labelsAt(labels, groups.get(SEVERAL) ?? []),
  };
}

export async function waitingLabels(store: HistoryStore): Promise<Labels> {
  const { waiting } = store.history;
  if (!waiting) return NO_LABELS;
  const { key, label, file } = await store.read(waiting.table);
  return { keys: key as Float64Array, texts: label as string[], files: file as string[] };
}

/** Replaces the waiting labels. A file that is read again adds no second copy. */
export async function keepWaiting(store: HistoryStore, labels: Labels): Promise<void> {
  const latest = new Map(labels.files.map((file, k) => [`${labels.keys[k]} ${file}`, k]));
  const { keys, texts, files } = labelsAt(
    labels,
    [...latest.values()].sort((a, b) => a - b),
  );
  store.history.waiting =
    keys.length === 0
      ? null
      : {
          table: await store.add({ key: keys, label: texts, file: files }),
          rows: keys.length,
          from: [...new Set(files)],
        };
}

/** A rewritten batch keeps its labels. They go back among the waiting ones, to be joined to its new rows by key. */
export async function releaseLabels(
  store: HistoryStore,
  batch: BatchRecord,
  next: Pick<BatchRows, 'keys' | 'labels'> | null,
): Promise<void> {
  const { subject } = store.history.periods[batch.period];
  if (!subject || batch.tables.rows === null || batch.labelledRows === 0) return;
  const { key, label } = (await store.read(batch.tables.rows, ['key', 'label'])) as Record<
    string,
    Float64Array
  >;
  // A label that stands in the new file itself is the later one.
  const relabelled = new Set(next?.keys.filter((_, row) => !Number.isNaN(next.labels[row])));
  const rows = [...key.keys()].filter(
    (row) => !Number.isNaN(key[row] + label[row]) && !relabelled.has(key[row]),
  );
  const own = {
    keys: pick(key, rows),
    texts: rows.map((row) => labelText(subject, label[row])),
    files: rows.map(() => batch.name),
  };
  await keepWaiting(store, joinLists([await waitingLabels(store), own]));
}
