import { Cancelled } from './errors';

/** A pure function that may run on another thread: input and output must survive a structured clone. */
export interface Task<Input, Output> {
  name: string;
  run: (input: Input) => Output;
}

export interface Executor {
  /** How many tasks can run at once. Use it to limit work in flight, never to shape a result. */
  readonly threads: number;
  /** Rejects with `Cancelled` once the run is cancelled. */
  run<Input, Output>(task: Task<Input, Output>, input: Input): Promise<Output>;
  /** For long work that cannot be a task. */
  throwIfCancelled?: () => void;
}

const tasks = new Map<string, Task<never, unknown>>();

/** Call at the top level of a module, so that every thread that loads the core knows the task by name. */
export function defineTask<Input, Output>(name: string, run: (input: Input) => Output): Task<Input, Output> {
  const task = { name, run };
  tasks.set(name, task);
  return task;
}

export function runTaskNamed(name: string, input: unknown): unknown {
  const task = tasks.get(name);
  if (!task) throw new Error(`No task is named ${name}.`);
  return task.run(input as never);
}

export const inlineExecutor: Executor = {
  threads: 1,
  run: (task, input) => Promise.resolve(input).then(task.run),
};

/** Refuses every task that would start after `isCancelled` turns true, however long it has queued. */
export function cancellable(executor: Executor, isCancelled: () => boolean): Executor {
  const waiting: (() => void)[] = [];
  let free = 2 * executor.threads;
  const throwIfCancelled = (): void => {
    if (isCancelled()) throw new Cancelled();
  };
  return {
    threads: executor.threads,
    throwIfCancelled,
    // With a place free, the task goes out at once: it then runs while this thread works on the next stage.
    async run(task, input) {
      if (--free < 0) await new Promise<void>((start) => waiting.push(start));
      try {
        throwIfCancelled();
        return await executor.run(task, input);
      } finally {
        free++;
        waiting.shift()?.();
      }
    },
  };
}

/** Waits for all, so that nothing is still running when the first failure is thrown. */
export async function allFinished<T>(work: Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(work);
  return Promise.all(work);
}

export interface RowRange {
  start: number;
  end: number;
}

/** Ranges of a fixed size, so that sums over them do not depend on the number of threads. */
export function rowRanges(rows: number, size = 16_384): RowRange[] {
  return Array.from({ length: Math.ceil(rows / size) }, (_, i) => ({
    start: i * size,
    end: Math.min(rows, (i + 1) * size),
  }));
}
