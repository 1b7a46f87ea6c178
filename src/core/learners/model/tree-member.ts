// The trees as a member of our model. They see the training rows alone, so one fit serves every batch.
import { indicesWhere, pick } from '../../numeric/buffers';
import { type Matrix, pickRows, someRows } from '../../numeric/matrix';
import type { Executor } from '../../runtime/executor';
import type { DataColumn } from '../../table/dataset';
import type { Folds } from '../../table/folds/folds';
import type { Outcome } from '../../table/outcome';
import { fitTrees, type TreeFit, type TreeProblem, treeScoresOnThreads } from '../trees/fit';
import { randomFoldScores } from '../trees/refits';
import { classTarget, fromTreeScores, numberTarget } from '../trees/target';
import { treeRows } from '../trees/training-rows';

/** Scores are in the target's units, or each class's log probability up to a constant for the row. */
export interface TreeMember {
  problem: TreeProblem;
  fit: TreeFit;
  /** For the sample's training rows. */
  heldOut: Matrix;
}

export async function fitTreeMember(
  request: { inputs: DataColumn[]; outcome: Outcome; folds: Folds; sampled: Uint32Array; seed: number },
  executor: Executor,
): Promise<TreeMember> {
  const { inputs, outcome, seed } = request;
  const classes = outcome.classes?.names.length ?? 0;
  const training = treeRows(inputs, { ...request, outputs: classes > 2 ? classes : 1 });
  const labels = pick(outcome.labels.train, training.rows);
  const target = classes ? classTarget(labels, classes) : numberTarget(labels);
  const problem = { training, target, seed };
  const fit = await fitTrees(problem, executor);
  return { problem, fit, heldOut: fromTreeScores(someRows(fit.heldOut, training.samplePlaces), target) };
}

/** For every test row of `inputs`. */
export async function predictTrees(
  { member, inputs, rows }: { member: TreeMember; inputs: DataColumn[]; rows: number },
  executor: Executor,
): Promise<Matrix> {
  const scores = await treeScoresOnThreads(member.fit.model, inputs, rows, executor);
  return fromTreeScores(scores, member.problem.target);
}

/** Scores under folds that ignore groups and time, at some places in the sample. */
export async function treesAtRandom(
  { problem }: TreeMember,
  executor: Executor,
): Promise<{ places: Uint32Array; heldOut: Matrix }> {
  const { samplePlaces } = problem.training;
  const { known, heldOut } = await randomFoldScores(problem, executor);
  const places = indicesWhere(samplePlaces.length, (i) => known[samplePlaces[i]] === 1);
  const rows = places.map((i) => samplePlaces[i]);
  return { places, heldOut: fromTreeScores(pickRows(heldOut, rows), problem.target) };
}
