import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Command } from 'commander';
import type { Analysis } from '../core/service/analysis';
import { pinLabels } from '../core/table/labels/entered';
import { reportWithHints } from '../node/hints';
import { InputError } from '../core/runtime/errors';
import { listWords } from '../core/format';
import type { Options } from '../core/options';
import { passedOn } from '../core/report/without-rows';
import type { Report } from '../core/report/report';
import { findFiles, inputPaths } from '../node/find-files';
import { EXPORT_FILES, jsonText, writeExports } from '../node/exports';
import { checkConditions } from '../core/report/fail-on';
import { isPipe, readText } from '../node/file-source';
import { SIGNATURES } from '../node/own-files';
import { parseAnalysis, serializeAnalysis } from '../node/saved-analysis';
import { Service } from '../node/service';
import { createThreadPool } from '../node/thread-pool';
import { writeWhole } from '../node/write-whole';
import { printWarnings } from './findings-text';
import { addOptionFlags, asFlag, type Flags, optionsFromFlags } from './flags';
import { exitStatusOf } from './gate';
import { progressBar } from './progress';
import { superviseIfLarge } from './supervise';
import { inertLines, outputsAreMerged, printNote, printOut } from './terminal';
import { numberValue } from './values';

interface RunFlags extends Flags {
  config?: string;
  saveConfig?: string;
  json?: boolean;
  details?: boolean;
  out?: string;
  quiet?: boolean;
  threads?: number;
  timings?: boolean;
}

const EXAMPLES = `
Examples:
  covshift analyze train.csv test.csv
  covshift analyze train.csv test.csv --prediction pred --fail-on error-ratio=1.5
  covshift analyze train.csv test.csv --prediction 'p_*' --fail-on 'accuracy<0.9'
  covshift analyze train.csv test.csv --test-labels results/to-label.csv
  covshift analyze sales.csv --target revenue --split 'day>=2025-01-01' --out results

A table can be CSV, Parquet, Arrow, .xlsx, JSON Lines, gzipped text or a folder of parts.

Exit status: 0 done, 1 a --fail-on condition was met, 2 bad input or usage, or a condition that
cannot be evaluated, 3 a fault in covshift or a lack of memory, 4 a condition cannot be decided.`;

export function addAnalyzeCommand(program: Command): void {
  const command = program
    .command('analyze')
    .alias('analyse')
    .description('find what shifted between training and test rows, and forecast the test error')
    .argument('[train]', 'a table of rows with known answers; - reads standard input')
    .argument(
      '[test]',
      'a table of rows to predict; by default the file whose name swaps "train" for "test"',
    );
  addOptionFlags(command);
  command
    .option('--config <file>', 'run a saved analysis; flags override it')
    .option('--save-config <file>', 'save this analysis, as NAME.covshift.json')
    .option('--details', 'add every metric and model, the criteria, the bounds and the learning curve')
    .option('--json', 'print the report as JSON, and nothing else on standard output')
    .option('--out <folder>', `write ${listWords(Object.values(EXPORT_FILES), Infinity)}`)
    .option('-q, --quiet', 'print no progress, notes or warnings')
    .option('--threads <n>', 'by default one for each core, and at most 8', numberValue)
    .option('--timings', "print each stage's milliseconds on standard error, as JSON")
    .addHelpText('after', EXAMPLES)
    .action(analyze);
}

