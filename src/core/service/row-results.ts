// Each test row's prediction from the leading model, for the exports.
import type { Classes } from '../table/outcome';
import type { ClassChances } from '../forecast/classification/calibrated-probabilities';
import { hasScore, type ScoredModel } from '../forecast/scored-model';
import { classify } from '../metrics/measure';
import { indicesBetween, tabulate } from '../numeric/buffers';
import { times } from '../numeric/products';
import type { RowResults } from './analysis';
import type { Evaluated } from './evaluation-stages';
import { classSets, rowIntervals } from './row-stages';
import type { Weighted } from './shift-stages';

type Results = Pick<RowResults, 'predictions' | 'classes'>;

export function openIntervals(value: Float64Array): ReturnType<typeof rowIntervals> {
  return { lower: value.map(() => -Infinity), upper: value.map(() => Infinity) };
}

/** Predictions fitted in sample give nothing honest to calibrate on, so their intervals are left open. */
export function regressionResults(
  weighted: Weighted,
  { forecast, judgement }: Evaluated,
  seed: number,
): Results {
  const value = forecast.model.scores.test.data;
  const inSample = judgement.doubts.some(({ kind }) => kind === 'in-sample');
  const intervals = (): ReturnType<typeof rowIntervals> =>
    inSample ? openIntervals(value) : rowIntervals(weighted, forecast.model, seed);
  return { predictions: { value, intervals }, classes: null };
}

/** A model that gives no probabilities is lent q's. The sets are always q's, since it is the best estimate. */
export function classResults(
  weighted: Weighted,
  model: ScoredModel,
  { values }: Classes,
  belief: ClassChances,
): Results {
  const { test } = model.scores;
  const chances = (): typeof test => belief.at(indicesBetween(0, test.rows));
  const probabilities = model.kind === 'probabilities' ? test : chances();
  const predicted = classify(test, model.rule).predicted.map((k, row) => (hasScore(test, row) ? k : -1));
  let made: Uint8Array | undefined;
  const sets = (): Uint8Array =>
    (made ??= classSets(weighted, { train: belief.chances.train, test: chances() }));
  const classes = { probabilities, predicted, sets };
  if (values?.length !== 2) return { predictions: null, classes };

  // A number with two values also has an expected value, and an interval that spans its set.
  const end = (own: 0 | 1): Float64Array =>
    tabulate(test.rows, (row) => values[sets()[2 * row + own] ? own : 1 - own]);
  return {
    predictions: { value: times(probabilities, values), intervals: () => ({ lower: end(0), upper: end(1) }) },
    classes,
  };
}
