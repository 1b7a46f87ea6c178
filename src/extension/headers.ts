// A table's columns and sheets, read without analysing it.
import { type FormatOverrides, type Options, sheetOf } from '../core/options';
import { InputError } from '../core/runtime/errors';
import type { TableHead } from '../protocol';
import { peekInput } from '../worker/peek-input';
import { type FileRole, formatOf, isWorkbookName, uriOf } from './file-roles';
import { hasText, readInput } from './files';
import { stampFile } from './stamps';
import { WorkerClient } from './worker-client';

/** Enough for one analysis's files, with and without a sheet. */
const MOST_CACHED = 8;
const cache = new Map<string, TableHead>();

/** The head of a text file is quick to read. A workbook or an archive is read whole, so a worker does it, once. */
export async function readHead(
  file: string,
  format: FormatOverrides = {},
  sheet?: string,
): Promise<TableHead> {
  const request = { type: 'peek', file: await readInput(file), format, sheet } as const;
  if (await hasText(file)) return peekInput(request);
  const key = JSON.stringify([file, await stampFile(file), format, isWorkbookName(file) && sheet]);
  const known = cache.get(key);
  if (known) return known;
  const worker = new WorkerClient(1);
  const head = await worker.request(request).finally(() => worker.close());
  if (cache.size >= MOST_CACHED) cache.clear();
  cache.set(key, head);
  return head;
}

export async function readHeaders(options: Options, role: FileRole): Promise<TableHead['columns']> {
  const side = role === 'test' && options.test !== undefined ? 'test' : 'train';
  const sheet = role === 'train' || role === 'test' ? sheetOf(options, side) : undefined;
  return (await readHead(uriOf(options, role), formatOf(options, role), sheet)).columns;
}

/** None but for a workbook. The run reports one that cannot be read. */
export async function readSheetNames(file: string): Promise<string[]> {
  if (!isWorkbookName(file)) return [];
  const head = await readHead(file).catch((error: unknown) => {
    if (!(error instanceof InputError)) throw error;
  });
  return head?.sheets ?? [];
}
