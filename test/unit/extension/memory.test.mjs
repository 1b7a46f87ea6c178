import { describe, expect, it } from 'vitest';
import { parseOptions } from '../../../src/core/parse-options';
import { LabelStore } from '../../../src/extension/label-store';
import { Memory } from '../../../src/extension/memory';

const options = (more) => parseOptions({ train: 'file:///a.csv', test: 'file:///b.csv', ...more });

/** Like the workspace's state, it keeps JSON. */
function storeOf(entries = {}) {
  const stored = new Map(Object.entries(entries).map(([key, value]) => [key, JSON.stringify(value)]));
  return {
    get: (key, none) => (stored.get(key) === undefined ? none : JSON.parse(stored.get(key))),
    update: async (key, value) => void stored.set(key, JSON.stringify(value)),
  };
}

describe('remembered choices', () => {
  it('are the latest for each ordered pair of files, and hold no labels', async () => {
    const memory = new Memory(storeOf());
    const swapped = options({ train: 'file:///b.csv', test: 'file:///a.csv' });
    memory.remember(options({ target: 'old' }));
    memory.remember(swapped);
    memory.remember(options({ target: 'y', enteredLabels: [{ row: 1, label: '2' }] }));
    expect(memory.recent).toEqual([options({ target: 'y' }), swapped]);
    await memory.forget();
    expect(memory.recent).toEqual([]);
  });

  it('leave out only the entry that cannot be read', () => {
    const recentAnalyses = [{ ...options(), fromTheFuture: 1 }, options({ seed: 2 })];
    expect(new Memory(storeOf({ recentAnalyses })).recent).toEqual([options({ seed: 2 })]);
  });
});

describe('what version 0.1 stored', () => {
  const released = {
    ...{ train: 'file:///a.csv', test: 'file:///b.csv', labels: 'file:///y.csv', target: 'y' },
    ...{ prediction: 'pred', targetTransform: 'log', ignore: ['id'], include: ['day'], time: 'day' },
    ...{ types: [{ column: 'zip', type: 'category' }], testFormat: {} },
    trainFormat: { separator: 'semicolon', encoding: 'windows-1252', decimal: 'comma', header: 2 },
    ...{ basis: 'spline', select: 'iwsc', weights: 'column:w', ridge: 2, flattening: 0.5 },
    ...{ priorMean: 'free', posterior: 'auto', along: 'x', seed: 1, failOn: ['error-ratio=1.5'] },
  };
  const whole = { ...released, task: 'auto', missing: [], enteredLabels: [] };

  it('is recalled whole, with the defaults of newer options', () => {
    expect(new Memory(storeOf({ recentAnalyses: [released] })).recent).toMatchObject([whole]);
  });

  it('restores a panel, with the changes that it missed while hidden', () => {
    const state = { options: released, memory: { scroll: 300 } };
    expect(new Memory(storeOf()).optionsOfPage(state)).toMatchObject(whole);
    const unseenChanges = [{ seen: released, current: { ...released, ignore: [] } }];
    expect(new Memory(storeOf({ unseenChanges })).optionsOfPage(state)).toMatchObject({
      ...whole,
      ignore: [],
    });
    expect(() => new Memory(storeOf()).optionsOfPage(undefined)).toThrow('could not be restored');
  });
});

describe('entered labels', () => {
  const labelled = options({ target: 'y' });
  const labels = [
    { row: 3, label: 'yes' },
    { row: 0, label: 'no' },
  ];
  function filled() {
    const store = storeOf();
    new LabelStore(store).add(labelled, 'first', labels);
    return new LabelStore(store);
  }

  it('come back for the same rows and target, whatever else changes', () => {
    for (const same of [{ basis: 'linear' }, { train: 'file:///c.csv' }, { target: undefined }]) {
      expect(filled().labels({ ...labelled, ...same }, 'first')).toEqual(labels);
    }
  });

  it.each([
    ['another test file', { test: 'file:///c.csv' }],
    ['a swap', { train: 'file:///b.csv', test: 'file:///a.csv' }],
    ['another target', { target: 'z' }],
    ['a target found in another training file', { target: undefined, train: 'file:///c.csv' }],
    ['another sheet', { sheet: 'May' }],
    ['another header line', { testFormat: { header: 0 } }],
  ])('never apply to %s', (_, change) => {
    expect(filled().labels({ ...labelled, ...change }, 'first')).toEqual([]);
  });

  it('are replaced and erased one row at a time', () => {
    const store = filled();
    store.add(labelled, 'first', [
      { row: 3, label: '' },
      { row: 0, label: 'yes' },
    ]);
    expect(store.labels(labelled, 'first')).toEqual([{ row: 0, label: 'yes' }]);
  });

  it('are set aside when the content changes, until the user carries them over', () => {
    const store = filled();
    store.add(labelled, 'second', [{ row: 3, label: 'no' }]);
    expect(store.setAside(labelled, 'second')).toEqual(labels);
    store.carryOver(labelled, 'second');
    expect(store.labels(labelled, 'second')).toEqual([{ row: 3, label: 'no' }, labels[1]]);
    expect(store.setAside(labelled, 'second')).toEqual([]);
  });

  it('are taken from a saved analysis, unless they are known to be for other content', () => {
    const saved = { ...labelled, enteredLabels: labels };
    const [fresh, known] = [new LabelStore(storeOf()), filled()];
    for (const store of [fresh, known]) store.adopt(saved, 'second');
    expect([fresh, known].map((store) => store.labels(labelled, 'second'))).toEqual([labels, []]);
  });

  it('follow a renamed file', () => {
    const [store, renamed] = [filled(), { ...labelled, test: 'file:///c.csv' }];
    store.move(labelled, renamed);
    expect([renamed, labelled].map((at) => store.labels(at, 'first'))).toEqual([labels, []]);
  });
});
