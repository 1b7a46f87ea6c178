import { createHash, type Hash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { readInput } from './files';
import { stampFile } from './stamps';

const digests = new Map<string, { stamp: string; digest: Promise<string> }>();

/** Of a table's content as the user sees it. Stored labels hold it, so it must stay as it is. */
export async function digestOf(file: string): Promise<string> {
  const stamp = JSON.stringify(await stampFile(file));
  const known = digests.get(file);
  if (known?.stamp === stamp) return known.digest;
  const digest = contentDigest(file).catch(() => 'unreadable');
  digests.set(file, { stamp, digest });
  return digest;
}

async function contentDigest(file: string): Promise<string> {
  const input = await readInput(file);
  const hash = createHash('sha256');
  if ('path' in input) await hashPath(input.path, hash);
  else hash.update(input.content);
  return hash.digest('hex');
}

async function hashPath(path: string, hash: Hash): Promise<void> {
  if ((await stat(path)).isDirectory()) {
    const names = (await readdir(path)).filter((name) => !name.startsWith('.')).sort();
    for (const name of names) await hashPath(join(path, name), hash);
  } else {
    for await (const chunk of createReadStream(path)) hash.update(chunk as Buffer);
  }
}
