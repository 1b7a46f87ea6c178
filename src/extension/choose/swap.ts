import { InputError } from '../../core/runtime/errors';
import type { Options } from '../../core/options';
import { sameRows } from '../file-roles';
import type { Memory } from '../memory';
import { changedOptions, withLostRestored, withoutLostColumns } from '../option-changes';
import { findColumn } from './column-choices';
import { readHeads, withLabelsFound } from './setup';

/**
 * Asks nothing: where the new training file lacks the target, the analysis is of the shift only. What a swap
 * must drop is remembered, and swapping back restores it.
 */
export async function swapFiles(options: Options, memory: Memory): Promise<Options> {
  if (options.test === undefined)
    throw new InputError('This analysis splits one file, so it has no files to swap.');
  memory.remember(options);
  const swapped = await reversed(options);
  const earlier = memory.recent.find((recent) => sameRows(recent, swapped));
  if (!earlier) return swapped;
  const restored = withLostRestored(swapped, earlier, await reversed(await reversed(earlier)));
  return fittingTraining(restored).catch(unlessBadInput(swapped));
}

/** Labels belong to one side's rows, so none crosses over. */
async function reversed(options: Options): Promise<Options> {
  const { train, test, trainFormat, testFormat, trainSheet, testSheet } = options;
  const change = {
    train: test,
    test: train,
    trainFormat: testFormat,
    testFormat: trainFormat,
    trainSheet: testSheet,
    testSheet: trainSheet,
  };
  return fittingTraining(
    await withLabelsFound(changedOptions(options, change, ['labels', 'testLabels', 'enteredLabels'])),
  );
}

async function fittingTraining(options: Options): Promise<Options> {
  const { train, labels } = await readHeads(options);
  return withoutLostColumns(options, (name) => Boolean(findColumn([...train, ...labels], name)));
}

/** A remembered labels file may be gone. */
const unlessBadInput =
  (fallback: Options) =>
  (error: unknown): Options => {
    if (error instanceof InputError) return fallback;
    throw error;
  };
