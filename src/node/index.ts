// The library: `import { analyze } from 'covshift'`.
import { InputError } from '../core/runtime/errors';
import { FORMAT_HELP } from './option-help';
import type { Hint } from '../core/findings';
import { reportWithHints, withHints } from './hints';
import { parseOptions } from '../core/parse-options';
import type { Options, OptionsInput } from '../core/options';
import type { Sources, TableData } from '../core/formats/source';
import {
  type MonitorOptions as SavedMonitor,
  type MonitorOptionsInput,
  parseMonitorOptions,
} from '../core/monitor/options';
import type { MonitorReport } from '../core/monitor/report';
import { passedOn } from '../core/report/without-rows';
import type { Report } from '../core/report/report';
import { findFiles, inputPaths } from './find-files';
import { writeExports } from './exports';
import { readText } from './file-source';
import { writeMonitorExports } from './monitor-exports';
import { monitorFiles } from './monitor-files';
import { takeMonitorTables } from './monitor-tables';
import { monitorPaths, parseMonitor } from './saved-monitor';
import { rowsOf } from './row-results';
import type { Rows } from './rows';
import { parseAnalysis, PATH_OPTIONS } from './saved-analysis';
import { Service } from './service';
import { sharedPool } from './thread-pool';

export { InputError };
export { checkConditions, type ConditionResult } from '../core/report/fail-on';
export type { Finding } from '../core/findings';
export type { ColumnReport } from '../core/shift/result';
export type { MonitorReport, Report, Rows, TableData };

/** How a run is carried out. None of these changes a number. */
export interface RunSettings {
  /** A folder for report.json, report.html, predictions.csv, weights.csv and model.json. */
  out?: string;
  /** Counts the calling thread. By default one for each core, and at most 8. */
  threads?: number;
  /** An `AbortSignal`: once it is aborted, the run stops and rejects with its reason. */
  signal?: { readonly aborted: boolean; throwIfAborted(): void };
  /** `fraction` is of the whole run, from 0 to 1. */
  onProgress?: (progress: { label: string; fraction: number }) => void;
}

type TableOption = (typeof PATH_OPTIONS)[number];

/** Each table is a path, or its rows or columns in memory. */
export type AnalyzeOptions = Omit<OptionsInput, TableOption> & {
  train: string | TableData;
} & Partial<Record<TableOption, string | TableData>>;

/** A batch, or a file of labels. A history knows it by its name, and tells from its content whether it has changed. */
export interface NamedTable {
  name: string;
  table: string | TableData;
}

export type MonitorOptions = Omit<MonitorOptionsInput, 'reference' | 'labels' | 'batches' | 'testLabels'> & {
  reference: string | TableData;
  labels?: string | TableData;
  batches: string | TableData | (string | NamedTable)[];
  testLabels?: string | TableData | (string | NamedTable)[];
};

/** A table in memory may have changed since the last call, so each call's is a new version. */
let tablesTaken = 0;

/** Gives each table in memory a name, which stands in the options where its path would. */
function takeTables(options: unknown): { named: unknown; inMemory: Partial<Sources> } {
  if (typeof options !== 'object' || options === null) return { named: options, inMemory: {} };
  const named: Record<string, unknown> = { ...options };
  const inMemory: Partial<Sources> = {};
  for (const name of PATH_OPTIONS) {
    const data = named[name];
    if (typeof data !== 'object' || data === null) continue;
    inMemory[name] = { name, version: `${name} ${++tablesTaken}`, size: 0, data: data as TableData };
    named[name] = name;
  }
  return { named, inMemory };
}

/** A hint as the options would hold it: `include: ["Id"]`. */
function asOption({ option, value }: Hint): string {
  const name = option in FORMAT_HELP ? `trainFormat/testFormat.${option}` : option;
  return value === undefined ? `option ${name}` : `${name}: ${JSON.stringify(value)}`;
}

function withOptionHints(error: unknown): unknown {
  if (error instanceof InputError) error.message = withHints(error.message, error.hints, asOption);
  return error;
}

/** Keeps the reference between calls, so that another batch against the same training rows repeats none of their work. */
export class Session {
  readonly #service: Service;

  constructor({ threads }: Pick<RunSettings, 'threads'> = {}) {
    this.#service = new Service(sharedPool(threads));
  }

  /** As `analyze`, with each row's results too. */
  async analyze(
    options: AnalyzeOptions,
    { out, signal, onProgress }: Omit<RunSettings, 'threads'> = {},
  ): Promise<{ report: Report; rows: () => Rows }> {
    try {
      const { named, inMemory } = takeTables(options);
      const complete = inMemory.train ? parseOptions(named) : await findFiles(parseOptions(named));
      const context = { onProgress, isCancelled: () => signal?.aborted ?? false };
      const checkpoint = (): void => signal?.throwIfAborted();
      const analysis = await this.#service.analyze(complete, context, inMemory).finally(checkpoint);
      const paths = inputPaths(complete).filter((path) => !Object.hasOwn(inMemory, path));
      const report = reportWithHints(passedOn(analysis.report, complete), asOption);
      if (out !== undefined) await writeExports({ ...analysis, report }, out, paths, checkpoint);
      return { report, rows: () => rowsOf(analysis) };
    } catch (error) {
      throw withOptionHints(error);
    }
  }

  async monitor(
    options: MonitorOptions,
    { out, signal, onProgress }: Omit<RunSettings, 'threads'> = {},
  ): Promise<MonitorReport> {
    try {
      const { named, given } = await takeMonitorTables(options);
      const parsed = parseMonitorOptions(named);
      const context = { given, onProgress, isCancelled: () => signal?.aborted ?? false };
      const report = await monitorFiles(this.#service, parsed, context).finally(() =>
        signal?.throwIfAborted(),
      );
      if (out !== undefined)
        await writeMonitorExports(
          report,
          out,
          monitorPaths(parsed).filter((path) => !given.has(path)),
        );
      return report;
    } catch (error) {
      throw withOptionHints(error);
    }
  }
}

/** Compares the test rows with the training rows. Bad files or options reject with an `InputError`. */
export async function analyze(options: AnalyzeOptions, settings: RunSettings = {}): Promise<Report> {
  return (await new Session(settings).analyze(options, settings)).report;
}

/** Judges each batch against the reference, and learns from their labels. `out` gets monitor.html, monitor.json and history.csv. */
export async function monitor(options: MonitorOptions, settings: RunSettings = {}): Promise<MonitorReport> {
  return new Session(settings).monitor(options, settings);
}

/** The options in a saved NAME.covshift-monitor.json, ready for `monitor`. */
export async function readMonitor(path: string): Promise<SavedMonitor> {
  return parseMonitor(await readText(path), path);
}

/** The options in a saved NAME.covshift.json, ready for `analyze`. */
export async function readAnalysis(path: string): Promise<Options> {
  return parseAnalysis(await readText(path), path);
}
