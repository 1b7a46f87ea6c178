// A file is written under a hidden name that says whose it is, so that a later run can clear a killed one's.
import { createHash, randomBytes } from 'node:crypto';
import { readdir, rm, stat } from 'node:fs/promises';
import { hostname } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { errorCode } from './file-errors';

const DRAFT = /^\..+\.covshift-([\da-f]{6})-(\d+)-[\da-f]{8}\.tmp(\.old)?$/;
/** Another machine's process cannot be asked whether it lives. */
const ABANDONED_MS = 3_600_000;

const machine = (): string => createHash('sha256').update(hostname()).digest('hex').slice(0, 6);

export const draftPath = (destination: string): string =>
  join(
    dirname(destination),
    `.${basename(destination)}.covshift-${machine()}-${process.pid}-${randomBytes(4).toString('hex')}.tmp`,
  );

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

export async function clearAbandonedDrafts(folder: string): Promise<void> {
  for (const name of await readdir(folder).catch(() => [])) {
    const [path, owner] = [join(folder, name), DRAFT.exec(name)];
    const stats = owner && (await stat(path).catch(() => null));
    if (!owner || !stats) continue;
    const isKilled = owner[1] === machine() && !isRunning(Number(owner[2]));
    // In a shared folder it may be another user's to remove.
    if (isKilled || Date.now() - stats.ctimeMs > ABANDONED_MS) await rm(path).catch(() => undefined);
  }
}
