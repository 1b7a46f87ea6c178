// The squared error in detail: its bounds and causes and, for our model, the papers' quantities.
import { boundLoss } from '../forecast/bounds';
import { obstacleToBounds } from '../forecast/doubts';
import { explainRise } from '../forecast/drivers';
import { errorReport } from '../forecast/regression/error-report';
import { labelsFor } from '../forecast/evaluate';
import { forecastRegression, type RegressionForecast } from '../forecast/regression/regression-forecast';
import type { ErrorReport } from '../forecast/result';
import type { ScoredModel, Study } from '../forecast/scored-model';
import { regressionMetrics } from '../metrics/choose';
import { TOP_SCORE } from '../metrics/measure';
import { asColumn } from '../numeric/matrix';
import { type PerSide, perSide } from '../sides';
import { mean } from '../numeric/summary';
import { modelOf } from '../options';
import type { Report } from '../report/report';
import { learningCurveOf, noLearningCurve } from '../theory/learning-curve';
import { theorem2 } from '../theory/theorem-2';
import { type EvaluationInputs, studyOf } from './evaluation-inputs';
import { type Evaluated, evaluated } from './evaluation-stages';
import { type Run, together } from './run';
import { lastBlockStage, smallerFitStage, wholeFitStage } from './theory-stages';

type ErrorParts = Pick<Report, 'error' | 'bound' | 'learningCurve'>;

export function driverStage(
  run: Run,
  { columns }: EvaluationInputs,
  { forecast: { scored } }: Evaluated,
  trainLoss: number,
): Promise<ErrorReport['drivers']> {
  const work = run.stage(`drivers of ${scored.task}`, [scored], () =>
    explainRise(scored, columns, mean(scored.test.expectedLoss) - trainLoss, run.options.seed),
  );
  return run.orElse('The columns behind the rise', work, () => []);
}

/** `ours` is given where the errors are our model's. */
export async function errorStages(
  run: Run,
  study: Study,
  inputs: EvaluationInputs,
  leader: Evaluated,
  ours: RegressionForecast | null,
): Promise<ErrorParts> {
  const { weighted, shift, own } = inputs;
  const error = errorReport(leader.evaluations, ours ? 'ours' : 'prediction');
  const ridge = ours && own?.ridge;
  const [drivers, lastBlock, whole, smaller] = await together(
    driverStage(run, inputs, leader, error.train ?? 0),
    run.orElse(
      'The check on the last rows',
      lastBlockStage(run, weighted, leader.forecast.scored, ridge ?? null),
      () => null,
    ),
    ridge && run.orElse('The generalization error', wholeFitStage(run, study, ridge, ours), () => null),
    ridge && run.orElse('The learning curve', smallerFitStage(run, study, ridge), () => []),
  );
  const { upper, ...limits } = boundLoss({
    losses: leader.training.losses,
    weights: weighted.weights,
    forecastHigh: error.test.high ?? Infinity,
    obstacle: obstacleToBounds(leader.judgement.doubts, shift.shift, shift.weights),
  });
  const bound = { ...limits, ...theorem2(whole ?? null, limits.m), mseUpper: upper };
  const noNoise = 'The target has no noise to measure a generalization error by.';
  const learningCurve =
    smaller &&
    (whole
      ? learningCurveOf(smaller, whole, { m: limits.m, withTrees: modelOf(run.options) !== 'ridge' })
      : noLearningCurve(noNoise));
  return { error: { ...error, drivers, lastBlock }, bound, learningCurve: learningCurve ?? null };
}

/** A number with two values is classified, and keeps its squared error too: the user's column's, or the ridge's. */
export async function twoValuedErrorStages(
  run: Run,
  inputs: EvaluationInputs,
  { judgement }: Evaluated,
): Promise<ErrorParts> {
  const { weighted, outcome, own, testLabels } = inputs;
  const { prediction, predictions } = weighted.dataset;
  const values = outcome.classes?.values;
  const none = { error: null, bound: null, learningCurve: null };
  if (values?.length !== 2 || (predictions.length > 0 && !prediction)) return none;
  const asValues = (labels: Float64Array): Float64Array => labels.map((label) => values[label] ?? NaN);
  const modelOf = (name: string, scores: PerSide<Float64Array>): ScoredModel => ({
    name,
    kind: 'values',
    scores: perSide((side) => asColumn(scores[side])),
    rule: TOP_SCORE,
  });
  const ridge = own && { ...modelOf('ours', own.ridge.predictions), variance: own.variance };
  const [model, reference] = prediction
    ? [modelOf(prediction.name, prediction.values), ridge]
    : [ridge, null];
  if (!model) return none;
  const study = { ...studyOf(weighted, asValues(outcome.labels.train), run.options.seed), unseenCost: null };
  const forecast = await run.stage(
    'forecast of squared error',
    [weighted.weights, own?.ridge.fit, prediction],
    () => forecastRegression(study, model, { reference, optimism: 1 }, regressionMetrics([]), run.executor),
  );
  const labels = labelsFor(study, forecast, asValues(testLabels), null);
  return errorStages(
    run,
    study,
    inputs,
    evaluated(study, forecast, { ...judgement, labels }),
    prediction ? null : forecast,
  );
}
