import { basename } from 'node:path';
import type { Source } from '../core/formats/source';
import { type ModelOutput, predictWith } from '../core/learners/saved/apply';
import { parseSavedModel } from '../core/learners/saved/parse';
import type { SavedModel } from '../core/learners/saved/schema';
import type { FormatOverrides } from '../core/options';
import { InputError } from '../core/runtime/errors';
import type { Executor } from '../core/runtime/executor';
import type { SavedReading } from '../core/table/cells/saved-reading';
import { type LoadedColumns, loadColumns } from '../core/table/columns/load-columns';
import { readText } from './file-source';
import { parseJson } from './saved-analysis';

/** Reads a table as the model's own was read, and predicts its rows. */
export async function applyModel(
  model: SavedModel,
  source: Source,
  executor: Executor,
  { format, sheet }: { format: FormatOverrides; sheet?: string },
): Promise<LoadedColumns & { output: ModelOutput }> {
  const loaded = await loadColumns(source, model.inputs, format, executor, {
    sheet,
    reading: readingOf(model),
  });
  return { ...loaded, output: predictWith(model, loaded.columns, loaded.rows) };
}

/** A model of version 1 saved no reading, but names the levels that it has a term for. */
function readingOf({ reading, inputs, features }: SavedModel): SavedReading & { isPartial?: boolean } {
  if (reading) return reading;
  const columns = inputs.flatMap(({ name }) => {
    const levels = features.flatMap((feature) =>
      feature.column === name && feature.kind === 'levels' ? feature.levels : [],
    );
    const hasGaps = features.some(({ column, kind }) => column === name && kind === 'missing');
    return levels.length > 0 ? { name, levels: [...new Set(levels), ...(hasGaps ? [''] : [])] } : [];
  });
  return { missing: [], columns, isPartial: true };
}

export async function readModel(path: string): Promise<SavedModel> {
  const file = basename(path);
  const json = parseJson(await readText(path), file);
  try {
    return parseSavedModel(json);
  } catch (error) {
    throw error instanceof InputError ? new InputError(error.message, { file }) : error;
  }
}
