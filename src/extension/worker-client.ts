import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { Cancelled, InputError } from '../core/runtime/errors';
import type { FromWorker, RunEvent, WorkerRequest, WorkerResults, WorkerSetup } from '../protocol';

const NO_RUN = 0;
/** Bytes. Above what a small analysis takes on eight threads, so that it keeps its warm worker. */
const MEMORY_SLACK = 512 * 2 ** 20;

interface Pending {
  resolve: (result: never) => void;
  reject: (error: Error) => void;
  onEvent?: (event: RunEvent) => void;
}

/** The host's end of one analysis worker. A worker that dies fails what it owed; the next request starts another. */
export class WorkerClient {
  private readonly wantedRun = new Int32Array(new SharedArrayBuffer(4));
  private readonly pending = new Map<number, Pending>();
  private worker?: Worker;
  private lastId = NO_RUN;
  private lastExport?: Promise<unknown>;
  private closed = false;
  /** The process's resident bytes when the worker started, and what its first whole run added. */
  private memory: { atStart: number; ofFirstRun?: number } = { atStart: 0 };

  constructor(
    private readonly threads?: number,
    private readonly script = join(__dirname, 'analysis-worker.js'),
    private readonly residentBytes = (): number => process.memoryUsage.rss(),
  ) {}

  /** A new run cancels the one before it. */
  request<Request extends WorkerRequest>(
    request: Request,
    onEvent?: (event: RunEvent) => void,
  ): Promise<WorkerResults[Request['type']]> {
    if (this.closed) return Promise.reject(new Cancelled());
    const id = ++this.lastId;
    if (request.type === 'run' || request.type === 'monitor') Atomics.store(this.wantedRun, 0, id);
    const result = new Promise<WorkerResults[Request['type']]>((resolve, reject) => {
      (this.worker ??= this.start()).postMessage({ ...request, id });
      this.pending.set(id, { resolve, reject, onEvent });
    });
    if (request.type === 'export') this.lastExport = result;
    if (request.type === 'run')
      void result.then(
        () => (this.memory.ofFirstRun ??= this.bytesHeld()),
        () => undefined,
      );
    return result;
  }

  cancelRun(): void {
    Atomics.store(this.wantedRun, 0, NO_RUN);
  }

  /**
   * Ends a worker that holds much more than the next run can reuse. Shared buffers do not prompt a garbage
   * collection, so those of earlier runs pile up until their threads end.
   */
  async releaseMemory(filesChanged: boolean): Promise<void> {
    const reusable = filesChanged ? 0 : (this.memory.ofFirstRun ?? 0);
    if (this.worker && this.bytesHeld() > reusable + Math.max(MEMORY_SLACK, reusable / 2))
      await this.endWorker();
  }

  async close(): Promise<void> {
    this.closed = true;
    this.cancelRun();
    await this.endWorker();
  }

  private bytesHeld(): number {
    return this.residentBytes() - this.memory.atStart;
  }

  /** Lets an export finish first, so that it leaves no draft behind. */
  private async endWorker(): Promise<void> {
    const { worker } = this;
    await Promise.allSettled([this.lastExport]);
    this.abandon(worker, new Cancelled());
    await worker?.terminate();
  }

  private start(): Worker {
    this.memory = { atStart: this.residentBytes() };
    const workerData: WorkerSetup = { wantedRun: this.wantedRun, threads: this.threads };
    // The host's own flags, such as --inspect, would stall a worker.
    const worker = new Worker(this.script, { workerData, execArgv: [] });
    worker.on('message', (message: FromWorker) => this.receive(message));
    worker.on('error', (error: Error) => this.abandon(worker, error));
    worker.on('exit', (status) =>
      this.abandon(worker, new Error(`its thread stopped with status ${status}`)),
    );
    return worker;
  }

  private abandon(worker: Worker | undefined, cause: Error): void {
    if (worker !== this.worker) return;
    this.worker = undefined;
    for (const { reject } of this.pending.values()) reject(cause);
    this.pending.clear();
  }

  private receive(message: FromWorker): void {
    const pending = this.pending.get(message.id);
    if (!pending) return;
    switch (message.type) {
      case 'result':
        pending.resolve(message.result as never);
        break;
      case 'cancelled':
        pending.reject(new Cancelled());
        break;
      case 'badInput': {
        const { message: sentence, ...details } = message.failure;
        pending.reject(new InputError(sentence, details));
        break;
      }
      case 'fault':
        pending.reject(Object.assign(new Error(message.message), { stack: message.stack }));
        break;
      default:
        pending.onEvent?.(message);
        return;
    }
    this.pending.delete(message.id);
  }
}
