import type { RowRange } from '../runtime/executor';
import { indicesBetween } from '../numeric/buffers';
import type { Matrix } from '../numeric/matrix';
import type { Side } from '../sides';
import { type DataColumn, isNumeric } from '../table/dataset';
import type { Feature } from './feature';

/** A feature beside one side's cells: all that a thread needs to encode any of its rows. */
export type FeatureSource =
  | { feature: Feature; values: Float64Array }
  /** `encoded` is indexed by code + 1. */
  | { codes: Int32Array; encoded: Float64Array };

/** The reader takes levels that differ only in case or padding as one; so must a saved model. */
export function levelKey(level: string): string {
  return level.trim().toLowerCase();
}

/** A feature's raw value at a gap, and then at each level. */
function rawValues(feature: Feature, keys: string[]): Float64Array {
  const raw = new Float64Array(keys.length + 1);
  if (feature.kind === 'levels') {
    const named = new Set(feature.levels.map(levelKey));
    keys.forEach((key, code) => (raw[code + 1] = Number(named.has(key) !== feature.negated)));
  } else if (feature.kind === 'frequency') {
    const counts = new Map(feature.levels.map((level, k) => [levelKey(level), feature.counts[k]]));
    keys.forEach((key, code) => (raw[code + 1] = Math.log(counts.get(key) ?? 1)));
  } else raw[0] = 1;
  return raw;
}

export function featureSources(features: Feature[], columns: DataColumn[], side: Side): FeatureSource[] {
  const byName = new Map(columns.map((column) => [column.name, column]));
  const keysOf = new Map<DataColumn, string[]>();
  return features.map((feature) => {
    const column = byName.get(feature.column);
    if (!column) throw new Error(`The column ${feature.column} is not loaded.`);
    if (isNumeric(column)) return { feature, values: column.values[side] };
    const keys = keysOf.get(column) ?? column.levels.map(levelKey);
    keysOf.set(column, keys);
    const encoded = rawValues(feature, keys).map((value) => (value - feature.centre) / feature.scale);
    return { codes: column.codes[side], encoded };
  });
}

function encodeFeature(
  source: FeatureSource,
  rows: Uint32Array,
  out: Float64Array,
  at: number,
  step: number,
): void {
  if ('codes' in source) {
    const { codes, encoded } = source;
    for (let i = 0; i < rows.length; i++, at += step) out[at] = encoded[codes[rows[i]] + 1];
    return;
  }
  const { values, feature } = source;
  const { centre, scale } = feature;
  if (feature.kind !== 'value') {
    for (let i = 0; i < rows.length; i++, at += step) {
      out[at] = (Number(Number.isNaN(values[rows[i]])) - centre) / scale;
    }
    return;
  }
  const { low, high } = feature;
  const inverse = 1 / scale;
  const [lowest, highest] = [(low - centre) * inverse, (high - centre) * inverse];
  for (let i = 0; i < rows.length; i++, at += step) {
    const value = values[rows[i]];
    // A missing value fails every comparison, and so takes the training mean.
    if (value >= low && value <= high) out[at] = (value - centre) * inverse;
    else out[at] = value < low ? lowest : value > high ? highest : 0;
  }
}

export function encodeRows(sources: FeatureSource[], rows: Uint32Array, data?: Float64Array): Matrix {
  const x = {
    rows: rows.length,
    cols: sources.length,
    data: data ?? new Float64Array(rows.length * sources.length),
  };
  // Few enough rows at a time that the lines being written stay in the cache.
  const step = x.cols > 100 ? 32 : 128;
  for (let start = 0; start < rows.length; start += step) {
    const block = rows.subarray(start, start + step);
    sources.forEach((source, j) => encodeFeature(source, block, x.data, start * x.cols + j, x.cols));
  }
  return x;
}

export const BLOCK_ROWS = 1024;

/** Visits a range of rows a block at a time, so that no pass holds a matrix of the whole file. */
export function forEachBlock(
  sources: FeatureSource[],
  range: RowRange,
  visit: (x: Matrix, start: number, end: number) => void,
): void {
  const buffer = new Float64Array(Math.min(BLOCK_ROWS, range.end - range.start) * sources.length);
  for (let start = range.start; start < range.end; start += BLOCK_ROWS) {
    const end = Math.min(range.end, start + BLOCK_ROWS);
    const data = buffer.subarray(0, (end - start) * sources.length);
    visit(encodeRows(sources, indicesBetween(start, end), data), start, end);
  }
}
