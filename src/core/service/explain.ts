// The report's parts that follow from the forecasts: which model, which rows, and what the labels show.
import { compareRelation } from '../checks/relation/relation';
import type { RelationPart } from '../checks/relation/local-test';
import type { RelationReport } from '../checks/relation/result';
import { withheldBound } from '../forecast/bounds';
import { compareModels } from '../forecast/comparison';
import { orderOfAllRows } from '../forecast/labels/label-draw';
import { labelFindings, labellingOf } from '../forecast/labels/labelling';
import { rowsThatImproveFit } from '../forecast/labels/improve-fit';
import { largestErrors } from '../forecast/largest-errors';
import { slicesOf } from '../forecast/parts/slices';
import { withheldError } from '../forecast/regression/error-report';
import type { RowsReport } from '../forecast/result';
import { withTestLabels } from '../forecast/scored-rows';
import { segmentsOf } from '../forecast/segments/in-metric';
import { pick } from '../numeric/buffers';
import type { Report } from '../report/report';
import type { WindowShift } from '../shift/windows/timeline';
import type { Status } from '../status';
import { type Dataset, isNumeric } from '../table/dataset';
import { withRelation } from '../theory/with-relation';
import type { Adapted } from './adapt';
import type { RowResults } from './analysis';
import type { Forecasts } from './forecast';
import type { Question, TaskParts } from './forecaster';
import { brokenRowsObstacle } from './incidents';
import { type Run, together } from './run';

export interface Explained {
  parts: TaskParts &
    Pick<Report, 'evaluations' | 'lead' | 'doubts' | 'plan' | 'comparison' | 'labelling'> &
    Pick<Report, 'relation' | 'segments' | 'segmentMetric' | 'slices'>;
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
    slices: [],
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

/** Null with no labels. */
function relationOf(
  run: Run,
  { batch, study, leader }: Forecasts,
  { outcome, testLabels }: Question,
  parts: RelationPart[],
): Promise<RelationReport | null> | null {
  const [{ scored }, [{ train, combined }], { group }] = [leader.forecast, leader.evaluations, batch.dataset];
  // The errors of broken rows would read as a changed relation.
  if (!combined || train === null || brokenRowsObstacle(batch.incidents)) return null;
  const [trainLoss, testLoss] = [train, combined.estimate].map((value) =>
    outcome.classes ? 1 - value : value,
  );
  return run.detail('test for a changed relation', (args) => compareRelation(args.scored, args), {
    scored: withTestLabels(scored, testLabels),
    trainLoss,
    testLoss,
    shiftDetected: batch.shift.detected,
    testGroups: group
      ? pick(isNumeric(group) ? group.values.test : group.codes.test, scored.test.rows)
      : undefined,
    parts,
    seed: study.seed,
  });
}

export async function explain(
  run: Run,
  forecasts: Forecasts,
  adapted: Adapted | null,
  question: Question,
  windows: WindowShift[],
): Promise<Explained> {
  const { forecaster, batch, study, all, leader, plan, draw } = forecasts;
  const { outcome, metric, by, testLabels } = question;
  const { dataset } = batch;
  const { forecast, training, evidence } = leader;
  const { scored } = forecast;
  const { seed, sample } = study;
  const lead = { question, batch, study, leader, ours: dataset.predictions.length > 0 ? null : adapted };
  const [byTask, labelNext, segments, sliced] = await together(
    forecaster.parts(run, lead),
    adapted &&
      run.detail('rows that would improve the fit', rowsThatImproveFit, {
        ridge: adapted.model.ridge,
        variance: adapted.predictions.variance.test,
        sample,
        testLabels,
        origins: dataset.origins.test,
      }),
    // A rule on repaired values would not match the file, and the fault's own rows are the weak ones.
    evidence.doubts.some(({ kind }) => kind === 'prediction-scale') || brokenRowsObstacle(batch.incidents)
      ? null
      : run.detail('segments', segmentsOf, { inputs: dataset.inputs, study, leader, metric, testLabels }),
    by && run.detail('slices', slicesOf, { column: by, study, all }),
  );
  run.note('slices', sliced?.findings ?? []);
  const relation = await relationOf(run, forecasts, question, [
    ...windows.map(({ label, testRows }) => ({ name: label, test: testRows })),
    ...(segments ?? []).map(({ segment, rows, pickedFrom }) => ({
      name: `the rows where ${segment.rule}`,
      ...rows,
      pickedFrom,
    })),
    ...(sliced?.parts ?? []).map(({ rule, rows }) => ({ name: `the rows where ${rule}`, ...rows })),
  ]);
  const place = forecast.metrics.findIndex((one) => one.metric.id === metric);
  const first = { forecast, metric: forecast.metrics[place], evaluation: leader.evaluations[place] };
  const { estimate, reason = '' } = first.evaluation.forecast;
  run.note('labels', labelFindings(evidence.labels));
  return {
    parts: {
      ...NO_FORECAST.parts,
      evaluations: all.flatMap(({ evaluations }) => evaluations),
      lead: { model: forecast.model.name, metric },
      doubts: estimate === null ? [{ kind: 'no-forecast', reason }, ...evidence.doubts] : evidence.doubts,
      plan,
      comparison: compareModels(all, metric),
      segments: segments?.map(({ segment }) => segment) ?? [],
      segmentMetric: metric,
      slices: sliced?.slices ?? [],
      labelling: labellingOf(dataset, question.entered, { ...first, ...evidence, draw, testLabels }),
      ...withRelation({ ...NO_FORECAST.parts, ...byTask }, relation),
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
