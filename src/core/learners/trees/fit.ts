// Boosted trees as a model: one set for each fold, stopped at a common round, and averaged on the link's scale.
import type { DataColumn } from '../../table/dataset';
import { binnedSources, type BinSource, binSources, type TreeInput } from '../../encoding/tree-inputs';
import { sharedFloat64, tabulate } from '../../numeric/buffers';
import { type Matrix, placeRows, zeros } from '../../numeric/matrix';
import { indexOfMinimum, sum } from '../../numeric/summary';
import { defineTask, type Executor, type RowRange, rowRanges } from '../../runtime/executor';
import { boostFold, rowsOfFold, type TreeData } from './boost';
import { firstTrees, type Forest, joinForests, sumTrees, withUsedInputs } from './forest';
import { treeSettings } from './settings';
import type { TreeTarget } from './target';
import type { TreeRows } from './training-rows';

/** A row's scores are `start` plus the sum of all trees over `sets`. */
export interface TreeModel {
  inputs: TreeInput[];
  start: number[];
  sets: number;
  forest: Forest;
}

export interface TreeFit {
  model: TreeModel;
  /** For each of the trees' rows, the scores of the set that never saw it. */
  heldOut: Matrix;
}

export interface TreeProblem extends Pick<TreeData, 'fitWeights'> {
  training: TreeRows;
  target: TreeTarget;
  seed: number;
}

function toScores(sums: Matrix, start: number[], sets: number): Matrix {
  const { cols, data } = sums;
  for (let at = 0; at < data.length; at++) data[at] = start[at % cols] + data[at] / sets;
  return sums;
}

const heldOutScores = defineTask(
  'heldOutScores',
  (request: { forest: Forest; sources: BinSource[]; rows: Uint32Array; start: number[] }): Matrix =>
    toScores(sumTrees([request.forest], request.sources, request.rows)[0], request.start, 1),
);

/** `only` limits the work to some folds, whose rows alone get held-out scores. */
export async function fitTrees(problem: TreeProblem, executor: Executor, only?: number[]): Promise<TreeFit> {
  const { training, target, fitWeights, seed } = problem;
  const { rows, foldOf, bins, columns } = training;
  const { link, start, y } = target;
  const settings = treeSettings(rows.length, link, start.length);
  const folds = (only ?? [...new Array(training.foldCount).keys()])
    .map((fold) => ({ stream: `trees ${fold}`, ...rowsOfFold(foldOf, fold) }))
    .filter(({ held }) => held.length > 0);
  const data = { link, start, y, fitWeights, bins, columns };
  const boosted = await Promise.all(
    folds.map((fold) => executor.run(boostFold, { ...fold, data, settings, seed })),
  );
  // One round for all folds: stopping each at its own best would fit it to its held-out rows.
  const longest = Math.max(...boosted.map(({ losses }) => losses.length));
  const totals = tabulate(longest, (round) =>
    sum(boosted.map(({ losses }) => losses[Math.min(round, losses.length - 1)])),
  );
  const rounds = Math.max(0, indexOfMinimum(totals));
  const forests = boosted.map((own) => firstTrees(own.forests[0], rounds));

  const heldOut = zeros(rows.length, start.length);
  const sources = binnedSources(bins, rows.length);
  await Promise.all(
    folds.map(async ({ held }, k) => {
      const scores = await executor.run(heldOutScores, { forest: forests[k], sources, start, rows: held });
      placeRows(scores, held, heldOut.data);
    }),
  );
  const { used, forest } = withUsedInputs(joinForests(forests, start.length));
  return {
    model: { inputs: used.map((j) => training.inputs[j]), start, sets: folds.length, forest },
    heldOut,
  };
}

interface Pass extends Omit<TreeModel, 'inputs'> {
  sources: BinSource[];
  range: RowRange;
  out: Float64Array;
}

const scoreRange = defineTask('scoreRange', ({ forest, sources, range, start, sets, out }: Pass): void => {
  out.set(toScores(sumTrees([forest], sources, range)[0], start, sets).data, range.start * start.length);
});

function passes({ inputs, ...model }: TreeModel, columns: DataColumn[], out: Float64Array): Pass[] {
  const sources = binSources(inputs, columns, 'test');
  return rowRanges(out.length / model.start.length, 65_536).map((range) => ({
    ...model,
    sources,
    range,
    out,
  }));
}

/** The scores of the test side of `columns`, on this thread. */
export function treeScores(model: TreeModel, columns: DataColumn[], rows: number): Matrix {
  const data = new Float64Array(rows * model.start.length);
  passes(model, columns, data).forEach((pass) => scoreRange.run(pass));
  return { rows, cols: model.start.length, data };
}

/** The same on all threads. */
export async function treeScoresOnThreads(
  model: TreeModel,
  columns: DataColumn[],
  rows: number,
  executor: Executor,
): Promise<Matrix> {
  const data = sharedFloat64(rows * model.start.length);
  await Promise.all(passes(model, columns, data).map((pass) => executor.run(scoreRange, pass)));
  return { rows, cols: model.start.length, data };
}
