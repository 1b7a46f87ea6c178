// Weighted conformal prediction (Tibshirani et al., 2019) on residuals divided by their predicted size.
import { defineTask, type Executor, type RowRange, rowRanges } from '../executor';
import { type FeatureSource, forEachBlock } from '../features/encode-rows';
import type { EncodedSample } from '../features/sample';
import { screenFeatures } from '../features/screening';
import { pick, sharedFloat64 } from '../numeric/buffers';
import { asColumn, joinColumns, type Matrix, pickColumns } from '../numeric/matrix';
import { seededRandom } from '../numeric/random';
import { ascendingOrder, countBelow } from '../numeric/summary';
import { type PerSide, perSide } from '../sides';
import { blurred } from './blur';
import { fitSpread, spreadAt, type SpreadModel } from './spread-model';

const COVERAGE = 0.9;
const MOST_FEATURES = 12;

/** Scores in ascending order, with the running total of their weights. */
export interface Calibration {
  scores: Float64Array;
  cumulative: Float64Array;
}

export function calibrate(scores: Float64Array, weights: Float64Array): Calibration {
  const order = ascendingOrder(scores);
  let total = 0;
  return { scores: pick(scores, order), cumulative: pick(weights, order).map((weight) => (total += weight)) };
}

/** The score that a new row of this weight stays within 90% of the time. Its own weight stands at infinity. */
export function conformalQuantile({ scores, cumulative }: Calibration, weight: number): number {
  const needed = COVERAGE * (cumulative[cumulative.length - 1] + weight);
  const place = countBelow(cumulative, needed * (1 - 1e-12));
  return place < scores.length ? scores[place] : Infinity;
}

interface Calibrated {
  features: number[];
  model: SpreadModel;
  calibration: Calibration;
}

interface SampleRows {
  x: PerSide<Matrix>;
  prediction: PerSide<Float64Array>;
  sizes: Float64Array;
  weights: Float64Array;
}

const calibrateSample = defineTask(
  'calibrateSample',
  ({ x, prediction, sizes, weights }: SampleRows): Calibrated => {
    const features = screenFeatures(x.train, sizes, MOST_FEATURES);
    const inputs = perSide((side) => joinColumns(pickColumns(x[side], features), asColumn(prediction[side])));
    const { model, heldOut } = fitSpread(inputs, sizes);
    return {
      features,
      model,
      calibration: calibrate(
        sizes.map((size, i) => size / heldOut[i]),
        weights,
      ),
    };
  },
);

interface Pass extends Calibrated {
  sources: FeatureSource[];
  range: RowRange;
  prediction: Float64Array;
  weights: Float64Array;
  out: Float64Array;
}

const writeHalfWidths = defineTask('writeHalfWidths', (pass: Pass): void => {
  const { model, calibration, prediction, weights, out } = pass;
  forEachBlock(pass.sources, pass.range, (x, start, end) => {
    const sizes = spreadAt(model, joinColumns(x, asColumn(prediction.subarray(start, end))));
    for (let i = start; i < end; i++) out[i] = sizes[i - start] * conformalQuantile(calibration, weights[i]);
  });
});

export interface IntervalInputs {
  /** For every row. */
  y: Float64Array;
  prediction: PerSide<Float64Array>;
  weights: PerSide<Float64Array>;
  /** For the sample's training rows. */
  reach: Float64Array;
  seed: number;
}

/** Half the width of every test row's 90% interval; Infinity where too few training rows are like it. */
export async function intervalHalfWidths(
  sample: EncodedSample,
  inputs: IntervalInputs,
  executor: Executor,
): Promise<Float64Array> {
  const { y, prediction, weights, reach, seed } = inputs;
  const { rows, x, counts } = sample;
  const residuals = pick(prediction.train, rows.train).map((value, i) => y[rows.train[i]] - value);
  const calibrated = await executor.run(calibrateSample, {
    x,
    prediction: {
      train: blurred(
        pick(prediction.train, rows.train),
        { residuals, reach },
        seededRandom(seed, 'intervals'),
      ),
      test: pick(prediction.test, rows.test),
    },
    sizes: residuals.map(Math.abs),
    weights: pick(weights.train, rows.train),
  });
  const sources = calibrated.features.map((feature) => sample.sources.test[feature]);
  const pass = {
    ...calibrated,
    sources,
    prediction: prediction.test,
    weights: weights.test,
    out: sharedFloat64(counts.test),
  };
  await Promise.all(
    rowRanges(counts.test, 32_768).map((range) => executor.run(writeHalfWidths, { ...pass, range })),
  );
  return pass.out;
}
