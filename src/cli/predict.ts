import type { Command } from 'commander';
import { usedIndices } from '../core/table/rows/row-origins';
import { plural } from '../core/format';
import { applyModel, readModel } from '../node/apply-model';
import { joinableCsv } from '../node/csv-text';
import { predictedCells } from './predicted-cells';
import { openSource } from '../node/open-source';
import { createThreadPool } from '../node/thread-pool';
import { SIGNATURES } from '../node/own-files';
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
  const applying = applyModel(model, source, pool, { format, sheet });
  const { output, rows, origins, ids, findings } = await applying.finally(() => pool.close());
  printWarnings(findings);

  const { headings, cellsOf } = predictedCells(output);
  const used = usedIndices(origins);
  const chunks = joinableCsv({ lines: origins.lines, ids: ids ? [ids] : [] }, headings, (row) =>
    used[row] < 0 ? ','.repeat(headings.length - 1) : cellsOf(used[row]),
  );
  if (flags.out === undefined) {
    for (const chunk of chunks) await printOut(process.stdout.isTTY ? inertLines(chunk) : chunk);
  } else {
    await writeWhole([{ path: flags.out, chunks, signature: SIGNATURES.predictions }], [modelPath, path]);
    printNote(`Wrote ${plural(rows, 'prediction')} to ${flags.out}.`);
  }
}
