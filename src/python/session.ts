// The calls of the Python client. Frames are handed over once, and later calls name them.
import type { Sources } from '../core/formats/source';
import { parseSavedModel } from '../core/learners/saved/parse';
import { type Options, optionsSchema } from '../core/options';
import { parseOptions } from '../core/parse-options';
import { checkConditions } from '../core/report/fail-on';
import type { Report } from '../core/report/report';
import { passedOn } from '../core/report/without-rows';
import { InputError } from '../core/runtime/errors';
import type { Progress } from '../core/service/analysis';
import { perSideAsync } from '../core/sides';
import { loadDataset } from '../core/table/load';
import { applyModel, readModel } from '../node/apply-model';
import { exportChunks, writeExports } from '../node/exports';
import { findFiles, inputPaths } from '../node/find-files';
import { reportWithHints, withHints } from '../node/hints';
import { openSource } from '../node/open-source';
import { fileRows } from '../node/row-tables';
import { openSources, Service } from '../node/service';
import { createThreadPool } from '../node/thread-pool';
import { writeWhole } from '../node/write-whole';
import { asArgument, optionsOf } from './arguments';
import { describe, foldTables } from './describe';
import { Frames, nameOf, type Table } from './frames';
import {
  predictionColumns,
  type ResultColumn,
  ResultRows,
  toLabelColumns,
  weightColumns,
} from './result-tables';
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

type Request =
  | { call: 'put'; name: string }
  | ({ call: 'describe' | 'folds' } & Question)
  | ({ call: 'analyze'; out: string | null } & Question)
  | { call: 'predict'; model: unknown; table: Table; options: Question['options'] }
  | { call: 'load'; path: string }
  | { call: 'save'; model: unknown; path: string }
  | { call: 'check'; report: Report; condition: string; window: string };

const OUTCOMES = { met: 'met', clear: 'not met', doubtful: 'unsure' };

function check(report: Report, given: string, window: string): Reply {
  const condition = given.replace(/\s+/g, '').toLowerCase();
  const options = parseOptions({ train: 'train', window });
  const [{ outcome, message }] = checkConditions(report, [condition], options.window);
  if (outcome === 'unknown') throw new InputError(`The condition "${given}" cannot be evaluated. ${message}`);
  return { result: { outcome: OUTCOMES[outcome] } };
}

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
        this.frames.put(request.name, blobs[0]);
        return { result: {} };
      case 'describe':
      case 'folds':
        return this.describe(request, request.call === 'folds');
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
        return check(request.report, request.condition, request.window);
    }
  }

  /** A frame's name stands in the options where its path would. */
  private async read(question: Question): Promise<{ options: Options; frames: Partial<Sources> }> {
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

  private async describe(question: Question, withFolds: boolean): Promise<Reply> {
    const { options, frames } = await this.read(question);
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
    let html = '';
    for await (const chunk of exportChunks(analysis, 'html')) html += chunk;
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
