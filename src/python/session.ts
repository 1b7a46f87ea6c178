// The calls of the Python client. Frames are handed over once, and later calls name them.
import type { Sources } from '../core/formats/source';
import { parseSavedModel } from '../core/learners/saved/parse';
import { analysisOptions } from '../core/monitor/options';
import type { MonitorReport } from '../core/monitor/report';
import { type Options, optionsSchema } from '../core/options';
import { parseOptions } from '../core/parse-options';
import type { Report } from '../core/report/report';
import { passedOn } from '../core/report/without-rows';
import type { Progress } from '../core/service/analysis';
import { perSideAsync } from '../core/sides';
import { loadDataset } from '../core/table/load';
import { applyModel, readModel } from '../node/apply-model';
import { writeExports } from '../node/exports';
import { findFiles, inputPaths } from '../node/find-files';
import { reportWithHints, withHints } from '../node/hints';
import { htmlOfMonitor, htmlOfReport } from '../node/html-pages';
import { writeMonitorExports } from '../node/monitor-exports';
import { monitorFiles } from '../node/monitor-files';
import { openSource } from '../node/open-source';
import { fileRows } from '../node/row-tables';
import { monitorPaths } from '../node/saved-monitor';
import { openSources, Service } from '../node/service';
import { createThreadPool } from '../node/thread-pool';
import { writeWhole } from '../node/write-whole';
import { asArgument, optionsOf } from './arguments';
import { checkMonitorReport, checkReport } from './check';
import { describe, foldTables } from './describe';
import { Frames, nameOf, type Table } from './frames';
import {
  predictionColumns,
  type ResultColumn,
  ResultRows,
  toLabelColumns,
  weightColumns,
} from './result-tables';
import { type MonitorQuestion, readMonitorQuestion } from './monitor';
import type { Message } from './wire';

export interface Reply {
  result: object;
  tables?: Record<string, ResultColumn[]>;
}

/** Tables and options go by the names of Python's arguments. */
interface Question {
  tables: Record<string, Table>;
  options: Record<string, unknown>;
}

interface Asked {
  options: Options;
  frames: Partial<Sources>;
}

type Request =
  | { call: 'put'; frame: string; name: string }
  | ({ call: 'describe' | 'folds' } & Question)
  | ({ call: 'analyze'; out: string | null } & Question)
  | { call: 'predict'; model: unknown; table: Table; options: Question['options'] }
  | { call: 'load'; path: string }
  | { call: 'save'; model: unknown; path: string }
  | { call: 'check'; report: Report; condition: string; window: string }
  | ({ call: 'describe monitor' } & MonitorQuestion)
  | ({ call: 'monitor'; out: string | null } & MonitorQuestion)
  | { call: 'check monitor'; report: MonitorReport; condition: string };

export class Session {
  private readonly frames = new Frames();
  private readonly service: Service;

  constructor(
    threads: number | undefined,
    private readonly onProgress: (progress: Progress) => void,
  ) {
    this.service = new Service(createThreadPool(threads));
  }

  async answer({ head, blobs }: Message): Promise<Reply> {
    const request = head as Request;
    switch (request.call) {
      case 'put':
        this.frames.put(request.frame, request.name, blobs[0]);
        return { result: {} };
      case 'describe':
      case 'folds':
        return this.describe(await this.read(request), request.call === 'folds');
      case 'analyze':
        return this.analyze(request, request.out);
      case 'predict':
        return this.predict(request.model, request.table, request.options);
      case 'load':
        return { result: { model: await readModel(request.path) } };
      case 'save':
        await writeWhole([{ path: request.path, chunks: [`${JSON.stringify(request.model)}\n`] }], []);
        return { result: {} };
      case 'check':
        return { result: { outcome: checkReport(request.report, request.condition, request.window) } };
      case 'describe monitor': {
        const { options, given } = await readMonitorQuestion(request, this.frames);
        const analysis = analysisOptions(options, options.batches[0]);
        const [train, test, labels] = [analysis.train, analysis.test, analysis.labels].map((path) =>
          given.get(path ?? ''),
        );
        return this.describe({ options: analysis, frames: { train, test, labels } }, false);
      }
      case 'monitor':
        return this.monitor(request, request.out);
      case 'check monitor':
        return { result: { outcome: checkMonitorReport(request.report, request.condition) } };
    }
  }

  /** A frame's name stands in the options where its path would. */
  private async read(question: Question): Promise<Asked> {
    const tables = Object.entries(question.tables);
    const names = Object.fromEntries(tables.map(([role, table]) => [role, nameOf(table)]));
    const options = parseOptions(optionsOf({ ...question.options, ...names }, optionsSchema));
    const { train, test, labels, test_labels } = question.tables;
    const frames = {
      train: this.frames.source(train),
      test: this.frames.source(test),
      labels: this.frames.source(labels),
      testLabels: this.frames.source(test_labels),
    };
    return { options: frames.train ? options : await findFiles(options), frames };
  }

  private async describe({ options, frames }: Asked, withFolds: boolean): Promise<Reply> {
    const sources = await openSources(options, frames);
    const dataset = await this.service.lend((lent) => loadDataset(sources, options, lent));
    return { result: describe(dataset, options), tables: withFolds ? foldTables(dataset, options) : {} };
  }

  private async analyze(question: Question, out: string | null): Promise<Reply> {
    const { options, frames } = await this.read(question);
    const done = await this.service.analyze(options, { onProgress: this.onProgress }, frames);
    const analysis = { ...done, report: reportWithHints(passedOn(done.report, options), asArgument) };
    const paths = inputPaths(options).filter((path) => !this.frames.has(path));
    if (out !== null) await writeExports(analysis, out, paths);
    const html = await htmlOfReport(analysis.report);
    const ids = await perSideAsync(async (side) => (await fileRows(analysis.dataset, side)).ids);
    const key = [...ids.train, ...ids.test].map(({ name }) => name);
    const toLabel = toLabelColumns(analysis, ids.test);
    return {
      result: { report: analysis.report, model: analysis.model, html, key },
      tables: {
        predictions: predictionColumns(analysis, ids.test),
        weights: weightColumns(analysis, ids.train),
        ...(toLabel && { to_label: toLabel }),
      },
    };
  }

  private async monitor(question: MonitorQuestion, out: string | null): Promise<Reply> {
    const { options, given } = await readMonitorQuestion(question, this.frames);
    const report = await monitorFiles(this.service, options, { given, onProgress: this.onProgress });
    const paths = monitorPaths(options).filter((path) => !given.has(path));
    if (out !== null) await writeMonitorExports(report, out, paths);
    return { result: { report, html: await htmlOfMonitor(report) } };
  }

  private async predict(model: unknown, table: Table, given: Question['options']): Promise<Reply> {
    const options = parseOptions(optionsOf({ ...given, train: nameOf(table) }, optionsSchema));
    const frame = this.frames.source(table);
    const source = frame ?? (await openSource(options.train));
    const settings = { format: options.trainFormat, sheet: options.trainSheet ?? options.sheet };
    const applied = await applyModel(parseSavedModel(model), source, this.service.executor, settings);
    const warnings = applied.findings
      .filter(({ severity }) => severity !== 'info')
      .map(({ message, hints }) => withHints(message, hints, asArgument));
    const rows = new ResultRows(applied.origins);
    const keys = rows.keys(applied.ids && !frame ? [applied.ids] : []);
    return { result: { warnings }, tables: { predictions: [...keys, ...rows.predicted(applied.output)] } };
  }
}
