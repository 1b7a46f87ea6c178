import { StageCache } from '../runtime/cache';
import { hint } from '../findings';
import { InputError } from '../runtime/errors';
import { inlineExecutor } from '../runtime/executor';
import { type Options, predictionsOf } from '../options';
import { previewFile } from '../formats/csv/preview';
import type { Sources } from '../formats/source';
import { assembleDataset } from './assemble';
import type { Dataset } from './dataset';
import { withWorkbookCauses } from './file-notes';
import { loadFiles, type LoadContext } from './files';
import { withExactCounts } from './rows/exact-counts';
import { chooseRows, hasGaps, type Requirement } from './rows/rows';
import { findSpecialColumns, weightColumnName, type SpecialColumns } from './roles/special-columns';

function requirements({ target, predicted, gapLikeClasses: kept }: SpecialColumns): Requirement[] {
  const all: Requirement[] = target ? [{ column: target, role: 'target', kept }] : [];
  if (target) for (const column of predicted) all.push({ column, role: 'prediction', kept });
  return all.filter(hasGaps);
}

/** Both sides' rows with their types and roles. Each step is cached, so the same inputs give the same object. */
export async function loadDataset(
  sources: Sources,
  options: Options,
  context: LoadContext,
): Promise<Dataset> {
  const { split, target, group, targetTransform, ignore, include, time } = options;
  if (sources.test && split !== undefined)
    throw new InputError('Give a test file or a split, not both.', { hints: [hint('split')] });
  if (!sources.test && split === undefined) {
    throw new InputError(
      `There are no test rows: give a second file, or a split to take them from ${sources.train.name}.`,
      { hints: [hint('split')] },
    );
  }
  const { cache } = context;
  const files = await loadFiles(sources, options, context);
  const choices = JSON.stringify([
    predictionsOf(options),
    [options.task, options.predictionScale, options.positive, options.threshold],
    weightColumnName(options),
    options.id,
    options.sampleWeight,
    targetTransform,
    ignore,
    include,
    time,
  ]);
  const assemble = async (): Promise<Dataset> => {
    const special = findSpecialColumns(files, options);
    const required = requirements(special);
    const needs = JSON.stringify(required.map(({ column, role, kept }) => [column.name, role, kept]));
    const chosen = await cache.get('chosen-rows', [files, split, needs], () =>
      chooseRows(files, split, required),
    );
    return withExactCounts(await assembleDataset(files, chosen, special, options), sources, options.missing);
  };
  return cache.get('dataset', [files, split, target, group, choices], () =>
    withWorkbookCauses([files.train, files.test], assemble),
  );
}

/** A dataset from a few megabytes of each file. It throws where a sample would mislead. */
export async function previewDataset(sources: Sources, options: Options): Promise<Dataset> {
  if (options.sample !== undefined) throw new Error('A preview would not be of the sample.');
  if (sources.labels) throw new Error('A sample of the rows cannot be matched to a labels file.');
  const train = await previewFile(sources.train, options.trainFormat);
  const test = sources.test && (await previewFile(sources.test, options.testFormat));
  const countsRows = /^\s*last\s*:\s*[1-9]\d*\s*$/i.test(options.split ?? '');
  if (!test && (!train.isEven || countsRows))
    throw new Error('A sample of this file cannot be split as the whole is.');
  const context = { executor: inlineExecutor, cache: new StageCache() };
  return loadDataset({ train: train.source, test: test?.source }, options, context);
}
