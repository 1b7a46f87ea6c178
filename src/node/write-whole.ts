import { existsSync, renameSync, rmSync } from 'node:fs';
import { type FileHandle, mkdir, open, realpath, stat, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { onExit } from 'signal-exit';
import { InputError } from '../core/runtime/errors';
import { clearAbandonedDrafts, draftPath } from './drafts';
import { fileError } from './file-errors';
import { withFolderLock } from './folder-lock';
import { isForeign, refuseInput } from './own-files';

export interface Output {
  path: string;
  chunks: AsyncIterable<string> | Iterable<string>;
  /** How such a file starts. One that is there and starts otherwise is not ours to replace. */
  signature?: RegExp;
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

/** A new file that, from its first byte, only those can read who could read the one that it replaces. */
async function openLike(path: string, replaced: string): Promise<FileHandle> {
  const old = await stat(replaced).catch(() => null);
  const handle = await open(path, 'wx', old ? 0o600 : undefined);
  if (!old) return handle;
  // Only root may give a file away, and some disks keep neither owners nor modes.
  await handle
    .chown(old.uid, old.gid)
    .catch(() => handle.chown(-1, old.gid))
    .catch(() => undefined);
  await handle.chmod(old.mode & 0o777).catch(() => undefined);
  return handle;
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
    for (const { path, signature } of outputs) {
      current = path;
      if (signature && (await isForeign(path, signature)))
        throw new InputError(
          `Writing ${path} would replace a file that covshift did not write; move it, or choose another place.`,
        );
    }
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
      if (drafts.length === 0) await clearAbandonedDrafts(folder);
      const draft = draftPath(destination);
      drafts.push({ path: draft, destination });
      const handle = await openLike(draft, destination);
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
