// Every part of the report that needs a target, once the models are fitted.
import type { Classes } from '../table/outcome';
import { withheldBound } from '../forecast/bounds';
import { withheldError } from '../forecast/regression/error-report';
import { evaluateWindow } from '../forecast/evaluate';
import { orderOfAllRows } from '../forecast/labels/label-draw';
import { largestErrors } from '../forecast/largest-errors';
import type { ErrorReport, RowsReport } from '../forecast/result';
import type { Study } from '../forecast/scored-model';
import { mean } from '../numeric/summary';
import type { Report } from '../report/report';
import type { Status } from '../status';
import type { RowResults } from './analysis';
import { type CheckedModel, predictionStages, relationStage } from './check-stages';
import { classForecasts, classReport, reweighted } from './class-stages';
import { errorStages, twoValuedErrorStages } from './error-stages';
import { type EvaluationInputs, studyOf } from './evaluation-inputs';
import { type Evaluations, evaluationStages } from './evaluation-stages';
import { regressionForecasts } from './regression-stages';
import { classResults, regressionResults } from './row-results';
import { activeLearningStage } from './active-learning-stage';
import { type Run, together } from './run';
import { segmentStage } from './segment-stage';
import { smallerFitStage } from './theory-stages';
import type { Shift } from './shift-stages';

type TaskParts = Pick<Report, 'error' | 'bound' | 'learningCurve' | 'classes'>;

export interface OutcomeResults {
  parts: Evaluations['parts'] & TaskParts & Pick<Report, 'relation' | 'segments'>;
  rows: Pick<RowsReport, 'largestErrors' | 'labelNext'>;
  results: Pick<RowResults, 'predictions' | 'classes' | 'labelOrder'>;
  errorsIn: ((testRows: Uint32Array) => ReturnType<typeof evaluateWindow>) | null;
  /** Under a change of class priors: their ratios, and the weights that then stand for the estimated ones. */
  priors?: { ratios: Float64Array; shift: Shift; trainWeights: Float64Array };
}

export const NO_OUTCOME: OutcomeResults = {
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
  errorsIn: null,
};

export function withheldOutcome(
  status: Status,
  { weighted: { dataset } }: Pick<EvaluationInputs, 'weighted'>,
): OutcomeResults {
  const doubts: Report['doubts'] = [
    { kind: status.status === 'failed' ? 'failed-check' : 'no-forecast', reason: status.reason ?? '' },
  ];
  const whose: ErrorReport['model'] = dataset.predictions.length > 0 ? 'prediction' : 'ours';
  const bound = { ...withheldBound(status), g0: null, g1: null, g1Upper: null, mseUpper: null };
  const errors = dataset.target?.type === 'number' && { error: withheldError(status, whose), bound };
  return { ...NO_OUTCOME, parts: { ...NO_OUTCOME.parts, doubts, ...errors } };
}

/** What differs by task. `inputs` may have other weights than those given. */
interface ByTask extends Pick<OutcomeResults, 'priors'> {
  inputs: EvaluationInputs;
  evaluated: Evaluations;
  parts: Promise<TaskParts>;
  results: Pick<RowResults, 'predictions' | 'classes'>;
}

async function regressionStages(
  run: Run,
  study: Study,
  inputs: EvaluationInputs,
  theirs: CheckedModel[],
): Promise<ByTask> {
  const ridge = theirs.length === 0 ? inputs.own?.ridge : undefined;
  const [{ forecasts, ours }] = await together(
    regressionForecasts(run, study, inputs, theirs),
    // Started now, while a thread is idle. `errorStages` takes its result from the cache, or reports its failure.
    ridge && smallerFitStage(run, study, ridge).catch(() => null),
  );
  const evaluated = await evaluationStages(run, study, inputs, { forecasts, theirs, priorShift: false });
  const { leader } = evaluated;
  const errors = errorStages(run, study, inputs, leader, leader.forecast === ours ? ours : null);
  return {
    inputs,
    evaluated,
    parts: errors.then((parts) => ({ ...parts, classes: null })),
    results: regressionResults(inputs.weighted, leader, study.seed),
  };
}

async function classStages(
  run: Run,
  given: Study,
  estimated: EvaluationInputs,
  theirs: CheckedModel[],
  classes: Classes,
): Promise<ByTask> {
  const found = await classForecasts(run, given, estimated, theirs);
  const { forecasts, belief } = found;
  const weights = run.options.weights === 'auto' ? found.weights : null;
  const inputs = weights ? await reweighted(run, estimated, weights) : estimated;
  const study = { ...given, weights: inputs.weighted.weights.values };
  const evaluated = await evaluationStages(run, study, inputs, {
    forecasts,
    theirs,
    priorShift: belief.ratios !== null,
  });
  const { leader } = evaluated;
  const parts = together(
    classReport(run, inputs, classes, found, leader),
    twoValuedErrorStages(run, inputs, leader),
  );
  return {
    inputs,
    evaluated,
    parts: parts.then(([report, errors]) => ({ ...errors, classes: report })),
    results: classResults(inputs.weighted, leader.forecast.model, classes, belief),
    ...(belief.ratios && {
      priors: { ratios: belief.ratios, shift: inputs.shift, trainWeights: study.weights.train },
    }),
  };
}

export async function outcomeStages(run: Run, given: EvaluationInputs): Promise<OutcomeResults> {
  const { weighted, outcome, own, testLabels } = given;
  const study = studyOf(weighted, outcome.labels.train, run.options.seed);
  const theirs = await predictionStages(run, study, given);
  const [{ inputs, evaluated, parts, results, priors }, labelNext] = await together(
    outcome.classes
      ? classStages(run, study, given, theirs, outcome.classes)
      : regressionStages(run, study, given, theirs),
    own
      ? run.orElse(
          'The rows that would improve the fit',
          activeLearningStage(run, weighted, testLabels, own.ridge),
          () => [],
        )
      : [],
  );
  const { leader, rowMetric, draw } = evaluated;
  const { forecast, training, judgement } = leader;
  const combined = leader.evaluations[0].combined?.estimate;
  const losses = combined !== undefined && {
    trainLoss: mean(training.losses),
    testLoss: outcome.classes ? 1 - combined : combined,
  };
  const [byTask, segments, relation] = await together(
    parts,
    judgement.doubts.some(({ kind }) => kind === 'prediction-scale')
      ? []
      : run.orElse('The segments', segmentStage(run, inputs, forecast, rowMetric), () => []),
    losses
      ? run.orElse(
          'The test for a changed relation',
          relationStage(run, inputs, forecast, losses),
          () => null,
        )
      : null,
  );
  return {
    parts: { ...evaluated.parts, ...byTask, segments, relation },
    rows: { largestErrors: largestErrors(training, weighted.dataset.origins.train, outcome), labelNext },
    results: {
      ...results,
      labelOrder: () => orderOfAllRows(draw, forecast.scored.test, study.sample.counts.test, study.seed),
    },
    errorsIn: (testRows) => evaluateWindow(forecast, judgement, testRows),
    priors,
  };
}
