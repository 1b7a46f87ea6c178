// An analysis is `fit`, `assess`, `adapt` and `forecast` in order. Each part of the report is published when ready.
import { evaluatePart } from '../forecast/parts/evaluate-part';
import type { Evaluation } from '../forecast/result';
import { columnToSliceBy } from '../forecast/parts/slices';
import { baselineOf } from '../forecast/regression/error-report';
import { openIntervals } from '../forecast/regression/row-intervals';
import { targetSizeFinding } from '../forecast/regression/target-size';
import { timelineOf } from '../forecast/timeline';
import type { Sources } from '../formats/source';
import { FOLDS } from '../learners/ridge/problem';
import { withPriorRatios } from '../learners/saved/apply';
import { savedModelOf } from '../learners/saved/save';
import { leadingMetric } from '../metrics/choose';
import type { Options } from '../options';
import { trainingRows } from '../reference/training-rows';
import { metricOfCondition } from '../report/fail-on';
import type { PartialReport } from '../report/report';
import { summarizeShift } from '../shift/overall';
import { shiftInWindows } from '../shift/windows/timeline';
import type { Status } from '../status';
import type { Dataset } from '../table/dataset';
import { modelFolds } from '../table/folds/folds';
import { loadTestLabels } from '../table/labels/test-labels';
import { loadDataset } from '../table/load';
import { adapt, type Adapted } from './adapt';
import type { Analysis, RunContext } from './analysis';
import { assess, asWritten, type Batch, compare } from './assess';
import { explain, NO_FORECAST, withheld } from './explain';
import { fit } from './fit';
import { forecast, type Forecasts } from './forecast';
import type { Question } from './forecaster';
import { FindingPlacer } from './place-findings';
import { deservesPreview, previewReport } from './preview';
import { priceIncidents } from './price';
import { dataReport, finishReport } from './publish';
import { Run, together } from './run';

const FEWEST_ROWS_TO_FIT = 3;

async function read(run: Run, sources: Sources, context: RunContext): Promise<Dataset> {
  const { options, executor, cache } = run;
  run.progress('Reading the files', 0);
  if (context.onUpdate && deservesPreview(sources)) {
    // Files that were previewed before are in the cache, and their last report is better than a preview.
    await cache.get('preview', [sources.train.version, sources.test?.version], async () => {
      const preview = await run.timed('preview', () => previewReport(sources, options));
      if (preview) context.onUpdate?.(preview);
    });
  }
  const onProgress = (fraction: number): void =>
    context.onProgress?.({ label: 'Reading the files', fraction: 0.25 * fraction });
  return run.timed('reading', () => loadDataset(sources, options, { executor, cache, onProgress }));
}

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
  const pending = forecast(run, reference, batch, ours, question).then((found) =>
    priceIncidents(run, { reference, forecasts: found, ours, question }),
  );
  const forecasts = await run.orElse('forecast', pending, () => null);
  if (!forecasts) return stop(ours, 'failed', run.failureOf('forecast'));
  return { batch: asWritten(forecasts.batch), ours, forecasts, obstacle: null };
}

/** Rejects with `InputError` where the files or options cannot be analysed, and with `Cancelled`. */
export async function runAnalysis(
  sources: Sources,
  options: Options,
  context: RunContext = {},
): Promise<Analysis> {
  const run = new Run(options, context);
  const dataset = await read(run, sources, context);
  const question = await questionOf(run, dataset, sources);
  const placer = await run.cache.get('findings', dataset, () => new FindingPlacer(dataset));
  const known = { task: question?.outcome.task ?? null, data: dataReport(dataset, options) };
  const published: Partial<PartialReport> = question
    ? {}
    : { ...NO_FORECAST.parts, model: null, retraining: null };
  const publish = async (parts: Partial<PartialReport>): Promise<void> => {
    Object.assign(published, parts);
    if (!context.onUpdate) return;
    const findings = await placer.place(run.findings);
    context.onUpdate(finishReport({ ...known, columns: [], ...published, findings }, options));
  };

  const { batch, ours, forecasts, obstacle } = await judge(run, dataset, question, { publish });
  const leader = forecasts?.leader;
  const { time } = dataset;
  const windows =
    time &&
    (await run.orElse(
      'shift over time',
      run.timed('timeline', () => shiftInWindows(dataset, time, options.seed)),
      () => null,
    ));
  const { parts, rows, results } =
    forecasts && question
      ? await run.orElse('forecast', explain(run, forecasts, ours, question, windows ?? []), (reason) =>
          withheld({ status: 'failed', reason }, dataset),
        )
      : obstacle
        ? withheld(obstacle, dataset)
        : NO_FORECAST;
  const evaluateWindow = (test: Uint32Array): Evaluation[] =>
    forecasts
      ? evaluatePart(forecasts.study, forecasts.leader, {
          train: batch.sample.rows.train,
          test: test.toSorted(),
        })
      : [];
  const timeline =
    time &&
    windows &&
    (await run.orElse(
      'shift over time',
      run.timed('windows', () => timelineOf(time.name, windows, evaluateWindow)),
      () => null,
    ));
  const findings = await placer.place(run.findings);
  run.progress('Done', 1);
  const { columns, shift, weightsReport: weights, leastSupported, heaviest, supported } = batch;
  const model = ours?.report ? { ...ours.report, baseline: baselineOf(parts.evaluations) } : null;
  const saved = ours?.report && savedModelOf(ours.model, dataset, batch.sample.features, options.threshold);
  const ratios = leader?.forecast.priorRatios;
  // Our predictions do not need the forecast, though their intervals do.
  const value = saved && !saved.classes ? ours.predictions.scores.test.data : null;
  const report = { ...known, columns, shift, weights, ...parts, model, retraining: ours?.retraining ?? null };
  return {
    report: finishReport(
      { ...report, timeline, rows: { leastSupported, heaviest, ...rows }, findings },
      options,
    ),
    dataset,
    rows: {
      trainWeights: batch.weights.values.train,
      folds: () => modelFolds(batch.folds, options.seed, FOLDS),
      supported,
      testLabels: question?.testLabels ?? null,
      ...results,
      predictions: results.predictions ?? (value && { value, intervals: () => openIntervals(value) }),
    },
    model: saved && ratios ? withPriorRatios(saved, [...ratios]) : (saved ?? null),
  };
}
