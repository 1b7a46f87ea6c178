// The speed targets that have no peer: a kept reference, and very many classes.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { batchCsv, csvOf, put, serviceRows } from '../test/support/stream.mjs';
import { cli, inProject, inShared, median } from './common.mjs';

const [ROWS, CLASSES, CLASS_ROWS, CLASS_INPUTS] = [2000, 1000, 5000, 8];

/** Each class is a normal cloud about a centre of its own. The test rows have moved a little. */
async function writeClasses(folder) {
  const { seededRandom } = await import(inShared('suite/random.mjs'));
  const random = seededRandom(1);
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const centres = Array.from({ length: CLASSES }, () => Array.from({ length: CLASS_INPUTS }, normal));
  const names = centres[0].map((_, j) => `x${j}`);
  for (const isTest of [false, true]) {
    const rows = Array.from({ length: CLASS_ROWS }, (_, i) => [
      ...centres[i % CLASSES].map((centre) => (3 * centre + normal() + 0.2 * isTest).toFixed(3)),
      ...(isTest ? [] : [`c${i % CLASSES}`]),
    ]);
    put(folder, isTest ? 'test.csv' : 'train.csv', [isTest ? names : [...names, 'y'], ...rows].join('\n'));
  }
}

/** `timed` runs Node with some arguments, and gives its seconds, CPU seconds, peak memory and bytes of output. */
export function serviceTargets(scratch, runs, timed) {
  async function keptOverCold() {
    const folder = join(scratch, 'kept');
    const [train, test] = ['train.csv', 'test.csv'].map((name) => join(folder, name));
    const rewrite = (batch) =>
      put(folder, 'test.csv', batchCsv(serviceRows(batch, ROWS, { extra: 15, mean: 0.3 })));
    put(folder, 'train.csv', csvOf(serviceRows(0, ROWS, { extra: 15 })));
    const { Session } = createRequire(import.meta.url)(inProject('dist/index.js'));
    const session = new Session();
    const [cold, kept] = [[], []];
    for (let batch = 1; batch <= runs + 1; batch++) {
      rewrite(batch);
      const start = performance.now();
      await session.analyze({ train, test, prediction: 'p' });
      if (batch === 1) continue;
      kept.push((performance.now() - start) / 1000);
      cold.push((await timed([cli, 'analyze', train, test, '--prediction', 'p', '--json'])).seconds);
    }
    console.log(`a changed test file: ${median(kept).toFixed(2)} s kept, ${median(cold).toFixed(2)} s cold`);
    return median(kept) / median(cold);
  }

  let classes;
  const ofClasses = (key) => async () => {
    const folder = join(scratch, 'classes');
    classes ??= await writeClasses(folder).then(() =>
      timed([cli, 'analyze', join(folder, 'train.csv'), join(folder, 'test.csv'), '--json']),
    );
    return classes[key];
  };
  return [
    { what: 'kept reference: a changed test file ÷ a cold command', measure: keptOverCold, high: 0.25 },
    { what: '1,000 classes: seconds of CPU', measure: ofClasses('cpuSeconds'), high: 20 },
    { what: '1,000 classes: MiB of memory', measure: ofClasses('peakMiB'), high: 572 },
    { what: '1,000 classes: megabytes of report', measure: ofClasses('megabytes'), high: 5 },
  ];
}
