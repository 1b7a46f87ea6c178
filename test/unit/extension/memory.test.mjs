import { describe, expect, it } from 'vitest';
import { parseOptions } from '../../../src/core/parse-options';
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
