// The report's parts that follow from the forecasts: which model, which rows, and what the labels show.
import { compareRelation } from '../checks/relation/relation';
import { withheldBound } from '../forecast/bounds';
import { compareModels, type Contender } from '../forecast/comparison';
import { orderOfAllRows } from '../forecast/labels/label-draw';
import { labelFindings, labellingOf } from '../forecast/labels/labelling';
import { rowsThatImproveFit } from '../forecast/labels/improve-fit';
import { largestErrors } from '../forecast/largest-errors';
import { withheldError } from '../forecast/regression/error-report';
import type { RowsReport } from '../forecast/result';
import { withTestLabels } from '../forecast/scored-rows';
import { segmentsOf } from '../forecast/segments/in-metric';
import { pick } from '../numeric/buffers';
import { mean } from '../numeric/summary';
import type { Report } from '../report/report';
import type { Status } from '../status';
import { type Dataset, isNumeric } from '../table/dataset';
import type { Adapted } from './adapt';
import type { RowResults } from './analysis';
import type { Forecasts } from './forecast';
import type { Question, TaskParts } from './forecaster';
import { type Run, together } from './run';

export interface Explained {
  parts: TaskParts &
    Pick<Report, 'evaluations' | 'lead' | 'doubts' | 'plan' | 'comparison' | 'labelling'> &
    Pick<Report, 'relation' | 'segments' | 'segmentMetric'>;
  rows: Pick<RowsReport, 'largestErrors' | 'labelNext'>;
  results: Pick<RowResults, 'predictions' | 'classes' | 'labelOrder'>;
}

export const NO_FORECAST: Explained = {
  parts: {
    evaluations: [],
    lead: null,
    doubts: [],
    plan: null,
    classes: null,
    comparison: null,
    segments: [],
    segmentMetric: null,
    labelling: null,
    error: null,
    bound: null,
    learningCurve: null,
    relation: null,
  },
  rows: { largestErrors: [], labelNext: [] },
  results: { predictions: null, classes: null, labelOrder: () => null },
};

export function withheld(status: Status, { predictions, outcome }: Dataset): Explained {
  const doubts: Report['doubts'] = [
    { kind: status.status === 'failed' ? 'failed-check' : 'no-forecast', reason: status.reason ?? '' },
  ];
  const error = withheldError(status, predictions.length > 0 ? 'prediction' : 'ours');
  const bound = { ...withheldBound(status), g0: null, g1: null, g1Upper: null, mseUpper: null };
  return {
    ...NO_FORECAST,
    parts: { ...NO_FORECAST.parts, doubts, ...(!outcome?.classes && { error, bound }) },
  };
}

export async function explain(
  run: Run,
  { forecaster, batch, study, all, leader, rowMetric, plan, draw }: Forecasts,
  adapted: Adapted | null,
  question: Question,
): Promise<Explained> {
  const { outcome, metric, testLabels } = question;
  const { dataset } = batch;
  const { forecast, training, evidence } = leader;
  const { scored } = forecast;
  const { seed, sample } = study;
  const lead = { question, batch, study, leader, ours: dataset.predictions.length > 0 ? null : adapted };
  const combined = leader.evaluations[0].combined?.estimate;
  const { group } = dataset;
  const [byTask, labelNext, segments, relation] = await together(
    forecaster.parts(run, lead),
    adapted &&
      run.detail('rows that would improve the fit', rowsThatImproveFit, {
        ridge: adapted.model.ridge,
        variance: adapted.predictions.variance.test,
        sample,
        testLabels,
        origins: dataset.origins.test,
      }),
    evidence.doubts.some(({ kind }) => kind === 'prediction-scale')
      ? null
      : run.detail('segments', segmentsOf, { inputs: dataset.inputs, forecast, rowMetric, seed }),
    combined === undefined
      ? null
      : run.detail('test for a changed relation', (args) => compareRelation(args.scored, args), {
          scored: withTestLabels(scored, testLabels),
          trainLoss: mean(training.losses),
          testLoss: outcome.classes ? 1 - combined : combined,
          shiftDetected: batch.shift.detected,
          testGroups: group
            ? pick(isNumeric(group) ? group.values.test : group.codes.test, scored.test.rows)
            : undefined,
          seed,
        }),
  );
  const contenders = all.flatMap(({ forecast: own, evaluations }): Contender[] =>
    own.metrics.flatMap((one, k) =>
      one.metric.id === metric ? [{ forecast: own, metric: one, evaluation: evaluations[k] }] : [],
    ),
  );
  const [first] = contenders.filter((one) => one.forecast === forecast);
  run.note('labels', labelFindings(evidence.labels));
  return {
    parts: {
      ...NO_FORECAST.parts,
      evaluations: all.flatMap(({ evaluations }) => evaluations),
      lead: { model: forecast.model.name, metric },
      doubts: evidence.doubts,
      plan,
      comparison: compareModels(contenders),
      segments: segments ?? [],
      segmentMetric: rowMetric.metric.id,
      labelling: labellingOf(dataset, question.entered, { ...first, ...evidence, draw, testLabels }),
      relation,
      ...byTask,
    },
    rows: {
      largestErrors: largestErrors(training, dataset.origins.train, outcome),
      labelNext: labelNext ?? [],
    },
    results: {
      ...forecaster.rows(lead),
      labelOrder: () => orderOfAllRows(draw, scored.test, sample.counts.test, seed),
    },
  };
}
