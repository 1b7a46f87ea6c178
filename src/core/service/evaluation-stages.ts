// From the models' forecasts to the report's evaluations. Nothing here asks what kind of model or task it is.
import { compareModels, type Contender } from '../forecast/comparison';
import { doubtsAboutData, leakDoubt, wildCells, wildPredictions } from '../forecast/doubts';
import { evaluate, type Judgement, labelsFor } from '../forecast/evaluate';
import type { MetricForecast, ModelForecast, RowLoss } from '../forecast/forecast';
import { type Draw, drawRows } from '../forecast/labels/label-draw';
import { labellingOf } from '../forecast/labels/labelling';
import { type TrainingLosses, trainingLosses } from '../forecast/largest-errors';
import type { Evaluation } from '../forecast/result';
import type { Study } from '../forecast/scored-model';
import type { DraftFinding } from '../findings';
import { plural } from '../format';
import type { Report } from '../report/report';
import type { CheckedModel } from './check-stages';
import type { EvaluationInputs } from './evaluation-inputs';
import { planStage } from './plan-stage';
import type { Run } from './run';

/** One model, from its forecast to its evaluations. */
export interface Evaluated {
  forecast: ModelForecast;
  training: TrainingLosses;
  judgement: Judgement;
  evaluations: Evaluation[];
}

export interface Evaluations {
  parts: Pick<
    Report,
    'evaluations' | 'lead' | 'doubts' | 'plan' | 'comparison' | 'segmentMetric' | 'labelling'
  >;
  leader: Evaluated;
  /** The leading metric if it is a mean over rows, and else accuracy. */
  rowMetric: MetricForecast & { rowLoss: RowLoss };
  draw: Draw;
}

const hasRowLoss = (one: MetricForecast): one is MetricForecast & { rowLoss: RowLoss } =>
  one.rowLoss !== null;

export function evaluated(study: Study, forecast: ModelForecast, judgement: Judgement): Evaluated {
  const training = trainingLosses(study, forecast);
  return { forecast, training, judgement, evaluations: evaluate(forecast, training, judgement) };
}

function labelFindings({ labels }: Judgement): DraftFinding[] {
  if (!labels || labels.representative) return [];
  const message = `The ${plural(labels.known.rows.length, 'labelled test row')} are unlike the others, so their own mean misleads. Each is compared with its own forecast instead; rows labelled in the order of to-label.csv would say more.`;
  return [{ code: 'unrepresentative-labels', severity: 'warning', message }];
}

/** The last of the user's models leads, or else the first forecast, which is ours. */
export async function evaluationStages(
  run: Run,
  study: Study,
  inputs: EvaluationInputs,
  {
    forecasts,
    theirs,
    priorShift,
  }: { forecasts: ModelForecast[]; theirs: CheckedModel[]; priorShift: boolean },
): Promise<Evaluations> {
  const { weighted, shift, metric, testLabels } = inputs;
  const leading = forecasts.find(({ model }) => model.scores === theirs.at(-1)?.model.scores) ?? forecasts[0];
  const rowMetrics = leading.metrics.filter(hasRowLoss);
  const rowMetric = rowMetrics.find((one) => one.metric.id === metric) ?? rowMetrics[0];
  const { plan, allowance } = await planStage(run, inputs, leading, rowMetric, priorShift);
  const draw = drawRows(leading.scored.test, study.seed);
  const aboutData = doubtsAboutData(shift.shift, shift.weights, study.sample.counts);

  const all = await run.timed('evaluations', () =>
    forecasts.map((forecast) => {
      const { model, scored } = forecast;
      const own = theirs.find((checked) => checked.model.scores === model.scores)?.doubts ?? [];
      const doubts = [
        ...leakDoubt(inputs.leaks),
        ...own,
        ...aboutData,
        ...wildCells(scored, inputs.columns, forecast.testRows),
        ...wildPredictions(scored, model.scores.test.data),
      ];
      return evaluated(study, forecast, {
        labels: labelsFor(study, forecast, testLabels, draw),
        allowance,
        doubts,
      });
    }),
  );
  const contenders = all.flatMap(({ forecast, evaluations }): Contender[] =>
    forecast.metrics.flatMap((one, k) =>
      one.metric.id === metric ? [{ forecast, metric: one, evaluation: evaluations[k] }] : [],
    ),
  );
  const leader = all[forecasts.indexOf(leading)];
  const [lead] = contenders.filter(({ forecast }) => forecast === leading);
  run.note('labels', labelFindings(leader.judgement));
  return {
    parts: {
      evaluations: all.flatMap(({ evaluations }) => evaluations),
      lead: { model: leading.model.name, metric },
      doubts: leader.judgement.doubts,
      plan,
      comparison: compareModels(contenders),
      segmentMetric: rowMetric.metric.id,
      labelling: labellingOf(weighted.dataset, run.options, {
        ...lead,
        ...leader.judgement,
        draw,
        testLabels,
      }),
    },
    leader,
    rowMetric,
    draw,
  };
}
