import { sharedFloat64 } from '../numeric/buffers';
import type { Matrix } from '../numeric/matrix';
import { sampleIndices, seededRandom } from '../numeric/random';
import { type PerSide, perSide } from '../sides';
import type { DataColumn } from '../table/dataset';
import { encodeRows, type FeatureSource, featureSources } from './encode-rows';
import { fitEncoding } from './encoding';
import type { Feature } from './feature';

/** Searches see at most this many rows; beyond it their choices hardly change. Test rows enter only as averages. */
export const SAMPLE_ROWS: PerSide<number> = { train: 8000, test: 4000 };

/** The encoded inputs: a way to reach every row, and a matrix of the rows that the searches see. */
export interface EncodedSample {
  features: Feature[];
  sources: PerSide<FeatureSource[]>;
  /** How many rows each side has in all. */
  counts: PerSide<number>;
  rows: PerSide<Uint32Array>;
  x: PerSide<Matrix>;
}

/** With no test rows, the features depend on the training rows alone. */
export function encodeSample(request: {
  inputs: DataColumn[];
  counts: PerSide<number>;
  seed: number;
}): EncodedSample {
  const { inputs, counts, seed } = request;
  const rows = perSide((side) =>
    sampleIndices(counts[side], SAMPLE_ROWS[side], seededRandom(seed, 'sample')),
  );
  const features = fitEncoding(inputs, rows);
  const sources = perSide((side) => featureSources(features, inputs, side));
  return { features, sources, counts, rows, x: perSide((side) => encoded(sources[side], rows[side])) };
}

const encoded = (sources: FeatureSource[], rows: Uint32Array): Matrix =>
  encodeRows(sources, rows, sharedFloat64(rows.length * sources.length));

/** The test rows of `other`, whose cells are in `inputs`, under the features of `own`. */
export function withTestRows(request: {
  own: EncodedSample;
  other: EncodedSample;
  inputs: DataColumn[];
}): EncodedSample {
  const { own, other, inputs } = request;
  const test = featureSources(own.features, inputs, 'test');
  const x = { ...own.x, test: encoded(test, other.rows.test) };
  return { ...other, features: own.features, sources: { ...own.sources, test }, x };
}
