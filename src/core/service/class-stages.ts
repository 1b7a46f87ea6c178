// Each model's forecast where the target is a class, and the report's part on the classes.
import type { Classes } from '../table/outcome';
import { boundLoss } from '../forecast/bounds';
import { type ClassChances, estimateChances } from '../forecast/classification/calibrated-probabilities';
import { classCurves } from '../forecast/classification/class-curves';
import {
  type ClassForecast,
  forecastClasses,
  forecastShares,
} from '../forecast/classification/class-forecast';
import { obstacleToBounds } from '../forecast/doubts';
import { priorDivergence, priorWeights } from '../forecast/classification/prior-weights';
import type { ClassesReport } from '../forecast/result';
import { amongAllRows, fittedModel, type ScoredModel, type Study } from '../forecast/scored-model';
import { classMetrics, classShares } from '../metrics/choose';
import { indicesBetween } from '../numeric/buffers';
import { mean } from '../numeric/summary';
import { InputError } from '../runtime/errors';
import { withPriors } from '../shift/class-priors';
import { summarizeWeights } from '../shift/weights/diagnostics';
import type { Weights } from '../shift/weights/result';
import type { CheckedModel } from './check-stages';
import { driverStage } from './error-stages';
import type { EvaluationInputs } from './evaluation-inputs';
import type { Evaluated } from './evaluation-stages';
import type { Run } from './run';

export interface ClassForecasts {
  /** The user's models, then ours, then the baseline. */
  forecasts: ClassForecast[];
  belief: ClassChances;
  /** Under a change of priors, those that it implies. */
  weights: Weights | null;
}

/** Ours is judged at the user's threshold, where that is a probability. */
function ownThreshold({ options }: Run, { weighted }: EvaluationInputs): number | undefined {
  const leader = weighted.dataset.predictions.at(-1);
  if (leader) return leader.kind === 'probabilities' ? leader.threshold : undefined;
  const { threshold } = options;
  if (threshold !== undefined && !(threshold >= 0 && threshold <= 1))
    throw new InputError(
      `Our model gives probabilities, so the threshold must lie between 0 and 1, not ${threshold}.`,
    );
  return threshold;
}

export async function classForecasts(
  run: Run,
  study: Study,
  inputs: EvaluationInputs,
  theirs: CheckedModel[],
): Promise<ClassForecasts> {
  const { outcome, own, asked } = inputs;
  const threshold = ownThreshold(run, inputs);
  const belief = await run.stage('class probabilities', [study.weights, own?.scores, ...theirs], () => {
    const trusted = theirs.filter(({ doubts }) => doubts.length === 0 || !own).map(({ model }) => model);
    return estimateChances(
      study,
      [...(own ? [fittedModel('ours', own.scores, outcome)] : []), ...trusted],
      run.executor,
    );
  });
  return run.stage('class forecasts', [belief, String(asked), threshold], () => {
    const { ratios } = belief;
    const fitted = (name: string, { train, test }: ScoredModel['scores']): ScoredModel =>
      fittedModel(name, { train, test: ratios ? withPriors(test, ratios) : test }, outcome, threshold);
    const models = [
      ...theirs.map(({ model }) => model),
      ...(own ? [fitted('ours', own.scores)] : []),
      ...(own?.baseline ? [fitted('baseline', amongAllRows(own.baseline, study.sample))] : []),
    ];
    const forecasts = models.map((model) =>
      forecastClasses(study, model, belief, classMetrics(asked, model.kind, model.scores.test.cols)),
    );
    const weights =
      ratios && priorWeights(ratios, study.labels, belief.at(indicesBetween(0, study.sample.counts.test)));
    return { forecasts, belief, weights };
  });
}

/** The same inputs under the weights that a change of priors implies. */
export async function reweighted(
  run: Run,
  inputs: EvaluationInputs,
  weights: Weights,
): Promise<EvaluationInputs> {
  const { weighted, shift } = inputs;
  const { report, heaviest } = await run.stage('prior weight checks', [weights], () =>
    summarizeWeights({ ...weighted.dataset, inputs: weighted.relevance.weighed }, weights, run.options.seed),
  );
  return { ...inputs, weighted: { ...weighted, weights }, shift: { ...shift, weights: report, heaviest } };
}

export async function classReport(
  run: Run,
  inputs: EvaluationInputs,
  { names, positive }: Classes,
  { forecasts, belief }: ClassForecasts,
  leader: Evaluated,
): Promise<ClassesReport> {
  const { weighted, shift, outcome, metric } = inputs;
  const { losses } = leader.training;
  const forecast = forecasts.find((one) => one === leader.forecast) ?? forecasts[0];
  const { upper, ...limits } = boundLoss({
    losses,
    weights: weighted.weights,
    forecastHigh: 1 - (leader.evaluations[0].forecast.low ?? 0),
    obstacle: obstacleToBounds(leader.judgement.doubts, shift.shift, shift.weights),
  });
  const rate = (value: number | null): number | null => value && Math.min(1, value);
  const { largestWeight, worstShare, chiSquare } = limits.bounds;
  const { ratios } = belief;
  return {
    names,
    train: classShares(outcome.labels.train, names.length),
    test: forecastShares(belief, weighted.sample.counts.test),
    observed: inputs.testLabels.includes(NaN) ? null : classShares(inputs.testLabels, names.length),
    priorShift: ratios !== null,
    positive: positive === null ? null : names[positive],
    ...classCurves(forecast, metric, weighted.dataset.predictions.at(-1)?.logit ?? null),
    bound: {
      ...limits,
      d1: ratios ? priorDivergence(belief.chances.test, ratios) : 0,
      d2: ratios ? 1 : 0,
      upper: rate(upper),
      bounds: {
        largestWeight: rate(largestWeight),
        worstShare: rate(worstShare),
        chiSquare: rate(chiSquare),
      },
    },
    drivers: ratios ? [] : await driverStage(run, inputs, leader, mean(losses)),
  };
}
