// The forecaster for a number: its error in detail and, for our model, the papers' quantities.
import { boundLoss } from '../forecast/bounds';
import { obstacleToBounds } from '../forecast/doubts';
import { explainRise } from '../forecast/drivers';
import { exposedLosses } from '../forecast/largest-errors';
import { errorReport } from '../forecast/regression/error-report';
import { forecastRegression, type RegressionForecast } from '../forecast/regression/regression-forecast';
import { conformalIntervals, openIntervals } from '../forecast/regression/row-intervals';
import { regressionMetrics } from '../metrics/choose';
import { pick } from '../numeric/buffers';
import { mean } from '../numeric/summary';
import { perSide } from '../sides';
import { lastBlockOf } from '../theory/last-block';
import { learningCurveOf, noLearningCurve } from '../theory/learning-curve';
import { theorem2 } from '../theory/theorem-2';
import { smallerFitsOf, wholeFitOf } from '../theory/whole-fit';
import type { Forecaster } from './forecaster';
import { brokenRowsObstacle, brokenRowsOf } from './incidents';
import { together } from './run';

export const regression: Forecaster<RegressionForecast> = {
  forecast: (run, study, candidate, asked) =>
    run.stage(`forecast of ${candidate.model.name}`, forecastRegression, {
      study,
      candidate,
      metrics: regressionMetrics(asked),
    }),

  reweigh: (_, batch) => Promise.resolve(batch),

  async parts(run, { batch, study, leader, ours }) {
    const { dataset, columns, weights, shift, weightsReport } = batch;
    const { forecast, evaluations, training, evidence } = leader;
    const { scored } = forecast;
    const { noiseSd } = run.options;
    const error = errorReport(evaluations, ours ? 'ours' : 'prediction');
    const ridge = ours?.model.ridge ?? null;
    const time = dataset.time && pick(dataset.time.values.train, scored.train.rows);
    const [smaller, lastBlock, drivers, whole] = await together(
      ridge && run.detail('learning curve', smallerFitsOf, { ridge, rows: study.sample.rows.train }),
      time && run.detail('check on the last rows', lastBlockOf, { time, train: scored.train, ridge }),
      !brokenRowsObstacle(batch.incidents) &&
        run.detail('columns behind the rise', explainRise, {
          scored,
          columns,
          trainLoss: mean(training.losses),
          seed: study.seed,
        }),
      ours &&
        run.detail('generalization error', wholeFitOf, {
          ridge: ours.model.ridge,
          predictions: ours.predictions,
          first: forecast,
          study,
          noiseSd,
        }),
    );
    const { upper, ...limits } = boundLoss({
      losses: exposedLosses(training, study),
      weights,
      forecastHigh: error.test.ifUnchanged?.high ?? Infinity,
      obstacle:
        brokenRowsObstacle(batch.incidents) ?? obstacleToBounds(evidence.doubts, shift, weightsReport),
    });
    const withTrees = ours?.model.kind !== 'ridge';
    return {
      error: { ...error, drivers: drivers || [], lastBlock },
      bound: { ...limits, ...theorem2(whole, limits.m), mseUpper: upper },
      learningCurve:
        ours &&
        (whole
          ? learningCurveOf(smaller ?? [], whole, { m: limits.m, withTrees })
          : noLearningCurve('The target has no noise to measure a generalization error by.')),
    };
  },

  rows({ batch, study, leader: { forecast, evidence } }) {
    const { scores, variance } = forecast.model;
    const prediction = perSide((side) => scores[side].data);
    const { unseenCost } = batch.relevance;
    // Predictions fitted in sample give nothing honest to calibrate on.
    const intervals = evidence.doubts.some(({ kind }) => kind === 'in-sample')
      ? () => openIntervals(prediction.test)
      : () => {
          const made = conformalIntervals({ ...study, y: study.labels, prediction, variance, unseenCost });
          // Nor do the training rows say how far a broken prediction is out.
          for (const row of brokenRowsOf(batch.incidents, forecast.model.name))
            if (!Number.isNaN(prediction.test[row]))
              [made.lower[row], made.upper[row]] = [-Infinity, Infinity];
          return made;
        };
    return { predictions: { value: prediction.test, intervals }, classes: null };
  },
};
