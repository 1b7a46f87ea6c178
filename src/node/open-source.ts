import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { InputError } from '../core/runtime/errors';
import { isPartName, isTableName } from '../core/formats/file-names';
import type { FolderSource, Source } from '../core/formats/source';
import { fileError } from './file-errors';
import { openFileSource } from './file-source';
import { gunzipped } from './gzip-source';

/** Hive's name for the partition of the rows whose key is missing, and DuckDB's. */
const NO_KEY = /^(__HIVE_DEFAULT_PARTITION__|NULL)$/;
/** Their logs say which of the parts still count. */
const TABLE_LOGS = ['_delta_log', '.hoodie'];

/** So that part 10 follows part 9. */
const sortKey = (name: string): string => name.replace(/\d+/g, (digits) => digits.padStart(20, '0'));

const unescape = (text: string): string =>
  new URLSearchParams(`_=${text.replace(/[+&]/g, encodeURIComponent)}`).get('_') ?? text;

/** Its parts are in `data`, and its logs beside that. */
async function isIceberg(folder: string): Promise<boolean> {
  const names = await readdir(join(folder, 'metadata')).catch(() => []);
  return names.some((name) => name.endsWith('.metadata.json'));
}

/** Only folders named like `year=2024` are entered. Names that start with `_` or `.` are the writer's own. */
async function findParts(folder: string, keys: Map<string, string>): Promise<FolderSource['parts']> {
  const names = (await readdir(folder)).sort((a, b) => (sortKey(a) < sortKey(b) ? -1 : 1));
  if (
    names.some((name) => TABLE_LOGS.includes(name)) ||
    (await isIceberg(basename(folder) === 'data' ? dirname(folder) : folder))
  ) {
    throw new InputError(
      `${folder} is a Delta, Iceberg or Hudi table, whose parts may hold deleted rows; open it in Spark or DuckDB and pass it to covshift's Python package, or export it as plain Parquet.`,
    );
  }
  const parts: FolderSource['parts'] = [];
  for (const name of names.filter((each) => !/^[_.]/.test(each))) {
    const path = join(folder, name);
    const [stats, key] = [await stat(path), /^([^=]+)=(.*)$/.exec(name)];
    if (stats.isDirectory() && key) {
      const value = NO_KEY.test(key[2]) ? '' : unescape(key[2]);
      parts.push(...(await findParts(path, new Map([...keys, [unescape(key[1]), value]]))));
    } else if (
      stats.isFile() &&
      stats.size > 0 &&
      (isTableName(name) || (isPartName(name) && !name.endsWith('.crc')))
    ) {
      parts.push({ source: await gunzipped(await openFileSource(path)), keys });
    }
  }
  return parts;
}

async function openFolder(path: string): Promise<FolderSource> {
  const parts = await findParts(path, new Map()).catch((error: unknown) => {
    throw fileError(error, 'read', path);
  });
  if (parts.length === 0) throw new InputError(`${path} is a folder with no parts of a table in it.`);
  return {
    name: basename(resolve(path)),
    version: parts.map(({ source }) => source.version).join('\n'),
    size: parts.reduce((total, { source }) => total + source.size, 0),
    parts,
  };
}

/** A table in any format: a file, a pipe, either of them gzipped, or a folder of parts. */
export async function openSource(path: string): Promise<Source> {
  const isFolder = path !== '-' && (await stat(path).catch(() => null))?.isDirectory();
  return isFolder ? openFolder(path) : gunzipped(await openFileSource(path));
}
