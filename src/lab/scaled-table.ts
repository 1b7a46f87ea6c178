// Any CSV as the transductive comparison needs it: read and encoded as in an analysis, then scaled to [0, 1].
import { StageCache } from '../core/runtime/cache';
import { parseOptions } from '../core/parse-options';
import { InputError } from '../core/runtime/errors';
import { type Executor, rowRanges } from '../core/runtime/executor';
import type { Dataset } from '../core/table/dataset';
import { encodeRows, featureSources, type FeatureSource } from '../core/encoding/encode-rows';
import { fitEncoding } from '../core/encoding/encoding';
import { loadDataset } from '../core/table/load';
import type { Finding } from '../core/findings';
import { listWords, plural, quoteColumn } from '../core/format';
import { indicesBetween, pick } from '../core/numeric/buffers';
import type { Matrix } from '../core/numeric/matrix';
import { maximum } from '../core/numeric/summary';
import type { Options } from '../core/options';
import type { Sources } from '../core/formats/source';
import type { Settings } from './settings';

const FEWEST_ROWS = 30;

/** The rows that have a target. */
export interface ScaledTable {
  rows: number;
  inputsAt: (rows: ArrayLike<number>) => Matrix;
  targetsAt: (rows: ArrayLike<number>) => Float64Array;
  /** What was used and what was left out. */
  about: { file: string; target: string; inputs: string[]; notes: string[]; warnings: Finding[] };
}

function scaledTargets({ target, files }: Dataset, name: string): Float64Array {
  const { file, rows } = files.train;
  const refusal = (problem: string): InputError =>
    new InputError(`The target ${quoteColumn(name)} in ${file} ${problem}.`, { file });
  if (target?.type !== 'number') throw refusal('does not hold numbers');
  if (rows < FEWEST_ROWS) {
    throw refusal(`has a number in ${plural(rows, 'row')}, and the comparison needs ${FEWEST_ROWS}`);
  }
  const values = target.values.train;
  const [low, high] = [-maximum(values.map((value) => -value)), maximum(values)];
  if (low === high) throw refusal('never varies');
  return values.map((value) => (value - low) / (high - low));
}

/** Goes through the rows in blocks, so that a large file is never held as a matrix. */
function rangesOf(sources: FeatureSource[], rows: number): { low: number; high: number }[] {
  const ranges = sources.map(() => ({ low: Infinity, high: -Infinity }));
  for (const { start, end } of rowRanges(rows, 4096)) {
    const { data, cols } = encodeRows(sources, indicesBetween(start, end));
    for (let at = 0; at < data.length; at++) {
      const range = ranges[at % cols];
      range.low = Math.min(range.low, data[at]);
      range.high = Math.max(range.high, data[at]);
    }
  }
  return ranges;
}

function notesOn({ columns, files }: Dataset): string[] {
  const { leftOut } = files.train;
  const ignored = columns
    .filter(({ role }) => role === 'ignored')
    .map(({ name, reason }) => `${quoteColumn(name)} (${reason ?? 'ignored'})`);
  return [
    ignored.length > 0 && `Left out: ${listWords(ignored, 8)}.`,
    leftOut > 0 && `Left out as ragged or for want of a target: ${plural(leftOut, 'row')}.`,
  ].filter((note) => note !== false);
}

export async function loadScaledTable(
  source: Sources['train'],
  { target, ignore }: Settings<'transductive'>,
  executor: Executor,
  reading: Partial<Pick<Options, 'trainFormat' | 'types' | 'include'>> = {},
): Promise<ScaledTable> {
  // The loader wants two sides, so the file stands on both, and only the training side is used.
  const file = source.name;
  const options = parseOptions({
    ...reading,
    train: file,
    test: file,
    target,
    ignore,
    testFormat: reading.trainFormat,
  });
  const dataset = await loadDataset({ train: source, test: source }, options, {
    executor,
    cache: new StageCache(),
  });
  const targets = scaledTargets(dataset, target);
  const every = indicesBetween(0, targets.length);
  const sources = featureSources(
    fitEncoding(dataset.inputs, { train: every, test: every }),
    dataset.inputs,
    'train',
  );
  const ranges = rangesOf(sources, targets.length);
  return {
    rows: targets.length,
    inputsAt(chosen): Matrix {
      const x = encodeRows(sources, Uint32Array.from(chosen));
      for (let at = 0; at < x.data.length; at++) {
        const { low, high } = ranges[at % x.cols];
        x.data[at] = (x.data[at] - low) / (high - low || 1);
      }
      return x;
    },
    targetsAt: (chosen) => pick(targets, chosen),
    about: {
      file,
      target: dataset.target?.name ?? target,
      inputs: dataset.inputs.map(({ name }) => name),
      notes: notesOn(dataset),
      warnings: dataset.findings.filter(
        (finding) => finding.source === 'train' && finding.severity !== 'info',
      ),
    },
  };
}
