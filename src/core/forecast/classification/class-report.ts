import { classShares } from '../../metrics/choose';
import type { MetricId } from '../../options';
import type { Classes, Outcome, Prediction } from '../../table/outcome';
import { type BoundInputs, boundLoss } from '../bounds';
import type { Evaluated } from '../evaluate';
import type { ClassesReport } from '../result';
import { classCurves } from './class-curves';
import { type ClassForecast, forecastShares } from './class-forecast';
import { priorDivergence } from './prior-weights';

interface Context extends Pick<BoundInputs, 'weights' | 'obstacle'>, Pick<Prediction, 'logit'> {
  outcome: Outcome;
  metric: MetricId;
  testLabels: Float64Array;
}

const rate = (value: number | null): number | null => value && Math.min(1, value);

export function classReport(
  { forecast, training, evaluations }: Evaluated<ClassForecast>,
  { names, positive }: Classes,
  { outcome, metric, testLabels, logit, weights, obstacle }: Context,
): Omit<ClassesReport, 'drivers'> {
  const forecastHigh = 1 - (evaluations[0].forecast.low ?? 0);
  const { upper, ...limits } = boundLoss({ losses: training.losses, weights, forecastHigh, obstacle });
  const { largestWeight, worstShare, chiSquare } = limits.bounds;
  const { calibrated, priorRatios: ratios } = forecast;
  return {
    names,
    train: classShares(outcome.labels.train, names.length),
    test: forecastShares(calibrated, testLabels.length),
    observed: testLabels.includes(NaN) ? null : classShares(testLabels, names.length),
    priorShift: ratios !== null,
    positive: positive === null ? null : names[positive],
    ...classCurves(forecast, metric, logit),
    bound: {
      ...limits,
      d1: ratios ? priorDivergence(calibrated.chances.test, ratios) : 0,
      d2: ratios ? 1 : 0,
      upper: rate(upper),
      bounds: {
        largestWeight: rate(largestWeight),
        worstShare: rate(worstShare),
        chiSquare: rate(chiSquare),
      },
    },
  };
}
