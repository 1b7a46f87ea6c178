// Fits our model and evaluates every model. Where ours fails, the user's is still evaluated.
import { baselineOf } from '../forecast/regression/error-report';
import { targetSizeFinding } from '../forecast/regression/target-size';
import { withPriorRatios } from '../learners/saved/apply';
import type { PartialReport, Report } from '../report/report';
import type { Status } from '../status';
import type { Analysis } from './analysis';
import { leakStage } from './check-stages';
import type { EvaluationInputs } from './evaluation-inputs';
import { modelReport, modelStages, savedModelOf } from './model-stages';
import { NO_OUTCOME, type OutcomeResults, outcomeStages, withheldOutcome } from './outcome-stages';
import { openIntervals } from './row-results';
import { type Run, together } from './run';
import type { Shift } from './shift-stages';

/** What is to be forecast. */
export type Question = Pick<EvaluationInputs, 'outcome' | 'metric' | 'asked' | 'testLabels'>;

interface Modelled extends OutcomeResults {
  parts: OutcomeResults['parts'] & Pick<Report, 'model' | 'retraining'>;
  saved: Analysis['model'];
}

const FEWEST_ROWS_TO_FIT = 3;

const withoutModel = (results: OutcomeResults): Modelled => ({
  ...results,
  parts: { ...results.parts, model: null, retraining: null },
  saved: null,
});

export const NO_MODEL = withoutModel(NO_OUTCOME);

export async function modelAndEvaluate(
  run: Run,
  inputs: Omit<EvaluationInputs, 'shift' | 'own' | 'leaks'> & { shift: Promise<Shift> },
  publish: (parts: Partial<PartialReport>) => Promise<void>,
): Promise<Modelled> {
  const { weighted, columns, outcome } = inputs;
  const leads = weighted.dataset.predictions.length === 0;
  const withheld = (status: Status['status'], reason: string): OutcomeResults =>
    withheldOutcome({ status, reason }, inputs);
  if (weighted.sample.counts.train < FEWEST_ROWS_TO_FIT)
    return withoutModel(
      withheld('unavailable', `Error estimates need at least ${FEWEST_ROWS_TO_FIT} training rows.`),
    );
  const [fitted, leaks, shift] = await together(
    run.orElse('The model', modelStages(run, weighted, outcome), (reason) => reason),
    run.orElse('The leak check', leakStage(run, weighted, outcome), () => null),
    inputs.shift,
  );
  if (typeof fitted === 'string' && leads) return withoutModel(withheld('failed', fitted));

  const own = typeof fitted === 'string' ? null : fitted;
  const model = own && leads ? modelReport(run, weighted, own, columns) : null;
  await publish({ model });
  run.progress('Forecasting the error', 0.8);
  const unsized = targetSizeFinding(outcome);
  run.note('target size', unsized ? [unsized] : []);
  const results = unsized
    ? withheld('unavailable', unsized.message)
    : await run.orElse('The forecast', outcomeStages(run, { ...inputs, shift, own, leaks }), (reason) =>
        withheld('failed', reason),
      );
  const parts = {
    ...results.parts,
    model: model && { ...model, baseline: baselineOf(results.parts.evaluations) },
    retraining: own?.retraining ?? null,
  };
  // Our predictions do not need the forecast, though their intervals do.
  const value = results.errorsIn === null && leads && !outcome.classes ? own?.scores.test.data : undefined;
  const predictions = value ? { value, intervals: () => openIntervals(value) } : results.results.predictions;
  const saved = own && leads ? savedModelOf(weighted, own, outcome.name) : null;
  const { priors } = results;
  return {
    ...results,
    parts,
    results: { ...results.results, predictions },
    saved: saved && priors ? withPriorRatios(saved, [...priors.ratios]) : saved,
  };
}
