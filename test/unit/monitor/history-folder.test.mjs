import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { inlineExecutor } from '../../../src/core/runtime/executor';
import { Service } from '../../../src/node/service';
import { scratchFolders } from '../../support/scratch.mjs';
import { put, serviceRows, streamFiles } from '../../support/stream.mjs';
import { anywhere, monitorIn, only } from './run.mjs';

/** Called before each change that the history makes on disk. */
const disk = vi.hoisted(() => ({ before: null }));
vi.mock('node:fs', async (original) => {
  const fs = await original();
  const watched = ['writeFileSync', 'renameSync', 'rmSync'].map((name) => [
    name,
    (...args) => (disk.before?.(name, args, fs), fs[name](...args)),
  ]);
  return { ...fs, ...Object.fromEntries(watched) };
});
afterEach(() => (disk.before = null));

const folderWith = scratchFolders();
const files = streamFiles([{}, {}], { rows: 40 });
const resume = async (folder, history = 'h') => anywhere(await monitorIn(folder, { history }));
const indexOf = (folder) => readFileSync(join(folder, 'h/history.json'), 'utf8');

/** A history of the first batch, whose file is then deleted as its labels and the second batch come. */
async function halfWay() {
  const folder = folderWith(only(files, /reference|batches.01/));
  await monitorIn(folder, { history: 'h', testLabels: [] });
  rmSync(join(folder, 'batches/01.csv'));
  for (const [name, text] of Object.entries(only(files, /labels|02/))) put(folder, name, text);
  return folder;
}

test('a kill before or amid any write leaves a history from which the next run reaches the same report', async () => {
  const folder = await halfWay();
  const states = [];
  disk.before = (name, [path, bytes], fs) => {
    const state = `killed-${states.length}`;
    states.push(state);
    // The lock of a killed run is taken over once it is stale.
    fs.cpSync(join(folder, 'h'), join(folder, state), {
      recursive: true,
      filter: (from) => !from.endsWith('.lock'),
    });
    if (name === 'writeFileSync')
      fs.writeFileSync(path.replace(join(folder, 'h'), join(folder, state)), bytes.slice(0, 9));
  };
  const whole = await resume(folder);
  disk.before = null;
  expect(states.length).toBeGreaterThan(10);
  for (const state of states) expect(await resume(folder, state), state).toEqual(whole);
});

test('a full disk at any write is one sentence, and loses nothing', async () => {
  const folder = await halfWay();
  cpSync(join(folder, 'h'), join(folder, 'start'), { recursive: true });
  let writes = 0;
  disk.before = (name) => void (name === 'writeFileSync' && writes++);
  const whole = await resume(folder);
  expect(writes).toBeGreaterThan(4);
  for (let room = 0; room < writes; room++) {
    const history = `full-${room}`;
    cpSync(join(folder, 'start'), join(folder, history), { recursive: true });
    let left = room;
    disk.before = (name, [path, bytes], fs) => {
      if (name !== 'writeFileSync' || left-- > 0) return;
      fs.writeFileSync(path, bytes.slice(0, 9));
      throw Object.assign(new Error('No space left'), { code: 'ENOSPC', syscall: 'write' });
    };
    await expect(resume(folder, history)).rejects.toThrow(/^Cannot write .*: the disk is full\.$/);
    disk.before = null;
    expect(readdirSync(join(folder, history)).sort()).toEqual(['.gitignore', 'history.json', 'tables']);
    expect(await resume(folder, history)).toEqual(whole);
  }
});

test('two runs at once, each with a batch that the other lacks, leave both in the history', async () => {
  const folder = folderWith(files);
  const run = (batches) =>
    monitorIn(folder, { history: 'h', batches }, { service: new Service(inlineExecutor) });
  await Promise.all([run('batches/01.csv'), run('batches/02.csv')]);
  const { batches } = await monitorIn(folder, { history: 'h', batches: [], testLabels: [] });
  expect(batches.map(({ name, labelledRows }) => `${name} ${labelledRows}`).sort()).toEqual([
    '01.csv 40',
    '02.csv 40',
  ]);
});

describe('a folder that is no sound history is refused, and left as it is', () => {
  test.each([
    ['cut short', (text) => text.slice(0, 100), 'is damaged'],
    ['from a later release', (text) => text.replace('"version":1', '"version":2'), 'update covshift'],
  ])('an index that is %s', async (_, spoil, message) => {
    const folder = await halfWay();
    const spoilt = spoil(indexOf(folder));
    writeFileSync(join(folder, 'h/history.json'), spoilt);
    await expect(resume(folder)).rejects.toThrow(message);
    expect(indexOf(folder)).toBe(spoilt);
  });

  test('a table that has changed', async () => {
    const folder = await halfWay();
    const table = join(folder, 'h/tables', JSON.parse(indexOf(folder)).batches[0].tables.rows);
    writeFileSync(table, readFileSync(table).fill(0, 200, 208));
    await expect(resume(folder)).rejects.toThrow(`${table} is damaged`);
  });

  test("a folder of the user's, which the .gitignore would hide", async () => {
    const folder = folderWith({ ...files, 'h/train.py': '' });
    await expect(resume(folder)).rejects.toThrow('holds other files, such as train.py');
    expect(existsSync(join(folder, 'h/.gitignore'))).toBe(false);
  });
});

test('a history of version 1 opens whole, and goes on', async () => {
  const fixture = new URL('fixtures/history-1', import.meta.url);
  const stored = JSON.parse(
    readFileSync(new URL('fixtures/history-1/history.json', import.meta.url), 'utf8'),
  );
  // It has batches 1 and 2, the labels of the first, and ten labels of the third.
  const folder = folderWith(
    only(streamFiles([{}, {}, {}], { rows: 40, referenceRows: 100 }), /reference|labels.02|batches.03/),
  );
  cpSync(fixture, join(folder, 'h'), { recursive: true });
  const { batches, periods } = await monitorIn(folder, { history: 'h' });
  expect([periods.length, ...batches.map(({ labelledRows }) => labelledRows)]).toEqual([1, 40, 40, 10]);
  stored.batches.forEach(({ alerts, figures }, at) => {
    expect(batches[at].alerts).toEqual(alerts);
    figures.forEach(({ first }, k) =>
      expect(batches[at].evaluations[k].first.estimate).toBeCloseTo(first.estimate, 4),
    );
  });
  expect(batches[0].alerts).toHaveLength(1);
  const errors = serviceRows(2, 40).map(({ p, y }) => (p - y) ** 2);
  expect(batches[1].evaluations[0].observed).toBeCloseTo(errors.reduce((a, b) => a + b) / 40, 10);
});
