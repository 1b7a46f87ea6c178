// PYTHON=/path/to/python node bench/speed.mjs
// Times the built command line and the Python peer as whole processes, in turn, and prints their ratios.
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { cli, execute, inProject, inShared, median, node, printTargets, scratchFolder } from './common.mjs';

const REPEATS = 5;
const python = process.env.PYTHON ?? 'python3';
const scratch = scratchFolder();

async function timed(work) {
  const start = performance.now();
  const result = await work();
  return { seconds: (performance.now() - start) / 1000, ...result };
}

async function runPeer(files) {
  const { stdout } = await execute(python, [inShared('suite/peer_speed.py'), ...files, 'y']);
  return { peakMiB: JSON.parse(stdout).peakMiB };
}

async function runOurs(files, flags) {
  const preload = ['--require', inProject('bench/peak-memory.cjs')];
  const { stderr } = await node(...preload, cli, 'analyze', ...files, '--json', '--timings', ...flags);
  const [stages, { peakMiB }] = stderr
    .split('\n')
    .filter((line) => line.startsWith('{'))
    .map((line) => JSON.parse(line));
  return { peakMiB, stages };
}

async function measure(rows, inputs, jobs) {
  const folder = join(scratch, `${rows}x${inputs}`);
  await node(inShared('suite/big.mjs'), folder, String(rows), String(inputs));
  const files = ['train.csv', 'test.csv'].map((name) => join(folder, name));
  const runners = {
    peer: () => runPeer(files),
    linear: () => runOurs(files, ['--basis', 'linear']),
    default: () => runOurs(files, []),
  };
  const runs = Object.fromEntries(['peer', ...jobs].map((job) => [job, []]));
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    for (const job of Object.keys(runs)) runs[job].push(await timed(runners[job]));
  }
  const results = { folder };
  for (const [job, all] of Object.entries(runs)) {
    const middle = median(all.map(({ seconds }) => seconds));
    const { seconds, peakMiB, stages } = (results[job] = all.find((run) => run.seconds === middle));
    console.log(`${rows} × ${inputs}, ${job}: ${seconds.toFixed(2)} s, ${Math.round(peakMiB)} MiB`);
    if (stages)
      console.log(
        `  ms: ${Object.entries(stages)
          .map(([stage, ms]) => `${stage} ${ms}`)
          .join(', ')}`,
      );
  }
  return results;
}

/** Null where no editor can be had. */
async function firstVerdictSeconds(folder) {
  try {
    const times = [];
    for (let repeat = 0; repeat < REPEATS; repeat++) {
      const { stdout } = await node(inProject('bench/first-verdict.mjs'), folder);
      console.log(`In the editor, ms: ${stdout.trim()}`);
      times.push(JSON.parse(stdout).firstVerdictMs / 1000);
    }
    return median(times);
  } catch (error) {
    console.log(
      `The first verdict in the editor was not measured: ${error.message.split('\n').slice(0, 6).join(' ')}`,
    );
    return null;
  }
}

try {
  await execute(python, ['-c', 'import pandas, scipy, sklearn, lightgbm']);
} catch {
  console.error('Set PYTHON to a Python that has pandas, scipy, scikit-learn and lightgbm.');
  process.exit(2);
}
console.log(
  `${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.version}; the median of ${REPEATS} runs`,
);
const small = await measure(1000, 20, ['default']);
const medium = await measure(100_000, 20, ['linear', 'default']);
const large = await measure(1_000_000, 20, ['linear', 'default']);
const wide = await measure(20_000, 500, ['linear']);
const firstVerdict = await firstVerdictSeconds(large.folder);

const speedUp = (size, job) => size.peer.seconds / size[job].seconds;
const worst = (value) => Math.max(value('linear'), value('default'));
printTargets([
  ['times as fast: linear, 100,000 rows', speedUp(medium, 'linear'), 3, Infinity],
  ['times as fast: linear, 1,000,000 rows', speedUp(large, 'linear'), 3, Infinity],
  ['times as fast: default, 1,000,000 rows', speedUp(large, 'default'), 1.5, Infinity],
  ['times as fast: default, 1,000 rows', speedUp(small, 'default'), 1, Infinity],
  ['times as fast: linear, 20,000 rows of 500 inputs', speedUp(wide, 'linear'), 1, Infinity],
  [
    "peak memory ÷ the peer's, 1,000,000 rows",
    worst((job) => large[job].peakMiB) / large.peer.peakMiB,
    0,
    0.5,
  ],
  ['time for ten times the rows', worst((job) => large[job].seconds / medium[job].seconds), 0, 12],
  ['memory for ten times the rows', worst((job) => large[job].peakMiB / medium[job].peakMiB), 0, 12],
  ...(firstVerdict === null
    ? []
    : [["first verdict ÷ the peer's run, 1,000,000 rows", firstVerdict / large.peer.seconds, 0, 0.1]]),
]);
