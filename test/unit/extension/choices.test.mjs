import { describe, expect, it } from 'vitest';
import { parseOptions } from '../../../src/core/parse-options';
import { targetChoices, trainingOnly } from '../../../src/extension/choose/column-choices';
import { classPatterns, undecidedPrediction } from '../../../src/extension/choose/prediction-choices';
import { fileNameOf, uriOf } from '../../../src/extension/file-roles';
import {
  changedOptions,
  ignoring,
  including,
  typing,
  withLostRestored,
  withoutLostColumns,
} from '../../../src/extension/option-changes';
import { distinctionsOf, filesTitle } from '../../../src/extension/titles';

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

  it('is not guessed to be free text or an id, though they come last', () => {
    const examples = ['Would buy it again', 'Came a day late', 'Fine', 'Not as it was shown', 'Box was torn'];
    const train = [...columns(['x', 'stars', 'user_id']), { name: 'comment', type: 'category', examples }];
    expect(targetChoices({ train, test: train, labels: [] })[0].value).toBe('stars');
  });
});

describe('columns named like predictions', () => {
  const all = ['pred', 'yhat', 'Prediction', 'predator', 'area'];

  it('are asked about until they have a part', () => {
    expect(undecidedPrediction(options(), heads(all, all))).toBe('pred');
    expect(undecidedPrediction(options({ prediction: ['yhat', 'pred'] }), heads(all, all))).toBe(
      'Prediction',
    );
    const decided = options({ prediction: 'pred', ignore: ['yhat'], include: ['Prediction'] });
    expect(undecidedPrediction(decided, heads(all, all))).toBeUndefined();
  });

  it('are not asked about when only training has them', () => {
    expect(undecidedPrediction(options(), heads(['x', 'score'], ['x']))).toBeUndefined();
  });

  it('are asked about once where they are the probabilities of one classifier', () => {
    const firstRow = (cells) =>
      Object.entries(cells).map(([name, cell]) => ({ name, type: 'number', examples: [cell] }));
    const train = firstRow({ pred_cat: '0.2', pred_dog: '0.7', pred_fox: '0.1', is_red: '1', is_blue: '0' });
    const both = { train, test: train, labels: [] };
    expect(undecidedPrediction(options(), both)).toBe('pred_*');
    expect(undecidedPrediction(options({ prediction: 'pred_*' }), both)).toBeUndefined();
    const asked = (row) => undecidedPrediction(options(), { train: firstRow(row), test: firstRow(row) });
    expect(asked({ p_cat: '0.3', p_dog: '0.7' })).toBe('p_*');
    expect(asked({ problems: '2', churn_probability: '0.7' })).toBe('churn_probability');
    expect(asked({ share_sand: '0.3', share_clay: '0.7' })).toBeUndefined();
    expect(classPatterns(train)).toEqual(['pred_*']);
    expect(classPatterns(firstRow({ pred_forest: '0.81', pred_linear: '0.77' }))).toEqual([]);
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

  it('releases a fixed λ for a criterion, unless both are given', () => {
    expect(changedOptions(options({ ridge: 1000 }), { select: 'sc' })).toEqual(options({ select: 'sc' }));
    expect(changedOptions(options(), { select: 'sc', ridge: 2 }).ridge).toBe(2);
  });

  it('lets the latest choice decide between the trees and the shape of the ridge', () => {
    expect(changedOptions(options({ basis: 'spline' }), { model: 'trees' })).toEqual(
      options({ model: 'trees' }),
    );
    expect(changedOptions(options({ model: 'trees' }), { basis: 'spline' })).toEqual(
      options({ basis: 'spline' }),
    );
  });

  it('drops what was chosen for another target, though that one was found by itself', () => {
    const before = options({ metric: 'f1', positive: 'yes', threshold: 0.3 });
    expect(changedOptions(before, { target: 'age' }, [], 'churned')).toEqual(options({ target: 'age' }));
    expect(changedOptions(before, { target: 'churned' }, [], 'churned').metric).toBe('f1');
  });

  it('restores what a swap dropped, and keeps what has been changed since', () => {
    const earlier = options({ target: 'y', metric: 'mae', ignore: ['a', 'gone'], seed: 1 });
    const stripped = withoutLostColumns(earlier, (name) => name === 'a');
    const since = { ...stripped, ignore: ['b'], seed: 2 };
    expect(withLostRestored(since, earlier, stripped)).toEqual({
      ...earlier,
      ignore: ['b', 'gone'],
      seed: 2,
    });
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
    expect(filesTitle({ train: 'file:///2023/d.csv', test: 'file:///2024/d.csv' })).toBe(
      '2023/d.csv → 2024/d.csv',
    );
  });

  it('tell analyses of the same names apart by as few folders as will do, else by a number', () => {
    const pair = (folder, test = 'test.csv') => ({
      train: `file:///${folder}/train.csv`,
      test: `file:///${folder}/${test}`,
    });
    expect(distinctionsOf([pair('w/one'), pair('w/two'), pair('w/one', 'later.csv')])).toEqual([
      'one',
      'two',
      null,
    ]);
    expect(distinctionsOf([pair('w/a/data'), pair('w/b/data')])).toEqual(['a/data', 'b/data']);
    expect(distinctionsOf([pair('one'), pair('one')])).toEqual(['#1', '#2']);
    expect(distinctionsOf([pair('one'), pair('two'), pair('one')])).toEqual(['one #1', 'two', 'one #2']);
    // A tab restored in the background keeps its name, so the others go round it.
    const restored = [undefined, '#1 · train.csv → test.csv', undefined];
    expect(distinctionsOf([pair('one'), pair('one'), pair('one')], restored)).toEqual(['#2', '#1', '#3']);
  });

  it('hold both sides of a split', () => {
    const split = { train: 'file:///a.csv', split: 'yr=1' };
    expect([filesTitle(split), uriOf(split, 'test')]).toEqual(['a.csv (yr=1)', 'file:///a.csv']);
  });
});
