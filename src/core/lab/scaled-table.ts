// Any CSV as the transductive comparison needs it: encoded as in an analysis, then scaled to [0, 1].
import { InputError } from '../errors';
import { type Executor, rowRanges } from '../executor';
import { type DataColumn, isNumeric } from '../features/dataset';
import { encodeRows, featureSources, type FeatureSource, fitEncoding } from '../features/encoding';
import { loadColumns } from '../features/load';
import type { Finding } from '../findings';
import { listColumns, plural, quoteColumn } from '../format';
import { indicesWhere, pick } from '../numeric/buffers';
import type { Matrix } from '../numeric/matrix';
import { maximum } from '../numeric/summary';
import type { FormatOverrides } from '../options';
import { type PeekedColumn, peekTable } from '../table/peek';
import type { ByteSource } from '../table/source';
import type { Settings } from './settings';

const FEWEST_ROWS = 30;

/** The rows that have a target. */
export interface ScaledTable {
  rows: number;
  inputsAt: (rows: ArrayLike<number>) => Matrix;
  targetsAt: (rows: ArrayLike<number>) => Float64Array;
  /** What was used and what was left out. */
  about: { file: string; target: string; inputs: string[]; notes: string[] };
  findings: Finding[];
}

type Choice = Pick<Settings<'transductive'>, 'target' | 'ignore'>;

/** The target first. */
function wantedColumns(file: string, columns: PeekedColumn[], { target, ignore }: Choice): PeekedColumn[] {
  const names = columns.map(({ name }) => name);
  const unknown = [target, ...ignore].find((name) => !names.includes(name));
  if (unknown !== undefined) {
    throw new InputError(`${file} has no column ${quoteColumn(unknown)}; it has ${listColumns(names, 12)}.`, {
      file,
    });
  }
  const inputs = columns.filter(({ name }) => name !== target && !ignore.includes(name));
  return [columns[names.indexOf(target)], ...inputs];
}

function scaledTargets(file: string, column: DataColumn): { used: Uint32Array; targets: Float64Array } {
  const refusal = (problem: string): InputError =>
    new InputError(`The target ${quoteColumn(column.name)} in ${file} ${problem}.`, { file });
  if (!isNumeric(column) || column.type === 'date') throw refusal('does not hold numbers');
  const used = indicesWhere(column.values.test.length, (row) => Number.isFinite(column.values.test[row]));
  if (used.length < FEWEST_ROWS) {
    throw refusal(`has a number in ${plural(used.length, 'row')}, and the comparison needs ${FEWEST_ROWS}`);
  }
  const values = pick(column.values.test, used);
  const [low, high] = [-maximum(values.map((value) => -value)), maximum(values)];
  if (low === high) throw refusal('never varies');
  return { used, targets: values.map((value) => (value - low) / (high - low)) };
}

/** Goes through the rows in blocks, so that a large file is never held as a matrix. */
function rangesOf(sources: FeatureSource[], used: Uint32Array): { low: number; high: number }[] {
  const ranges = sources.map(() => ({ low: Infinity, high: -Infinity }));
  for (const { start, end } of rowRanges(used.length, 4096)) {
    encodeRows(sources, used.subarray(start, end)).data.forEach((value, at) => {
      const range = ranges[at % ranges.length];
      range.low = Math.min(range.low, value);
      range.high = Math.max(range.high, value);
    });
  }
  return ranges;
}

export async function loadScaledTable(
  source: ByteSource,
  choice: Choice,
  executor: Executor,
  format: FormatOverrides = {},
): Promise<ScaledTable> {
  const file = source.name;
  const wanted = wantedColumns(file, (await peekTable(source, format)).columns, choice);
  const { columns, rows, ids, findings } = await loadColumns(source, wanted, format, executor);
  const [target, ...others] = columns;
  const { used, targets } = scaledTargets(file, target);
  // The encoder learns from the training side, and these columns have only a test side.
  const candidates = others
    .filter(({ name }) => name !== ids?.name)
    .map((column): DataColumn =>
      isNumeric(column)
        ? { ...column, values: { ...column.values, train: column.values.test } }
        : { ...column, codes: { ...column.codes, train: column.codes.test } },
    );
  const features = fitEncoding(candidates, { train: used, test: used });
  const sources = featureSources(features, candidates, 'test');
  const ranges = rangesOf(sources, used);
  const varying = new Set(
    features.filter((_, j) => ranges[j].high > ranges[j].low).map(({ column }) => column),
  );
  if (varying.size === 0) throw new InputError(`${file} has no input column that varies.`, { file });

  const names = others.map(({ name }) => name);
  const leftOut = names.filter((name) => !varying.has(name));
  const notes = [
    leftOut.length > 0 && `Left out as an id, free text or a constant: ${listColumns(leftOut, 8)}.`,
    used.length < rows && `Left out for want of a target: ${plural(rows - used.length, 'row')}.`,
  ];
  return {
    rows: used.length,
    inputsAt(chosen): Matrix {
      const x = encodeRows(sources, Uint32Array.from(pick(used, chosen)));
      for (let at = 0; at < x.data.length; at++) {
        const { low, high } = ranges[at % x.cols];
        x.data[at] = high > low ? (x.data[at] - low) / (high - low) : 0;
      }
      return x;
    },
    targetsAt: (chosen) => pick(targets, chosen),
    about: {
      file,
      target: target.name,
      inputs: names.filter((name) => varying.has(name)),
      notes: notes.filter((note) => note !== false),
    },
    findings,
  };
}
