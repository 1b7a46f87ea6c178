import { classShares } from '../../metrics/choose';
import { indicatorsOf } from '../../numeric/matrix';
import { columnMeans } from '../../numeric/column-means';
import { Z_90 } from '../../numeric/distributions';
import type { MetricId, Prices } from '../../options';
import type { Classes, Outcome, Prediction } from '../../table/outcome';
import { type BoundInputs, boundLoss } from '../bounds';
import type { Evaluated } from '../evaluate';
import { exposedLosses } from '../largest-errors';
import type { ClassesReport, Interval } from '../result';
import type { Study } from '../scored-model';
import { classCurves } from './class-curves';
import { type ClassForecast, forecastShares } from './class-forecast';
import { correctedChances } from './label-correction';
import type { ClassRows } from './thresholds';
import { priorDivergence } from './prior-weights';

interface Context extends Pick<BoundInputs, 'weights' | 'obstacle'>, Pick<Prediction, 'logit'> {
  outcome: Outcome;
  metric: MetricId;
  prices?: Prices;
  testLabels: Float64Array;
  study: Study;
}

const rate = (value: number | null): number | null => value && Math.min(1, value);

/** The test rows' classes as far as they are known. */
function testRowsOf(leader: Evaluated<ClassForecast>): ClassRows & Pick<ClassesReport, 'source'> {
  const [{ forecast }, { labels }] = [leader, leader.evidence];
  const { chances, scored, testRows } = forecast;
  if (labels?.known.rows.length === testRows)
    return {
      ...labels.known,
      truth: indicatorsOf(labels.known.labels, chances.test.cols),
      source: 'observed',
    };
  const rows = { scores: scored.test.scores, sampleWeights: scored.test.sampleWeight };
  return labels
    ? { ...rows, truth: correctedChances(leader, labels), source: 'combined' }
    : { ...rows, truth: chances.test, source: 'forecast' };
}

/** A share's interval once `labelled` of the `rows` are known: that of a sample, with the forecast as a few more labels. */
function labelledShare(estimate: number, labelled: number, rows: number): Interval {
  const held = (estimate * labelled + 1) / (labelled + 2);
  const halfWidth = Z_90 * Math.sqrt((held * (1 - held) * (1 - labelled / rows)) / (labelled + 4));
  return { estimate, low: Math.max(0, estimate - halfWidth), high: Math.min(1, estimate + halfWidth) };
}

export function classReport(
  leader: Evaluated<ClassForecast>,
  { names, positive }: Classes,
  { outcome, metric, prices, testLabels, study, logit, weights, obstacle }: Context,
): Omit<ClassesReport, 'drivers'> {
  const { forecast, training, evaluations, evidence } = leader;
  const forecastHigh = 1 - (evaluations[0].forecast.ifUnchanged?.low ?? 0);
  const { upper, ...limits } = boundLoss({
    losses: exposedLosses(training, study),
    weights,
    forecastHigh,
    obstacle,
  });
  const { largestWeight, worstShare, chiSquare } = limits.bounds;
  const { calibrated, priorRatios: ratios } = forecast;
  const { y, scores, sampleWeight } = forecast.scored.train;
  const train = { truth: indicatorsOf(y, names.length), scores, sampleWeights: sampleWeight };
  const test = testRowsOf(leader);
  const observed = testLabels.includes(NaN) ? null : classShares(testLabels, names.length);
  const labelled = observed ? testLabels.length : (evidence.labels?.known.rows.length ?? 0);
  return {
    source: test.source,
    names,
    train: classShares(outcome.labels.train, names.length),
    test:
      labelled > 0
        ? Array.from(observed ?? columnMeans(test.truth), (share) =>
            labelledShare(share, labelled, testLabels.length),
          )
        : forecastShares(calibrated, testLabels.length, evidence.drift),
    observed,
    priorShift: ratios !== null,
    positive: positive === null ? null : names[positive],
    ...classCurves(forecast.model, { train, test }, { lead: metric, prices, logit }),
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
