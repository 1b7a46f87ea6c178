import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../../scripts/run.mjs';
import { scratchFolders } from '../support/scratch.mjs';
import { HOMES, pairFiles, reportOf } from './run-cli.mjs';

const { analyze, checkConditions, InputError, readAnalysis, Session } = createRequire(import.meta.url)(
  join(root, 'dist/index.js'),
);
const scratch = scratchFolders();

test('the library and the command line give one report', async () => {
  const report = await analyze(await readAnalysis(join(root, 'media/samples/homes/homes.covshift.json')));
  expect(JSON.parse(JSON.stringify(report))).toEqual(report);
  // Each names options in its own way.
  const unworded = ({ findings, ...rest }) => [
    rest,
    findings.map((each) => (each.hints ? { ...each, message: '' } : each)),
  ];
  expect(unworded(report)).toEqual(unworded(reportOf(root, HOMES)));
  expect(checkConditions(report, ['shift'])).toMatchObject([{ condition: 'shift', outcome: 'met' }]);
});

test('the library names its own options, and no flag', async () => {
  const train = join(scratch(pairFiles({}, 50)), 'train.csv');
  await expect(analyze({ train, ignore: ['zzz'] })).rejects.toThrow(/`zzz`.* \(option ignore\)\.$/);
});

test('a session gives each row’s results as the exports hold them, and follows a table that changes', async () => {
  const [session, out] = [new Session(), scratch({})];
  const { rows } = await session.analyze({ train: HOMES[0] }, { out });
  const { train, test: tested, toLabel } = rows();
  const exported = (file, name) => {
    const [header, ...lines] = readFileSync(join(out, file), 'utf8').trim().split(/\r?\n/);
    return lines.map((line) =>
      Number(line.split(',')[header.split(',').indexOf(name)].replace('inf', 'Infinity')),
    );
  };
  for (const name of ['prediction', 'lower', 'upper'])
    expect([...tested[name]]).toEqual(exported('predictions.csv', name));
  expect([...train.weight]).toEqual(exported('weights.csv', 'weight'));
  expect([...toLabel]).toEqual(exported('to-label.csv', 'row'));
  expect(new Set(train.fold)).toEqual(new Set([0, 1, 2, 3]));

  const x = Array.from({ length: 100 }, (_, i) => (i * 37) % 50);
  const shifted = async (by) =>
    (await session.analyze({ train: { x }, test: { x: x.map((one) => one + by) } })).report.shift.detected;
  expect([await shifted(0), await shifted(30)]).toEqual([false, true]);
});

test('the number of threads changes no byte of any export', async () => {
  const folder = scratch(pairFiles({ mean: 0.4 }, 60_000));
  for (const threads of [1, 3]) {
    await analyze({ train: join(folder, 'train.csv') }, { threads, out: join(folder, String(threads)) });
  }
  for (const name of ['report.json', 'predictions.csv', 'weights.csv', 'model.json']) {
    const [one, three] = ['1', '3'].map((threads) => readFileSync(join(folder, threads, name)));
    expect(one.equals(three), name).toBe(true);
  }
});

test('bad options and files reject with an InputError', async () => {
  for (const options of [undefined, { train: HOMES[0], bases: 'linear' }, { train: 'absent.csv' }]) {
    await expect(analyze(options)).rejects.toBeInstanceOf(InputError);
  }
});

test('an aborted run stops, and rejects with the reason', async () => {
  const controller = new AbortController();
  const fractions = [];
  const onProgress = ({ fraction }) => {
    fractions.push(fraction);
    controller.abort(new Error('Enough.'));
  };
  await expect(analyze({ train: HOMES[0] }, { signal: controller.signal, onProgress })).rejects.toThrow(
    'Enough.',
  );
  expect(Math.max(...fractions)).toBeLessThan(0.9);
});
