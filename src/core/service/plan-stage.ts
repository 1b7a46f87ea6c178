// What to plan for: how new the test rows are, and what such newness cost within the training rows.
import { backtest } from '../forecast/range/backtest';
import type { MetricForecast, ModelForecast, RowLoss } from '../forecast/forecast';
import { noveltyOf } from '../forecast/range/novelty';
import { type Allowance, allowanceFor } from '../forecast/range/plan';
import type { Plan } from '../forecast/result';
import type { EvaluationInputs } from './evaluation-inputs';
import type { Run } from './run';

export async function planStage(
  run: Run,
  { weighted, shift, outcome }: EvaluationInputs,
  { scored }: ModelForecast,
  rowMetric: MetricForecast & { rowLoss: RowLoss },
  priorShift: boolean,
): Promise<{ plan: Plan; allowance: Allowance }> {
  const { dataset, folds } = weighted;
  const by = dataset.group && (folds.by === 'group' || !dataset.time) ? 'group' : 'time';
  const column = dataset[by];
  const work = run.stage(
    'backtest',
    [scored, rowMetric.metric],
    () => column && backtest(scored, rowMetric, { by, column, seed: run.options.seed }, run.executor),
  );
  const tested = await run.orElse('The backtest', work, () => null);
  const novelty = noveltyOf(dataset, shift, priorShift);
  const { basis, ...allowance } = allowanceFor(outcome.task, novelty, tested?.misses ?? []);
  return { plan: { basis, reasons: novelty.reasons, backtest: tested?.report ?? null }, allowance };
}
