// The one way into the core, for the editor, the command, the library and Python.
import type { Sources } from '../core/formats/source';
import type { Options } from '../core/options';
import { StageCache } from '../core/runtime/cache';
import { InputError } from '../core/runtime/errors';
import type { Executor } from '../core/runtime/executor';
import type { Analysis, RunContext } from '../core/service/analysis';
import { runAnalysis } from '../core/service/analyze';
import { isStandardInput } from './file-source';
import { inputPaths } from './find-files';
import { openSource } from './open-source';
import { PATH_OPTIONS } from './saved-analysis';

/** The files that `options` names, but for those that are `given` open or in memory. */
export async function openSources(options: Options, given: Partial<Sources> = {}): Promise<Sources> {
  if (inputPaths(options).filter(isStandardInput).length > 1)
    throw new InputError('Only one file can come from standard input.');
  const sources = { ...given };
  for (const role of PATH_OPTIONS)
    if (options[role] !== undefined) sources[role] ??= await openSource(options[role]);
  return sources as Sources;
}

/** Keeps the reference and every other stage between calls, so that each redoes only what its change touches. */
export class Service {
  private readonly cache = new StageCache();
  private queue: Promise<unknown> = Promise.resolve();

  constructor(readonly executor: Executor) {}

  /** Lends the threads and the cache to `work`, once earlier calls have ended. */
  lend<T>(work: (lent: { executor: Executor; cache: StageCache }) => Promise<T>): Promise<T> {
    const result = this.queue.then(() => work({ executor: this.executor, cache: this.cache }));
    this.queue = result.catch(() => null).then(() => null);
    return result;
  }

  analyze(options: Options, context: RunContext = {}, given?: Partial<Sources>): Promise<Analysis> {
    return this.lend(async (lent) =>
      runAnalysis(await openSources(options, given), options, { ...context, ...lent }),
    );
  }
}
