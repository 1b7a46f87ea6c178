// Brings in the files of labels that are new or changed, and gives new batches the labels that came before them.
import type { Finding } from '../../findings';
import { plural } from '../../format';
import { type FedTable, fingerprintOf } from '../../monitor/feed';
import { hashOf } from '../../monitor/hash';
import { HistoryError, type LabelFileRecord, type PeriodRecord, type Subject } from '../../monitor/history';
import {
  coversBatches,
  giveLabels,
  joinLists,
  keepWaiting,
  keyTest,
  type Labels,
  labelText,
  namesakeFinder,
  NO_LABELS,
  placeLabels,
  waitingLabels,
} from '../../monitor/labels';
import { InputError } from '../../runtime/errors';
import { readKeyedLabels } from '../../table/labels/keyed-labels';
import { loadTestLabels } from '../../table/labels/test-labels';
import { loadDataset } from '../../table/load';
import type { Outcome } from '../../table/outcome';
import { analysisOf, type Session, withoutCells } from './session';

interface Read {
  labels: Labels;
  findings: Finding[];
}

interface Reading {
  session: Session;
  period: PeriodRecord;
  subject: Subject;
  outcome: Outcome;
}

async function byKey({ session, period, subject, outcome }: Reading, table: FedTable): Promise<Read> {
  if (period.key.length === 0)
    throw new InputError(
      `No column identifies the batches' rows, so ${table.name} must be named after a batch whose file is still there.`,
    );
  let known: ReturnType<typeof keyTest> | undefined;
  const knownKeys = async (): Promise<(key: string) => boolean> => {
    const has = await (known ??= keyTest(session.store));
    return (key) => has(hashOf(key));
  };
  const areWhole = (keys: string[]): Promise<boolean> =>
    coversBatches(session.store, {
      keys: Float64Array.from(new Set(keys), hashOf),
      files: keys.map(() => table.name),
    });
  const wanted = { key: period.key, outcome, missing: session.options.missing, knownKeys, areWhole };
  const { labels, findings } = await readKeyedLabels(await table.open(), wanted, session.context);
  return {
    labels: {
      keys: Float64Array.from(labels, ({ key }) => hashOf(key)),
      texts: labels.map(({ value }) => labelText(subject, value)),
      files: labels.map(() => table.name),
    },
    findings,
  };
}

/** A file with no key is joined as an analysis would join it, to the batch that it is named after. */
async function byNamesake({ session, period }: Reading, table: FedTable, at: number): Promise<Read | null> {
  const { feed, store, context } = session;
  const batch = store.history.batches.at(at);
  const fed = feed.batches.find(({ name }) => name === batch?.name);
  if (at < 0 || !batch || !fed || batch.unreadable !== null || store.history.periods[batch.period] !== period)
    return null;
  const [sources, options] = await analysisOf(session, period, fed);
  const lent = { executor: context.executor, cache: context.cache };
  const dataset = await loadDataset(sources, options, lent);
  const { labels, findings } = await loadTestLabels(dataset, await table.open(), options, lent);
  await giveLabels(store, batch, new Map([...labels.entries()].filter(([, label]) => !Number.isNaN(label))));
  return { labels: NO_LABELS, findings };
}

async function readFile(reading: Reading, table: FedTable, namesake: number): Promise<Read> {
  try {
    return await byKey(reading, table);
  } catch (error) {
    const joined = error instanceof InputError ? await byNamesake(reading, table, namesake) : null;
    if (joined) return joined;
    throw error;
  }
}

/** Reads the files that are new, changed or were unreadable, or whose namesake has just come. */
async function readFiles(reading: Reading): Promise<Labels> {
  const { feed, store } = reading.session;
  const { batches, labelFiles } = store.history;
  const byName = new Map(labelFiles.map((record) => [record.name, record]));
  const namesakeOf = namesakeFinder(batches);
  const lists: Labels[] = [];
  for (const table of feed.labels) {
    const known = byName.get(table.name);
    const record: LabelFileRecord = known ?? {
      name: table.name,
      file: null,
      stamp: null,
      digest: '',
      problems: [],
    };
    if (!known) labelFiles.push(record);
    const namesake = namesakeOf(table.name);
    try {
      const found = await fingerprintOf(table, known);
      const isAwaited = namesake >= 0 && batches[namesake].isUnjoined && batches[namesake].labelledRows === 0;
      const isDue = found.digest !== record.digest || isAwaited;
      Object.assign(record, found, { file: table.file });
      if (!isDue) continue;
      const { labels, findings } = await readFile(reading, table, namesake);
      lists.push(labels);
      record.problems = findings.flatMap(({ severity, message }) =>
        severity === 'info'
          ? []
          : [
              {
                code: 'unreadable-labels',
                message: `${table.name}: ${withoutCells(reading.session, message)}`,
              },
            ],
      );
    } catch (error) {
      if (!(error instanceof InputError) || error instanceof HistoryError) throw error;
      Object.assign(record, {
        stamp: null,
        digest: '',
        problems: [{ code: 'unreadable-labels', message: withoutCells(reading.session, error.message) }],
      });
    }
  }
  return joinLists(lists);
}

function noteAmbiguous(labelFiles: LabelFileRecord[], { files }: Labels): void {
  const counts = new Map<string, number>();
  for (const file of files) counts.set(file, (counts.get(file) ?? 0) + 1);
  for (const record of labelFiles) {
    const count = counts.get(record.name);
    if (count === undefined) continue;
    const message = `Left out ${plural(count, 'label')} of ${record.name} whose key several rows have. Name the file after its batch, or use a key of more columns.`;
    record.problems = [
      ...record.problems.filter(({ code }) => code !== 'ambiguous-labels'),
      { code: 'ambiguous-labels', message },
    ];
  }
}

export async function takeLabels(session: Session): Promise<void> {
  const { feed, store, options } = session;
  const { history } = store;
  const { batches, periods } = history;
  const period = periods.at(-1);
  if (!period?.subject || period.inputs === null) return;
  const { subject } = period;
  const { label } = await store.read(period.inputs, ['label']);
  const outcome: Outcome = {
    task: subject.task,
    name: subject.target,
    classes: subject.classes,
    labels: { train: label as Float64Array, test: new Float64Array() },
  };
  const open = [...batches.keys()].filter(
    (at) => periods[batches[at].period].subject?.target === subject.target,
  );
  const arrived = open.filter((at) => batches[at].isUnjoined);
  // The labels that waited are the older, so they go first.
  const waited = arrived.length > 0 ? await placeLabels(store, await waitingLabels(store), arrived) : null;
  const given = await readFiles({ session, period, subject, outcome });
  if (waited || given.keys.length > 0) {
    const placed = await placeLabels(store, given, open);
    const unmatched = joinLists([waited?.unmatched ?? (await waitingLabels(store)), placed.unmatched]);
    // Most labels of a sampled batch have no row, and never will.
    const isSampled =
      options.sample !== undefined || batches.some(({ rows, exact }) => rows < (exact?.rows ?? 0));
    await keepWaiting(store, isSampled ? NO_LABELS : unmatched);
    noteAmbiguous(history.labelFiles, joinLists([waited?.ambiguous ?? NO_LABELS, placed.ambiguous]));
  }
  for (const batch of batches) batch.isUnjoined = false;
  // A file that is gone has nothing left to mend. Its digest stays, so that its return corrects nothing.
  const present = new Set(feed.labels.map(({ name }) => name));
  for (const record of history.labelFiles) if (!present.has(record.name)) record.problems = [];
}
