import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { beforeEach, describe, expect, it } from 'vitest';
import { parseOptions } from '../../../src/core/parse-options';
import { pinLabels } from '../../../src/core/table/labels/entered';
import { Labels } from '../../../src/extension/entered-labels';
import { LabelStore } from '../../../src/extension/label-store';
import { scratchFolders } from '../../support/scratch.mjs';
import { csvOf, load, noise } from '../../support/tables.mjs';

const scratch = scratchFolders();
const TRAIN = csvOf({ x: noise, y: (i) => noise(-i) }, 30);
const [A, B] = ['file:///a/test.csv', 'file:///b/test.csv'];
const at = (test, more) => parseOptions({ train: 'file:///a/train.csv', test, ...more });
let files, folder;

const write = (file, values) => files.set(file, csvOf({ x: values }));
const digestOf = async (file) => createHash('sha256').update(files.get(file)).digest('hex');
/** As a new window would have them. */
const labels = () =>
  new Labels(new LabelStore(folder), { digestOf, exists: async (file) => files.has(file) });
const pinIn = (file) => async (sought) => pinLabels(await load(TRAIN, files.get(file)), sought);
const enter = (row, label) => labels().enter(at(A), 'y', [{ row, label }]);

/** The labels in use as `row:label`, and those set aside. */
async function run(file = A) {
  const { settle } = await labels().forRun(at(file));
  const { inUse, setAside } = await settle(pinIn(file), async () => true);
  return [inUse.map(({ row, label }) => `${row}:${label}`).sort(), setAside.map(({ label }) => label)];
}

beforeEach(() => {
  [files, folder] = [new Map(), scratch()];
  write(A, [1.5, 7.5, 3.5, 5.5]);
});

describe('entered labels', () => {
  beforeEach(async () => {
    await enter(0, '10');
    await enter(1, '11');
    await run();
  });

  it('are replaced and erased on the row where they now are', async () => {
    write(A, [5.5, 3.5, 7.5, 1.5]);
    await enter(3, '');
    await enter(2, '12');
    expect(await run()).toEqual([['2:12'], []]);
    expect(labels().stored(at(A))).toHaveLength(1);
  });

  it('are set aside while their row is gone, and never take a row that has a label', async () => {
    write(A, [7.5, 3.5, 5.5]);
    expect(await run()).toEqual([['0:11'], ['10']]);
    const [setAside, ...inUse] = labels().stored(at(A));
    await labels().act(at(A), 'y', 'apply', { inUse, setAside: [setAside] });
    expect(await run()).toEqual([['0:11'], ['10']]);
    write(A, [7.5, 3.5, 5.5, 1.5]);
    expect(await run()).toEqual([['0:11', '3:10'], []]);
  });

  it('wait for their own content if it changed before a run could find their rows', async () => {
    await enter(2, '12');
    write(A, [5.5, 3.5, 7.5, 1.5]);
    expect(await run()).toEqual([['2:11', '3:10'], ['12']]);
    write(A, [1.5, 7.5, 3.5, 5.5]);
    expect(await run()).toEqual([['0:10', '1:11', '2:12'], []]);
  });

  it('are neither doubled nor undone by an older saved analysis', async () => {
    const enteredLabels = labels().stored(at(A));
    write(A, [5.5, 3.5, 7.5, 1.5]);
    await enter(2, '12');
    await run();
    await labels().adopt(at(A, { enteredLabels }));
    expect(await run()).toEqual([['2:12', '3:10'], []]);
  });

  it('follow a file that was renamed', async () => {
    files.set(B, files.get(A));
    labels().move(at(A), at(B));
    expect([await run(A), await run(B)]).toEqual([
      [[], []],
      [['0:10', '1:11'], []],
    ]);
  });

  it('are recovered from a file that is gone, by a file that has their rows', async () => {
    const recovered = () => labels().recoverMoved(at(B), pinIn(B));
    write(B, [7.5, 1.5, 9.5]);
    expect(await recovered()).toBe(false);
    files.delete(A);
    write(B, [2.5, 4.5, 9.5]);
    expect(await recovered()).toBe(false);
    write(B, [7.5, 1.5, 9.5]);
    expect(await recovered()).toBe(true);
    expect(await run(B)).toEqual([['0:11', '1:10'], []]);
  });
});

describe('what version 0.2.0 stored', () => {
  const fixture = JSON.parse(readFileSync(new URL('labels-0.2.0.json', import.meta.url), 'utf8'));

  it('in the workspace opens whole, even the labels that it had hidden', async () => {
    const state = new Map(Object.entries(fixture.workspace));
    const workspace = {
      get: (key, none) => state.get(key) ?? none,
      update: async (...entry) => state.set(...entry),
    };
    for (let window = 0; window < 2; window++) await new LabelStore(folder).takeOver(workspace);
    expect(await run()).toEqual([['0:10', '1:11', '3:13'], ['99']]);
    write(A, [5.5, 3.5, 7.5, 1.5]);
    await labels().adopt(at(A, { enteredLabels: fixture.saved.enteredLabels }));
    expect(await run()).toEqual([['0:13', '2:11', '3:10'], ['99']]);
  });

  it('in a saved analysis opens whole, and its row numbers are believed only once', async () => {
    const open = () => labels().adopt(at(A, { enteredLabels: fixture.saved.enteredLabels }));
    await open();
    expect(await run()).toEqual([['0:10', '1:11'], []]);
    write(A, [5.5, 3.5, 7.5, 1.5]);
    await open();
    expect(await run()).toEqual([['2:11', '3:10'], []]);
  });
});
