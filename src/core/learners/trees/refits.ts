// The trees fitted again, in ways that the model is not: with the weights, and under random folds.
import { assignFolds, independentRows } from '../../table/folds/folds';
import { indicesWhere, pick, tabulate } from '../../numeric/buffers';
import { type Matrix, pickRows } from '../../numeric/matrix';
import { seededRandom } from '../../numeric/random';
import { mean } from '../../numeric/summary';
import type { PairedLosses } from '../retraining';
import { softmax } from '../stacking';
import { fitTrees, type TreeFit, type TreeProblem } from './fit';
import { fromTreeScores, type TreeTarget } from './target';
import type { Executor } from '../../runtime/executor';

/** Folds are refitted until they hold this many rows: more would hardly sharpen a comparison. */
const ENOUGH_HELD_OUT = 2000;

function enoughFolds(foldOf: Uint8Array, count: number): { only: number[]; places: Uint32Array } {
  const present = [...new Set(foldOf)].sort();
  const only = present.slice(0, Math.ceil((count * ENOUGH_HELD_OUT) / foldOf.length));
  return { only, places: indicesWhere(foldOf.length, (i) => only.includes(foldOf[i])) };
}

/** Squared errors on the trees' own scale, or Brier scores. */
function lossesAt(places: Uint32Array, heldOut: Matrix, { link, y }: TreeTarget): Float64Array {
  const scores = fromTreeScores(pickRows(heldOut, places), { link, centre: 0, scale: 1 });
  if (scores.cols === 1) return tabulate(places.length, (i) => (scores.data[i] - y[places[i]]) ** 2);
  const { cols, data } = softmax(scores);
  return tabulate(places.length, (i) => {
    let loss = 0;
    for (let k = 0; k < cols; k++) loss += (data[i * cols + k] - Number(y[places[i]] === k)) ** 2;
    return loss;
  });
}

/** `importance` is W at the trees' rows. Both fits draw the same rows and columns, so only the weights differ. */
export async function reweightedLosses(
  problem: TreeProblem,
  plain: TreeFit,
  importance: Float64Array,
  executor: Executor,
): Promise<PairedLosses> {
  const { training, target } = problem;
  const { only, places } = enoughFolds(training.foldOf, training.foldCount);
  const average = mean(importance);
  const fitWeights = importance.map((weight) => weight / average);
  const refitted = await fitTrees({ ...problem, fitWeights }, executor, only);
  return {
    plain: lossesAt(places, plain.heldOut, target),
    reweighted: lossesAt(places, refitted.heldOut, target),
    weights: pick(fitWeights, places),
    unitOf: pick(training.unitOf, places),
  };
}

/** Held-out scores under folds that ignore groups and time, for those of the trees' rows where `known` is 1. */
export async function randomFoldScores(
  problem: TreeProblem,
  executor: Executor,
): Promise<{ heldOut: Matrix; known: Uint8Array }> {
  const { rows, foldCount } = problem.training;
  const foldOf = assignFolds(
    independentRows(rows.length),
    foldCount,
    seededRandom(problem.seed, 'random folds'),
  );
  const { only } = enoughFolds(foldOf, foldCount);
  const { heldOut } = await fitTrees(
    { ...problem, training: { ...problem.training, foldOf } },
    executor,
    only,
  );
  return { heldOut, known: foldOf.map((fold) => Number(only.includes(fold))) };
}
