// Our model: fitted once, and then applied to any test rows. The papers' quantities are those of its ridge.
import type { EncodedSample } from '../../encoding/sample';
import { indicesBetween, pick } from '../../numeric/buffers';
import { amongAllRows, asColumn, type Matrix, pickRows, rowOf, someRows } from '../../numeric/matrix';
import { maximum, mean } from '../../numeric/summary';
import type { Executor } from '../../runtime/executor';
import { type PerSide, perSide } from '../../sides';
import type { Outcome } from '../../table/outcome';
import { temperedWeights } from '../blend';
import { retrainingOf } from '../retraining';
import { leaveOneRowOut, reweightedRidgeLosses } from '../ridge/refits';
import type { Retraining } from '../ridge/result';
import { fitBaseline } from '../ridge/sample-fit';
import { fitStack } from '../fit-stack';
import { applyStack } from '../stacking';
import { reweightedLosses } from '../trees/refits';
import { applyCombination, type Combination, fitCombination, ridgeShare } from './combination';
import { predictRidge, type RidgeMember, ridgeScores } from './ridge-member';
import { type TreeMember, treesAtRandom } from './tree-member';

interface Members {
  kind: Combination['kind'];
  ridge: RidgeMember;
  /** Null where the ridge alone was asked for. */
  trees: TreeMember | null;
  outcome: Outcome;
  /** The sample's training rows. */
  rows: Uint32Array;
}

export interface Model extends Members {
  combination: Combination;
  /** For every training row, though one outside the sample may hold NaN. */
  heldOut: Matrix;
}

export function combineMembers(members: Members): Model {
  const { ridge, trees, outcome, rows } = members;
  const held = { ridge: ridge.heldOut, trees: trees?.heldOut ?? null, variance: ridge.fit.variance };
  const weights = temperedWeights(ridge.search.problem.importance);
  const combination = fitCombination(members, held, pick(outcome.labels.train, rows), weights);
  // A ridge of a number has held-out predictions beyond the sample too.
  const scores =
    trees || outcome.classes
      ? held
      : { ridge: ridgeScores(ridge, asColumn(ridge.fit.heldOut)), trees: null, variance: null };
  const heldOut = amongAllRows(applyCombination(combination, scores), rows, outcome.labels.train.length);
  return { ...members, combination, heldOut };
}

export interface Predictions {
  /** For every row, out of sample. */
  scores: PerSide<Matrix>;
  /** For the sample's rows: the ridge's variance in units of σ², which grows away from the training rows. */
  variance: PerSide<Float64Array>;
  /** The ridge's own scores of the sample's rows. */
  ridge: PerSide<Matrix>;
  ridgeShare: number;
}

/** `sample` has the features that the ridge was fitted on, and `trees` are their scores of every test row. */
export async function predictModel(
  { model, sample, trees }: { model: Model; sample: EncodedSample; trees: Matrix | null },
  executor: Executor,
): Promise<Predictions> {
  const { combination, ridge: member } = model;
  const sketch = 'blend' in combination && model.kind === 'blend';
  const { scores, sketched, variance } = await predictRidge({ member, sample, sketch }, executor);
  const [ridge, stepped] = [someRows(scores, sample.rows.test), trees && someRows(trees, sample.rows.test)];
  return {
    scores: {
      train: model.heldOut,
      test: applyCombination(combination, { ridge: scores, trees, variance: sketched }),
    },
    variance: { train: member.fit.variance, test: variance },
    ridge: { train: member.heldOut, test: ridge },
    ridgeShare: ridgeShare(combination, { ridge, trees: stepped, variance }),
  };
}

/** An ordinary linear ridge's scores, which only the sample's rows have. */
export async function predictBaseline(
  { model: { ridge, outcome }, sample }: { model: Model; sample: EncodedSample },
  executor: Executor,
): Promise<PerSide<Matrix>> {
  const fitted = await fitBaseline(ridge.search, ridge.indicators, executor);
  const line = perSide((side) => ridgeScores(ridge, fitted[side]));
  const weights = temperedWeights(ridge.search.problem.importance);
  const stack =
    outcome.classes && fitStack([line.train], pick(outcome.labels.train, sample.rows.train), weights);
  return perSide((side) =>
    amongAllRows(
      stack ? applyStack(stack, [line[side]]) : line[side],
      sample.rows[side],
      sample.counts[side],
    ),
  );
}

/** The held-out squared error, or error rate, under folds that ignore groups and time. */
export async function randomFoldLoss(model: Model, executor: Executor): Promise<number> {
  const { ridge, trees, outcome, rows } = model;
  const targets = ridge.indicators ?? asColumn(ridge.search.problem.y);
  const [leftOut, random] = await Promise.all([
    leaveOneRowOut(ridge.search, targets, ridge.fit.equivalent, executor),
    trees && treesAtRandom(trees, executor),
  ]);
  const places = random?.places ?? indicesBetween(0, rows.length);
  const held = {
    ridge: ridgeScores(ridge, pickRows(leftOut, places)),
    trees: random?.heldOut ?? null,
    variance: pick(ridge.fit.variance, places),
  };
  const labels = pick(pick(outcome.labels.train, rows), places);
  const equal = labels.map(() => 1);
  const scores = applyCombination(fitCombination(model, held, labels, equal), held);
  return mean(
    labels.map((label, i) => {
      const own = rowOf(scores, i);
      return outcome.classes ? Number(own[label] < maximum(own)) : (own[0] - label) ** 2;
    }),
  );
}

/** What fitting with the weights of every training row would gain; null where they are equal. */
export async function retrainingGain(
  { member, weights }: { member: TreeMember | RidgeMember; weights: Float64Array },
  executor: Executor,
): Promise<Retraining | null> {
  const importance =
    'search' in member ? member.search.problem.importance : pick(weights, member.problem.training.rows);
  if (importance.every((weight) => weight === importance[0])) return null;
  return retrainingOf(
    'search' in member
      ? reweightedRidgeLosses(member.search)
      : await reweightedLosses(member.problem, member.fit, importance, executor),
  );
}
