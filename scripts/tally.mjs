// Counts of tests. A tier that ends badly counts as a failure, even if no test of it reported one.

const withStatus = (status, { passed = 0, failed = 0, skipped = 0 }) => ({
  passed,
  failed: Math.max(failed, status === 0 ? 0 : 1),
  skipped,
});

export function vitestTally(status, results) {
  if (!results) return withStatus(1, {});
  return withStatus(status, {
    passed: results.numPassedTests,
    failed: results.numFailedTests,
    skipped: results.numPendingTests + results.numTodoTests,
  });
}

export function editorTally(status, output) {
  const counts = /(\d+) passed, (\d+) failed(?:, (\d+) skipped)?\s*$/.exec(output);
  if (!counts) return withStatus(1, {});
  const [passed, failed, skipped] = counts.slice(1).map((count) => Number(count ?? 0));
  return withStatus(status, { passed, failed, skipped });
}

/** From the line that closes pytest's output, as in `1 failed, 30 passed, 2 errors in 61.20s`. */
export function pytestTally(status, output) {
  const last = output.trim().split('\n').at(-1);
  const count = (word) => Number(new RegExp(`(\\d+) ${word}`).exec(last)?.[1] ?? 0);
  const tally = {
    passed: count('passed'),
    failed: count('failed') + count('error'),
    skipped: count('skipped'),
  };
  return withStatus(tally.passed > 0 ? status : 1, tally);
}

export function summarize(tallies, { skipsFail }) {
  const total = (name) => tallies.reduce((sum, tally) => sum + tally[name], 0);
  const skipped = skipsFail ? 0 : total('skipped');
  const failed = total('failed') + total('skipped') - skipped;
  const note =
    skipped < total('skipped') ? `${total('skipped')} skipped tests count as failures here.\n` : '';
  return {
    text: `${note}${total('passed')} passed, ${failed} failed${skipped > 0 ? `, ${skipped} skipped` : ''}`,
    failed: failed > 0,
  };
}
