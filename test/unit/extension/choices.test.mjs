import { describe, expect, it } from 'vitest';
import { parseOptions } from '../../../src/core/options';
import {
  targetChoices,
  trainingOnly,
  undecidedPredictions,
} from '../../../src/extension/choose/column-choices';
import { fileNameOf, titleOf, uriOf } from '../../../src/extension/file-roles';
import { Memory } from '../../../src/extension/memory';
import {
  changedOptions,
  ignoring,
  including,
  typing,
  withoutLostColumns,
} from '../../../src/extension/option-changes';

const columns = (names) =>
  names.map((name) => ({ name, type: name === 'city' ? 'category' : 'number', examples: [] }));
const heads = (train, test, labels = []) => ({
  train: columns(train),
  test: columns(test),
  labels: columns(labels),
});
const names = (list) => list.map(({ name }) => name);
const options = (more) => parseOptions({ train: 'file:///a.csv', test: 'file:///b.csv', ...more });

describe('the target', () => {
  it('is the column that the test file lacks, whatever the case, spaces and order', () => {
    expect(names(trainingOnly(heads(['Floor Area', 'price', 'city'], ['CITY', 'floorarea'])))).toEqual([
      'price',
    ]);
  });

  it('is not an id that the test file also lacks', () => {
    expect(names(trainingOnly(heads(['id', 'x', 'price'], ['x'])))).toEqual(['price']);
  });

  it('is in the labels file, beside its id', () => {
    expect(names(trainingOnly(heads(['id', 'x'], ['id', 'x'], ['id', 'price'])))).toEqual(['price']);
  });

  it('is offered likeliest first, with "shift only" in sight', () => {
    const choices = targetChoices(heads(['city', 'x', 'y', 'extra', 'last'], ['city', 'x', 'y', 'last']));
    expect(choices.map(({ value }) => value)).toEqual(['extra', null, 'y', 'last', 'x', 'city']);
  });
});

describe('columns named like predictions', () => {
  const all = ['pred', 'yhat', 'Prediction', 'predator', 'area'];

  it('are asked about until they have a part', () => {
    expect(names(undecidedPredictions(options(), heads(all, all)))).toEqual(['pred', 'yhat', 'Prediction']);
    const decided = options({ prediction: 'pred', ignore: ['yhat'], include: ['Prediction'] });
    expect(undecidedPredictions(decided, heads(all, all))).toEqual([]);
  });

  it('are not asked about when only training has them', () => {
    expect(undecidedPredictions(options(), heads(['x', 'score'], ['x']))).toEqual([]);
  });
});

describe('changing options', () => {
  it('returns unset and undefined options to their defaults, and keeps a null target', () => {
    const before = options({ ridge: 2, basis: 'spline', target: 'y' });
    expect(changedOptions(before, { basis: undefined, target: null }, ['ridge'])).toEqual(
      options({ target: null }),
    );
  });

  it('refuses a bad value in a sentence', () => {
    expect(() => changedOptions(options(), { ridge: -1 })).toThrow('"ridge" must be above 0');
  });

  it('frees a new target of its other parts', () => {
    const before = options({ ignore: ['a', 'b'], prediction: 'a', along: 'a' });
    expect(changedOptions(before, { target: 'a' })).toEqual(options({ ignore: ['b'], target: 'a' }));
  });

  it('moves a column between ignored and included', () => {
    const ignored = changedOptions(options({ along: 'a' }), ignoring(options({ include: ['a'] }), ['a']));
    expect(ignored).toEqual(options({ ignore: ['a'] }));
    expect(including(ignored, ['a'])).toEqual({ ignore: [], include: ['a'] });
  });

  it('keeps one type for a column', () => {
    const before = options({ types: [{ column: 'a', type: 'date' }] });
    expect(typing(before, 'a', 'text')).toEqual({ types: [{ column: 'a', type: 'text' }] });
    expect(typing(before, 'a')).toEqual({ types: [] });
  });

  it('forgets columns that are gone', () => {
    const before = options({ target: 'gone', time: 'a', ignore: ['gone', 'a'], weights: 'column:gone' });
    expect(withoutLostColumns(before, (name) => name === 'a')).toEqual(options({ time: 'a', ignore: ['a'] }));
  });
});

describe('files', () => {
  it('are named without their escapes or query', () => {
    expect(fileNameOf('vfs://host/d/caf%C3%A9%20%231.csv?ref%3Da/b')).toBe('café #1.csv');
  });

  it('are told apart by folder when they share a name', () => {
    expect(titleOf({ train: 'file:///2023/d.csv', test: 'file:///2024/d.csv' })).toBe(
      '2023/d.csv → 2024/d.csv',
    );
  });

  it('hold both sides of a split', () => {
    const split = { train: 'file:///a.csv', split: 'yr=1' };
    expect([titleOf(split), uriOf(split, 'test')]).toEqual(['a.csv (yr=1)', 'file:///a.csv']);
  });
});

describe('remembered choices', () => {
  function newMemory() {
    const stored = new Map();
    return new Memory({
      get: (key, none) => stored.get(key) ?? none,
      update: (...entry) => stored.set(...entry),
    });
  }

  it('bring a hidden panel up to date, until it is seen with those options again', () => {
    const memory = newMemory();
    memory.noteUnseen(options(), options({ ignore: ['a'] }));
    expect(memory.currentFor(options()).ignore).toEqual(['a']);
    expect(memory.currentFor(options({ seed: 2 }))).toEqual(options({ seed: 2 }));
    memory.noteUnseen(options(), options());
    expect(memory.currentFor(options())).toEqual(options());
  });

  it('are the latest for a file, or those for the very pair selected', async () => {
    const memory = newMemory();
    memory.remember(options({ target: 'old' }));
    memory.remember(options({ target: 'y' }));
    memory.remember(options({ test: 'file:///c.csv', target: 'z' }));
    expect(memory.recall('file:///a.csv').target).toBe('z');
    expect(memory.recall('file:///b.csv', 'file:///a.csv').target).toBe('y');
    expect(memory.recall('file:///b.csv', 'file:///c.csv')).toBeUndefined();
    await memory.forget();
    expect(memory.recall('file:///a.csv')).toBeUndefined();
  });
});
