// The monitor's speed targets, on a generated stream whose labels come two batches late.
import { cpSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { batchCsv, batchName, csvOf, labelsCsv, put, serviceRows } from '../test/support/stream.mjs';
import { cli, median, node } from './common.mjs';

const DELAY = 2;
const SHAPES = {
  usual: { referenceRows: 2000, rows: 600, extra: 15 },
  // Only the report's size is measured, and that does not depend on the rows. Classes have the most metrics.
  long: { referenceRows: 300, rows: 60, extra: 40, classes: true },
};

/** A stream in `folder`. `growTo` writes its batches up to that one, and the labels that have come by then. */
function openStream(folder, { referenceRows, rows, ...settings }) {
  const rowsOf = (batch) =>
    serviceRows(batch, rows, {
      ...settings,
      mean: 0.6 * Math.sin(batch / 3),
      offset: 0.6 * Math.sin(batch / 7),
    });
  const at = (name) => join(folder, name);
  put(folder, 'reference.csv', csvOf(serviceRows(0, referenceRows, settings)));
  let written = 0;
  return {
    at,
    growTo(last) {
      while (written < last) {
        put(folder, `batches/${batchName(++written)}`, batchCsv(rowsOf(written)));
        if (written > DELAY)
          put(folder, `labels/${batchName(written - DELAY)}`, labelsCsv(rowsOf(written - DELAY)));
      }
    },
    monitor: [
      cli,
      'monitor',
      at('reference.csv'),
      at('batches'),
      '--test-labels',
      at('labels'),
      '--prediction',
      'p',
      '--json',
    ],
    analyze: [cli, 'analyze', at('reference.csv'), at('batches/06.csv'), '--prediction', 'p', '--json'],
  };
}

/** `timed` runs Node with some arguments, and gives its seconds and peak memory. */
export function monitorTargets(scratch, runs, timed) {
  const middle = async (what, once) => {
    const all = [];
    for (let run = 0; run < runs; run++) all.push(await once());
    const [seconds, peakMiB] = ['seconds', 'peakMiB'].map((key) => median(all.map((one) => one[key])));
    console.log(`monitor, ${what}: ${seconds.toFixed(2)} s, ${Math.round(peakMiB)} MiB`);
    return { seconds, peakMiB };
  };

  async function timeUsual() {
    const { at, growTo, monitor, analyze } = openStream(join(scratch, 'stream'), SHAPES.usual);
    const adding = async (batch) => {
      growTo(batch - 1);
      await node(...monitor, '--history', at('history'));
      growTo(batch);
      return middle(`adding batch ${batch}`, () => {
        rmSync(at('copy'), { recursive: true, force: true });
        cpSync(at('history'), at('copy'), { recursive: true });
        return timed([...monitor, '--history', at('copy')]);
      });
    };
    growTo(12);
    return {
      one: await middle('one analyze', () => timed(analyze)),
      replay: await middle('replaying 12 batches', () => timed([...monitor, '--label-delay', `${DELAY}`])),
      early: await adding(20),
      late: await adding(200),
    };
  }

  async function reportMegabytes() {
    const { at, growTo, monitor } = openStream(join(scratch, 'long'), SHAPES.long);
    growTo(1000);
    await node(...monitor, '--label-delay', `${DELAY}`, '--out', at('out'));
    return (
      Math.max(...['monitor.json', 'monitor.html'].map((name) => statSync(at(`out/${name}`)).size)) / 1e6
    );
  }

  let usual;
  const ratio = (of, to, key) => async () => {
    usual ??= await timeUsual();
    return usual[of][key] / usual[to][key];
  };
  return [
    {
      what: 'monitor: replaying 12 batches ÷ one analyze',
      measure: ratio('replay', 'one', 'seconds'),
      high: 4,
    },
    {
      what: 'monitor: time of adding the 200th batch ÷ the 20th',
      measure: ratio('late', 'early', 'seconds'),
      high: 1.3,
    },
    {
      what: 'monitor: memory of adding the 200th batch ÷ the 20th',
      measure: ratio('late', 'early', 'peakMiB'),
      high: 1.3,
    },
    {
      what: 'monitor: adding the 200th batch ÷ one analyze',
      measure: ratio('late', 'one', 'seconds'),
      high: 1,
    },
    { what: 'monitor: megabytes of the report of 1,000 batches', measure: reportMegabytes, high: 5 },
  ];
}
