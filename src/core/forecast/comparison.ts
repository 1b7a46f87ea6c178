// Models ranked in one metric. Their errors on the same rows are alike, so a paired difference is far
// steadier than either figure.
import { worseBy } from '../metrics/catalog';
import { Z_90 } from '../numeric/distributions';
import { effectiveRows, variance, weightedMean } from '../numeric/summary';
import type { MetricId } from '../options';
import type { Evaluated } from './evaluate';
import { designEffect, isOnLogScale, type MetricForecast, type ModelForecast } from './forecast';
import type { Comparison, Evaluation, Interval } from './result';

interface Contender {
  forecast: ModelForecast;
  metric: MetricForecast;
  evaluation: Evaluation;
}

/** The standard deviation of the difference on the working scale. */
function pairedSd(one: Contender, best: Contender): number {
  const { train, folds } = one.forecast.scored;
  const differences = one.metric.residuals.map((residual, i) => residual - best.metric.residuals[i]);
  const rowVariance =
    designEffect(differences, folds) *
    weightedMean(
      differences.map((value) => value * value),
      train.weight.map(Math.sqrt),
    );
  const { testRows } = one.forecast;
  const among = variance(one.metric.alternatives.map((value, k) => value - best.metric.alternatives[k]));
  // Each model has loss models of its own, whose errors do not cancel as its rows' do.
  const unconfirmed = one.metric.centre - best.metric.centre - (one.metric.byWeights - best.metric.byWeights);
  const disagreement = among + unconfirmed ** 2 / 2 || 0;
  const prior =
    rowVariance * (1 / effectiveRows(train.weight) + 1 / testRows) +
    disagreement +
    one.metric.ownSd ** 2 +
    best.metric.ownSd ** 2;
  // Labels shrink it by the share of rows that they leave open.
  return Math.sqrt(prior * (1 - (one.evaluation.observed?.rows ?? 0) / testRows));
}

function figureOf({ evaluation: { combined, forecast } }: Contender): Interval {
  return (
    combined ?? { estimate: forecast.estimate ?? NaN, low: forecast.low ?? NaN, high: forecast.high ?? NaN }
  );
}

export function compareModels(all: Evaluated[], id: MetricId): Comparison | null {
  const contenders = all.flatMap(({ forecast, evaluations }): Contender[] =>
    forecast.metrics.flatMap((metric, k) =>
      metric.metric.id === id ? [{ forecast, metric, evaluation: evaluations[k] }] : [],
    ),
  );
  const valued = contenders.filter((one) => Number.isFinite(figureOf(one).estimate));
  if (valued.length < 2) return null;
  const { metric } = valued[0].metric;
  const ranked = valued.toSorted((a, b) => worseBy(metric.id, figureOf(a).estimate, figureOf(b).estimate));
  const [best] = ranked;
  const models = ranked.map((one): Comparison['models'][number] => {
    const own = { model: one.evaluation.model, ...figureOf(one) };
    if (one === best) return { ...own, difference: null, standing: 'best' };
    const halfWidth = Z_90 * pairedSd(one, best);
    const moved = (by: number): number =>
      metric.task === 'regression' && isOnLogScale(metric)
        ? metric.fromMeanLoss(metric.toMeanLoss(own.estimate) * Math.exp(by))
        : own.estimate + by;
    const [low, estimate, high] = [-halfWidth, 0, halfWidth]
      .map((by) => moved(by) - figureOf(best).estimate)
      .sort((a, b) => a - b);
    const trusted = [one, best].every(
      ({ evaluation: { forecast, combined } }) =>
        forecast.reliable || (combined?.low === combined?.estimate && combined !== null),
    );
    return {
      ...own,
      difference: { estimate, low, high },
      standing: trusted && (low > 0 || high < 0) ? 'worse' : 'cannot-tell',
    };
  });
  return { metric: metric.id, models };
}
