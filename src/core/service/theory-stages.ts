// What can be said of the ridge alone: G⁰, G¹, the learning curve, and a refit to the earlier rows.
import { forecastBeside, type RegressionForecast } from '../forecast/regression/regression-forecast';
import type { ErrorReport } from '../forecast/result';
import type { Study } from '../forecast/scored-model';
import type { ScoredRows } from '../forecast/scored-rows';
import { coefficientsUnder } from '../learners/ridge/fit';
import { inTargetUnits } from '../learners/ridge/target';
import { mse } from '../metrics/squared-error';
import { pick } from '../numeric/buffers';
import { asColumn } from '../numeric/matrix';
import { mean } from '../numeric/summary';
import { perSide } from '../sides';
import type { WholeFit } from '../theory/learning-curve';
import {
  judgeLastBlock,
  lastBlockOf,
  predictLastBlock,
  type Refit,
  type SmallerFit,
  smallerFits,
} from '../theory/refits';
import { ridgeLosses, wholeFitOf } from '../theory/whole-fit';
import type { RidgeMember } from './ridge-stages';
import type { Run } from './run';
import type { Weighted } from './shift-stages';

function refitOf({ search, fit }: RidgeMember): Refit {
  return { problem: search.problem, basis: fit.basis, ...fit.equivalent };
}

export function wholeFitStage(
  run: Run,
  study: Study,
  ridge: RidgeMember,
  ours: RegressionForecast,
): Promise<WholeFit | null> {
  const { noiseSd } = run.options;
  return run.stage('generalization error', [ours, ridge.fit, noiseSd], () => {
    const scores = perSide((side) => asColumn(ridge.predictions[side]));
    const forecast = forecastBeside(ours, study, { ...ours.model, scores }, [mse]);
    return wholeFitOf(ridge, forecast, study.sample.counts.train, noiseSd);
  });
}

export function smallerFitStage(run: Run, { sample }: Study, member: RidgeMember): Promise<SmallerFit[]> {
  const { path, ridge, priorMean } = member.fit;
  return run.stage('learning curve', [member.fit], () =>
    run.executor.run(smallerFits, {
      ...refitOf(member),
      fitted: coefficientsUnder(path, ridge, priorMean),
      losses: ridgeLosses(member, sample.rows.train),
    }),
  );
}

/** Given our ridge, it is fitted again without the last block, and our model is taken to lose as much as it does. */
export function lastBlockStage(
  run: Run,
  { dataset }: Weighted,
  scored: ScoredRows,
  ridge: RidgeMember | null,
): Promise<ErrorReport['lastBlock']> {
  return run.stage('last block', [scored], async () => {
    const { rows, y, loss } = scored.train;
    const blocks = dataset.time && lastBlockOf(pick(dataset.time.values.train, rows));
    if (!blocks) return null;
    if (!ridge) return judgeLastBlock(pick(loss, blocks.last), mean(loss));
    const refitted = await run.executor.run(predictLastBlock, { ...refitOf(ridge), ...blocks });
    const scale =
      mean(loss) / mean(y.map((label, i) => (label - ridge.predictions.train[rows[i]]) ** 2)) || 1;
    const losses = refitted.map(
      (value, i) =>
        scale * (y[blocks.last[i]] - inTargetUnits(value, ridge.search.target.scale, ridge.smearing)) ** 2,
    );
    return judgeLastBlock(losses, mean(loss));
  });
}
