// The final fit's out-of-sample predictions for the training rows.
import { tabulate } from '../../numeric/buffers';
import { asColumn } from '../../numeric/matrix';
import { dot } from '../../numeric/summary';
import type { EncodedSample } from '../../encoding/sample';
import type { Executor } from '../../runtime/executor';
import { type FitSettings, heldOutResiduals } from './held-out';
import { leftOutResidual } from './leave-out';
import type { Search } from './search';

/** A row with more leverage than this is an outlier, which says nothing of the rows outside the sample. */
const MOST_TYPICAL_LEVERAGE = 0.5;

/** The sample's held-out residuals under a fit to the sample. */
export async function sampleResiduals(
  { search, executor }: { search: Search; executor: Executor },
  settings: FitSettings,
): Promise<Float64Array> {
  const { problem, chosen } = search;
  if (settings.flattening === 0 && chosen.heldOut.ridge === settings.ridge) return chosen.heldOut.residuals;
  const data = { problem, targets: asColumn(problem.y) };
  return (await heldOutResiduals(data, await chosen.folds(), settings, executor)).data;
}

/**
 * Turns a large file's in-sample predictions into out-of-sample ones, in place: exactly for the sample's rows,
 * and by the same factor on average for the rest.
 */
export async function leaveOut(
  fitted: Float64Array,
  leverages: Float64Array,
  inputs: { search: Search; sample: EncodedSample; executor: Executor },
  settings: FitSettings,
): Promise<void> {
  const { target, problem, searched, chosen } = inputs.search;
  const { y } = target;
  const rows = inputs.sample.rows.train;
  const residuals = tabulate(rows.length, (i) => y[rows[i]] - fitted[rows[i]]);
  const upTo = (most: number, optimism: number): Float64Array =>
    residuals.map(
      (residual, i) => Math.sqrt(optimism) * leftOutResidual(residual, Math.min(most, leverages[i])),
    );
  // A row's leverage says nothing of its unit's other rows, so those are held out of a fit to the sample.
  const byRow = problem.folds.by === 'row' && chosen.blocks.length === 0;
  // Only the searched rows' labels shaped the basis, so its optimism thins out over more rows.
  const optimismOver = (count: number): number => 1 + ((chosen.optimism - 1) * searched.y.length) / count;
  const leftOut = byRow ? upTo(1, optimismOver(rows.length)) : await sampleResiduals(inputs, settings);
  const typical = byRow ? upTo(MOST_TYPICAL_LEVERAGE, optimismOver(y.length)) : leftOut;
  const inflation = Math.sqrt(dot(typical, typical) / dot(residuals, residuals));
  const factor = Number.isFinite(inflation) ? inflation : 1;
  for (let i = 0; i < y.length; i++) fitted[i] = y[i] - factor * (y[i] - fitted[i]);
  rows.forEach((row, i) => (fitted[row] = y[row] - leftOut[i]));
}
