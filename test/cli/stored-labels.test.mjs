import { expect, test } from 'vitest';
import { IN_NUMBER_ORDER } from '../../src/core/table/labels/entered';
import { scratchFolders } from '../support/scratch.mjs';
import { INPUTS, makeRows, reportOf, toCsv } from './run-cli.mjs';

const scratch = scratchFolders();

test.each([
  ['an analysis', {}],
  ['the editor', { target: 'y', fingerprint: IN_NUMBER_ORDER }],
])('a label that 0.2 kept in %s for a folder of numbered parts is still on its own row', (_, more) => {
  const withGuess = (rows, guess) => rows.map((row) => ({ ...row, p: guess ?? 2 * row.a - row.b }));
  const part = (name, guess) => toCsv(withGuess(makeRows(30, name), guess), [...INPUTS, 'p']);
  const saved = {
    version: 1,
    train: 'train.csv',
    test: 'test',
    prediction: 'p',
    enteredLabels: [{ row: 0, label: '3', ...more }],
  };
  const folder = scratch({
    'train.csv': toCsv(withGuess(makeRows(100, 'train'))),
    'test/part-2.csv': part('second', 2),
    'test/part-10.csv': part('tenth', 0),
    'old.covshift.json': JSON.stringify(saved),
  });
  expect(reportOf(folder, '--config old.covshift.json').error.observed).toBe((3 - 2) ** 2);
});
