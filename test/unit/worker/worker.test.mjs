import { describe, expect, it } from 'vitest';
import { formatFor, openInput } from '../../../src/worker/open-input';
import { splitPoints } from '../../../src/worker/split-points';

describe('unsaved text', () => {
  it('has a version that follows its content', async () => {
    const versionOf = async (content) => (await openInput({ name: 'a.csv', content })).version;
    expect(await versionOf('x\n1')).toBe(await versionOf('x\n1'));
    expect(await versionOf('x\n1')).not.toBe(await versionOf('x\n2'));
  });

  it('is read as UTF-8 whatever the file on disk is', () => {
    const format = { encoding: 'utf-16le', separator: 'tab' };
    expect(formatFor({ name: 'a.csv', content: 'é' }, format)).toEqual({
      encoding: 'utf-8',
      separator: 'tab',
    });
    expect(formatFor({ name: 'a.csv', content: new Uint8Array(2) }, format)).toBe(format);
  });
});

describe('split points', () => {
  const numbers = (type, values) => ({ type, values: { test: Float64Array.from(values) } });

  it('list the levels in use, commonest first', () => {
    const column = { type: 'category', levels: ['a', 'b', 'c'], codes: { test: Int32Array.of(0, 1, 1, -1) } };
    expect(splitPoints(column, 4)).toEqual([
      { value: 'b', rows: 2, share: 0.5 },
      { value: 'a', rows: 1, share: 0.25 },
    ]);
  });

  it('count every row at or past a cut, and leave rows to train on', () => {
    expect(splitPoints(numbers('number', [1, 1, 1, 1, 1, 1, 10, 10, 10, NaN]), 10)).toContainEqual({
      value: '10',
      rows: 3,
      share: 0.3,
    });
    expect(splitPoints(numbers('number', [5, 5, 5]), 3)).toEqual([]);
    expect(splitPoints(numbers('number', [NaN]), 1)).toEqual([]);
  });

  it('write dates as a rule takes them', () => {
    const days = [Date.UTC(2020, 0, 1), Date.UTC(2020, 0, 2), Date.UTC(2020, 0, 3), Date.UTC(2020, 0, 4, 12)];
    expect(splitPoints(numbers('date', days), 4).map(({ value }) => value)).toEqual([
      '2020-01-04T12:00:00',
      '2020-01-03',
    ]);
  });
});
