// For rows in time order: the error on the latest of them, beside the usual one.
import type { ScoredSide } from '../forecast/scored-rows';
import type { RidgeMember } from '../learners/model/ridge-member';
import { inTargetUnits } from '../learners/ridge/target';
import { pick } from '../numeric/buffers';
import { ascendingOrder, mean, variance } from '../numeric/summary';
import type { Executor } from '../runtime/executor';
import { predictLastBlock, refitOf } from './refits';

/**
 * Of the latest fifth of the rows that have a time; null where that is too few to judge. Given our ridge, it is
 * fitted again without them, and our model is taken to lose as much as it does.
 */
export async function lastBlockOf(
  { time, train: { y, loss }, ridge }: { time: Float64Array; train: ScoredSide; ridge: RidgeMember | null },
  executor: Executor,
): Promise<{ mse: number; ratio: number; worse: boolean } | null> {
  const order = ascendingOrder(time.map((value) => (Number.isNaN(value) ? -Infinity : value)));
  const size = Math.floor(order.length / 5);
  if (size < 10 || !(time[order[order.length - size - 1]] < time[order[order.length - 1]])) return null;
  const [earlier, last, usual] = [order.subarray(0, -size), order.subarray(-size), mean(loss)];
  let losses = pick(loss, last);
  if (ridge) {
    const refitted = await executor.run(predictLastBlock, { ...refitOf(ridge), earlier, last });
    const scale = usual / mean(y.map((label, i) => (label - ridge.heldOut.data[i]) ** 2)) || 1;
    losses = refitted.map(
      (value, i) =>
        scale * (y[last[i]] - inTargetUnits(value, ridge.search.target.scale, ridge.smearing)) ** 2,
    );
  }
  const mse = mean(losses);
  const chance = 2 * Math.sqrt(variance(losses) / losses.length);
  // Worse means half as large again as the usual error, and by more than chance.
  return {
    mse,
    ratio: usual > 0 ? mse / usual : 1,
    worse: usual > 0 && mse > 1.5 * usual && mse - usual > chance,
  };
}
