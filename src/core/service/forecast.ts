// Each model's forecast for a batch, corrected by whatever labels it has.
import { doubtsAboutData, leakDoubt, wildCells, wildPredictions } from '../forecast/doubts';
import { type Evaluated, evaluated, labelsFor } from '../forecast/evaluate';
import { type ModelForecast, rowMetricOf } from '../forecast/forecast';
import { type Draw, drawRows } from '../forecast/labels/label-draw';
import { departureOf } from '../forecast/range/departure';
import { planOf } from '../forecast/range/plan';
import type { Plan } from '../forecast/result';
import type { Candidate, Study } from '../forecast/scored-model';
import { backtest } from '../reference/backtest';
import { trainingColumn } from '../reference/training-rows';
import type { Adapted } from './adapt';
import type { Batch } from './assess';
import { ownCandidates, studyOf } from './candidates';
import { classification } from './classification';
import type { Reference } from './fit';
import type { Forecaster, Question } from './forecaster';
import { regression } from './regression';
import { type Run, together } from './run';

export interface Forecasts {
  forecaster: Forecaster;
  /** With the weights that a change of priors implies, if there is one. */
  batch: Batch;
  study: Study;
  /** The user's models, then ours, then the baseline. */
  all: Evaluated[];
  /** The last of the user's models, or else ours. */
  leader: Evaluated;
  plan: Plan;
  draw: Draw;
}

/** Without `ours`, the user's models alone are forecast. Only the leading model's failure is the whole stage's. */
export async function forecast(
  run: Run,
  reference: Reference,
  assessed: Batch,
  ours: Adapted | null,
  { outcome, metric, asked, testLabels }: Question,
): Promise<Forecasts> {
  const forecaster: Forecaster = outcome.classes ? classification(outcome.classes) : regression;
  const [{ study: given, theirs }, own] = await together(
    studyOf(run, reference, assessed),
    ours && ownCandidates(run, reference, assessed, ours, asked),
  );
  const candidates = [...theirs, ...(own ?? [])];
  const place = Math.max(0, theirs.length - 1);
  const attempt = (candidate: Candidate, k: number): Promise<ModelForecast | null> => {
    const work = forecaster.forecast(run, given, candidate, asked);
    return k === place ? work : run.orElse(`forecast for ${candidate.model.name}`, work, () => null);
  };
  const forecasts = await together(...candidates.map(attempt));
  const leading = forecasts[place] as ModelForecast;

  const batch = await forecaster.reweigh(run, assessed, given, leading);
  const study = { ...given, weights: batch.weights.values };
  const { dataset, shift, weightsReport } = batch;
  const by = dataset.group && (study.folds.by === 'group' || !dataset.time) ? 'group' : 'time';
  const column = dataset[by];
  const draw = drawRows(leading.scored.test, study.seed);
  const aboutData = doubtsAboutData(shift, weightsReport, study.sample.counts);
  const judged = async (
    one: ModelForecast,
    { doubts: own, sound }: Candidate,
  ): Promise<Evaluated & { plan: Plan }> => {
    const { model, scored } = one;
    const rowMetric = rowMetricOf(one, metric);
    // For a user's model its arguments are the reference's alone, so it too is worked out once for all batches.
    const blocks =
      column &&
      (await run.detail(`backtest of ${model.name}`, backtest, {
        rows: scored.train.rows,
        x: study.inputs.train,
        scores: scored.train.scores,
        loss: rowMetric.rowLoss.loss,
        by,
        column: trainingColumn(column),
        seed: study.seed,
      }));
    const tested = column && blocks?.length ? ({ by, column: column.name, blocks } as const) : null;
    const doubts = [
      ...leakDoubt(reference.leaks),
      ...own,
      ...aboutData,
      ...wildCells(scored, batch.columns, one.testRows),
      // What a fault has moved is priced already.
      ...wildPredictions(scored, (sound?.scores ?? model.scores.test).data),
    ];
    const departure = departureOf(
      dataset,
      { shift, weights: assessed.weightsReport },
      one.priorRatios !== null,
    );
    const { plan, drift } = planOf(departure, rowMetric, tested, doubts);
    return {
      ...evaluated(study, one, { labels: labelsFor(study, one, testLabels, draw), drift, doubts }),
      plan,
    };
  };
  const all = await run.timed('evaluations', () =>
    together(...forecasts.flatMap((one, k) => (one ? [judged(one, candidates[k])] : []))),
  );
  const [leader] = all.filter((one) => one.forecast === leading);
  return { forecaster, batch, study, all, leader, plan: leader.plan, draw };
}
