// The forecaster for classes.
import { calibrateProbabilities } from '../forecast/classification/calibrated-probabilities';
import { type ClassForecast, forecastClasses } from '../forecast/classification/class-forecast';
import { classReport } from '../forecast/classification/class-report';
import { classRows } from '../forecast/classification/class-sets';
import { priorWeights } from '../forecast/classification/prior-weights';
import { obstacleToBounds } from '../forecast/doubts';
import { explainRise } from '../forecast/drivers';
import type { ScoredModel } from '../forecast/scored-model';
import { classMetrics } from '../metrics/choose';
import { indicesBetween } from '../numeric/buffers';
import { mean } from '../numeric/summary';
import type { MetricId } from '../options';
import { withPriors } from '../shift/class-priors';
import type { Classes } from '../table/outcome';
import { checkWeights } from './assess';
import type { Forecaster } from './forecaster';
import type { Run } from './run';

type Request = Omit<Parameters<typeof forecastClasses>[0], 'metrics'>;

/** A model of ours follows a change of priors; the user's stays as it was given. */
function forecastWith(
  run: Run,
  request: Request,
  isOurs: boolean,
  asked: MetricId[],
): Promise<ClassForecast> {
  const { name, kind, scores } = request.model;
  return run.stage(
    `forecast of ${name}`,
    ({ model, ratios, ...rest }) => {
      const test = ratios ? withPriors(model.scores.test, ratios) : model.scores.test;
      return forecastClasses({ ...rest, model: { ...model, scores: { ...model.scores, test } } });
    },
    {
      ...request,
      ratios: isOurs ? request.calibrated.ratios : null,
      metrics: classMetrics(asked, kind, scores.test.cols),
    },
  );
}

export const classification = (classes: Classes): Forecaster<ClassForecast> => ({
  async forecast(run, study, { model, isOurs, yardstick, doubts }, asked) {
    const trusted: ScoredModel[] = !yardstick
      ? [model]
      : doubts.length > 0
        ? [yardstick]
        : [yardstick, model];
    const calibrated = await run.stage(
      `class probabilities of ${model.name}`,
      (args, executor) => calibrateProbabilities(args.study, args.trusted, executor),
      { study, trusted },
    );
    return forecastWith(run, { study, model, calibrated }, isOurs, asked);
  },

  beside: (run, study, { calibrated }, model, asked) =>
    forecastWith(run, { study, model, calibrated }, true, asked),

  async reweigh(run, batch, { labels, sample }, { calibrated }) {
    if (!calibrated.ratios || run.options.weights !== 'auto') return batch;
    const weights = await run.stage(
      'weights of the priors',
      ({ ratios, at, ...args }) => priorWeights(ratios, args.labels, at(indicesBetween(0, args.rows))),
      { ratios: calibrated.ratios, at: calibrated.at, labels, rows: sample.counts.test },
    );
    return { ...batch, ...(await checkWeights(run, batch, weights)) };
  },

  async parts(run, { question, batch, study, leader }) {
    const { dataset, columns, weights, shift, weightsReport } = batch;
    const { scored, priorRatios } = leader.forecast;
    const trainLoss = mean(leader.training.losses);
    const drivers = priorRatios
      ? []
      : await run.detail('columns behind the rise', explainRise, {
          scored,
          columns,
          trainLoss,
          seed: study.seed,
        });
    const report = classReport(leader, classes, {
      ...question,
      weights,
      obstacle: obstacleToBounds(leader.evidence.doubts, shift, weightsReport),
      logit: dataset.predictions.at(-1)?.logit ?? null,
    });
    return { classes: { ...report, drivers: drivers ?? [] } };
  },

  rows: ({ study, leader }) => classRows(study, leader.forecast, classes),
});
