import { resolve } from 'node:path';
import type { Command } from 'commander';
import { listWords } from '../core/format';
import { ANALYSIS_ONLY, type MonitorOptions, parseMonitorOptions } from '../core/monitor/options';
import type { MonitorReport } from '../core/monitor/report';
import { InputError } from '../core/runtime/errors';
import { isPipe, readText } from '../node/file-source';
import { MONITOR_FILES, monitorJson, writeMonitorExports } from '../node/monitor-exports';
import { monitorFiles } from '../node/monitor-files';
import { MONITOR_HELP } from '../node/monitor-help';
import {
  monitorPaths,
  parseMonitor,
  SAVED_MONITOR_SIGNATURE,
  SAVED_MONITOR_SUFFIX,
  serializeMonitor,
} from '../node/saved-monitor';
import { Service } from '../node/service';
import { createThreadPool } from '../node/thread-pool';
import { writeWhole } from '../node/write-whole';
import { addOptionFlags, flagsOver, type Flags } from './flags';
import { exitStatusOf } from './gate';
import { progressBar } from './progress';
import { superviseIfLarge } from './supervise';
import { inertLines, printNote, printOut } from './terminal';
import { conditionsValue, numberValue, repeatedValue } from './values';

interface RunFlags extends Flags {
  config?: string;
  saveConfig?: string;
  json?: boolean;
  details?: boolean;
  out?: string;
  quiet?: boolean;
  threads?: number;
}

const EXAMPLES = `
Examples:
  covshift monitor reference.csv batches/ --prediction p --test-labels labels/ --history .covshift --fail-on alert
  covshift monitor reference.csv scored.csv --prediction p --target y --every week --label-delay 2
  covshift monitor churn${SAVED_MONITOR_SUFFIX} --out results

The exit status is that of analyze, for the newest batch.`;

const everyValue = (text: string): string | number =>
  /^\d+$/.test(text) ? Number(text) : text.toLowerCase();

export function addMonitorCommand(program: Command): void {
  const command = program
    .command('monitor')
    .description('watch a model batch after batch, and learn from late labels')
    .argument('[reference]', `${MONITOR_HELP.reference}; or a saved monitor`)
    .argument('[batches...]', MONITOR_HELP.batches)
    .optionsGroup('Monitoring:')
    .option('--test-labels <path>', MONITOR_HELP.testLabels, repeatedValue)
    .option('--history <folder>', MONITOR_HELP.history)
    .option('--every <day|week|month|n>', MONITOR_HELP.every, everyValue)
    .option('--label-delay <n>', MONITOR_HELP.labelDelay, numberValue)
    .option('--tolerance <x>', MONITOR_HELP.tolerance, numberValue)
    .option('--fail-on <condition>', MONITOR_HELP.failOn, conditionsValue);
  addOptionFlags(command, [...ANALYSIS_ONLY, ...Object.keys(MONITOR_HELP)]);
  command
    .option('--config <file>', 'run a saved monitor; flags override it')
    .option('--save-config <file>', `save this monitor, as NAME${SAVED_MONITOR_SUFFIX}`)
    .option('--details', 'list every batch')
    .option('--json', 'print the report as JSON, and nothing else on standard output')
    .option('--out <folder>', `write ${listWords(Object.values(MONITOR_FILES))}`)
    .option('-q, --quiet', 'print no progress, notes or warnings')
    .option('--threads <n>', 'by default one for each core, and at most 8', numberValue)
    .addHelpText('after', EXAMPLES)
    .action(monitor);
}

async function gatherOptions(
  first: string | undefined,
  batches: string[],
  flags: RunFlags,
): Promise<MonitorOptions> {
  const isSaved = flags.config === undefined && first?.endsWith(SAVED_MONITOR_SUFFIX) === true;
  const config = isSaved ? first : flags.config;
  if (config === undefined && (first === undefined || batches.length === 0))
    throw new InputError(
      'Name a reference and its batches, as in "covshift monitor reference.csv batches/".',
    );
  const saved = config === undefined ? {} : parseMonitor(await readText(config), config);
  const given = {
    ...flags,
    reference: isSaved ? undefined : first,
    batches: batches.length > 0 ? batches : undefined,
  };
  return parseMonitorOptions(flagsOver(given, saved, Object.keys(MONITOR_HELP)));
}

async function runWithProgress(
  options: MonitorOptions,
  { threads, quiet }: RunFlags,
): Promise<MonitorReport> {
  const [bar, pool] = [progressBar(), createThreadPool(threads)];
  return monitorFiles(new Service(pool), options, { onProgress: quiet ? undefined : bar.update })
    .finally(bar.clear)
    .finally(() => pool.close());
}

async function monitor(first: string | undefined, batches: string[], flags: RunFlags): Promise<void> {
  const { saveConfig, out, json, details = false } = flags;
  const note = flags.quiet ? (): void => undefined : printNote;
  const options = await gatherOptions(first, batches, flags);
  const inputs = monitorPaths(options);
  await superviseIfLarge(inputs);
  if (saveConfig !== undefined && (await Promise.all(inputs.map(isPipe))).includes(true))
    throw new InputError('A monitor that reads a pipe cannot be saved, since it could not be run again.');

  const report = await runWithProgress(options, flags);
  if (saveConfig !== undefined)
    await writeWhole(
      [
        {
          path: saveConfig,
          chunks: [serializeMonitor(options, saveConfig)],
          signature: SAVED_MONITOR_SIGNATURE,
        },
      ],
      inputs,
    );
  const written = out === undefined ? [] : await writeMonitorExports(report, out, inputs);
  await printOut(
    json ? inertLines(monitorJson(report)) : (await import('./text-monitor')).textMonitor(report, details),
  );
  if (json) for (const { message } of report.notes) note(`warning: ${message}`);
  if (saveConfig !== undefined) note(`Saved the monitor as ${saveConfig}.`);
  if (out !== undefined) note(`Wrote ${listWords(written)} in ${resolve(out)}.`);
  process.exitCode = exitStatusOf(report.conditions, options.whenUnsure);
}
