import { readdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { InputError } from '../core/runtime/errors';
import { hint } from '../core/findings';
import { sheetOf, type Options } from '../core/options';
import { peekTable } from '../core/formats/peek';
import { isPipe } from './file-source';
import { openSource } from './open-source';
import { PATH_OPTIONS } from './saved-analysis';
import { findLabelsName, findSibling } from './siblings';

export const inputPaths = (options: Options): string[] => PATH_OPTIONS.flatMap((name) => options[name] ?? []);

/** Adds the test file and the labels file, where none is named and the folder has an obvious one. */
export async function findFiles(options: Options): Promise<Options> {
  const folder = dirname(options.train);
  const names = await readdir(folder).catch(() => []);
  const found = { ...options };
  const hasTestRows = options.test !== undefined || options.split !== undefined;
  if (!hasTestRows && options.testSheet !== undefined) found.test = options.train;
  else if (!hasTestRows) {
    const pair = findSibling(basename(options.train), names);
    if (!pair) return refuseLoneFile(options.train);
    found.train = join(folder, pair.train);
    found.test = join(folder, pair.test);
  }
  const labels = options.labels === undefined && findLabelsName(basename(found.train), names);
  if (labels && (await needsLabels(found))) found.labels = join(folder, labels);
  return found;
}

async function refuseLoneFile(path: string): Promise<never> {
  // That the file is missing is the more useful thing to hear.
  if (!(await isPipe(path))) await openSource(path);
  throw new InputError(`There are no test rows for ${path}: name a test file, or split this one.`, {
    hints: [hint('split')],
  });
}

async function needsLabels(options: Options): Promise<boolean> {
  const { train, target, trainFormat } = options;
  if (target === undefined || target === null) return target === undefined;
  // A look at a pipe's header would use it up.
  if (await isPipe(train)) return false;
  const { columns } = await peekTable(await openSource(train), trainFormat, sheetOf(options, 'train'));
  return !columns.some(({ name }) => name.toLowerCase() === target.toLowerCase());
}
