// One batch against its reference: `fit`, `assess`, `adapt` and `forecast` in order.
import { columnToSliceBy } from '../forecast/parts/slices';
import { targetSizeFinding } from '../forecast/regression/target-size';
import type { Sources } from '../formats/source';
import { retrainingGain } from '../learners/model/model';
import type { Retraining } from '../learners/ridge/result';
import { leadingMetric } from '../metrics/choose';
import { trainingRows } from '../reference/training-rows';
import { metricOfCondition } from '../report/fail-on';
import type { PartialReport } from '../report/report';
import { summarizeShift } from '../shift/overall';
import type { Status } from '../status';
import type { Dataset } from '../table/dataset';
import { loadTestLabels } from '../table/labels/test-labels';
import { adapt, type Adapted } from './adapt';
import { assess, asWritten, type Batch, compare } from './assess';
import { fit } from './fit';
import { forecast, type Forecasts } from './forecast';
import type { Question } from './forecaster';
import { priceIncidents } from './price';
import { Run, together } from './run';

const FEWEST_ROWS_TO_FIT = 3;

/** Null with no target to forecast. The test labels are read apart from the dataset, so a new one refits nothing. */
export async function questionOf(run: Run, dataset: Dataset, sources: Sources): Promise<Question | null> {
  const { options, executor, cache } = run;
  const { outcome, predictions } = dataset;
  const { labels, entered, findings } = await cache.get(
    'test labels',
    [dataset, sources.testLabels?.version, options.enteredLabels],
    () => loadTestLabels(dataset, sources.testLabels, options, { executor, cache }),
  );
  run.note('test labels', findings);
  if (!outcome) return null;
  const by = options.by === undefined ? undefined : columnToSliceBy(dataset, options.by);
  const metric = leadingMetric(options, outcome, predictions.at(-1));
  const asked = [metric, ...options.failOn.flatMap((condition) => metricOfCondition(condition) ?? [])];
  return { outcome, metric, asked, by, testLabels: labels, entered };
}

export interface Judged {
  batch: Batch;
  ours: Adapted | null;
  forecasts: Forecasts | null;
  /** Null where the weights are equal, or `adapting` is false. */
  retraining?: Retraining | null;
  /** Why a question has no forecast. */
  obstacle: Status | null;
}

/** One batch against its reference. With `adapting` false, our model is fitted only where the user has none. */
export async function judge(
  run: Run,
  dataset: Dataset,
  question: Question | null,
  {
    adapting = true,
    publish,
  }: { adapting?: boolean; publish?: (parts: Partial<PartialReport>) => Promise<void> },
): Promise<Judged> {
  run.progress('Comparing the columns', 0.25);
  const compared = await compare(run, dataset, async (columns) => {
    await publish?.({ columns, shift: summarizeShift(dataset, columns, null, null) });
    run.progress('Weighting the training rows', 0.35);
  });
  const design = { inputs: compared.relevance.modelled, folds: compared.folds };
  const fitting =
    question && dataset.files.train.rows >= FEWEST_ROWS_TO_FIT
      ? fit(run, trainingRows(dataset, question.outcome, design, run.options.seed), question.asked)
      : null;
  const [batch, reference] = await together(
    assess(run, compared).then(async (found) => {
      await publish?.({ shift: asWritten(found).shift, weights: found.weightsReport });
      return found;
    }),
    fitting && run.orElse('reference', fitting, () => null),
  );
  const stop = (ours: Adapted | null, status: Status['status'], reason?: string): Judged => ({
    batch: asWritten(batch),
    ours,
    forecasts: null,
    obstacle: question && { status, reason },
  });
  if (!fitting)
    return stop(null, 'unavailable', `Error estimates need at least ${FEWEST_ROWS_TO_FIT} training rows.`);
  if (!question || !reference) return stop(null, 'failed', run.failureOf('reference'));

  run.progress('Choosing the model', 0.55);
  const leads = dataset.predictions.length === 0;
  const ours = adapting || leads ? await run.orElse('model', adapt(run, reference, batch), () => null) : null;
  if (leads && !ours) return stop(null, 'failed', run.failureOf('model'));
  await publish?.({ model: ours?.report ?? null });

  run.progress('Forecasting the error', 0.8);
  const unsized = targetSizeFinding(question.outcome);
  run.note('target size', unsized ? [unsized] : []);
  if (unsized) return stop(ours, 'unavailable', unsized.message);
  // Started first, since the forecast leaves the other threads little to do.
  const refitting =
    adapting && ours
      ? run.detail('retraining', retrainingGain, {
          member: ours.model.trees ?? ours.model.ridge,
          weights: batch.weights.values.train,
        })
      : null;
  const pending = forecast(run, reference, batch, ours, question).then((found) =>
    priceIncidents(run, { reference, forecasts: found, ours, question }),
  );
  const [forecasts, retraining] = await together(
    run.orElse('forecast', pending, () => null),
    refitting,
  );
  if (!forecasts) return { ...stop(ours, 'failed', run.failureOf('forecast')), retraining };
  return { batch: asWritten(forecasts.batch), ours, forecasts, retraining, obstacle: null };
}
