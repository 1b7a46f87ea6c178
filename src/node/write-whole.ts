import { randomBytes } from 'node:crypto';
import { existsSync, renameSync, rmSync } from 'node:fs';
import { mkdir, open, realpath, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { onExit } from 'signal-exit';
import { InputError } from '../core/runtime/errors';
import { fileError } from './file-errors';
import { withFolderLock } from './folder-lock';

export interface Output {
  path: string;
  chunks: AsyncIterable<string> | Iterable<string>;
}

interface Draft {
  path: string;
  destination: string;
}

/** Synchronous, so that no other call in this thread, and no signal, comes between two files. */
function moveIn(drafts: Draft[]): void {
  const done: [from: string, to: string][] = [];
  const move = (from: string, to: string): void => {
    renameSync(from, to);
    done.unshift([from, to]);
  };
  for (const { path, destination } of drafts) {
    try {
      // One rename replaces a file whole; of several, each old one is kept until all the new are in.
      if (drafts.length > 1 && existsSync(destination)) move(destination, `${path}.old`);
      move(path, destination);
    } catch (error) {
      for (const [from, to] of done) renameSync(to, from);
      throw fileError(error, 'write', destination);
    }
  }
  for (const { path } of drafts) rmSync(`${path}.old`, { force: true });
}

async function* checked(chunks: Output['chunks'], checkpoint?: () => void): AsyncGenerator<string> {
  for await (const chunk of chunks) {
    checkpoint?.();
    yield chunk;
  }
}

/**
 * Writes each file beside its place, and moves them in only once all are complete: the files end all old or all new.
 * `checkpoint` may throw to give up.
 */
export async function writeWhole(
  outputs: Output[],
  inputPaths: string[] = [],
  checkpoint?: () => void,
): Promise<void> {
  for (const { path } of outputs) await refuseInput(path, inputPaths);
  const drafts: Draft[] = [];
  const discard = (): void => drafts.forEach(({ path }) => rmSync(path, { force: true }));
  const stopWatching = onExit(discard);
  let current = '';
  try {
    for (const { path, chunks } of outputs) {
      current = path;
      if (await isStream(path)) {
        await writeFile(path, checked(chunks, checkpoint));
        continue;
      }
      const destination = await realpath(path).catch(() => path);
      const folder = dirname(destination);
      // A recursive mkdir fails on a Windows drive's root, although it exists.
      if (!(await stat(folder).catch(() => null))?.isDirectory()) await mkdir(folder, { recursive: true });
      const draft = join(folder, `.${basename(destination)}.${randomBytes(6).toString('hex')}.tmp`);
      drafts.push({ path: draft, destination });
      const handle = await open(draft, 'wx');
      await writeFile(handle, checked(chunks, checkpoint)).finally(() => handle.close());
    }
    const finish = (): void => {
      checkpoint?.();
      moveIn(drafts);
    };
    if (drafts.length > 1) await withFolderLock(dirname(drafts[0].destination), finish);
    else finish();
  } catch (error) {
    discard();
    throw fileError(error, 'write', current);
  } finally {
    stopWatching();
  }
}

/** A pipe or a device, such as /dev/null, must be written to and never replaced. */
async function isStream(path: string): Promise<boolean> {
  const stats = await stat(path).catch(() => null);
  return stats !== null && !stats.isFile();
}

/** Compares the files themselves, since a link or another letter case gives one file two names. */
async function refuseInput(path: string, inputPaths: string[]): Promise<void> {
  const identify = (file: string): Promise<string | null> =>
    stat(file, { bigint: true }).then(
      (stats) => (stats.isFile() ? [stats.dev, stats.ino].join(':') : null),
      () => null,
    );
  const [output, ...inputs] = await Promise.all([path, ...inputPaths].map(identify));
  if (output !== null && inputs.includes(output)) {
    throw new InputError(`Writing ${path} would overwrite an input file; choose another place.`);
  }
}
