import { basename } from 'node:path';
import type { Command } from 'commander';
import { InputError } from '../core/runtime/errors';
import { loadColumns } from '../core/table/columns/load-columns';
import { usedIndices } from '../core/table/rows/row-origins';
import type { SavedReading } from '../core/table/cells/saved-reading';
import { plural } from '../core/format';
import { predictWith } from '../core/learners/saved/apply';
import { parseSavedModel } from '../core/learners/saved/parse';
import type { SavedModel } from '../core/learners/saved/schema';
import { joinableCsv } from '../node/csv-text';
import { predictedCells } from './predicted-cells';
import { readText } from '../node/file-source';
import { openSource } from '../node/open-source';
import { parseJson } from '../node/saved-analysis';
import { createThreadPool } from '../node/thread-pool';
import { writeWhole } from '../node/write-whole';
import { printWarnings } from './findings-text';
import { addFormatFlags, type Flags, optionsFromFlags } from './flags';
import { inertLines, printNote, printOut } from './terminal';
import { numberValue } from './values';

interface PredictFlags extends Flags {
  out?: string;
  threads?: number;
}

export function addPredictCommand(program: Command): void {
  const command = program
    .command('predict')
    .description('apply an exported model to new rows')
    .argument('<model>', 'the model.json that "analyze --out" wrote')
    .argument('<file>', "a table with the model's inputs; - reads standard input")
    .option('--out <file>', 'write the predictions here, and not on standard output')
    .option('--sheet <name>', "a workbook's sheet")
    .option('--threads <n>', 'by default one for each core, and at most 8', numberValue)
    .action(predict);
  addFormatFlags(command, 'File format:');
}

async function predict(modelPath: string, path: string, flags: PredictFlags): Promise<void> {
  const { trainFormat: format, sheet } = optionsFromFlags({ ...flags, train: path });
  const model = await readModel(modelPath);
  const source = await openSource(path);
  const pool = createThreadPool(flags.threads);
  const loading = loadColumns(source, model.inputs, format, pool, { sheet, reading: readingOf(model) });
  const { columns, rows, origins, ids, findings } = await loading.finally(() => pool.close());
  printWarnings(findings);

  const { headings, cellsOf } = predictedCells(predictWith(model, columns, rows));
  const used = usedIndices(origins);
  const chunks = joinableCsv({ lines: origins.lines, ids: ids ? [ids] : [] }, headings, (row) =>
    used[row] < 0 ? ','.repeat(headings.length - 1) : cellsOf(used[row]),
  );
  if (flags.out === undefined) {
    for (const chunk of chunks) await printOut(process.stdout.isTTY ? inertLines(chunk) : chunk);
  } else {
    await writeWhole([{ path: flags.out, chunks }], [modelPath, path]);
    printNote(`Wrote ${plural(rows, 'prediction')} to ${flags.out}.`);
  }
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

async function readModel(path: string): Promise<SavedModel> {
  const file = basename(path);
  const json = parseJson(await readText(path), file);
  try {
    return parseSavedModel(json);
  } catch (error) {
    throw error instanceof InputError ? new InputError(error.message, { file }) : error;
  }
}
