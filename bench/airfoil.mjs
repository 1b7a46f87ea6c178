// The airfoil experiment of Tibshirani et al. (2019), through the command line and with estimated weights.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Matrix, solve } from 'ml-matrix';
import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { mersenne } from 'pure-rand/generator/mersenne';
import { cli, inShared, mean, median, node, onEveryCore, readColumn } from './common.mjs';

const TRIALS = 200;

function readRows() {
  const [, ...lines] = readFileSync(inShared('data/airfoil.csv'), 'utf8').trim().split(/\r?\n/);
  return lines.map((line) => {
    const [frequency, angle, chord, velocity, thickness, sound] = line.split(',').map(Number);
    return {
      x: [Math.log(frequency), angle, chord, velocity, Math.log(thickness)],
      y: sound,
      tilt: thickness / frequency,
    };
  });
}

async function runTrial(rows, folder, seed) {
  const generator = mersenne(seed);
  const random = () => uniformFloat64(generator);
  const shuffled = rows
    .map((row) => [random(), row])
    .sort(([a], [b]) => a - b)
    .map(([, row]) => row);
  const quarter = rows.length >> 2;
  const [fitted, calibration, rest] = [
    shuffled.slice(0, quarter),
    shuffled.slice(quarter, 2 * quarter),
    shuffled.slice(2 * quarter),
  ];
  const line = solve(
    new Matrix(fitted.map(({ x }) => [1, ...x])),
    Matrix.columnVector(fitted.map(({ y }) => y)),
  ).to1DArray();
  const predict = (x) => x.reduce((total, value, j) => total + value * line[j + 1], line[0]);

  const heaviest = Math.max(...rest.map(({ tilt }) => tilt));
  const test = [];
  while (test.length < rest.length / 4) {
    const row = rest[Math.floor(random() * rest.length)];
    if (random() * heaviest < row.tilt) test.push(row);
  }

  mkdirSync(folder);
  const header = 'frequency,angle,chord,velocity,thickness,line';
  const [trainFile, testFile] = ['train.csv', 'test.csv'].map((name) => join(folder, name));
  writeFileSync(
    trainFile,
    [`${header},sound`, ...calibration.map(({ x, y }) => [...x, predict(x), y])].join('\n'),
  );
  writeFileSync(testFile, [header, ...test.map(({ x }) => [...x, predict(x)])].join('\n'));
  await node(
    cli,
    'analyze',
    trainFile,
    testFile,
    '--prediction',
    'line',
    '--threads',
    '1',
    '--out',
    join(folder, 'out'),
  );
  const [lower, upper] = ['lower', 'upper'].map((name) =>
    readColumn(join(folder, 'out', 'predictions.csv'), name),
  );
  return {
    covered: mean(test.map(({ y }, i) => lower[i] <= y && y <= upper[i])),
    length: median(upper.map((value, i) => value - lower[i])),
  };
}

/** Rows for `printTargets`. */
export async function measureAirfoil(scratch) {
  const rows = readRows();
  const seeds = Array.from({ length: TRIALS }, (_, i) => i + 1);
  const trials = await onEveryCore(seeds, (seed) => runTrial(rows, join(scratch, `airfoil-${seed}`), seed));
  return [
    ['airfoil: row intervals cover', mean(trials.map(({ covered }) => covered)), 0.89, 0.93],
    ['airfoil: median length', median(trials.map(({ length }) => length)), 0, 22],
  ];
}
