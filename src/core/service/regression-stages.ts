// Each model's forecast, where the target is a number.
import type { ModelForecast } from '../forecast/forecast';
import {
  forecastBeside,
  forecastRegression,
  type RegressionForecast,
} from '../forecast/regression/regression-forecast';
import { amongAllRows, fittedModel, type ScoredModel, type Study } from '../forecast/scored-model';
import { regressionMetrics } from '../metrics/choose';
import type { CheckedModel } from './check-stages';
import type { EvaluationInputs } from './evaluation-inputs';
import { type Run, together } from './run';

/** The user's models, then ours, then the baseline. Only the leading model's failure is the whole stage's. */
export async function regressionForecasts(
  run: Run,
  study: Study,
  { outcome, own, asked }: EvaluationInputs,
  theirs: CheckedModel[],
): Promise<{ forecasts: ModelForecast[]; ours: RegressionForecast | null }> {
  const metrics = regressionMetrics(asked);
  const ownModel = own && { ...fittedModel('ours', own.scores, outcome), variance: own.variance };
  const attempt = (
    model: ScoredModel,
    reference: ScoredModel | null,
    optimism: number,
  ): Promise<RegressionForecast | null> => {
    const inputs = [study.weights, model.scores, reference?.scores, metrics.length];
    const work = run.stage(`forecast of ${model.name}`, inputs, () =>
      forecastRegression(study, model, { reference, optimism }, metrics, run.executor),
    );
    return model === (theirs.at(-1)?.model ?? ownModel)
      ? work
      : run.orElse(`The forecast for ${model.name}`, work, () => null);
  };
  const [ours, ...users] = await together(
    ownModel && attempt(ownModel, null, 1),
    ...theirs.map(({ model, optimism }) => attempt(model, ownModel, optimism)),
  );
  const plain = own?.baseline;
  const baseline =
    ours &&
    plain &&
    (await run.stage('forecast of the baseline', [ours], () =>
      forecastBeside(
        ours,
        study,
        fittedModel('baseline', amongAllRows(plain, study.sample), outcome),
        metrics,
      ),
    ));
  return { forecasts: [...users, ours, baseline].filter((forecast) => !!forecast), ours };
}
