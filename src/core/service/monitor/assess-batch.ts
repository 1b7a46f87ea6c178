// One batch through the stages of an analysis, as far as the monitor needs them. It reads no file of labels.
import { slicesOf } from '../../forecast/parts/slices';
import { segmentsOf } from '../../forecast/segments/in-metric';
import { usersModel } from '../../forecast/scored-model';
import type { Sources } from '../../formats/source';
import type { Assessed, Forecasted } from '../../monitor/record';
import type { MetricId, Options } from '../../options';
import { loadDataset } from '../../table/load';
import type { RunContext } from '../analysis';
import { judge, questionOf } from '../judge';
import type { Forecasts } from '../forecast';
import type { Question } from '../forecaster';
import { Run } from '../run';

async function forecastedOf(
  run: Run,
  { batch, study, all, leader }: Forecasts,
  { outcome, metric, by, testLabels }: Question,
): Promise<Forecasted> {
  const { inputs, predictions } = batch.dataset;
  const { forecast } = leader;
  const models =
    predictions.length > 0 ? predictions.map((one) => usersModel(one, outcome)) : [forecast.model];
  const segments = batch.shift.detected
    ? await run.detail('segments', segmentsOf, { inputs, study, leader, metric, testLabels })
    : null;
  const sliced = by && (await run.detail('slices', slicesOf, { column: by, study, all: [leader] }));
  return {
    outcome,
    models: models.map((model) => {
      const own = all.find((one) => one.forecast.model.name === model.name);
      return { model, rows: own?.forecast.testRows ?? 0, evaluations: own?.evaluations ?? [] };
    }),
    sample: forecast.scored.test,
    slices: sliced?.slices.map((slice, k) => ({ ...slice, rows: sliced.parts[k].rows.test })) ?? [],
    segment: segments?.find(({ segment }) => segment.why === 'rise')?.segment.rule ?? null,
  };
}

export async function assessBatch(
  sources: Sources,
  options: Options,
  context: RunContext,
): Promise<Assessed & { metric: MetricId | null }> {
  const run = new Run(options, context);
  const dataset = await run.timed('reading', () => loadDataset(sources, options, run));
  const asked = await questionOf(run, dataset, sources);
  // Labels that stand in the batch's own file are held back too, until their time.
  const question = asked && { ...asked, testLabels: asked.testLabels.map(() => NaN) };
  const { batch, forecasts, obstacle } = await judge(run, dataset, question, { adapting: false });
  return {
    dataset,
    columns: batch.columns,
    shift: batch.shift,
    findings: run.findings,
    doubts: obstacle
      ? [
          {
            kind: obstacle.status === 'failed' ? 'failed-check' : 'no-forecast',
            reason: obstacle.reason ?? '',
          },
        ]
      : (forecasts?.leader.evidence.doubts ?? []),
    forecasted: forecasts && question && (await forecastedOf(run, forecasts, question)),
    metric: question?.metric ?? null,
  };
}
