import { expect, test } from 'vitest';
import { parseOptions } from '../../../src/core/parse-options';
import { checkConditions } from '../../../src/core/report/fail-on';
import { inlineExecutor } from '../../../src/core/runtime/executor';
import { Service } from '../../../src/node/service';
import { scratchFolders } from '../../support/scratch.mjs';
import { csvOf, serviceRows } from '../../support/stream.mjs';

const folderWith = scratchFolders();
const service = new Service(inlineExecutor);
const dated = (rows, month) =>
  rows.map((row, i) => ({ day: `${month}-${String(1 + (i % 28)).padStart(2, 0)}`, ...row }));

/** Seven months of test rows. `offsets` move each one's relation; the first `labelled` have their labels. */
async function analyzeMonths(offsets, labelled) {
  const months = offsets.flatMap((offset, k) =>
    dated(serviceRows(k + 1, 120, { offset }), `2024-0${k + 1}`).map((row) =>
      k < labelled ? row : { ...row, y: '' },
    ),
  );
  const folder = folderWith({
    'train.csv': csvOf(dated(serviceRows(0, 400), '2023-12')),
    'test.csv': csvOf(months),
  });
  const options = {
    train: `${folder}/train.csv`,
    test: `${folder}/test.csv`,
    target: 'y',
    prediction: 'p',
    time: 'day',
  };
  return (await service.analyze(parseOptions(options))).report;
}

test("the last window learns from earlier windows' labels, and so does its gate", async () => {
  const offsets = [0, 0, 0, 2, 2, 2, 2];
  const [blind, taught] = [await analyzeMonths(offsets, 0), await analyzeMonths(offsets, 6)];
  const [before, after] = [blind, taught].map(({ timeline }) => timeline.windows.at(-1).evaluations[0]);
  expect([before.combined, after.observed]).toEqual([null, null]);
  expect(after.forecast).toEqual(before.forecast);
  // The true MSE is 2² + 1.
  expect(after.combined.low < 5 && after.combined.high > 5 && after.combined.estimate > 3.5).toBe(true);
  expect(checkConditions(taught, ['error-ratio=2'], 'last')[0].outcome).toBe('met');
  expect(checkConditions(blind, ['error-ratio=2'], 'last')[0].outcome).not.toBe('met');
});

test('a sentence names the one window whose error rose, and none where none did', async () => {
  const [risen, steady] = [
    await analyzeMonths([0, 0, 0, 2.3, 0, 0, 0], 7),
    await analyzeMonths(new Array(7).fill(0), 7),
  ];
  expect(risen.timeline.windows.filter(({ worse }) => worse).map(({ label }) => label)).toEqual(['2024-04']);
  expect(risen.verdict.sentences.join(' ')).toMatch(
    /worse than in training in one window, 2024-04: RMSE up 1\d\d%/,
  );
  expect(steady.verdict.sentences.join(' ')).not.toContain('window');
});
