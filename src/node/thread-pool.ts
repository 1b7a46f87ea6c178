import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { Cancelled, InputError, messageOf } from '../core/runtime/errors';
import type { Executor, Task } from '../core/runtime/executor';
import { usableCores } from './cores';
import { errorCode } from './file-errors';
import {
  isClaimed,
  newClaim,
  takeClaim,
  type TaskReply,
  type TaskRequest,
  unpackFailure,
} from './task-messages';

const MOST_THREADS_BY_DEFAULT = 8;
const MOST_THREADS = 64;
/** Enough to keep a worker busy while the calling thread runs a task and cannot hand out more. */
const OFFERS_PER_WORKER = 3;

export interface ThreadPool extends Executor {
  /** Starts the workers now, so that they are ready by the first task. */
  warm(): void;
  close(): Promise<void>;
}

interface Job {
  request: TaskRequest;
  runHere: () => unknown;
  resolve: (output: unknown) => void;
  reject: (error: unknown) => void;
}

interface Lane {
  worker: Worker;
  /** Jobs offered to the worker and not yet answered, oldest first. */
  jobs: Map<number, Job>;
}

/** `threads` counts the calling thread, which takes tasks too: with 1, no worker starts. */
export function createThreadPool(
  threads = Math.min(usableCores(), MOST_THREADS_BY_DEFAULT),
  script = join(__dirname, 'task-thread.js'),
): ThreadPool {
  if (!Number.isInteger(threads) || threads < 1 || threads > MOST_THREADS) {
    throw new InputError(
      `The number of threads must be a whole number from 1 to ${MOST_THREADS}, not ${threads}.`,
    );
  }
  return new Pool(threads, script);
}

const shared = new Map<number | undefined, ThreadPool>();

/** A pool that lasts as long as the process, which its idle workers do not keep alive. */
export function sharedPool(threads?: number): ThreadPool {
  const pool = shared.get(threads) ?? createThreadPool(threads);
  shared.set(threads, pool);
  return pool;
}

/**
 * Jobs are offered to workers, not assigned: an idle calling thread takes back any that has not begun.
 * So nothing waits for a worker that is still starting, or busy with a long task.
 */
class Pool implements ThreadPool {
  private readonly queue: Job[] = [];
  private readonly lanes = new Set<Lane>();
  private unstarted: number;
  private nextId = 0;
  private turn?: NodeJS.Immediate;
  private closed = false;

  constructor(
    readonly threads: number,
    private readonly script: string,
  ) {
    this.unstarted = threads - 1;
  }

  run<Input, Output>(task: Task<Input, Output>, input: Input): Promise<Output> {
    if (this.closed) return Promise.reject(new Cancelled());
    return new Promise<unknown>((resolve, reject) => {
      const request = { id: this.nextId++, name: task.name, input, claim: newClaim() };
      this.queue.push({ request, runHere: () => task.run(input), resolve, reject });
      this.dispatch();
    }) as Promise<Output>;
  }

  warm(): void {
    while (this.unstarted > 0) this.startLane();
  }

  async close(): Promise<void> {
    this.closed = true;
    this.unstarted = 0;
    const lanes = [...this.lanes];
    this.lanes.clear();
    const unfinished = [...this.queue.splice(0), ...lanes.flatMap(({ jobs }) => [...jobs.values()])];
    for (const job of unfinished) job.reject(new Cancelled());
    // A late reply must not unref a worker: the process would then exit before it has stopped.
    for (const { worker, jobs } of lanes) {
      jobs.clear();
      worker.ref();
    }
    await Promise.all(lanes.map(({ worker }) => worker.terminate()));
  }

  private dispatch(): void {
    while (this.queue.length > 0) {
      const lane = this.freestLane();
      if (!lane) break;
      this.offer(lane, this.queue.splice(0, 1)[0]);
    }
    // One task a turn, so that replies and cancellation are heard in between.
    this.turn ??= setImmediate(() => this.takeTurn());
  }

  private freestLane(): Lane | undefined {
    const freest = [...this.lanes].sort((a, b) => a.jobs.size - b.jobs.size).at(0);
    if (freest?.jobs.size !== 0 && this.unstarted > 0) return this.startLane();
    return freest && freest.jobs.size < OFFERS_PER_WORKER ? freest : undefined;
  }

  private offer(lane: Lane, job: Job): void {
    try {
      lane.worker.postMessage(job.request);
      lane.jobs.set(job.request.id, job);
      lane.worker.ref();
    } catch (error) {
      job.reject(error);
    }
  }

  private withdraw(lane: Lane, job: Job): void {
    lane.jobs.delete(job.request.id);
    if (lane.jobs.size === 0) lane.worker.unref();
  }

  private takeTurn(): void {
    this.turn = undefined;
    const job = this.queue.shift() ?? this.takeBack();
    if (!job) return;
    try {
      job.resolve(job.runHere());
    } catch (error) {
      job.reject(error);
    }
    this.dispatch();
  }

  private takeBack(): Job | undefined {
    for (const lane of [...this.lanes].sort((a, b) => b.jobs.size - a.jobs.size)) {
      const job = [...lane.jobs.values()].findLast(({ request }) => takeClaim(request.claim));
      if (!job) continue;
      this.withdraw(lane, job);
      return job;
    }
    return undefined;
  }

  private startLane(): Lane {
    this.unstarted--;
    // The parent's own flags, such as --input-type or --inspect, would break or stall a worker.
    const lane: Lane = { worker: new Worker(this.script, { execArgv: [] }), jobs: new Map() };
    lane.worker.on('message', (reply: TaskReply) => this.settle(lane, reply));
    lane.worker.on('error', (error) => this.retire(lane, causeOfDeath(error)));
    lane.worker.on('exit', (code) => this.retire(lane, `stopped with status ${code}`));
    lane.worker.unref();
    this.lanes.add(lane);
    return lane;
  }

  private settle(lane: Lane, reply: TaskReply): void {
    const job = lane.jobs.get(reply.id);
    if (!job) return;
    this.withdraw(lane, job);
    if ('failure' in reply) job.reject(unpackFailure(reply.failure));
    else job.resolve(reply.output);
    this.dispatch();
  }

  /** Fails what a dead worker had begun, and queues the rest again. */
  private retire(lane: Lane, cause: string): void {
    if (!this.lanes.delete(lane)) return;
    const jobs = [...lane.jobs.values()];
    const begun = jobs.filter(({ request }) => isClaimed(request.claim));
    for (const job of begun) job.reject(new Error(`A worker thread ${cause}.`));
    this.queue.unshift(...jobs.filter((job) => !begun.includes(job)));
    // One that died with no task to blame cannot start here, and neither would its replacement.
    if (begun.length > 0) this.unstarted++;
    this.dispatch();
  }
}

function causeOfDeath(error: unknown): string {
  return errorCode(error) === 'ERR_WORKER_OUT_OF_MEMORY'
    ? 'ran out of memory'
    : `failed: ${messageOf(error)}`;
}
