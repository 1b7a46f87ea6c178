import { InputError } from '../../runtime/errors';
import { defineTask, type Executor, rowRanges } from '../../runtime/executor';
import type { Dataset, NumberColumn } from '../../table/dataset';
import { forEachBlock } from '../../encoding/encode-rows';
import type { EncodedSample } from '../../encoding/sample';
import { listColumns, quoteColumn } from '../../format';
import { sharedFloat64 } from '../../numeric/buffers';
import type { Matrix } from '../../numeric/matrix';
import { exponentiate } from '../../numeric/products';
import { clamp, maximum, mean, weightedMean } from '../../numeric/summary';
import { type PerSide, perSide, SIDES } from '../../sides';
import { fitGaussian } from './gaussian';
import { fitKliep } from './kliep';
import { fitKmm } from './kmm';
import { fitLogistic, type LogisticModel } from './logistic';
import { logOddsOfAllRows, refineOnMoreRows } from './logistic-rows';
import { featuresOf } from './logistic-terms';
import { tailOfLogRatios } from './pareto';
import type { RatioModel } from './ratio';
import type { Weights } from './result';
import { truncateBySample, truncateByTestShare, truncateIncomplete } from './truncation';
import { fitUlsif } from './ulsif';
import type { WeighingSample } from './weighing-sample';

const ESTIMATORS = new Map<string, (x: PerSide<Matrix>, seed: number) => RatioModel>([
  ['gaussian', fitGaussian],
  ['ulsif', fitUlsif],
  ['kliep', fitKliep],
  ['kmm', fitKmm],
]);

/** Log ratios are held this near the heaviest training row's, so that squares and sums of weights stay finite. */
const LOG_RANGE = 60;

/** In place, and less `top`. */
function heldNear(values: Float64Array, top: number): Float64Array {
  for (let i = 0; i < values.length; i++) values[i] = clamp(values[i] - top, -LOG_RANGE, LOG_RANGE);
  return values;
}

function divide(values: Float64Array, divisor: number): void {
  for (let i = 0; i < values.length; i++) values[i] /= divisor;
}

/** Truncates log ratios and turns them into weights in place, with mean 1 over the training rows. */
function toWeights(
  logRatios: PerSide<Float64Array>,
  sample: WeighingSample,
  truncateMore?: (logRatios: PerSide<Float64Array>) => void,
): Pick<Weights, 'values' | 'untruncatedTail'> {
  const untruncatedTail = tailOfLogRatios(logRatios.train);
  if (sample.incomplete) truncateIncomplete(logRatios.test, sample.incomplete);
  truncateMore?.(logRatios);
  truncateBySample(logRatios.train, sample.rows.train);
  const top = maximum(logRatios.train);
  for (const side of SIDES) exponentiate(heldNear(logRatios[side], top));
  return { values: scaledToMeanOne(logRatios), untruncatedTail };
}

function scaledToMeanOne(weights: PerSide<Float64Array>): PerSide<Float64Array> {
  const average = mean(weights.train);
  for (const side of SIDES) divide(weights[side], average);
  return weights;
}

export function equalWeights(counts: PerSide<number>): Weights {
  return {
    method: 'none',
    tuning: 'equal weights',
    values: perSide((side) => sharedFloat64(counts[side]).fill(1)),
  };
}

function usersWeights(column: NumberColumn, { files, origins }: Dataset): Weights {
  const name = quoteColumn(column.name);
  const bad = column.values.train.findIndex((weight) => !(weight >= 0));
  if (bad >= 0) {
    const place = { file: files.train.file, line: origins.train.lines[origins.train.fileRow[bad]] };
    throw new InputError(
      `${place.file}, line ${place.line}: the weight in ${name} is missing or negative.`,
      place,
    );
  }
  if (maximum(column.values.train) === 0)
    throw new InputError(`${files.train.file}: every weight in ${name} is 0.`);
  // A test row with no weight of its own gets the mean over test rows that the training weights imply.
  const typical = weightedMean(column.values.train, column.values.train);
  const values = perSide((side) => {
    const copy = sharedFloat64(files[side].rows);
    column.values[side].forEach((weight, i) => (copy[i] = weight >= 0 ? weight : typical));
    return copy;
  });
  return { method: 'column', tuning: `given in ${name}`, values: scaledToMeanOne(values) };
}

function describe({ terms, chosenTerms, features }: LogisticModel, sample: EncodedSample): string {
  const used = terms.slice(0, chosenTerms).flatMap(featuresOf);
  const columns = [...new Set(used.map((place) => sample.features[features[place]].column))];
  const parts = [
    ...(columns.length > 0 ? [`terms in ${listColumns(columns, 5)}`] : []),
    ...(terms.length > chosenTerms ? ['a little of every input'] : []),
  ];
  return parts.length > 0 ? parts.join(', with ') : 'equal weights: no input tells the files apart';
}

const fitLogisticTask = defineTask('fitLogistic', ({ x, units }: Pick<WeighingSample, 'x' | 'units'>) =>
  fitLogistic(x, units),
);

async function logisticWeights(sample: WeighingSample, seed: number, executor: Executor): Promise<Weights> {
  const model = await refineOnMoreRows(
    await executor.run(fitLogisticTask, { x: sample.x, units: sample.units }),
    sample,
    seed,
    executor,
  );
  const logOdds = await logOddsOfAllRows(model, sample, executor);
  return {
    method: 'logistic',
    tuning: describe(model, sample),
    ...toWeights(logOdds, sample, truncateByTestShare),
  };
}

export async function estimateWeights(
  dataset: Dataset,
  sample: WeighingSample,
  method: string,
  seed: number,
  executor: Executor,
): Promise<Weights> {
  if (dataset.weight) return usersWeights(dataset.weight, dataset);
  if (method === 'none') return equalWeights(sample.counts);
  const fit = ESTIMATORS.get(method);
  if (!fit) return logisticWeights(sample, seed, executor);
  const { tuning, exactM, logRatio } = fit(sample.x, seed);
  const logRatios = perSide((side) => sharedFloat64(sample.counts[side]));
  for (const side of SIDES) {
    for (const range of rowRanges(sample.counts[side])) {
      executor.throwIfCancelled?.();
      forEachBlock(sample.sources[side], range, (x, start) => logRatios[side].set(logRatio(x), start));
    }
  }
  return { method, tuning, exactM, ...toWeights(logRatios, sample) };
}
