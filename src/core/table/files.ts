import type { StageCache } from '../runtime/cache';
import { allFinished, type Executor } from '../runtime/executor';
import { sheetOf, type FormatOverrides, type Options } from '../options';
import type { Sources } from '../formats/source';
import { Table } from '../formats/table';
import { fileNotes, withWorkbookCauses } from './file-notes';
import { joinColumns, type JoinedColumn } from './columns/join';
import { type AddedLabels, addLabels } from './labels/training-labels';
import { findNamed, requireNamed } from './columns/lookup';
import type { InputFile, Note, SourceName } from './notes';
import { duplicateNotes, hasHeader, pairColumns } from './columns/pairs';
import { findLabelled, labelledRows } from './rows/sampling';

export interface LoadContext {
  executor: Executor;
  cache: StageCache;
  onProgress?: (fraction: number) => void;
}

interface InputFiles {
  train: InputFile;
  test?: InputFile;
  labels?: InputFile;
}

/** Every file's columns, matched and typed, before any row is set aside or any role given. */
export interface JoinedFiles extends InputFiles {
  columns: JoinedColumn[];
  /** What the labels file supplies. */
  labelled?: AddedLabels;
  notes: Note[];
}

/** A header of numbers looks like data, unless the other file has columns of those names. */
function overlookedHeader({ table }: InputFile, other?: InputFile): number | undefined {
  const { headerLine, dataLine, samples } = table.head;
  if (headerLine > 0 || table.format.header !== undefined) return undefined;
  const names = new Set(other?.table.head.headings.filter((name) => name !== ''));
  return new Set(samples.map(([cell]) => cell).filter((cell) => names.has(cell))).size === samples.length
    ? dataLine
    : undefined;
}

async function readFiles(sources: Sources, options: Options, context: LoadContext): Promise<InputFiles> {
  const { executor, cache, onProgress } = context;
  const { missing, seed, sample: rows } = options;
  const total = sources.train.size + (sources.test?.size ?? 0) + (sources.labels?.size ?? 0);
  const labelled = rows === undefined ? undefined : await findLabelled(sources, options, context);
  let done = 0;
  const read = async (
    role: SourceName,
    format: FormatOverrides,
    stage = 'table',
  ): Promise<InputFile | undefined> => {
    const source = sources[role];
    if (!source) return undefined;
    const sheet = role === 'labels' ? undefined : sheetOf(options, role);
    const kept = role === (sources.test ? 'test' : 'train') ? labelled : undefined;
    // A labels file is read whole, since it may list its rows in any order.
    const sample = rows === undefined || role === 'labels' ? undefined : { rows, seed };
    const { separator, encoding, decimal, dateOrder, header } = format;
    const choices = JSON.stringify([
      separator,
      encoding,
      decimal,
      dateOrder,
      header,
      sheet,
      missing,
      sample,
      kept,
    ]);
    const table = await cache.get(`${stage}:${role}`, [source.version, source.name, choices], () =>
      Table.read(source, format, {
        executor,
        onShare: (share) => onProgress?.(Math.min(1, (done += share * source.size) / (total || 1))),
        sheet,
        missing,
        sample: sample && { ...sample, labelled: kept && labelledRows(kept) },
        cellLimit: sources.cellLimit,
      }),
    );
    return { source: role, table };
  };
  const [train, test, labels] = await allFinished([
    read('train', options.trainFormat),
    read('test', options.testFormat),
    options.target === null
      ? Promise.resolve(undefined)
      : read('labels', { decimal: options.trainFormat.decimal }),
  ]);
  const header = test && overlookedHeader(test, train);
  const headed = header ? await read('test', { ...options.testFormat, header }, 'headed-table') : test;
  return { train: train as InputFile, test: headed, labels };
}

function hasOneSidedWords({ name, data, train, test }: JoinedColumn): boolean {
  const isAccented = (text: string): boolean => /\P{ASCII}/u.test(text);
  if (!train || !test) return isAccented(name);
  if (!('levels' in data) || !data.levels.some(isAccented)) return false;
  const [ours, theirs] = [new Set(data.codes.train), new Set(data.codes.test)];
  return data.levels.some((level, code) => isAccented(level) && ours.has(code) !== theirs.has(code));
}

async function join(files: InputFiles, options: Options, executor: Executor): Promise<JoinedFiles> {
  const { train, test, labels } = files;
  const target = options.target ?? undefined;
  const pairs = pairColumns(train, test, target);
  const labelled = labels && (await addLabels(pairs, labels, train.table, options, { executor }));
  const given = new Map(
    options.types.map(({ column, type }) => [requireNamed(pairs, column, train.table.name, 'types'), type]),
  );
  const rows = { train: train.table.rows, test: test?.table.rows ?? 0 };
  const time = findNamed(pairs, options.time ?? '');
  const columns = await joinColumns(pairs, given, rows, { executor, types: options.types, time });
  const notes = [train, test, labels].flatMap((file) =>
    file ? [...fileNotes(file), ...duplicateNotes(file)] : [],
  );
  // A wrong guess at an encoding matters where it makes one file's words differ from the other's.
  if (
    test &&
    test.table.source.facts.encoding !== train.table.source.facts.encoding &&
    columns.some(hasOneSidedWords)
  )
    for (const note of notes) if (note.code === 'assumed-encoding') note.severity = 'warning';
  return { ...files, columns, labelled, notes: [...notes, ...(labelled?.notes ?? [])] };
}

export async function loadFiles(
  sources: Sources,
  options: Options,
  context: LoadContext,
): Promise<JoinedFiles> {
  const files = await readFiles(sources, options, context);
  const { train, test, labels } = files;
  const targetShapesColumns = labels !== undefined || (test && !(hasHeader(train) && hasHeader(test)));
  const choices = JSON.stringify([
    options.types,
    options.time,
    targetShapesColumns && options.target,
    labels && options.id,
  ]);
  return context.cache.get('joined-files', [train.table, test?.table, labels?.table, choices], () =>
    withWorkbookCauses([train, test], () => join(files, options, context.executor)),
  );
}
