// PYTHON=/path/to/python node bench/speed.mjs [--runs N] [--only TEXT]
// Times the built command line and the Python peers as whole processes, in turn, and prints their ratios.
// --only keeps the targets whose line holds the text, such as "mixed 3000", "first verdict" or "monitor".
import { rmSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import {
  cli,
  execute,
  inProject,
  inShared,
  median,
  node,
  printTargets,
  pythonWith,
  scratchFolder,
} from './common.mjs';
import { monitorTargets } from './monitor-speed.mjs';
import { serviceTargets } from './service-speed.mjs';
import { FLAGS, nameOf, TARGETS } from './speed-shapes.mjs';

const { values } = parseArgs({
  options: { runs: { type: 'string', default: '5' }, only: { type: 'string', default: '' } },
});
const runs = Number(values.runs);
const targets = TARGETS.filter(({ what }) => what.includes(values.only));
const scratch = scratchFolder();
const timedNode = (args) =>
  timed(process.execPath, ['--require', inProject('bench/peak-memory.cjs'), ...args]);
const peerless = [monitorTargets, serviceTargets]
  .flatMap((make) => make(scratch, runs, timedNode))
  .filter(({ what }) => what.includes(values.only));
if (!(Number.isInteger(runs) && runs > 0) || targets.length + peerless.length === 0) {
  console.error('--runs takes a whole number above 0, and --only a part of the name of some target.');
  process.exit(2);
}
const python = targets.length > 0 && (await pythonWith('pandas', 'polars', 'scipy', 'sklearn', 'lightgbm'));

/** The process reports its peak memory, and ours its stages too, as lines of JSON on standard error. */
async function timed(program, args) {
  const start = performance.now();
  const { stdout, stderr } = await execute(program, args);
  const seconds = (performance.now() - start) / 1000;
  const lines = stderr
    .split('\n')
    .filter((line) => line.startsWith('{'))
    .map((line) => JSON.parse(line));
  const peaks = lines.filter((line) => 'peakMiB' in line).map(({ peakMiB }) => peakMiB);
  // If the command starts a second process, both are resident at once.
  const peakMiB = peaks.reduce((total, peak) => total + peak);
  const stages = lines.find((line) => !('peakMiB' in line));
  return { seconds, cpuSeconds: lines.at(-1).cpuSeconds, peakMiB, megabytes: stdout.length / 1e6, stages };
}

function runJob(job, { peer }, files) {
  if (job === 'peer')
    return timed(python, [inProject('bench/peak-memory.py'), inShared(`suite/${peer}.py`), ...files, 'y']);
  return timedNode([cli, 'analyze', ...files, '--json', '--timings', ...FLAGS[job]]);
}

/** NaN where no editor can be had, which misses the target. */
async function firstVerdictSeconds(folder) {
  try {
    const times = [];
    for (let run = 0; run < runs; run++) {
      const { stdout } = await node(inProject('bench/first-verdict.mjs'), folder);
      console.log(`  in the editor, ms: ${stdout.trim()}`);
      times.push(JSON.parse(stdout).firstVerdictMs / 1000);
    }
    return median(times);
  } catch (error) {
    console.log(
      `  The first verdict in the editor was not measured: ${error.message.split('\n').slice(0, 6).join(' ')}`,
    );
    return NaN;
  }
}

async function measure(shape) {
  const folder = join(scratch, 'pair');
  await node(inShared(`suite/${shape.maker}.mjs`), folder, ...shape.size.map(String));
  const files = ['train.csv', 'test.csv'].map((name) => join(folder, name));
  const all = new Map([...(shape.peer ? ['peer'] : []), ...shape.jobs].map((job) => [job, []]));
  for (let run = 0; run < runs; run++)
    for (const [job, own] of all) own.push(await runJob(job, shape, files));
  const results = {};
  for (const [job, own] of all) {
    const middle = median(own.map(({ seconds }) => seconds));
    const { seconds, peakMiB, stages } = (results[job] = own.find((run) => run.seconds === middle));
    console.log(`${nameOf(shape)}, ${job}: ${seconds.toFixed(2)} s, ${Math.round(peakMiB)} MiB`);
    if (stages)
      console.log(
        `  ms: ${Object.entries(stages)
          .map((entry) => entry.join(' '))
          .join(', ')}`,
      );
  }
  if (targets.some(({ inEditor, shapes }) => inEditor && shapes.includes(shape))) {
    results.firstVerdict = await firstVerdictSeconds(folder);
  }
  rmSync(folder, { recursive: true });
  return results;
}

console.log(
  `${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.version}; the median of ${runs} runs`,
);
const results = new Map();
for (const shape of new Set(targets.flatMap(({ shapes }) => shapes)))
  results.set(shape, await measure(shape));
const rows = targets.map(({ what, shapes, value, low, high }) => [
  what,
  value(...shapes.map((shape) => results.get(shape))),
  low,
  high,
]);
for (const { what, measure, high } of peerless) rows.push([what, await measure(), 0, high]);
printTargets(rows);
