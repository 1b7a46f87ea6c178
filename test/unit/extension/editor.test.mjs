import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseOptions } from '../../../src/core/parse-options';
import { columnSummary } from '../../../src/extension/editor/column-summary';
import { mergeProblems, problemsOf } from '../../../src/extension/editor/problems';
import { remediesFor } from '../../../src/extension/editor/remedies';
import { escapeIcons, escapeLinks, escapeMarkdown } from '../../../src/extension/plain-text';

const range = { startLine: 0, startColumn: 2, endLine: 0, endColumn: 3 };
const finding = (message, more) => ({
  code: 'c',
  severity: 'info',
  message,
  source: 'train',
  line: 1,
  range,
  ...more,
});
const state = (test, report, failure = null) => ({
  options: parseOptions({ train: 'file:///a.csv', test: `file:///${test}` }),
  report,
  failure,
});

describe('problems', () => {
  it('stand in the file that the finding names, and nowhere if it names none', () => {
    const findings = [
      finding('m', { source: 'test', column: 'x' }),
      { code: 'c', severity: 'info', message: 'general' },
    ];
    expect(problemsOf(state('b.csv', { findings }))).toEqual([
      { uri: 'file:///b.csv', code: 'c', severity: 'info', message: 'm', range, columns: ['x'] },
    ]);
  });

  it('are only the cause after a failure', () => {
    const failed = state(
      'b.csv',
      { findings: [finding('old')] },
      { message: 'Open quote.', file: 'b.csv', line: 7 },
    );
    expect(problemsOf(failed)).toMatchObject([
      { uri: 'file:///b.csv', severity: 'error', range: { startLine: 6 } },
    ]);
  });

  it('are said once where analyses agree, and name the analysis where they do not', () => {
    const first = state('b.csv', {
      findings: [finding('both'), finding('first'), finding('own', { source: 'test' })],
    });
    const second = state('c.csv', { findings: [finding('both')] });
    expect(mergeProblems([first, second]).map(({ message }) => message)).toEqual([
      'both',
      'first [a.csv → b.csv]',
      'own',
    ]);
  });
});

describe('quick fixes', () => {
  const roles = { a: 'input', b: 'input', id: 'ignored', constant: 'ignored', y: 'target' };
  const analysed = state('b.csv', {
    columns: Object.entries(roles).map(([name, role]) => ({ name, role })),
    findings: [finding('An id.', { fix: { title: 'Include it', options: { include: ['id'] } } })],
  });
  const titles = (names) => remediesFor(analysed, { columns: names }).map(({ title }) => title);

  it('suit the role of the column', () => {
    expect(titles(['a'])).toEqual(['Ignore "a"', 'Change the type of "a"…', 'Show "a" in the panel']);
    expect(titles(['id'])[0]).toBe('Put "id" back');
    expect(titles(['y'])).toEqual(['Change the type of "y"…', 'Show "y" in the panel']);
    expect(titles(['unknown'])).toEqual([]);
  });

  it('put back only what can be, also when the run that left it out failed', () => {
    expect(titles(['constant'])[0]).toBe('Change the type of "constant"…');
    const failed = { ...analysed, options: { ...analysed.options, ignore: ['a'] } };
    expect(remediesFor(failed, { columns: ['a'] })[0].title).toBe('Put "a" back');
    expect(remediesFor({ ...failed, report: null }, { columns: ['a'] })[0].title).toBe('Put "a" back');
  });

  it("lead with the finding's own fix, and offer no change twice", () => {
    const fix = { title: 'Read -999 as missing', options: { missing: ['-999'] } };
    expect(remediesFor(analysed, { columns: ['a'], fix })[0]).toEqual({
      title: fix.title,
      action: 'apply',
      change: fix.options,
    });
    const same = { title: 'Include it', options: { include: ['id'] } };
    expect(remediesFor(analysed, { columns: ['id'], fix: same })).toEqual(
      remediesFor(analysed, { columns: ['id'] }),
    );
  });

  it('leave out all the columns of a leak at once', () => {
    expect(remediesFor(analysed, { columns: ['a', 'b'] })).toEqual([
      { title: 'Ignore "a" and "b"', action: 'apply', change: { ignore: ['a', 'b'], include: [] } },
    ]);
  });
});

describe("users' text", () => {
  it('keeps no live mark in Markdown, and loses no character', () => {
    fc.assert(
      fc.property(fc.string(), (text) => {
        const escaped = escapeMarkdown(text);
        expect(escaped.replace(/\\./g, '')).toMatch(/^[a-z\d \u200B]*$/i);
        expect(escaped.replace(/\\(.)/g, '$1').replaceAll('\u200B', '')).toBe(text.replace(/\s+/g, ' '));
      }),
      { seed: 1 },
    );
  });

  it('makes no icon and no link', () => {
    expect(escapeIcons('$(bug)')).not.toContain('$(');
    expect(escapeLinks('No column [a](command:x).')).not.toContain('](');
  });
});

describe("a header's hover", () => {
  it('gives the shift and both sides, on one scale', () => {
    const column = {
      ...{ name: '<b>|x', type: 'number', role: 'input', shifted: true, effect: 0.456, measure: 'ks' },
      change: 'mean 1 → 3',
      train: { missing: 0, mean: 1, min: 0, max: 2 },
      test: { missing: 5, mean: 3, min: 2, max: 4 },
      distribution: { train: [1, 0], test: [0.3, 0.7] },
      unseen: null,
    };
    expect(
      columnSummary(column, { train: { rows: 100 }, test: { rows: 50 } })
        .replaceAll('&emsp;', ' ')
        .split('\n'),
    ).toEqual([
      '**\\<b\\>\\|x** (number): shifted',
      '',
      'mean 1 → 3 · KS distance 0\\.46',
      '',
      '|  | mean | range | missing | shape |',
      '| :-- | :-- | :-- | :-- | :-- |',
      '| training | 1 | 0 to 2 | 0% | `█▁` |',
      '| test | 3 | 2 to 4 | 10% | `▃▆` |',
    ]);
  });
});
