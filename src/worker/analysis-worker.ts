// The thread behind one analysis. It lives as long as its panel, and keeps the cache and the pool.
import { parentPort, workerData } from 'node:worker_threads';
import { Cancelled, InputError, messageOf } from '../core/runtime/errors';
import { Service } from '../node/service';
import { createThreadPool } from '../node/thread-pool';
import type { FromWorker, ToWorker, WorkerSetup } from '../protocol';
import { AnalysisService } from './analysis-service';

const { wantedRun, threads } = workerData as WorkerSetup;
const service = new AnalysisService(new Service(createThreadPool(threads)));
const post = (message: FromWorker): void => parentPort?.postMessage(message);

async function serve(request: ToWorker): Promise<void> {
  const { id } = request;
  try {
    const result = await service.answer(request, {
      isCancelled: () => Atomics.load(wantedRun, 0) !== id,
      tell: (event) => post({ id, ...event }),
    });
    post({ id, type: 'result', result });
  } catch (error) {
    post(refusal(id, error));
  }
}

function refusal(id: number, error: unknown): FromWorker {
  if (error instanceof Cancelled) return { id, type: 'cancelled' };
  const message = messageOf(error);
  if (error instanceof InputError) return { id, type: 'badInput', failure: { message, ...error.details } };
  return { id, type: 'fault', message, stack: error instanceof Error ? error.stack : undefined };
}

let queue = Promise.resolve();
parentPort?.on('message', (request: ToWorker) => {
  queue = queue.then(() => serve(request));
});
