import { expect, test } from 'vitest';
import { editorTally, pytestTally, summarize, vitestTally } from '../../../scripts/tally.mjs';

const results = { numPassedTests: 10, numFailedTests: 0, numPendingTests: 0, numTodoTests: 0 };
const lenient = { skipsFail: false };

test('the tiers add up to one line', () => {
  const tallies = [
    vitestTally(0, results),
    editorTally(0, '1 passed, 1 failed\n5 passed, 0 failed, 0 skipped\n'),
  ];
  expect(summarize(tallies, lenient)).toEqual({ text: '15 passed, 0 failed', failed: false });
});

test('a skip is shown, and fails where skips are not allowed', () => {
  const tallies = [
    vitestTally(0, { ...results, numPendingTests: 2 }),
    editorTally(0, '0 passed, 0 failed, 1 skipped'),
  ];
  expect(summarize(tallies, lenient)).toEqual({ text: '10 passed, 0 failed, 3 skipped', failed: false });
  expect(summarize(tallies, { skipsFail: true })).toEqual({
    text: '3 skipped tests count as failures here.\n10 passed, 3 failed',
    failed: true,
  });
});

test("pytest's errors are failures", () => {
  const output = 'FAILED a.py - 9 passed\n1 failed, 30 passed, 3 skipped, 4 warnings, 2 errors in 61.20s\n';
  expect(pytestTally(1, output)).toEqual({ passed: 30, failed: 3, skipped: 3 });
});

test.each([
  ['a pytest run that gives no count', pytestTally(0, '...')],
  ['a test file that does not load', vitestTally(1, results)],
  ['a runner that leaves no results', vitestTally(0, undefined)],
  ['an editor run that gives no count', editorTally(0, 'Starting…')],
  ['an editor run that is killed', editorTally(null, '5 passed, 0 failed')],
])('%s is a failure', (_, tally) => {
  expect(summarize([tally], lenient).failed).toBe(true);
});
