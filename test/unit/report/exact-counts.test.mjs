import { expect, test } from 'vitest';
import { bytesSource } from '../../../src/core/formats/source';
import { parseOptions } from '../../../src/core/parse-options';
import { withExactFindings } from '../../../src/core/report/exact-findings';
import { passedOn } from '../../../src/core/report/without-rows';
import { runAnalysis } from '../../support/analyze.mjs';
import { seededRandom } from '../../../src/core/numeric/random';

const ROWS = 1_000_000;

function sample(name, columns) {
  const text = `x,town\n${Array.from({ length: 60 }, (_, i) => `${(i * 7) % 10},${'ab'[i % 2]}`).join('\n')}`;
  const totals = { engine: 'Spark', rows: ROWS, labelled: 0, columns };
  return { ...bytesSource(name, new TextEncoder().encode(text), name), totals };
}

const town = (levels) => ({ name: 'town', gaps: 0, levels: Object.entries({ a: 500, b: 500, ...levels }) });

test('a report says which counts are exact, and names no level that few rows hold', async () => {
  const options = parseOptions({ train: 'train', test: 'test', target: null });
  const sources = {
    train: sample('train', [town({})]),
    test: sample('test', [town({ A: 9, c: 100, secret: 2 })]),
  };
  const report = passedOn((await runAnalysis(sources, options)).report, options);
  expect(report.verdict.sentences).toContain(
    '102 of all 1,000,000 test rows have a level of `town` that training lacks: "c" (100) and "…" (2).',
  );
  expect(JSON.stringify(report)).not.toContain('secret');
  expect(report.columns.find(({ name }) => name === 'town').unseen).toEqual({
    levels: ['c'],
    share: 102 / ROWS,
  });
  expect(report.data.sampling.join(' ')).toMatch(
    /60 of the 1,000,000 rows of test\. .*exact.* every input but `x`/,
  );
});

test('tables of one source seldom get a warning, and a real tail does', () => {
  const random = seededRandom(1, 'exact counts');
  const rows = { train: 200, test: 2000 };
  function isWarned(beyond) {
    const columns = ['a', 'b', 'c'].map((name) => {
      const [train, test] = [rows.train, rows.test].map((length) => Array.from({ length }, () => random()));
      if (name === 'a') test.fill(1.01, 0, beyond);
      const [ours, theirs] = [train, test].map((values) => ({
        min: Math.min(...values),
        max: Math.max(...values),
      }));
      const [below, above] = [
        test.filter((x) => x < ours.min).length,
        test.filter((x) => x > ours.max).length,
      ];
      const outside = { train: ours, test: theirs, below, above };
      return { name, gaps: { train: 0, test: 0 }, outside, newLevels: null };
    });
    return (
      withExactFindings({ data: { exact: { rows, columns } }, columns: [], findings: [] }).findings.length > 0
    );
  }
  expect(Array.from({ length: 500 }, () => isWarned(0)).filter(Boolean).length).toBeLessThanOrEqual(5);
  expect(isWarned(100)).toBe(true);
});
