import type { RunContext } from './analysis';
import { StageCache } from '../runtime/cache';
import { Cancelled, InputError, messageOf } from '../runtime/errors';
import { cancellable, type Executor, inlineExecutor } from '../runtime/executor';
import type { DraftFinding } from '../findings';
import type { Options } from '../options';

/** What every stage of one run shares: its options, threads and cache, and the findings so far. */
export class Run {
  readonly executor: Executor;
  readonly cache: StageCache;
  /** By stage, so that their order does not depend on which stage ends first. */
  private readonly drafts = new Map<string, DraftFinding[]>();

  constructor(
    readonly options: Options,
    private readonly context: RunContext,
  ) {
    this.executor = cancellable(context.executor ?? inlineExecutor, context.isCancelled ?? (() => false));
    this.cache = context.cache ?? new StageCache();
  }

  get findings(): DraftFinding[] {
    return [...this.drafts.keys()].sort().flatMap((stage) => this.drafts.get(stage) ?? []);
  }

  /** For another account of the same rows: it has a cache of its own, and its findings are dropped. */
  async aside(name: string): Promise<Run> {
    const cache = await this.cache.get(`aside: ${name}`, null, () => new StageCache());
    return new Run(this.options, { ...this.context, cache });
  }

  /** Why the stage that `orElse` or `detail` ran as `what` failed, if it did. */
  failureOf(what: string): string | undefined {
    return this.drafts.get(`failed: ${what}`)?.[0].message;
  }

  note(stage: string, findings: DraftFinding[]): void {
    this.drafts.set(stage, findings);
  }

  progress(label: string, fraction: number): void {
    this.executor.throwIfCancelled?.();
    this.context.onProgress?.({ label, fraction });
  }

  async timed<T>(stage: string, work: () => T | Promise<T>): Promise<T> {
    this.executor.throwIfCancelled?.();
    const start = Date.now();
    const result = await work();
    this.context.onStageTime?.(stage, Date.now() - start);
    return result;
  }

  /** Runs again only when its arguments differ. `work` must close over nothing, so that they are the whole key. */
  stage<Args, T>(
    stage: string,
    work: (args: Args, executor: Executor) => T | Promise<T>,
    args: Args,
  ): Promise<T> {
    return this.timed(stage, () => this.cache.get(stage, args, () => work(args, this.executor)));
  }

  /** A stage without which the rest of the report still stands; null where it fails. */
  detail<Args, T>(
    what: string,
    work: (args: Args, executor: Executor) => T | Promise<T>,
    args: Args,
  ): Promise<T | null> {
    return this.orElse(what, this.stage(what, work, args), () => null);
  }

  /** A fault of ours in one stage becomes a finding and a fallback, so that the others still report. */
  async orElse<T, Fallback>(
    what: string,
    work: Promise<T>,
    fallback: (reason: string) => Fallback,
  ): Promise<T | Fallback> {
    try {
      return await work;
    } catch (error) {
      if (error instanceof Cancelled || error instanceof InputError) throw error;
      const message = `The ${what} could not be worked out: ${messageOf(error)}`;
      this.note(`failed: ${what}`, [{ code: 'stage-failed', severity: 'error', message }]);
      return fallback(message);
    }
  }
}

/** Like `Promise.all`, but a failure waits for the rest, so that no work outlives its run. */
export async function together<T extends unknown[]>(...work: T): Promise<{ [K in keyof T]: Awaited<T[K]> }> {
  await Promise.allSettled(work);
  return Promise.all(work);
}
