import { spawnSync } from 'node:child_process';
import {
  chmodSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { draftPath } from '../../../src/node/drafts';
import { withFolderLock } from '../../../src/node/folder-lock';
import { writeWhole } from '../../../src/node/write-whole';
import { scratchFolders } from '../../support/scratch.mjs';

const scratch = scratchFolders();
const contents = (folder) =>
  Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'utf8')]));

test('makes the folder and writes every piece', async () => {
  const folder = join(scratch(), 'new', 'deep');
  await writeWhole([{ path: join(folder, 'a'), chunks: ['é', '2'] }]);
  expect(contents(folder)).toEqual({ a: 'é2' });
});

test('a failure in the second file leaves the first as it was, and no drafts', async () => {
  const folder = scratch({ a: 'old' });
  function* failing() {
    yield 'half';
    throw new Error('Lost.');
  }
  const outputs = [
    { path: join(folder, 'a'), chunks: ['new'] },
    { path: join(folder, 'b'), chunks: failing() },
  ];
  await expect(writeWhole(outputs)).rejects.toThrow('Lost.');
  expect(contents(folder)).toEqual({ a: 'old' });
});

test('an input is never replaced, under any of its names', async () => {
  const folder = scratch({ 'train.csv': 'mine' });
  const input = join(folder, 'train.csv');
  linkSync(input, join(folder, 'alias.csv'));
  for (const path of [input, `${folder}/./train.csv`, join(folder, 'alias.csv')]) {
    await expect(writeWhole([{ path, chunks: ['x'] }], [input])).rejects.toThrow(/would overwrite an input/);
  }
  expect(contents(folder)).toEqual({ 'alias.csv': 'mine', 'train.csv': 'mine' });
});

test('a place that cannot be written is named with the cause', async () => {
  const folder = scratch({ file: '' });
  await expect(writeWhole([{ path: folder, chunks: ['x'] }])).rejects.toThrow(
    /Cannot write .*: it is a folder/,
  );
  await expect(writeWhole([{ path: join(folder, 'file', 'a'), chunks: ['x'] }])).rejects.toThrow(
    /a file stands where a folder is needed/,
  );
});

test('nothing is written into a folder of parts, by any of its names', async () => {
  const folder = scratch({ 'parts/a.csv': 'mine' });
  symlinkSync(join(folder, 'parts'), join(folder, 'link'), 'junction');
  for (const name of ['parts/a.csv', 'parts/new.csv', 'link/deep/new.csv'])
    await expect(
      writeWhole([{ path: join(folder, name), chunks: ['x'] }], [join(folder, 'parts')]),
    ).rejects.toThrow('input folder');
  expect(contents(join(folder, 'parts'))).toEqual({ 'a.csv': 'mine' });
});

test("a killed run's drafts are cleared, and a running one's are not", async () => {
  const folder = scratch();
  const live = draftPath(join(folder, 'a'));
  const dead = live.replace(`-${process.pid}-`, `-${spawnSync(process.execPath, ['-v']).pid}-`);
  for (const path of [live, dead, `${dead}.old`]) writeFileSync(path, 'half');
  await writeWhole([{ path: join(folder, 'b'), chunks: ['new'] }]);
  expect(contents(folder)).toEqual({ [basename(live)]: 'half', b: 'new' });
});

if (process.platform !== 'win32') {
  test.each([0o600, 0o664])('a replaced file keeps its permissions', async (mode) => {
    const path = join(scratch({ a: 'old' }), 'a');
    chmodSync(path, mode);
    await writeWhole([{ path, chunks: ['new'] }]);
    expect([lstatSync(path).mode & 0o777, readFileSync(path, 'utf8')]).toEqual([mode, 'new']);
  });

  test('a symbolic link stays one', async () => {
    const folder = scratch({ real: 'old' });
    symlinkSync('real', join(folder, 'link'));
    await writeWhole([{ path: join(folder, 'link'), chunks: ['new'] }]);
    expect(lstatSync(join(folder, 'link')).isSymbolicLink()).toBe(true);
    expect(contents(folder).real).toBe('new');
  });
}

const both = (folder, text) => ['a', 'b'].map((name) => ({ path: join(folder, name), chunks: [text] }));

test('calls at the same time leave the files of one of them', async () => {
  const folder = scratch();
  await Promise.all([...'12345678'].map((text) => writeWhole(both(folder, text))));
  const { a } = contents(folder);
  expect(contents(folder)).toEqual({ a, b: a });
});

test("another process's lock holds the files back until it is gone", async () => {
  const folder = scratch({ a: 'old', b: 'old' });
  const lock = join(folder, '.covshift.lock');
  mkdirSync(lock);
  let written = false;
  const writing = writeWhole(both(folder, 'new')).then(() => (written = true));
  while (!written && readdirSync(folder).length < 5) await setTimeout(5);
  await setTimeout(100);
  expect([written, readFileSync(join(folder, 'a'), 'utf8')]).toEqual([false, 'old']);
  rmSync(lock, { recursive: true });
  await writing;
  expect(contents(folder)).toEqual({ a: 'new', b: 'new' });
});

test('a lock left by a process that was killed is cleared', async () => {
  const folder = scratch();
  const lock = join(folder, '.covshift.lock');
  mkdirSync(lock);
  utimesSync(lock, 0, 0);
  await writeWhole(both(folder, 'new'));
  expect(contents(folder)).toEqual({ a: 'new', b: 'new' });
});

test('a file that cannot be moved in puts the others back', async () => {
  const folder = scratch({ a: 'old', b: 'old' });
  let calls = 0;
  // The third checkpoint comes after both drafts are written.
  const loseDraft = () =>
    ++calls === 3 &&
    rmSync(
      join(
        folder,
        readdirSync(folder).find((name) => name.startsWith('.b')),
      ),
    );
  await expect(writeWhole(both(folder, 'new'), [], loseDraft)).rejects.toThrow('Cannot write');
  expect(contents(folder)).toEqual({ a: 'old', b: 'old' });
});

test('an abort leaves the old files and no drafts', async () => {
  const [folder, signal] = [scratch({ a: 'old' }), AbortSignal.abort(new Error('Stop.'))];
  await expect(writeWhole(both(folder, 'new'), [], () => signal.throwIfAborted())).rejects.toThrow('Stop.');
  expect(contents(folder)).toEqual({ a: 'old' });
});

test("a folder's lock lasts as long as its work, which may itself write there", async () => {
  const [folder, steps] = [scratch(), []];
  const work = async (text) => {
    steps.push(text);
    await writeWhole(both(folder, text));
    steps.push(text);
  };
  await Promise.all([...'123'].map((text) => withFolderLock(folder, () => work(text))));
  expect(steps.join('')).toMatch(/^(.)\1(.)\2(.)\3$/);
  expect(contents(folder)).toEqual({ a: steps[5], b: steps[5] });
});
