import { stat } from 'node:fs/promises';
import type { Source } from '../core/formats/source';
import { openFileSource } from './file-source';
import { openFolder } from './folder-source';
import { gunzipped } from './gzip-source';

/** A table in any format: a file, a pipe, either of them gzipped, or a folder of parts. */
export async function openSource(path: string): Promise<Source> {
  const isFolder = path !== '-' && (await stat(path).catch(() => null))?.isDirectory();
  return isFolder ? openFolder(path) : gunzipped(await openFileSource(path));
}
