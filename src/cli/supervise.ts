// V8 aborts a process that runs out of heap, and only another process can turn that into our exit status.
// Starting one takes time, so it is done only where the files are large for the heap, or of unknown size.
import { spawn, type StdioOptions } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { constants } from 'node:os';
import { getHeapStatistics } from 'node:v8';
import { Worker } from 'node:worker_threads';
import { isStandardInput } from '../node/file-source';
import { EXIT } from './exit-status';
import { printNote } from './terminal';

const CHILD_MARK = 'COVSHIFT_SUPERVISED';
/** Far more than a run on small files needs. */
const BASE_HEAP_BYTES = 256 * 2 ** 20;
/** Numbers live outside the heap. At worst every cell is a short text of its own, or the file is packed. */
const HEAP_PER_BYTE = { text: 10, packed: 100 };
/** As a shell's `<(…)` gives. */
const DESCRIPTOR_PATH = /^\/(?:dev|proc\/self)\/fd\/(\d+)$/;
/** Ctrl-C reaches the child by itself; a second signal must not cut its cleaning up short. */
const FORWARD_DELAY_MS = 300;
const ABORTED = 134;
const WATCH_MS = 200;

function heapWanted(path: string): number {
  if (isStandardInput(path)) return Infinity;
  try {
    const stats = statSync(path);
    if (!stats.isFile()) return Infinity;
    return stats.size * HEAP_PER_BYTE[/\.(csv|tsv|txt)$/i.test(path) ? 'text' : 'packed'];
  } catch {
    // The run itself says what is wrong with the path.
    return 0;
  }
}

/** A child inherits no descriptor past standard error unless it is listed, at its own number. */
function descriptorsFor(args: string[]): StdioOptions {
  const named = args
    .map((arg) => arg.replace(/^--[\w-]+=/, ''))
    .filter((path) => DESCRIPTOR_PATH.test(path) && existsSync(path))
    .map((path) => Number(DESCRIPTOR_PATH.exec(path)?.[1]));
  const inherited = [0, 1, 2, ...named];
  return Array.from({ length: Math.max(...inherited) + 1 }, (_, fd) =>
    inherited.includes(fd) ? fd : 'ignore',
  );
}

let watcher: Worker | undefined;

/** A parent that is killed outright passes nothing on. A thread watches for that, since this one may be busy. */
function endWithParent(parent: number): void {
  const watch = `setInterval(() => process.ppid === ${parent} || process.kill(process.pid, 'SIGTERM'), ${WATCH_MS})`;
  (watcher ??= new Worker(watch, { eval: true })).unref();
}

/**
 * Where `paths` might exhaust the heap, runs the whole command again as a child, and never resolves.
 * Call it before any pipe is read.
 */
export function superviseIfLarge(paths: string[]): Promise<void> {
  const args = process.argv.slice(1);
  const wanted = paths.reduce((total, path) => total + heapWanted(path), BASE_HEAP_BYTES);
  if (process.env[CHILD_MARK]) endWithParent(Number(process.env[CHILD_MARK]));
  if (process.env[CHILD_MARK] || wanted < getHeapStatistics().heap_size_limit) return Promise.resolve();
  return new Promise((runHere) => {
    const env = { ...process.env, [CHILD_MARK]: String(process.pid) };
    const child = spawn(process.execPath, [...process.execArgv, ...args], {
      stdio: descriptorsFor(args),
      env,
    });
    child.once('error', () => runHere());
    child.once('spawn', () => {
      for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
        process.on(signal, () => setTimeout(() => child.kill(signal), FORWARD_DELAY_MS));
    });
    child.once('exit', (status, signal) => {
      // The system's own answer to a lack of memory is SIGKILL.
      if (status === ABORTED || signal === 'SIGABRT' || signal === 'SIGKILL' || signal === 'SIGTRAP') {
        printNote(
          'covshift ran out of memory. Read fewer rows with --sample N, or raise NODE_OPTIONS=--max-old-space-size=MEGABYTES.',
        );
        process.exit(EXIT.fault);
      }
      process.exit(signal ? 128 + constants.signals[signal] : status);
    });
  });
}
