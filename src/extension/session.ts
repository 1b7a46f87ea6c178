import { EventEmitter, once } from 'node:events';
import { Cancelled, InputError } from '../core/runtime/errors';
import { latestLabels, testRowsKey } from '../core/table/labels/entered';
import type { EnteredLabel, Options } from '../core/options';
import type { PartialReport, Report } from '../core/report/report';
import type { LabelAction, PanelState, RunEvent, RunFiles } from '../protocol';
import type { Labels, Pin } from './entered-labels';
import { failureOf } from './failure';
import { FileChanges, type Stamp } from './file-changes';
import { fileNameOf, sameRows } from './file-roles';
import { changedOptions, type OptionsChange } from './option-changes';
import type { Settings } from './settings';
import { titleOf } from './titles';
import type { WorkerClient } from './worker-client';

/** A rerun that ends within this many milliseconds replaces the old report whole, so that nothing flickers. */
const QUIET_RERUN = 800;
/** How long the files must rest after an edit before they are read again. */
const PAUSE_AFTER_EDIT = 400;

interface Services {
  worker: WorkerClient;
  readFiles: (options: Options) => Promise<RunFiles>;
  stampFiles: (options: Options) => Promise<Stamp>;
  withoutIdleChoices: (options: Options) => Promise<Options>;
  labels: Labels;
  log: { info(message: string): void; error(error: string | Error): void };
}

/** One open analysis: its options, its latest report and its runs. It knows nothing of VS Code. */
export class Session extends EventEmitter<{ state: []; progress: []; close: [] }> {
  private static opened = 0;
  readonly id = ++Session.opened;
  state: PanelState;
  private timer?: NodeJS.Timeout;
  private closed = false;
  /** The test rows for which the labels of moved files have been tried. */
  private searched?: string;
  private readonly files: FileChanges;

  constructor(
    options: Options,
    private readonly services: Services,
  ) {
    super();
    this.setMaxListeners(0);
    this.files = new FileChanges(services.stampFiles);
    this.state = {
      runId: 0,
      status: 'running',
      distinction: null,
      outOfDate: false,
      progress: null,
      report: null,
      failure: null,
      setAsideLabels: [],
      ...named({ ...options, enteredLabels: [] }),
    };
  }

  get options(): Options {
    return this.state.options;
  }

  get title(): string {
    return titleOf(this.state);
  }

  /** Starts a run, with new options if they are given, and cancels the one in flight. */
  run(options = this.options): void {
    if (this.closed) return;
    this.supersede(options, 'Reading the files');
    void this.perform(this.state.runId);
  }

  /** Runs with changed options. Labels given here replace those that were entered. */
  async apply({ enteredLabels, ...change }: OptionsChange, unset: (keyof Options)[] = []): Promise<void> {
    if (enteredLabels || unset.includes('enteredLabels')) {
      const erased = this.options.enteredLabels.map(({ row }) => ({ row, label: '' }));
      await this.enterLabels([...erased, ...(enteredLabels ?? [])]);
    }
    const found = this.state.report?.data.target ?? undefined;
    this.run(changedOptions(this.options, change, unset, found));
  }

  async enterLabels(labels: EnteredLabel[]): Promise<void> {
    const target = await this.targetOnShow();
    if (!target) throw new InputError('Choose a target before you enter labels.');
    await this.services.labels.enter(this.options, target, labels);
    this.run();
    const enteredLabels = latestLabels([...this.options.enteredLabels, ...labels]);
    this.change({ options: { ...this.options, enteredLabels } });
  }

  async settleLabels(action: LabelAction): Promise<void> {
    const shown = { inUse: this.options.enteredLabels, setAside: this.state.setAsideLabels };
    await this.services.labels.act(this.options, await this.targetOnShow(), action, shown);
    this.run();
  }

  followRename(moved: Options): void {
    this.services.labels.move(this.options, moved);
    this.run(moved);
  }

  distinguish(distinction: string | null): void {
    if (distinction !== this.state.distinction) this.change({ distinction });
  }

  /** If the files have changed, runs again or marks the report, as the setting says. */
  async checkFiles(rerun: Settings['rerun']): Promise<void> {
    const { runId } = this.state;
    const change = await this.files.since('run', this.options);
    if (this.closed || runId !== this.state.runId) return;
    const outOfDate = change !== 'none';
    if ((rerun === 'onEdit' && outOfDate) || (rerun === 'onSave' && change === 'saved')) this.runSoon();
    else if (outOfDate !== this.state.outOfDate) this.change({ outOfDate });
  }

  /** As `finished`, for the files as they are now. */
  async upToDate(): Promise<void> {
    if ((await this.files.since('run', this.options)) !== 'none') this.run();
    await this.finished();
  }

  /** For a file that is being edited or written: stops now, and runs once the changes pause. */
  runSoon(): void {
    this.supersede(this.options, 'Waiting for the changes to pause');
    this.timer = setTimeout(() => this.run(), PAUSE_AFTER_EDIT);
  }

  cancel(): void {
    if (this.state.status !== 'running') return;
    this.stop();
    this.change({ status: 'cancelled', progress: null });
  }

  close(): void {
    this.closed = true;
    // First, so that nothing shows the cancellation in a panel that is gone.
    this.emit('close');
    this.cancel();
    void this.services.worker.close();
    this.removeAllListeners();
  }

