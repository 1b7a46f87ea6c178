import * as vscode from 'vscode';
import type { MonitorOptions } from '../../core/monitor/options';
import { clamp } from '../../core/numeric/summary';
import { Cancelled, InputError } from '../../core/runtime/errors';
import type { MonitorState } from '../../monitor-protocol';
import { monitorPaths } from '../../node/saved-monitor';
import { failureOf } from '../failure';
import { readHead } from '../headers';
import { log } from '../notify';
import { setting, threadCount } from '../settings';
import { stampFile } from '../stamps';
import { WorkerClient } from '../worker-client';
import { titleOf, uriText } from './paths';

/** Milliseconds between looks at the files. Within these, looking takes a twentieth of the time. */
const [SHORTEST_WAIT, LONGEST_WAIT] = [1000, 10_000];

async function stampOf(options: MonitorOptions): Promise<string> {
  const stamps = await Promise.all(monitorPaths(options).map((path) => stampFile(uriText(path))));
  return stamps.map(({ stored }) => stored).join();
}

/** One open monitor: its options, its worker, and the watch on its files. */
export class MonitorSession {
  state: MonitorState;
  readonly worker = new WorkerClient(threadCount());
  private readonly changed = new vscode.EventEmitter<'state' | 'progress'>();
  readonly onDidChange = this.changed.event;
  private runs = 0;
  private running?: Promise<void>;
  /** Of the files, when the last run began and at the last look. */
  private stamps = { run: '', seen: '' };
  private timer?: NodeJS.Timeout;
  private closed = false;

  constructor(options: MonitorOptions) {
    this.state = {
      options,
      status: 'running',
      progress: null,
      failure: null,
      outOfDate: false,
      columns: [],
      report: null,
    };
    this.run();
    void this.follow();
  }

  get title(): string {
    return titleOf(this.state.options);
  }

  run(options = this.state.options): void {
    this.worker.cancelRun();
    this.update({ options, status: 'running', progress: null, failure: null, outOfDate: false });
    this.running = this.carryOut(options, ++this.runs);
  }

  /** Has the page drawn again. */
  refresh(): void {
    this.update({});
  }

  cancel(): void {
    this.runs++;
    this.worker.cancelRun();
    this.update({ status: 'cancelled', progress: null });
  }

  /** The run is let stop by itself, so that it gives back the history's lock. */
  async close(): Promise<void> {
    this.closed = true;
    clearTimeout(this.timer);
    this.changed.dispose();
    this.cancel();
    await this.running;
    await this.worker.close();
  }

  private update(change: Partial<MonitorState>, what: 'state' | 'progress' = 'state'): void {
    this.state = { ...this.state, ...change };
    this.changed.fire(what);
  }

  private async carryOut(options: MonitorOptions, run: number): Promise<void> {
    const isWanted = (): boolean => run === this.runs;
    const stamp = await stampOf(options);
    // The run says why, if the reference cannot be read.
    const head = await readHead(uriText(options.reference), options.trainFormat, options.sheet).catch(
      () => null,
    );
    if (!isWanted()) return;
    this.stamps.run = stamp;
    const ended = { progress: null, columns: head?.columns.map(({ name }) => name) ?? [] };
    try {
      const report = await this.worker.request({ type: 'monitor', options }, (event) => {
        if (event.type === 'progress' && isWanted()) this.update({ progress: event.progress }, 'progress');
      });
      if (isWanted()) this.update({ ...ended, status: 'done', report });
    } catch (error) {
      if (!(error instanceof InputError || error instanceof Cancelled)) log().error(error as Error);
      if (isWanted()) this.update({ ...ended, status: 'failed', failure: failureOf(error), report: null });
    }
  }

  /** Waits until two looks agree: a batch that is still being written would be judged, for good, on a part of its rows. */
  private async follow(): Promise<void> {
    const started = Date.now();
    const stamp = await stampOf(this.state.options);
    if (this.closed) return;
    const { status, outOfDate } = this.state;
    const isNew = stamp !== this.stamps.run && stamp === this.stamps.seen;
    this.stamps.seen = stamp;
    this.timer = setTimeout(
      () => void this.follow(),
      clamp(20 * (Date.now() - started), SHORTEST_WAIT, LONGEST_WAIT),
    );
    if (!isNew || status === 'running' || status === 'cancelled') return;
    if (setting('rerun') !== 'manual') this.run();
    else if (!outOfDate) this.update({ outOfDate: true });
  }
}
