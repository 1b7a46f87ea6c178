// node bench/accuracy.mjs [PEERS_JSON...]
// Scores the built command line on the shift suite, beside the peers' results; peers-N.json names seed N.
import { basename, join } from 'node:path';
import { breakDown, measureTargets } from './accuracy-measures.mjs';
import { measureAirfoil } from './airfoil.mjs';
import {
  cli,
  inProject,
  inShared,
  mean,
  node,
  onEveryCore,
  printTargets,
  readColumn,
  readJson,
  scratchFolder,
} from './common.mjs';

async function runCase({ folder, peer }) {
  const about = readJson(join(folder, 'case.json'));
  const [train, test, out] = ['train.csv', 'test.csv', 'out'].map((name) => join(folder, name));
  const truth = readColumn(join(folder, 'truth.csv'), about.target);
  const mse = (predictions) => mean(truth.map((y, i) => (y - predictions[i]) ** 2));
  const analyze = async (...flags) => {
    const { stdout } = await node(
      cli,
      'analyze',
      train,
      test,
      '--target',
      about.target,
      '--json',
      '--threads',
      '1',
      ...flags,
    );
    const { error, bound, shift, columns } = JSON.parse(stdout);
    return { error, bound, shift, columns };
  };
  const theirs = await analyze('--prediction', 'prediction');
  const ours = await analyze('--ignore', 'prediction', '--out', out);
  const [predictions, lower, upper] = ['prediction', 'lower', 'upper'].map((name) =>
    readColumn(join(out, 'predictions.csv'), name),
  );
  const weights = readColumn(join(out, 'weights.csv'), 'weight');
  return {
    ...about,
    table: basename(folder).split('.')[0],
    peer,
    theirs,
    ours,
    theirMse: mse(readColumn(test, 'prediction')),
    ourMse: mse(predictions),
    covered: mean(truth.map((y, i) => lower[i] <= y && y <= upper[i])),
    unbounded: mean(upper.map((value) => value === Infinity)),
    weightError:
      about.trueWeights && mean(about.trueWeights.map((weight, i) => Math.abs(weight - weights[i]))),
  };
}

const given = process.argv.slice(2);
const usual = [
  ...[1, 2].map((seed) => inShared(`suite/peers-${seed}.json`)),
  ...[7, 8].map((seed) => inProject(`bench/peers/peers-${seed}.json`)),
];
const scratch = scratchFolder();
const seeds = await onEveryCore(given.length > 0 ? given : usual, async (file) => {
  const [seed] = /\d+/.exec(basename(file));
  await node(inShared('suite/make.mjs'), join(scratch, seed), seed);
  return Object.entries(readJson(file)).map(([name, peer]) => ({ folder: join(scratch, seed, name), peer }));
});
const results = await onEveryCore(seeds.flat(), runCase);
console.log(`${results.length} cases`);
printTargets(measureTargets(results));
console.table(breakDown(results, 'table'));
console.table(breakDown(results, 'shift'));
printTargets(await measureAirfoil(scratch));
