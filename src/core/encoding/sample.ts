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

export function encodeSample(inputs: DataColumn[], counts: PerSide<number>, seed: number): EncodedSample {
  const rows = perSide((side) =>
    sampleIndices(counts[side], SAMPLE_ROWS[side], seededRandom(seed, 'sample')),
  );
  const features = fitEncoding(inputs, rows);
  const sources = perSide((side) => featureSources(features, inputs, side));
  const x = perSide((side) =>
    encodeRows(sources[side], rows[side], sharedFloat64(rows[side].length * features.length)),
  );
  return { features, sources, counts, rows, x };
}
