import { AsyncLocalStorage } from 'node:async_hooks';
import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { InputError } from '../core/runtime/errors';
import { errorCode } from './file-errors';

const RETRY_MS = 20;

const heldFolders = new AsyncLocalStorage<string[]>();

/**
 * Runs `work` while no other process, thread or call does so for this folder, which must exist. Calls may nest.
 * A lock whose holder has not run its timers for 10 s is taken to be a killed one's, and `checkHeld` then throws.
 */
export async function withFolderLock<T>(
  folder: string,
  work: (checkHeld: () => void) => T | Promise<T>,
): Promise<T> {
  const [path, held] = [await realpath(folder), heldFolders.getStore() ?? []];
  let isLost = false;
  const checkHeld = (): void => {
    if (isLost) throw new InputError(`Another run took over ${folder}; run this one again.`);
  };
  if (held.includes(path)) return work(checkHeld);
  // Loading it sets signal handlers, which a program that writes nothing should not get.
  const { lock } = await import('proper-lockfile');
  const settings = { lockfilePath: join(path, '.covshift.lock'), onCompromised: () => (isLost = true) };
  for (;;) {
    // Its own retries would also wait on a folder that cannot be written.
    const release = await lock(path, settings).catch((error: unknown) => {
      if (errorCode(error) !== 'ELOCKED') throw error;
    });
    if (!release) await sleep(RETRY_MS);
    else
      return heldFolders
        .run([...held, path], async () => work(checkHeld))
        .finally(() => (isLost ? undefined : release()));
  }
}
