// From a monitor's paths and tables in memory to its feed.
import { createHash, type Hash } from 'node:crypto';
import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { isPartName, isTableName } from '../core/formats/file-names';
import { piecesOf, type Source, type TableData } from '../core/formats/source';
import type { ReadContext } from '../core/formats/table-source';
import { cutTable } from '../core/monitor/every';
import type { FedTable, Feed } from '../core/monitor/feed';
import type { MonitorOptions } from '../core/monitor/options';
import { InputError } from '../core/runtime/errors';
import { fileError } from './file-errors';
import { isPipe } from './file-source';
import { openSource } from './open-source';

/** Tables that stand in for paths of the options, by those paths. */
export type GivenTables = ReadonlyMap<string, Source>;

/** What a monitor writes, which may lie in a folder that it reads. */
const OWN_FILES = ['history.csv'];

/** A folder such as 2025-01 or day=3, whose files are apt to have the same names as the next one's. */
const DATED_FOLDER = /(19|20)\d\d[-_]?[01]\d|=/;

/** So that batch 10 follows batch 9. */
const sortKey = (name: string): string => name.replace(/\d+/g, (digits) => digits.padStart(20, '0'));

function hashData(hash: Hash, data: TableData): void {
  const asText = (_: string, cell: unknown): unknown => (typeof cell === 'bigint' ? String(cell) : cell);
  for (const [name, part] of Object.entries(data) as [string, unknown][]) {
    hash.update(name);
    hash.update(
      ArrayBuffer.isView(part)
        ? new Uint8Array(part.buffer, part.byteOffset, part.byteLength)
        : JSON.stringify(part ?? null, asText),
    );
  }
}

async function digestOf(source: Source): Promise<string> {
  const hash = createHash('sha256');
  for (const part of 'parts' in source ? source.parts.map((one) => one.source) : [source]) {
    if ('data' in part) hashData(hash, part.data);
    else for await (const piece of 'inflate' in part ? part.inflate() : piecesOf(part)) hash.update(piece);
  }
  return hash.digest('hex').slice(0, 32);
}

function fromSource(name: string, open: () => Source): FedTable {
  return {
    name,
    file: null,
    cut: null,
    stamp: null,
    digest: () => digestOf(open()),
    open: () => Promise.resolve(open()),
  };
}

/** A file that cannot be opened says so when it is first needed, so that the others go on. */
async function fromPath(path: string, name = basename(resolve(path))): Promise<FedTable> {
  const opening = openSource(path);
  const version = await opening.then(
    (source) => source.version,
    () => null,
  );
  const isPiped = await isPipe(path);
  return {
    name,
    file: isPiped ? null : resolve(path),
    cut: null,
    stamp:
      isPiped || version === null ? null : createHash('sha256').update(version).digest('hex').slice(0, 16),
    digest: async () => digestOf(await opening),
    open: () => opening,
  };
}

/** A folder within one of batches is a batch if it holds parts, or is numbered; `archive` or `labels` is none. */
async function isTableFolder(path: string): Promise<boolean> {
  const isNumbered = /[\d=]/.test(basename(path));
  const names = await readdir(path).catch(() => []);
  return names.some(
    (name) => name.startsWith('part-') || (isNumbered && (isTableName(name) || name.includes('='))),
  );
}

/** A folder's tables in name order; null where the path is itself one table, as a day's folder of parts is. */
async function tablesIn(path: string): Promise<string[] | null> {
  if ((await isPipe(path)) || !(await stat(path)).isDirectory()) return null;
  const all = await readdir(path);
  const names = all.filter((name) => !/^([_.]|~\$)/.test(name) && !OWN_FILES.includes(name));
  const isWhole = all.includes('_SUCCESS') || DATED_FOLDER.test(basename(resolve(path)));
  if (isWhole && names.length > 0 && names.every(isPartName)) return null;
  const paths = names.sort((a, b) => (sortKey(a) < sortKey(b) ? -1 : 1)).map((name) => join(path, name));
  const areTables = await Promise.all(paths.map(async (one) => isTableName(one) || isTableFolder(one)));
  return paths.filter((_, k) => areTables[k]);
}

/** `others` are the files and folders that play another part, wherever they lie. */
async function listed(paths: string[], given: GivenTables, others: (string | null)[]): Promise<FedTable[]> {
  const tables = new Map<string, FedTable>();
  const seen = new Set<string>();
  const add = (table: FedTable): void => {
    if (tables.has(table.name))
      throw new InputError(`Two tables are named ${table.name}; a history tells them apart by name.`);
    tables.set(table.name, table);
  };
  const skipped = new Set(others);
  for (const path of paths) {
    const source = given.get(path);
    if (source) {
      add(fromSource(source.name, () => source));
      continue;
    }
    const found = await tablesIn(path).catch((error: unknown) => {
      throw fileError(error, 'read', path);
    });
    for (const file of found?.filter((one) => !skipped.has(resolve(one))) ?? [path]) {
      if (seen.has(resolve(file))) continue;
      seen.add(resolve(file));
      const [folder, own] = [basename(dirname(resolve(file))), basename(resolve(file))];
      const needsFolder = tables.has(own) || (DATED_FOLDER.test(folder) && !/\d/.test(own));
      add(await fromPath(file, needsFolder ? `${folder}/${own}` : own));
    }
  }
  return [...tables.values()];
}

/** The cache knows a table by its version. */
let stretchesOpened = 0;

async function cut(whole: FedTable, options: MonitorOptions, context: ReadContext): Promise<FedTable[]> {
  const { every = 1, time } = options;
  return (await cutTable(await whole.open(), every, options, context)).map(({ name, data, ...stretch }) => ({
    ...fromSource(name, () => ({ name, version: `${name} ${++stretchesOpened}`, size: 0, data: data() })),
    ...stretch,
    file: whole.file,
    stamp: whole.stamp && `${whole.stamp} ${time ?? ''}`,
  }));
}

export async function openFeed(
  options: MonitorOptions,
  given: GivenTables,
  context: ReadContext,
): Promise<Feed> {
  const one = async (path: string): Promise<FedTable> => {
    const source = given.get(path);
    return source ? fromSource(source.name, () => source) : fromPath(path);
  };
  const reference = await one(options.reference);
  const referenceLabels = options.labels === undefined ? null : await one(options.labels);
  await Promise.all([reference.open(), referenceLabels?.open()]);
  const taken = [reference.file, referenceLabels?.file ?? null];
  const labels = await listed(options.testLabels, given, taken);
  if (options.every === undefined) {
    const batches = await listed(options.batches, given, [
      ...taken,
      ...options.testLabels.map((path) => resolve(path)),
      ...labels.map(({ file }) => file),
    ]);
    return { reference, referenceLabels, batches, labels };
  }
  if (options.batches.length !== 1)
    throw new InputError(`Only one table can be cut into batches, but ${options.batches.length} are named.`);
  return {
    reference,
    referenceLabels,
    batches: await cut(await one(options.batches[0]), options, context),
    labels,
  };
}

/** The rows of one batch that `every` cut, as a table in memory; null if the table no longer has them. */
export async function cutSource(
  options: MonitorOptions,
  name: string,
  context: ReadContext,
): Promise<Source | null> {
  const stretches = await cut(await fromPath(options.batches[0]), options, context);
  return (await stretches.find((stretch) => stretch.name === name)?.open()) ?? null;
}
