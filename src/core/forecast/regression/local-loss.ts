// A loss forecast for some of the rows, or for rows that count unequally.
import { pick } from '../../numeric/buffers';
import { dot, effectiveRows, weightedMean } from '../../numeric/summary';
import { perSide } from '../../sides';
import { designEffect, type Part } from '../forecast';
import { meanMiss, PART_LOG_SD, shrunk } from '../parts/local-miss';
import type { ScoredRows } from '../scored-rows';
import type { LossForecast } from './loss-forecast';

/** Training rows with no loss at all do not promise none. */
const LEAST_RATIO = 1e-3;

const times = (values: Float64Array, by?: Float64Array): Float64Array =>
  by ? values.map((value, i) => value * by[i]) : values;

/**
 * The rows' own training losses correct what the loss models miss there. `whole` and `own` hold all the scored
 * rows and those of `part`.
 */
export function localLoss(
  forecast: LossForecast,
  { places, testRows }: Part,
  whole: Pick<ScoredRows, 'train'> & { testRows: number },
  own: Pick<ScoredRows, 'train' | 'test' | 'folds'>,
): LossForecast {
  const { scatter } = forecast;
  const roots = whole.train.weight.map(Math.sqrt);
  const usual = dot(roots, forecast.loss) / dot(roots, forecast.expected.train);
  const loss = pick(forecast.loss, places.train);
  const before = perSide((side) => pick(forecast.expected[side], places[side]));
  const ratios = loss.map((value, i) => value / (usual * before.train[i]) || 0);
  const weights = times(times(before.train, pick(roots, places.train)), own.train.sampleWeight);
  const level = Math.max(LEAST_RATIO, weightedMean(ratios, weights));
  // The log of a ratio with mean 1 and variance v has a variance of about log(1 + v), and half that as its bias.
  const variance = Math.log1p(
    meanMiss(
      ratios.map((ratio) => ratio / level),
      weights,
      own.folds,
      scatter,
    ).variance,
  );
  const miss = shrunk({ value: Math.log(level) + variance / 2, variance }, PART_LOG_SD);

  const expected = perSide((side) => before[side].map((value) => value * Math.exp(miss.value)));
  const chance = (losses: Float64Array, rows: number): number =>
    (scatter * losses.length) / effectiveRows(losses) / rows;
  const fewer =
    chance(times(expected.test, own.test.sampleWeight), testRows) -
    chance(forecast.expected.test, whole.testRows);
  const surprises = loss.map((value, i) => value - expected.train[i]);
  const added = miss.variance + Math.log1p(designEffect(surprises, own.folds) * Math.max(0, fewer || 0));
  return {
    ...forecast,
    loss,
    expected,
    logSd: Math.sqrt(forecast.logSd ** 2 + added),
  };
}
