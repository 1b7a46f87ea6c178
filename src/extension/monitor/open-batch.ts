// From one batch of a monitor to its full analysis.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { analysisOptions } from '../../core/monitor/options';
import { InputError } from '../../core/runtime/errors';
import type { Analyses } from '../analyses';
import { mapFiles } from '../file-roles';
import { exists } from '../files';
import { uriText } from './paths';
import type { MonitorSession } from './session';

/** `column` is the one to scroll to. */
export async function openBatch(
  { state: { options, report }, worker }: MonitorSession,
  { name, column }: { name: string; column?: string },
  analyses: Analyses,
): Promise<void> {
  const batch = report?.batches.find((one) => one.name === name);
  if (!report || !batch) return;
  if (batch.file === null || !(await exists(vscode.Uri.file(batch.file))))
    throw new InputError(`The file of ${name} is gone, so only its figures are left.`);
  const reference = report.periods[batch.period].file ?? options.reference;
  const analysis = {
    ...analysisOptions({ ...options, reference }, batch.file),
    ...(batch.labelledRows > 0 && options.testLabels.length === 1 && { testLabels: options.testLabels[0] }),
  };
  const show = (change?: Partial<typeof analysis>): ReturnType<Analyses['open']> =>
    analyses.open(
      mapFiles({ ...analysis, ...change }, uriText),
      column === undefined ? undefined : { type: 'revealColumn', column },
    );
  if (!batch.cut && (options.every === undefined || batch.file !== options.batches[0])) {
    show();
    return;
  }

  // A stretch of a table is copied to a file of its own, for as long as its analysis is open.
  const folder = await mkdtemp(join(tmpdir(), 'covshift-batch-'));
  const remove = (): Promise<void> => rm(folder, { recursive: true, force: true });
  const test = join(folder, `${name.replace(/[^\p{L}\p{N}]+/gu, '-')}.jsonl`);
  try {
    await worker.request({ type: 'cutBatch', options, name, path: test });
    show({ test, testFormat: {} }).on('close', () => void remove());
  } catch (error) {
    await remove();
    throw error;
  }
}
