// Two tables to one report. Each part of the report is published when ready.
import { evaluatePart } from '../forecast/parts/evaluate-part';
import type { Evaluation } from '../forecast/result';
import { baselineOf } from '../forecast/regression/error-report';
import { openIntervals } from '../forecast/regression/row-intervals';
import { timelineOf } from '../forecast/timeline';
import type { Sources } from '../formats/source';
import { FOLDS } from '../learners/ridge/problem';
import { withPriorRatios } from '../learners/saved/apply';
import { savedModelOf } from '../learners/saved/save';
import { withLabelsShared } from '../monitor/timeline';
import type { Options } from '../options';
import type { PartialReport } from '../report/report';
import { shiftInWindows } from '../shift/windows/timeline';
import type { Dataset } from '../table/dataset';
import { modelFolds } from '../table/folds/folds';
import { loadDataset } from '../table/load';
import type { Analysis, RunContext } from './analysis';
import { explain, NO_FORECAST, withheld } from './explain';
import { judge, questionOf } from './judge';
import { FindingPlacer } from './place-findings';
import { deservesPreview, previewReport } from './preview';
import { dataReport, finishReport } from './publish';
import { Run } from './run';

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

  const {
    batch,
    ours,
    forecasts,
    retraining = null,
    obstacle,
  } = await judge(run, dataset, question, { publish });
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
      run.timed('windows', () => {
        const plain = timelineOf(time.name, windows, evaluateWindow);
        const own = windows.map(({ testRows }) => testRows);
        return forecasts && question
          ? withLabelsShared(plain, own, { ...question, ...forecasts, seed: options.seed })
          : plain;
      }),
      () => null,
    ));
  const findings = await placer.place(run.findings);
  run.progress('Done', 1);
  const { columns, shift, weightsReport: weights, leastSupported, heaviest, supported } = batch;
  const model = ours?.report ? { ...ours.report, retraining, baseline: baselineOf(parts.evaluations) } : null;
  const saved = ours?.report && savedModelOf(ours.model, dataset, batch.sample.features, options.threshold);
  const ratios = leader?.forecast.priorRatios;
  // Our predictions do not need the forecast, though their intervals do.
  const value = saved && !saved.classes ? ours.predictions.scores.test.data : null;
  const report = { ...known, columns, shift, weights, ...parts, model, retraining };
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
