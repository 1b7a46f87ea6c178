import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { parseOptions } from '../../../src/core/parse-options';
import { analysisSchema } from '../../../src/node/analysis-schema';
import { parseAnalysis, serializeAnalysis } from '../../../src/node/saved-analysis';

const fixtures = join(import.meta.dirname, 'fixtures');

// People keep these files, so the fixture is never edited: a change of format gets a new one beside it.
test('a version 1 file opens with every option it was saved with', () => {
  const path = join(fixtures, 'version-1.covshift.json');
  const text = readFileSync(path, 'utf8');
  const { $schema, version, ...saved } = JSON.parse(text);
  expect([typeof $schema, version]).toEqual(['string', 1]);
  expect(parseAnalysis(text, path)).toMatchObject({
    ...saved,
    train: join(fixtures, 'data', 'X_train.csv'),
    test: join(import.meta.dirname, 'X_test.csv'),
    labels: join(fixtures, 'data', 'y_train.csv'),
  });
});

test('a saved file holds relative paths and only what was chosen, and can be moved with its data', () => {
  const options = parseOptions({ train: resolve('/p/data/a.csv'), split: 'last:20%', target: null, seed: 3 });
  const text = serializeAnalysis(options, resolve('/p/configs/a.covshift.json'));
  expect(JSON.parse(text)).toEqual({
    version: 1,
    train: '../data/a.csv',
    split: 'last:20%',
    target: null,
    seed: 3,
  });
  expect(parseAnalysis(`\uFEFF${text}`, resolve('/q/configs/a.covshift.json'))).toEqual({
    ...options,
    train: resolve('/q/data/a.csv'),
  });
});

test.each([
  ['{"version": 2, "future": true}', /saved by a newer covshift \(format 2\)/],
  ['{"version": "1", "train": "a"}', /has the version "1"; it must be 1/],
  ['{"train": "a"}', /has no "version"/],
  ['null', /is not a saved analysis/],
  ['{\n"version": 1,\n"train": "a",\n}', /not valid JSON at line 4/],
  ['', /not valid JSON/],
  ['{"version": 1}', /"train" is required/],
  ['{"version": 1, "train": "a", "bases": "linear"}', /no option "bases"/],
  ['{"version": 1, "train": "a", "ridge": -1}', /"ridge" must be above 0/],
])('%j is refused, naming the file', (text, cause) => {
  expect(() => parseAnalysis(text, 'my.covshift.json')).toThrow(cause);
  expect(() => parseAnalysis(text, 'my.covshift.json')).toThrow(/^my\.covshift\.json/);
});

test('media/analysis.schema.json is current: run "npm run generate" after changing an option', () => {
  const committed = readFileSync(new URL('../../../media/analysis.schema.json', import.meta.url), 'utf8');
  expect(JSON.parse(committed)).toEqual(analysisSchema());
});
