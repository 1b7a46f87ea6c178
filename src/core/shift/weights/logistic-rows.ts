// The logistic weights' passes beyond the sample.
import { defineTask, type Executor, type RowRange, rowRanges } from '../../runtime/executor';
import { BLOCK_ROWS, encodeRows, type FeatureSource, forEachBlock } from '../../encoding/encode-rows';
import type { EncodedSample } from '../../encoding/sample';
import {
  addDerivatives,
  type Derivatives,
  derivativesAt,
  likelihoodOf,
  newtonStep,
} from '../../learners/logistic-regression';
import { sharedFloat64 } from '../../numeric/buffers';
import { times } from '../../numeric/products';
import { sampleIndices, seededRandom } from '../../numeric/random';
import { type PerSide, perSide, type Side, SIDES } from '../../sides';
import { logisticDesign, type LogisticModel } from './logistic';
import type { WeighingSample } from './weighing-sample';

interface Pass {
  model: LogisticModel;
  sources: FeatureSource[];
}

const RANGE_ROWS = 32_768;

/** From so many rows of each side, a log weight is known to about 0.01. */
const MOST_ROWS = 100_000;

const sourcesOf = (model: LogisticModel, sample: EncodedSample, side: Side): FeatureSource[] =>
  model.features.map((feature) => sample.sources[side][feature]);

const logisticDerivatives = defineTask(
  'logisticDerivatives',
  ({ model, sources, rows, label }: Pass & { rows: Uint32Array; label: number }): Derivatives =>
    rowRanges(rows.length, BLOCK_ROWS)
      .map(({ start, end }) => {
        const design = logisticDesign(model, encodeRows(sources, rows.subarray(start, end)));
        const labels = new Float64Array(design.rows).fill(label);
        return derivativesAt(design, likelihoodOf(labels, times(design, model.coefficients)));
      })
      .reduce(addDerivatives),
);

/** One Newton step on many rows, from a fit to a sample, is as good as a fit to those rows. */
export async function refineOnMoreRows(
  model: LogisticModel,
  sample: WeighingSample,
  seed: number,
  executor: Executor,
): Promise<LogisticModel> {
  if (model.terms.length === 0) return model;
  const { counts, incomplete } = sample;
  const rows = perSide((side) => {
    const drawn = sampleIndices(counts[side], MOST_ROWS, seededRandom(seed, 'weights'));
    return side === 'test' && incomplete ? drawn.filter((row) => incomplete[row] === 0) : drawn;
  });
  const shares = perSide((side) => sample.rows[side].length / rows[side].length);
  if ((shares.train === 1 && shares.test === 1) || rows.test.length === 0) return model;
  const coefficients = model.coefficients.slice();
  coefficients[0] += Math.log(shares.train / shares.test);
  const found = await Promise.all(
    SIDES.flatMap((side, label) => {
      const pass = { model: { ...model, coefficients }, sources: sourcesOf(model, sample, side), label };
      return rowRanges(rows[side].length, RANGE_ROWS).map(({ start, end }) =>
        executor.run(logisticDerivatives, { ...pass, rows: rows[side].slice(start, end) }),
      );
    }),
  );
  const { step } = newtonStep(found.reduce(addDerivatives), coefficients, model.penalties);
  // Where the files nearly separate, the loss is too flat for a whole step to be trusted.
  const length = Math.min(1, 1 / Math.max(...step.map(Math.abs)));
  return { ...model, coefficients: coefficients.map((value, j) => value + length * step[j]) };
}

const writeLogOdds = defineTask(
  'writeLogOdds',
  ({ model, sources, range, out }: Pass & { range: RowRange; out: Float64Array }): void => {
    forEachBlock(sources, range, (x, start) =>
      out.set(times(logisticDesign(model, x), model.coefficients), start),
    );
  },
);

export async function logOddsOfAllRows(
  model: LogisticModel,
  sample: EncodedSample,
  executor: Executor,
): Promise<PerSide<Float64Array>> {
  const logOdds = perSide((side) => sharedFloat64(sample.counts[side]));
  await Promise.all(
    SIDES.flatMap((side) =>
      rowRanges(sample.counts[side], RANGE_ROWS).map((range) =>
        executor.run(writeLogOdds, {
          model,
          sources: sourcesOf(model, sample, side),
          range,
          out: logOdds[side],
        }),
      ),
    ),
  );
  return logOdds;
}