  /** Waits for the run in flight, and refuses if it gave no whole report. */
  async finished(): Promise<void> {
    while (this.state.status === 'running') await once(this, 'state');
    if (this.state.failure) throw new InputError(this.state.failure.message);
    if (this.state.status === 'cancelled')
      throw new InputError('The analysis was cancelled; run it again first.');
  }

  /** Asks the worker about the latest finished run. */
  readonly ask: WorkerClient['request'] = (request) => this.services.worker.request(request);

  /** Labels name rows as the report on show numbers them, so the files must still be those behind it. */
  private async targetOnShow(): Promise<string | null> {
    if ((await this.files.since('report', this.options)) === 'none')
      return this.state.report?.data.target ?? null;
    throw new InputError('The files have changed since this report; try again once it has run.');
  }

  private stop(): void {
    clearTimeout(this.timer);
    this.services.worker.cancelRun();
  }

  private supersede(options: Options, label: string): void {
    this.stop();
    this.files.noteRun(options);
    const isSame = testRowsKey(options) === testRowsKey(this.options);
    const enteredLabels = isSame ? this.options.enteredLabels : [];
    this.change({
      runId: this.state.runId + 1,
      status: 'running',
      progress: { label, fraction: 0 },
      report: sameRows(options, this.options) ? this.state.report : null,
      failure: null,
      outOfDate: false,
      setAsideLabels: isSame ? this.state.setAsideLabels : [],
      ...named({ ...options, enteredLabels }),
    });
  }

  private change(change: Partial<PanelState>): void {
    if (change.report && change.report !== this.state.report) this.files.noteReport();
    this.state = { ...this.state, ...change };
    this.emit('state');
  }

  private async perform(runId: number): Promise<void> {
    const { worker, readFiles, labels, log } = this.services;
    const isCurrent = (): boolean => this.state.runId === runId && this.state.status === 'running';
    const start = performance.now();
    try {
      const change = await this.files.since('report', this.options);
      if (isCurrent()) await worker.releaseMemory(change !== 'none');
      const files = await readFiles(this.options);
      const entered = await labels.forRun(this.options);
      if (!isCurrent()) return;
      // Their rows may have moved.
      if (change !== 'none' && this.options.enteredLabels.length > 0)
        this.change({ options: { ...this.options, enteredLabels: [] } });
      const options = { ...this.options, enteredLabels: entered.labels };
      const report = await this.analyze(files, options, isCurrent);
      if (!isCurrent()) return;
      const pin: Pin = (sought) => worker.request({ type: 'pinLabels', labels: sought });
      const isUnchanged = async (): Promise<boolean> =>
        (await this.files.since('run', options)) === 'none' && isCurrent();
      const { inUse, setAside } = await entered.settle(pin, isUnchanged);
      const isRecovered = await this.recoverLabels(options, report.data.target, pin);
      if (!isCurrent()) return;
      if (isRecovered) {
        this.run();
        return;
      }
      log.info(
        `${this.title}: done in ${Math.round(performance.now() - start)} ms. ${report.verdict.headline}`,
      );
      this.end({
        status: 'done',
        report,
        options: { ...options, enteredLabels: inUse },
        setAsideLabels: setAside,
      });
    } catch (error) {
      if (!isCurrent()) return;
      log.error(
        error instanceof Error && !(error instanceof InputError) ? error : `${this.title}: ${String(error)}`,
      );
      this.end(
        error instanceof Cancelled
          ? { status: 'cancelled' }
          : { status: 'failed', failure: failureOf(error) },
      );
    }
  }

  /** The choices for a column that is gone are left out of the run, and kept for its return. */
  private async analyze(files: RunFiles, options: Options, isCurrent: () => boolean): Promise<Report> {
    const { worker, withoutIdleChoices } = this.services;
    const run = (used: Options): Promise<Report> =>
      worker.request({ type: 'run', files, options: used }, this.follower(isCurrent));
    return run(options).catch(async (error: unknown) => {
      const fitted = error instanceof InputError && isCurrent() ? await withoutIdleChoices(options) : options;
      if (!isCurrent() || JSON.stringify(fitted) === JSON.stringify(options)) throw error;
      return run(fitted);
    });
  }

  private async recoverLabels(options: Options, target: string | null, pin: Pin): Promise<boolean> {
    if (!target || this.searched === testRowsKey(options)) return false;
    this.searched = testRowsKey(options);
    return this.services.labels.recoverMoved(options, pin);
  }

  private end(outcome: Partial<PanelState>): void {
    clearTimeout(this.timer);
    this.change({ ...outcome, progress: null });
  }

  private follower(isCurrent: () => boolean): (event: RunEvent) => void {
    const quietUntil = this.state.report ? performance.now() + QUIET_RERUN : 0;
    const show = (report: PartialReport): void => {
      const wait = quietUntil - performance.now();
      clearTimeout(this.timer);
      if (wait > 0) this.timer = setTimeout(() => this.change({ report }), wait);
      else this.change({ report });
    };
    return (event) => {
      if (!isCurrent()) return;
      if (event.type === 'update') {
        show(event.report);
      } else if (event.type === 'progress') {
        this.state = { ...this.state, progress: event.progress };
        this.emit('progress');
      } else {
        this.services.log.info(`${this.title}: ${event.stage} took ${Math.round(event.milliseconds)} ms.`);
      }
    };
  }
}

function named(options: Options): Pick<PanelState, 'options' | 'fileNames'> {
  const test = options.test === undefined ? null : fileNameOf(options.test);
  return { options, fileNames: { train: fileNameOf(options.train), test } };
}
