import { join } from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { InputError } from '../../../src/core/runtime/errors';
import { LabelStore } from '../../../src/extension/label-store';
import { Labels } from '../../../src/extension/entered-labels';
import { parseOptions } from '../../../src/core/parse-options';
import { Session } from '../../../src/extension/session';
import { WorkerClient } from '../../../src/extension/worker-client';
import { scratchFolders } from '../../support/scratch.mjs';

// A real thread that behaves as the target's name tells it to.
const WORKER = `
const { parentPort, workerData: { wantedRun } } = require('node:worker_threads');
let runs = 0;
parentPort.on('message', ({ id, options }) => {
  const post = (message) => parentPort.postMessage({ id, ...message });
  const report = (headline) => ({ verdict: { headline }, data: {}, runs });
  runs++;
  if (options.target === 'exit') process.exit(3);
  if (options.target === 'oom') throw new Error('Worker terminated due to reaching memory limit: JS heap out of memory');
  if (options.target === 'bad') return post({ type: 'badInput', failure: { message: 'No good.', file: 'a.csv', line: 4, fix: { title: 'Sample', options: { sample: 9 } } } });
  post({ type: 'update', report: report('partial') });
  post({ type: 'progress', progress: { label: 'Working', fraction: 0.5 } });
  while (options.target === 'endless' && Atomics.load(wantedRun, 0) === id) Atomics.wait(wantedRun, 0, id, 5);
  post({ type: 'result', result: report(options.target) });
});`;
const script = join(scratchFolders()({ 'worker.cjs': WORKER }), 'worker.cjs');
const optionsFor = (target, test = 'file:///b.csv') => parseOptions({ train: 'file:///a.csv', test, target });
const until = (check) => vi.waitFor(check, { timeout: 60_000, interval: 5 });
const labels = new Labels(new LabelStore(join(script, '../labels')), {});
let session, stamp, resident;

function start(target, readFiles = async () => ({})) {
  const log = { info: vi.fn(), error: vi.fn() };
  resident = 0;
  stamp = { stored: 'first', unsaved: '' };
  const services = {
    readFiles,
    log,
    stampFiles: async () => stamp,
    labels,
    withoutIdleChoices: async (same) => same,
  };
  session = new Session(optionsFor(target), {
    worker: new WorkerClient(1, script, () => resident),
    ...services,
  });
  const headlines = [];
  session.on('state', () => headlines.push(session.state.report?.verdict.headline));
  session.run();
  return headlines;
}

afterEach(() => {
  vi.useRealTimers();
  session.close();
});

describe('a session', () => {
  it('streams the parts of its first run', async () => {
    const headlines = start('one');
    await session.finished();
    expect(headlines).toEqual([undefined, 'partial', 'one']);
    expect(session.state).toMatchObject({
      status: 'done',
      progress: null,
      fileNames: { train: 'a.csv', test: 'b.csv' },
    });
  });

  it('replaces the report whole after a quick rerun, and drops it at once for other files', async () => {
    const headlines = start('one');
    await session.finished();
    vi.useFakeTimers();
    session.run(optionsFor('two'));
    await session.finished();
    vi.runAllTimers();
    expect(headlines.slice(3)).toEqual(['one', 'two']);
    session.run(optionsFor('two', 'file:///c.csv'));
    expect(session.state.report).toBeNull();
  });

  it('stops a busy worker for a new run, and never shows the old result', async () => {
    const headlines = start('endless');
    await until(() => expect(session.state.progress.label).toBe('Working'));
    session.run(optionsFor('next'));
    await session.finished();
    expect(session.state.report).toEqual({ verdict: { headline: 'next' }, data: {}, runs: 2 });
    expect(headlines).not.toContain('endless');
  });

  it('runs once for a burst of edits', async () => {
    start('one');
    await session.finished();
    for (let edit = 0; edit < 5; edit++) session.runSoon();
    await session.finished();
    expect(session.state.report.runs).toBe(2);
  });

  it.each([
    ['onEdit', { unsaved: 'typed' }, 'running'],
    ['onSave', { unsaved: 'typed' }, 'out of date'],
    ['onSave', { stored: 'second' }, 'running'],
    ['manual', { stored: 'second' }, 'out of date'],
    ['onEdit', {}, 'done'],
  ])(
    'under %s, after %j, is %s, and gives an export the files as they are',
    async (rerun, change, outcome) => {
      start('one');
      await session.finished();
      stamp = { ...stamp, ...change };
      await session.checkFiles(rerun);
      expect(session.state.outOfDate ? 'out of date' : session.state.status).toBe(outcome);
      await session.upToDate();
      expect(session.state).toMatchObject({ outOfDate: false, report: { runs: outcome === 'done' ? 1 : 2 } });
    },
  );

  it.each([
    ['keeps a small worker when a file changes', 0.1, 0.1, 'second', 2],
    ['keeps a large worker for another option', 2, 2.2, 'first', 2],
    ['replaces a large worker when a file changes', 2, 2, 'second', 1],
    ['replaces a worker that has grown over its reruns', 2, 3.5, 'first', 1],
  ])('%s', async (_, firstGigabytes, laterGigabytes, stored, runs) => {
    start('one');
    session.once('progress', () => (resident = firstGigabytes * 2 ** 30));
    await session.finished();
    [resident, stamp] = [laterGigabytes * 2 ** 30, { ...stamp, stored }];
    session.run(optionsFor('two'));
    await session.finished();
    expect(session.state.report.runs).toBe(runs);
  });

  it.each(['cancel', 'close'])('tells those who wait for it of a %s', async (end) => {
    start('endless');
    await until(() => expect(session.state.progress.label).toBe('Working'));
    const waiting = session.finished();
    session[end]();
    await expect(waiting).rejects.toThrow('The analysis was cancelled');
  });

  it.each([
    ['exit', /^Covariate Shift failed unexpectedly \(its thread stopped with status 3\)/],
    ['oom', /^The analysis ran out of memory/],
  ])('says in one sentence that its worker met an %s, and then starts another', async (target, sentence) => {
    start(target);
    await expect(session.finished()).rejects.toThrow(sentence);
    expect(session.state).toMatchObject({ status: 'failed', progress: null });
    session.run(optionsFor('again'));
    await session.finished();
    expect(session.state.report).toEqual({ verdict: { headline: 'again' }, data: {}, runs: 1 });
  });

  it('keeps the place and the fix of bad input', async () => {
    start('bad');
    await expect(session.finished()).rejects.toThrow();
    expect(session.state.failure).toEqual({
      message: 'No good.',
      file: 'a.csv',
      line: 4,
      fix: { title: 'Sample', options: { sample: 9 } },
    });
  });

  it('fails when a file cannot be read', async () => {
    start('one', () => Promise.reject(new InputError('The file a.csv does not exist.')));
    await expect(session.finished()).rejects.toThrow('The file a.csv does not exist.');
  });
});
