// Finds the parts of a table in a folder and all that lies under it.
import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { listWords } from '../core/format';
import { InputError } from '../core/runtime/errors';
import { isPartName, isTableName } from '../core/formats/file-names';
import { hasTableSignature, SIGNATURE_BYTES } from '../core/formats/signatures';
import { readBytes, type FileSource, type FolderSource } from '../core/formats/source';
import { fileError } from './file-errors';
import { openFileSource } from './file-source';
import { gunzipped } from './gzip-source';

/** Hive's name for the partition of the rows whose key is missing, and DuckDB's. */
const NO_KEY = /^(__HIVE_DEFAULT_PARTITION__|NULL)$/;
const PARTITION = /([^/=]+)=([^/]*)\//g;
/** What a writer or a spreadsheet keeps for itself. */
const PRIVATE = /^(\.|~\$|_[^=]*$)|\.crc$/;
const COMPRESSED = /\.(gzip|snappy|zstd?|lz4|br|bz2|xz|zip)$/i;
/** A folder with one of these holds our own exports. */
const EXPORTS = ['report.json', 'monitor.json'];

const unescape = (text: string): string =>
  new URLSearchParams(`_=${text.replace(/[+&]/g, encodeURIComponent)}`).get('_') ?? text;

const namesIn = (folder: string): Promise<string[]> => readdir(folder).catch(() => []);

/** Such a table's log says which of its parts still count. */
async function refuseLoggedTable(folder: string, names: string[]): Promise<void> {
  const isIceberg =
    names.includes('metadata') &&
    (await namesIn(join(folder, 'metadata'))).some((name) => /\.metadata\.json(\.gz)?$/.test(name));
  const table = isIceberg
    ? 'an Iceberg'
    : names.includes('_delta_log')
      ? 'a Delta'
      : names.includes('.hoodie') && 'a Hudi';
  if (!table) return;
  throw new InputError(
    `${folder} is ${table} table, whose parts may hold deleted rows; open it in Spark or DuckDB and pass it to covshift's Python package, or export it as plain Parquet.`,
  );
}

/** The paths of the files, from `root`. A folder that is not entered ends in a slash. */
async function filesUnder(root: string, folder = ''): Promise<string[]> {
  const names = await readdir(join(root, folder));
  await refuseLoggedTable(join(root, folder), names);
  if (folder !== '' && names.some((name) => EXPORTS.includes(name))) return [folder];
  const paths: string[][] = [];
  for (const path of names.filter((name) => !PRIVATE.test(name)).map((name) => folder + name)) {
    const stats = await stat(join(root, path));
    if (stats.isDirectory()) paths.push(await filesUnder(root, `${path}/`));
    else if (stats.isFile() && stats.size > 0) paths.push([path]);
  }
  return paths.flat();
}

function keysOf(path: string): Map<string, string> {
  const partitions = [...path.matchAll(PARTITION)];
  return new Map(
    partitions.map(([, key, value]) => [unescape(key), NO_KEY.test(value) ? '' : unescape(value)]),
  );
}

/** Spark writes a part even for a task with no rows. */
async function isEmpty(source: FileSource): Promise<boolean> {
  if (source.size >= SIGNATURE_BYTES) return false;
  const head = await readBytes('unpack' in source ? source.unpack() : source, 0, SIGNATURE_BYTES);
  return head.length < SIGNATURE_BYTES && new TextDecoder().decode(head).trim() === '';
}

async function findParts(root: string, name: string): Promise<Pick<FolderSource, 'parts' | 'skipped'>> {
  for (let inner = resolve(root); /^data$|=/.test(basename(inner)); inner = dirname(inner))
    await refuseLoggedTable(dirname(inner), await namesIn(dirname(inner)));
  const [parts, skipped]: [FolderSource['parts'], string[]] = [[], []];
  // In the order of pandas, Polars and DuckDB, which labels by position will follow: month=10 comes before month=2.
  for (const path of (await filesUnder(root)).sort()) {
    const file = path.endsWith('/') ? undefined : await openFileSource(join(root, path));
    const isNamed = isTableName(path.replace(COMPRESSED, '')) || isPartName(basename(path));
    if (!file || !(isNamed || hasTableSignature(await readBytes(file, 0, SIGNATURE_BYTES)))) {
      skipped.push(path);
      continue;
    }
    const source = await gunzipped({ ...file, name: `${name}/${path}` });
    if (!(await isEmpty(source))) parts.push({ source, keys: keysOf(path) });
  }
  return { parts, skipped };
}

export async function openFolder(path: string): Promise<FolderSource> {
  const name = basename(resolve(path));
  const { parts, skipped = [] } = await findParts(path, name).catch((error: unknown) => {
    throw fileError(error, 'read', path);
  });
  if (parts.length === 0) {
    const others = skipped.length > 0 ? `, only ${listWords(skipped)}` : '';
    throw new InputError(`${path} is a folder with no parts of a table in it${others}.`);
  }
  return {
    name,
    version: [...parts.map(({ source }) => source.version), ...skipped].join('\n'),
    size: parts.reduce((total, { source }) => total + source.size, 0),
    parts,
    skipped,
  };
}
