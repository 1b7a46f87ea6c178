// The forecaster for classes.
import {
  type CalibratedProbabilities,
  calibrateProbabilities,
} from '../forecast/classification/calibrated-probabilities';
import { type ClassForecast, forecastClasses } from '../forecast/classification/class-forecast';
import { classReport } from '../forecast/classification/class-report';
import { classRows } from '../forecast/classification/class-sets';
import { priorWeights } from '../forecast/classification/prior-weights';
import { obstacleToBounds } from '../forecast/doubts';
import { explainRise } from '../forecast/drivers';
import { type ScoredModel, soundModel, type Study } from '../forecast/scored-model';
import { classMetrics } from '../metrics/choose';
import { indicesBetween } from '../numeric/buffers';
import { mean } from '../numeric/summary';
import { type MetricId, type Options, pricesOf } from '../options';
import { withPriors } from '../shift/class-priors';
import type { Classes } from '../table/outcome';
import { checkWeights } from './assess';
import type { Forecaster } from './forecaster';
import { brokenRowsObstacle } from './incidents';

/** A model of ours follows a change of priors; the user's stays as it was given. */
function forecastModel(request: {
  study: Study;
  model: ScoredModel;
  calibrated: CalibratedProbabilities;
  isOurs: boolean;
  asked: MetricId[];
  terms: Pick<Options, 'cost' | 'top'>;
}): ClassForecast {
  const { study, model, calibrated, isOurs, asked, terms } = request;
  const { kind, scores } = model;
  const test = isOurs && calibrated.ratios ? withPriors(scores.test, calibrated.ratios) : scores.test;
  const metrics = classMetrics(asked, terms, {
    kind,
    classes: test.cols,
    testRows: study.sample.counts.test,
  });
  return forecastClasses({ study, model: { ...model, scores: { ...scores, test } }, calibrated, metrics });
}

export const classification = (classes: Classes): Forecaster<ClassForecast> => ({
  async forecast(run, study, candidate, asked) {
    const { model, isOurs, yardstick, doubts } = candidate;
    const trusted: ScoredModel[] = !yardstick
      ? [soundModel(candidate)]
      : doubts.length > 0
        ? [yardstick]
        : [yardstick, soundModel(candidate)];
    const calibrated = await run.stage(
      `class probabilities of ${model.name}`,
      (args, executor) => calibrateProbabilities(args.study, args.trusted, executor),
      { study, trusted },
    );
    const terms = { cost: run.options.cost, top: run.options.top };
    return run.stage(`forecast of ${model.name}`, forecastModel, {
      study,
      model,
      calibrated,
      isOurs,
      asked,
      terms,
    });
  },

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
    const drivers =
      priorRatios || brokenRowsObstacle(batch.incidents)
        ? []
        : await run.detail('columns behind the rise', explainRise, {
            scored,
            columns,
            trainLoss,
            seed: study.seed,
          });
    const report = classReport(leader, classes, {
      ...question,
      study,
      prices: pricesOf(run.options),
      weights,
      obstacle:
        brokenRowsObstacle(batch.incidents) ?? obstacleToBounds(leader.evidence.doubts, shift, weightsReport),
      logit: dataset.predictions.at(-1)?.logit ?? null,
    });
    return { classes: { ...report, drivers: drivers ?? [] } };
  },

  rows: ({ study, leader }) => classRows(study, leader.forecast, classes),
});
