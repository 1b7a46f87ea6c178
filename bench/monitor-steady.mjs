// node bench/monitor-steady.mjs [RUNS]
// The share of runs that raise any alert on a steady stream of 200 batches, through the whole command.
import { join } from 'node:path';
import { put, streamFiles } from '../test/support/stream.mjs';
import { cli, mean, node, onEveryCore, printTargets, scratchFolder } from './common.mjs';

const scratch = scratchFolder();
const seeds = Array.from({ length: Number(process.argv.at(2) ?? 20) }, (_, k) => k + 1);
const raised = await onEveryCore(seeds, async (seed) => {
  const folder = join(scratch, String(seed));
  const settings = { seed, classes: seed % 2 === 0, rows: 100, referenceRows: 1000, extra: 3 };
  for (const [name, text] of Object.entries(streamFiles(new Array(200).fill({}), settings)))
    put(folder, name, text);
  const [reference, batches, labels] = ['reference.csv', 'batches', 'labels'].map((name) =>
    join(folder, name),
  );
  const flags = ['--prediction', 'p', '--label-delay', String(seed % 3), '--threads', '1', '--json'];
  const { stdout } = await node(cli, 'monitor', reference, batches, '--test-labels', labels, ...flags);
  const alerts = JSON.parse(stdout).batches.flatMap((batch) => batch.alerts);
  console.log(`run ${seed}: ${alerts.at(0)?.message ?? 'no alert'}`);
  return alerts.length > 0;
});
printTargets([['steady streams of 200 batches with any alert', mean(raised), 0, 0.1]]);
