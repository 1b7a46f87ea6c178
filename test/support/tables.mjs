import { StageCache } from '../../src/core/runtime/cache';
import { parseOptions } from '../../src/core/parse-options';
import { inlineExecutor } from '../../src/core/runtime/executor';
import { loadDataset } from '../../src/core/table/load';
import { bytesSource } from '../../src/core/formats/source';
import { Table } from '../../src/core/formats/table';

export const context = { executor: inlineExecutor };
let versions = 0;

/** A source of text, as UTF-8, or of bytes. */
export const sourceOf = (content, name = 'train.csv') =>
  bytesSource(name, typeof content === 'string' ? Buffer.from(content) : content, `v${++versions}`);

export const readTable = (content, format = {}, chunkBytes) =>
  Table.read(sourceOf(content), format, { ...context, chunkBytes });

/** Every row that has the right width, cell by cell as written. */
export async function cellsOf(table) {
  const columns = await Promise.all(table.head.headings.map((_, j) => table.verbatim(j, context)));
  return [...table.index.fileRow].map((row) => columns.map((column) => column[row]));
}

export function sourcesOf({ train, test, labels }) {
  const given = Object.entries({ train, test, labels }).filter(([, content]) => content !== undefined);
  return Object.fromEntries(given.map(([name, content]) => [name, sourceOf(content, `${name}.csv`)]));
}

export const optionsOf = (options = {}) => parseOptions({ train: 'train.csv', ...options });

/** The dataset of two files' contents. `labels` among the options is a third file's. */
export const load = (train, test, { labels, ...options } = {}) =>
  loadDataset(sourcesOf({ train, test, labels }), optionsOf(options), {
    ...context,
    cache: new StageCache(),
  });

export const columnOf = (dataset, name) => dataset.columns.find((column) => column.name === name);

/** A column's numbers or levels on one side; a missing level is null. */
export function valuesOf(dataset, name, side = 'train') {
  const { values, codes, levels } = columnOf(dataset, name);
  return values ? [...values[side]] : [...codes[side]].map((code) => levels[code] ?? null);
}

export const findingsOf = (dataset, code) => dataset.findings.filter((finding) => finding.code === code);

export const inputNames = (dataset) => dataset.inputs.map((column) => column.name);

/** CSV text from columns, each a list of cells or a function of the row. */
export function csvOf(columns, rows = Object.values(columns).find(Array.isArray).length, separator = ',') {
  const cell = (column, i) => (Array.isArray(column) ? column[i] : column(i));
  const lines = Array.from({ length: rows }, (_, i) =>
    Object.values(columns).map((column) => cell(column, i)),
  );
  return [Object.keys(columns), ...lines].map((line) => `${line.join(separator)}\n`).join('');
}

/** Unordered measurements that all differ. */
export const noise = (i) => (Math.sin(i * 12.9898 + 1) * 40).toFixed(4);
