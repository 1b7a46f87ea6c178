// The thread behind the lab. It lives as long as the lab's panel.
import { parentPort } from 'node:worker_threads';
import type { ToLabWorker } from '../lab-protocol';
import { LabRunner } from './lab-runner';

const runner = new LabRunner((answer) => parentPort?.postMessage(answer));
parentPort?.on('message', (request: ToLabWorker) => void runner.receive(request));
