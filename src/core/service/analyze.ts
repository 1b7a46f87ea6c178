// The stages in order. Each part of the report is published as soon as it is ready.
import type { Dataset } from '../table/dataset';
import { loadDataset } from '../table/load';
import { loadTestLabels } from '../table/labels/test-labels';
import { timelineOf } from '../forecast/timeline';
import type { Sources } from '../formats/source';
import { leadingMetric } from '../metrics/choose';
import type { Options } from '../options';
import { metricOfCondition } from '../report/fail-on';
import type { PartialReport } from '../report/report';
import { summarizeShift } from '../shift/overall';
import type { Analysis, RunContext } from './analysis';
import { modelAndEvaluate, NO_MODEL, type Question } from './model-and-evaluate';
import { FindingPlacer } from './place-findings';
import { deservesPreview, previewReport } from './preview';
import { dataReport, finishReport } from './publish';
import { Run, together } from './run';
import { columnStage, shiftStages, weightStage } from './shift-stages';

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
async function questionOf(run: Run, dataset: Dataset, sources: Sources): Promise<Question | null> {
  const { options, executor, cache } = run;
  const { outcome, predictions } = dataset;
  const { labels, findings } = await run.stage(
    'test labels',
    [dataset, sources.testLabels?.version, JSON.stringify(options.enteredLabels)],
    () => loadTestLabels(dataset, sources.testLabels, options, { executor, cache }),
  );
  run.note('test labels', findings);
  if (!outcome) return null;
  const metric = leadingMetric(options.metric, outcome, predictions.at(-1));
  const asked = [metric, ...options.failOn.flatMap((condition) => metricOfCondition(condition) ?? [])];
  return { outcome, metric, asked, testLabels: labels };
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
  const placer = await run.cache.get('findings', [dataset], () => new FindingPlacer(dataset));
  const known = { task: question?.outcome.task ?? null, data: dataReport(dataset, options) };
  const published: Partial<PartialReport> = question ? {} : { ...NO_MODEL.parts };
  const publish = async (parts: Partial<PartialReport>): Promise<void> => {
    Object.assign(published, parts);
    if (!context.onUpdate) return;
    const findings = await placer.place(run.findings);
    context.onUpdate(finishReport({ ...known, columns: [], ...published, findings }, options));
  };

  run.progress('Comparing the columns', 0.25);
  const [columns, weighted] = await together(
    columnStage(run, dataset).then(async (found) => {
      await publish({ columns: found, shift: summarizeShift(dataset, found, null, null) });
      run.progress('Weighting the training rows', 0.35);
      return found;
    }),
    weightStage(run, dataset),
  );

  run.progress(question ? 'Choosing the model' : 'Checking the rows', 0.45);
  const pendingShift = shiftStages(run, weighted, columns).then(async (found) => {
    await publish({ shift: found.shift, weights: found.weights });
    return found;
  });
  const [estimated, { saved, parts, rows, results, errorsIn, priors }] = await together(
    pendingShift,
    question
      ? modelAndEvaluate(run, { ...question, weighted, columns, shift: pendingShift }, publish)
      : NO_MODEL,
  );

  const { shift, weights, leastSupported, heaviest, supported } = priors?.shift ?? estimated;
  const windows = run.timed('timeline', () => timelineOf(dataset, options.seed, errorsIn));
  const timeline = await run.orElse('The shift over time', windows, () => null);
  const findings = await placer.place(run.findings);
  run.progress('Done', 1);
  const trainWeights = priors?.trainWeights ?? weighted.weights.values.train;
  return {
    report: finishReport(
      {
        ...known,
        columns,
        shift,
        weights,
        ...parts,
        timeline,
        rows: { leastSupported, heaviest, ...rows },
        findings,
      },
      options,
    ),
    dataset,
    rows: { trainWeights, supported, testLabels: question?.testLabels ?? null, ...results },
    model: saved,
  };
}
