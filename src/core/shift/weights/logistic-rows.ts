// The logistic weights' passes over every row.
import { defineTask, type Executor, type RowRange, rowRanges } from '../../runtime/executor';
import { type FeatureSource, forEachBlock } from '../../encoding/encode-rows';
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
import { sum } from '../../numeric/summary';
import { type PerSide, perSide, type Side, SIDES } from '../../sides';
import { logisticDesign, type LogisticModel } from './logistic';
import type { WeighingSample } from './weighing-sample';

interface Pass {
  model: LogisticModel;
  sources: FeatureSource[];
  range: RowRange;
}

const RANGE_ROWS = 32_768;

function passes(model: LogisticModel, sample: EncodedSample, side: Side): Pass[] {
  const sources = model.features.map((feature) => sample.sources[side][feature]);
  return rowRanges(sample.counts[side], RANGE_ROWS).map((range) => ({ model, sources, range }));
}

const logisticDerivatives = defineTask(
  'logisticDerivatives',
  ({ model, sources, range, label, skipped }: Pass & { label: number; skipped: Uint8Array | null }) => {
    const blocks: Derivatives[] = [];
    forEachBlock(sources, range, (x, start) => {
      const design = logisticDesign(model, x);
      const labels = new Float64Array(x.rows).fill(label);
      const { residuals, curvatures } = likelihoodOf(labels, times(design, model.coefficients));
      if (skipped) for (let i = 0; i < x.rows; i++) if (skipped[start + i]) residuals[i] = curvatures[i] = 0;
      blocks.push(derivativesAt(design, { residuals, curvatures }));
    });
    return blocks.reduce(addDerivatives);
  },
);

/** One Newton step on every row, from a fit to a sample, is as good as a fit to every row. */
export async function refineOnAllRows(
  model: LogisticModel,
  sample: WeighingSample,
  executor: Executor,
): Promise<LogisticModel> {
  const { rows, counts, incomplete } = sample;
  const complete = { ...counts, test: counts.test - sum(incomplete ?? []) };
  const shares = perSide((side) => rows[side].length / complete[side]);
  if (model.terms.length === 0 || (shares.train === 1 && shares.test === 1)) return model;
  const coefficients = model.coefficients.slice();
  coefficients[0] += Math.log(shares.train / shares.test);
  const found = await Promise.all(
    SIDES.flatMap((side, label) =>
      passes({ ...model, coefficients }, sample, side).map((pass) =>
        executor.run(logisticDerivatives, { ...pass, label, skipped: side === 'test' ? incomplete : null }),
      ),
    ),
  );
  const { step } = newtonStep(found.reduce(addDerivatives), coefficients, model.penalties);
  // Where the files nearly separate, the loss is too flat for a whole step to be trusted.
  const length = Math.min(1, 1 / Math.max(...step.map(Math.abs)));
  return { ...model, coefficients: coefficients.map((value, j) => value + length * step[j]) };
}

const writeLogOdds = defineTask(
  'writeLogOdds',
  ({ model, sources, range, out }: Pass & { out: Float64Array }): void => {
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
      passes(model, sample, side).map((pass) => executor.run(writeLogOdds, { ...pass, out: logOdds[side] })),
    ),
  );
  return logOdds;
}
