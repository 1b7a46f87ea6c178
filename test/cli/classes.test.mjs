import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../support/close.mjs';
import { expectValidReport } from '../support/report-schema.mjs';
import { scratchFolders } from '../support/scratch.mjs';
import { covshift, INPUTS, makeRows, readCsv, reportOf, toCsv } from './run-cli.mjs';

const scratch = scratchFolders();
const RELEASED = ['row', 'line', 'id', 'prediction', 'lower', 'upper', 'supported'];

function classFiles(classOf, inputs = INPUTS) {
  const scored = (row) => ({
    ...row,
    y: classOf(Number(row.y)),
    p_yes: (1 / (1 + Math.exp(-3 * row.a))).toFixed(4),
  });
  const truth = makeRows(200, 'test', { mean: 0.5 }).map(scored);
  const train = toCsv(makeRows(300, 'train').map(scored), [...inputs, 'y']);
  return { truth, folder: scratch({ 'train.csv': train, 'test.csv': toCsv(truth, inputs) }) };
}

test('predictions.csv adds the class, its probabilities and a set, with formulas defused', () => {
  const { folder, truth } = classFiles((y) => (y < -1 ? '=low' : y < 1 ? 'mid, or so' : 'high'));
  expectValidReport(reportOf(folder, 'train.csv test.csv --out out'));
  const rows = readCsv(folder, 'out/predictions.csv');
  const chances = ['p_=low', 'p_high', 'p_mid, or so'];
  expect(Object.keys(rows[0])).toEqual([...RELEASED, 'class', ...chances, 'classes']);
  expect(new Set(rows.map((row) => row.class))).toEqual(new Set(["'=low", 'high', 'mid, or so']));
  expect(rows.map((row) => row.prediction)).toEqual(rows.map((row) => row.class));
  expectClose(
    rows.map((row) => chances.reduce((sum, name) => sum + Number(row[name]), 0)),
    rows.map(() => 1),
    1e-6,
  );
  const covered = rows.filter((row, i) => row.classes.replace(/^'/, '').split('|').includes(truth[i].y));
  expect(covered.length / rows.length).toBeGreaterThan(0.8);
});

test('a target of two numbers keeps a numeric prediction: its expected value', () => {
  const { folder } = classFiles((y) => (y > 0 ? 1 : -1));
  expect(reportOf(folder, 'train.csv test.csv --out out')).toMatchObject({
    task: 'classification',
    error: null,
  });
  const rows = readCsv(folder, 'out/predictions.csv');
  expectClose(
    rows.map((row) => Number(row.prediction)),
    rows.map((row) => row.p_1 - row['p_-1']),
    1e-6,
  );
  expect(rows.filter((row) => !['-1', '1', '-1|1'].includes(row.classes))).toEqual([]);
});

describe("the user's classifier", () => {
  const { folder, truth } = classFiles((y) => (y > 0 ? 'yes' : 'no'), [...INPUTS, 'p_yes']);
  const RUN = 'train.csv test.csv --prediction p_yes';
  const accuracyOf = (rows) =>
    rows.filter(({ p_yes, y }) => p_yes >= 0.5 === (y === 'yes')).length / rows.length;

  test('is shown in accuracy and AUC, with its positive class, and can stop a pipeline', () => {
    const { status, stdout } = covshift(folder, `analyze ${RUN} --fail-on accuracy<0.99`);
    expect(stdout).toMatch(/^ {2}accuracy .*%[^]*^ {2}AUC [^]*^Class shares/im);
    expect(stdout.replace(/\s+/g, ' ')).toMatch(/positive class is "yes".* 0\.5/);
    expect(status).toBe(1);
  });

  test('goes round the labelling loop, and the labels are never written over', () => {
    const first = reportOf(folder, `${RUN} --out out`);
    const path = join(folder, 'out/to-label.csv');
    const rows = readCsv(path);
    expect(Object.keys(rows[0])).toEqual(['row', 'line', ...INPUTS, 'y']);
    expect(rows.map(({ row }) => Number(row)).sort((a, b) => a - b)).toEqual([...truth.keys()]);
    expect(rows.map(({ id, a, y }) => [id, Number(a), y])).toEqual(
      rows.map(({ row }) => [truth[row].id, Number(truth[row].a) + 0, '']),
    );

    const filled = toCsv(rows.map((row, k) => ({ ...row, y: k < 40 ? truth[row.row].y : '' })));
    writeFileSync(path, filled);
    expect(covshift(folder, `analyze ${RUN} --out out`).stderr).toContain(
      'to-label.csv there is left as it was',
    );
    const second = reportOf(folder, `${RUN} --test-labels out/to-label.csv --out out`);
    expect(readFileSync(path, 'utf8')).toBe(filled);
    const [before, after] = [first, second].map(({ evaluations }) =>
      evaluations.find(({ model, metric }) => model === 'p_yes' && metric === 'accuracy'),
    );
    expect(after.forecast).toEqual(before.forecast);
    expect(after.observed.rows).toBe(40);
    expectClose(after.observed.value, accuracyOf(rows.slice(0, 40).map(({ row }) => truth[row])));
  });
});