async function analyze(train: string | undefined, test: string | undefined, flags: RunFlags): Promise<void> {
  const note = flags.quiet ? (): void => undefined : printNote;
  const given = await gatherOptions(train, test, flags);
  const options = await findFiles(given);
  await superviseIfLarge(inputPaths(options));
  if (options.test !== given.test) note(`Training on ${options.train}, testing on ${options.test ?? ''}.`);
  if (options.labels !== given.labels) note(`Taking the target from ${options.labels ?? ''}.`);
  if (flags.saveConfig !== undefined && (await Promise.all(inputPaths(options).map(isPipe))).includes(true)) {
    throw new InputError('An analysis that reads a pipe cannot be saved, since it could not be run again.');
  }

  const analysis = await runWithProgress(options, flags);
  const report = reportWithHints(analysis.report, asFlag);
  const shared = reportWithHints(passedOn(analysis.report, options), asFlag);
  const written = await writeFiles({ ...analysis, report: shared }, options, flags);
  if (!flags.quiet && (flags.json || !outputsAreMerged())) printWarnings(report.findings);
  await printOut(flags.json ? inertLines(jsonText(shared)) : await asText(report, options, flags));
  for (const line of written) note(line);
  process.exitCode = exitStatusOf(
    checkConditions(report, options.failOn, options.window),
    options.whenUnsure,
  );
}

async function asText(
  report: Report,
  { time, window }: Options,
  { details = false }: RunFlags,
): Promise<string> {
  const { textReport } = await import('./text-report');
  return textReport(report, { details, timeline: time !== undefined || window === 'last' });
}

async function gatherOptions(
  train: string | undefined,
  test: string | undefined,
  flags: RunFlags,
): Promise<Options> {
  if (test !== undefined && flags.test !== undefined) throw new InputError('Name the test file only once.');
  const isSaved = flags.config === undefined && test === undefined && train?.endsWith('.covshift.json');
  const config = isSaved ? train : flags.config;
  if (train === undefined && config === undefined) {
    throw new InputError('Name a training file, as in "covshift analyze train.csv test.csv".');
  }
  if (config !== undefined) await superviseIfLarge([config]);
  const saved = config === undefined ? {} : parseAnalysis(await readText(config), config);
  return optionsFromFlags({ ...flags, train: isSaved ? undefined : train, test: test ?? flags.test }, saved);
}

async function runWithProgress(options: Options, { threads, timings, quiet }: RunFlags): Promise<Analysis> {
  const bar = progressBar();
  const times: Record<string, number> = { startup: Math.round(performance.now()) };
  const pool = createThreadPool(threads);
  pool.warm();
  const analysis = await new Service(pool)
    .analyze(options, {
      onProgress: quiet ? undefined : bar.update,
      onStageTime: (stage, milliseconds) => (times[stage] = Math.round(milliseconds)),
    })
    .finally(bar.clear)
    .finally(() => pool.close());
  if (timings) printNote(JSON.stringify({ ...times, total: Math.round(performance.now()) }));
  return analysis;
}

/** Gives a sentence for each thing written. */
async function writeFiles(analysis: Analysis, options: Options, flags: RunFlags): Promise<string[]> {
  const { out, saveConfig, config } = flags;
  const inputs = inputPaths(options);
  const notes: string[] = [];
  if (saveConfig !== undefined) {
    const pinned = await pinLabels(analysis.dataset, options.enteredLabels);
    const saved = { ...options, enteredLabels: options.enteredLabels.map((label, i) => pinned[i] ?? label) };
    await writeWhole(
      [
        {
          path: saveConfig,
          chunks: [serializeAnalysis(saved, saveConfig)],
          signature: SIGNATURES.analysis,
        },
      ],
      inputs,
    );
    notes.push(`Saved the analysis as ${saveConfig}.`);
  }
  if (out !== undefined) {
    const names = await writeExports(analysis, out, [...inputs, config ?? [], saveConfig ?? []].flat());
    notes.push(`Wrote ${listWords(names, Infinity)} in ${resolve(out)}.`);
    if (!names.includes(EXPORT_FILES.toLabel) && existsSync(join(out, EXPORT_FILES.toLabel))) {
      notes.push(`The ${EXPORT_FILES.toLabel} there is left as it was.`);
    }
    if (!analysis.model && existsSync(join(out, EXPORT_FILES.model))) {
      notes.push(`This analysis fitted no model: the ${EXPORT_FILES.model} there is left as it was.`);
    }
  }
  return notes;
}
