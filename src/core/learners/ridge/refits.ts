// The ridge held out again, in ways that the model is not: with the weights, and one random row at a time.
import { independentRows } from '../../table/folds/folds';
import { indicesBetween } from '../../numeric/buffers';
import type { Matrix } from '../../numeric/matrix';
import type { Executor } from '../../runtime/executor';
import type { PairedLosses } from '../retraining';
import { type FitSettings, heldOutResiduals } from './held-out';
import type { Search } from './search';

/** The fits at γ = 0 and γ = 1, each at the λ of the `auto` criterion. The search has their losses already. */
export function reweightedRidgeLosses({ paths, searched }: Search): PairedLosses {
  const [plain, reweighted] = [paths[0].losses, paths[paths.length - 1].losses];
  return { plain, reweighted, weights: searched.importance, unitOf: searched.folds.unitOf };
}

/** The sample's predictions of `targets` by plain leave-one-out, whatever the folds. */
export async function leaveOneRowOut(
  { problem, chosen }: Search,
  targets: Matrix,
  settings: FitSettings,
  executor: Executor,
): Promise<Matrix> {
  const data = { problem: { ...problem, folds: independentRows(targets.rows) }, targets };
  const whole = { basis: chosen.basis, rows: indicesBetween(0, targets.rows) };
  const residuals = await heldOutResiduals(data, [whole], settings, executor);
  return { ...residuals, data: residuals.data.map((residual, at) => targets.data[at] - residual) };
}
