// A model in service: a reference, batches, and their labels. The speed benchmark uses it too.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';

/**
 * Rows in which y = 2a − b + noise, or for classes whether that is positive. `p` is a model that knows the relation.
 * `mean` moves a, and `offset` moves the relation under the model. `extra` adds inputs of no bearing.
 */
export function serviceRows(
  batch,
  count,
  { mean = 0, offset = 0, classes = false, extra = 0, seed = 1 } = {},
) {
  const generator = xoroshiro128plus(1_000_003 * seed + batch);
  for (let i = 0; i < 16; i++) generator.next();
  const random = () => uniformFloat64(generator);
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  return Array.from({ length: count }, (_, i) => {
    const [a, b, kind] = [mean + normal(), normal(), random() < 0.5 ? 'scarlet' : 'cobalt'];
    const others = Array.from({ length: extra }, (__, j) => [`x${j}`, normal().toFixed(3)]);
    const y = offset + 2 * a - b + normal();
    return {
      id: `order-${batch}-${i}`,
      a: a.toFixed(4),
      b: b.toFixed(4),
      kind,
      ...Object.fromEntries(others),
      p: (classes ? 1 / (1 + Math.exp(-1.7 * (2 * a - b))) : 2 * a - b + 0.1 * normal()).toFixed(4),
      y: classes ? (y > 0 ? 'yes' : 'no') : y.toFixed(4),
    };
  });
}

export const csvOf = (rows, names = Object.keys(rows[0])) =>
  [names, ...rows.map((row) => names.map((name) => row[name]))].map((cells) => `${cells.join()}\n`).join('');

export const batchName = (batch) => `${String(batch).padStart(2, '0')}.csv`;
export const batchCsv = (rows) =>
  csvOf(
    rows,
    Object.keys(rows[0]).filter((name) => name !== 'y'),
  );
export const labelsCsv = (rows) => csvOf(rows.toReversed(), ['id', 'y']);

export function put(folder, name, text) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), text);
}

/** reference.csv, batches/01.csv… and labels/01.csv…, by name. `changes` has the settings of each batch. */
export function streamFiles(changes, { rows = 150, referenceRows = 300, ...settings } = {}) {
  const files = { 'reference.csv': csvOf(serviceRows(0, referenceRows, settings)) };
  changes.forEach((change, k) => {
    const own = serviceRows(k + 1, rows, { ...settings, ...change });
    files[`batches/${batchName(k + 1)}`] = batchCsv(own);
    files[`labels/${batchName(k + 1)}`] = labelsCsv(own);
  });
  return files;
}
