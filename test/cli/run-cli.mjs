// These tests run the built command: `npm test` builds first, and `npm run build` does by itself.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { expect } from 'vitest';
import { root } from '../../scripts/run.mjs';
import { normal, seededRandom } from '../../src/core/numeric/random';

export const CLI = join(root, 'dist/cli.js');
export const HOMES = ['train', 'test'].map((side) => join(root, `media/samples/homes/${side}.csv`));

/** `args` is a list, or a line of words that hold no spaces. */
export function covshift(cwd, args, options = {}) {
  const words = Array.isArray(args) ? args : args.split(' ').filter(Boolean);
  const settings = { cwd, encoding: 'utf8', maxBuffer: 2 ** 28, ...options };
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...words], settings);
  return { status, stdout, stderr };
}

export function reportOf(cwd, args, options) {
  const words = Array.isArray(args) ? args : args.split(' ');
  const { status, stdout, stderr } = covshift(cwd, ['analyze', ...words, '--json'], options);
  expect(status, stderr).toBe(0);
  const report = JSON.parse(stdout);
  expect(report.findings.filter(({ code }) => code === 'stage-failed')).toEqual([]);
  return report;
}

export const parseCsv = (text) =>
  Papa.parse(text, { header: true, delimiter: ',', skipEmptyLines: true }).data;
export const readCsv = (...path) => parseCsv(readFileSync(join(...path), 'utf8'));
export const toCsv = (rows, columns) => `${Papa.unparse(rows, { columns, newline: '\n' })}\n`;
export const columnOf = (report, name) => report.columns.find((column) => column.name === name);

/** Rows in which y = 2a − b + noise. `mean` moves a, and `offset` moves y alone. */
export function makeRows(count, name, { mean = 0, offset = 0 } = {}) {
  const random = seededRandom(1, name);
  return Array.from({ length: count }, (_, i) => {
    const [a, b] = [mean + normal(random), normal(random)];
    const y = offset + 2 * a - b + 0.5 * normal(random);
    const kind = random() < 0.5 ? 'red' : 'blue';
    return { id: `${name}-${i}`, a: a.toFixed(4), b: b.toFixed(4), kind, y: y.toFixed(4) };
  });
}

export const INPUTS = ['id', 'a', 'b', 'kind'];

export function pairFiles(change = {}, rows = 300) {
  return {
    'train.csv': toCsv(makeRows(rows, 'train')),
    'test.csv': toCsv(makeRows((2 * rows) / 3, 'test', change), INPUTS),
  };
}
