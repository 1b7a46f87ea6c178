import { readFile, stat } from 'node:fs/promises';
import { bytesSource } from '../core/formats/source';
import { Table } from '../core/formats/table';
import { namedSlots } from '../core/table/columns/pairs';
import { InputError } from '../core/runtime/errors';
import { inlineExecutor } from '../core/runtime/executor';
import { errorCode } from './file-errors';

/** Whether a to-label.csv at `path` has been worked on: its target or last column is filled, or it no longer reads. */
export async function holdsLabels(path: string, target: string | undefined): Promise<boolean> {
  const stats = await stat(path).catch(() => null);
  if (!stats?.isFile() || stats.size === 0) return false;
  const context = { executor: inlineExecutor };
  try {
    // In one read, since another run may be replacing it.
    const table = await Table.read(bytesSource(path, await readFile(path), path), {}, context);
    if (table.rows < table.index.lines.length) return true;
    const slots = namedSlots({ source: 'labels', table });
    for (const { index } of slots.filter(({ name }, j) => name === target || j === slots.length - 1))
      if ((await table.verbatim(index, context)).some((cell) => cell.trim() !== '')) return true;
    return false;
  } catch (error) {
    if (error instanceof InputError || errorCode(error)) return errorCode(error) !== 'ENOENT';
    throw error;
  }
}
