import type { Analysis, Progress } from '../core/service/analysis';
import { sheetOf } from '../core/options';
import { pinLabels } from '../core/table/labels/entered';
import { Cancelled, InputError } from '../core/runtime/errors';
import { loadColumns } from '../core/table/columns/load-columns';
import { passedOn } from '../core/report/without-rows';
import type { Report } from '../core/report/report';
import type { Sources } from '../core/formats/source';
import { exportChunks, writeExport } from '../node/exports';
import type { Service } from '../node/service';
import type { RowValues, RunEvent, RunFiles, SplitPoint, WorkerRequest, WorkerResults } from '../protocol';
import { MonitorRunner } from './monitor-runner';
import { formatFor, openInput } from './open-input';
import { peekInput } from './peek-input';
import { splitPoints } from './split-points';

/**
 * For each table. Electron gives all extensions together about 8 GB of typed arrays. Two tables of this many
 * cells take 1.6 GB as read, which leaves room for the analysis's own copies and for other extensions.
 */
const CELL_LIMIT = 100_000_000;

type Request<Type> = Extract<WorkerRequest, { type: Type }>;

interface Caller {
  isCancelled: () => boolean;
  tell: (event: RunEvent) => void;
}

/** Answers the host's requests for one analysis or monitor. They must not overlap. */
export class AnalysisService {
  private latest: { analysis: Analysis; version: string; paths: string[] } | null = null;

  private readonly monitor: MonitorRunner;

  constructor(private readonly service: Service) {
    this.monitor = new MonitorRunner(service);
  }

  async answer(request: WorkerRequest, caller: Caller): Promise<WorkerResults[keyof WorkerResults]> {
    switch (request.type) {
      case 'run':
        return this.run(request, caller);
      case 'monitor':
        return this.monitor.run(request.options, {
          isCancelled: caller.isCancelled,
          onProgress: inSteps((progress) => caller.tell({ type: 'progress', progress })),
          cellLimit: CELL_LIMIT,
        });
      case 'cutBatch':
        return this.monitor.writeCut(request.options, request.name, request.path);
      case 'locate':
        return (await this.finished().analysis.dataset.locate([request.address]))[0];
      case 'readRow':
        return this.readRow(request);
      case 'pinLabels':
        return pinLabels(this.finished().analysis.dataset, request.labels);
      case 'checkExport':
        // What cannot be exported is refused before its first chunk.
        return exportChunks(this.finished().analysis, request.kind)
          .next()
          .then(() => null);
      case 'peek':
        return peekInput(request);
      case 'export':
        return this.export(request);
      case 'splitPoints':
        return this.splitPoints(request);
    }
  }

  private async run({ files, options }: Request<'run'>, { isCancelled, tell }: Caller): Promise<Report> {
    if (isCancelled()) throw new Cancelled();
    const sources = await openSources(files);
    const version = JSON.stringify([sources.train.version, sources.test?.version, sources.labels?.version]);
    // Rows of files that have since changed locate nothing, and would double the memory in use.
    if (this.latest?.version !== version) this.latest = null;
    const formats = {
      trainFormat: formatFor(files.train, options.trainFormat),
      testFormat: formatFor(files.test, options.testFormat),
    };
    const analysis = await this.service.analyze(
      { ...options, ...formats },
      {
        isCancelled,
        onProgress: inSteps((progress) => tell({ type: 'progress', progress })),
        onUpdate: (report) => tell({ type: 'update', report }),
        onStageTime: (stage, milliseconds) => tell({ type: 'stageTime', stage, milliseconds }),
      },
      sources,
    );
    const paths = [files.train, files.test, files.labels, files.testLabels].flatMap((file) =>
      file && 'path' in file ? [file.path] : [],
    );
    this.latest = { analysis: { ...analysis, report: passedOn(analysis.report, options) }, version, paths };
    return analysis.report;
  }

  private finished(): { analysis: Analysis; paths: string[] } {
    if (!this.latest)
      throw new InputError('The analysis of these files has not finished; run it again first.');
    return this.latest;
  }

  private async readRow({ source, file, line, row }: Request<'readRow'>): Promise<RowValues> {
    const { dataset } = this.finished().analysis;
    const { columns, values } = await dataset.readRow({ source, line, row });
    const side = source === 'test' ? 'test' : 'train';
    const cells = columns.map((column, j) => ({ column, value: values[j] || null }));
    const fileRow = row ?? dataset.origins[side].lines.indexOf(line);
    return { side, file: file ?? dataset.files[side].file, line, fileRow, cells };
  }

  private async export({ kind, path }: Request<'export'>): Promise<Uint8Array | null> {
    const { analysis, paths } = this.finished();
    if (path !== null) return writeExport(analysis, kind, path, paths).then(() => null);
    const chunks: Buffer[] = [];
    for await (const chunk of exportChunks(analysis, kind)) chunks.push(Buffer.from(chunk));
    return Buffer.concat(chunks);
  }

  private async splitPoints({ file, column, options }: Request<'splitPoints'>): Promise<SplitPoint[]> {
    const wanted = [{ name: column.name, type: column.by }];
    const format = formatFor(file, options.trainFormat);
    const reading = { ...options, sheet: sheetOf(options, 'train'), cellLimit: CELL_LIMIT };
    const loaded = await loadColumns(await openInput(file), wanted, format, this.service.executor, reading);
    return splitPoints(loaded.columns[0], loaded.rows);
  }
}

async function openSources({ train, test, labels, testLabels }: RunFiles): Promise<Sources> {
  return {
    train: await openInput(train),
    test: test && (await openInput(test)),
    labels: labels && (await openInput(labels)),
    testLabels: testLabels && (await openInput(testLabels)),
    cellLimit: CELL_LIMIT,
  };
}

/** Passes on only a new label or a whole percent, so that a run sends a bounded number of messages. */
function inSteps(report: (progress: Progress) => void): (progress: Progress) => void {
  let last: Progress | undefined;
  return (progress) => {
    if (last?.label === progress.label && progress.fraction - last.fraction < 0.01) return;
    last = progress;
    report(progress);
  };
}
