// The members as one model: a blend for a number, and a stack for classes.
import { tabulate } from '../../numeric/buffers';
import { asColumn, type Matrix, rowOf } from '../../numeric/matrix';
import { mean, variance } from '../../numeric/summary';
import type { Outcome } from '../../table/outcome';
import { applyBlend, type Blend, fitBlend, ridgeShareAt } from '../blend';
import type { ModelReport } from '../ridge/result';
import { fitStack } from '../fit-stack';
import { applyStack, type Stack } from '../stacking';

export type Combination = { kind: ModelReport['kind'] } & ({ blend: Blend } | { stack: Stack });

/** For the same rows. */
export interface MemberScores {
  ridge: Matrix;
  trees: Matrix | null;
  /** The ridge's, in units of σ². */
  variance: Float64Array | null;
}

function inUse(kind: Combination['kind'], { ridge, trees }: MemberScores): Matrix[] {
  return [...(kind === 'trees' ? [] : [ridge]), ...(trees ? [trees] : [])];
}

/** `scores` are held out, for rows with these labels and weights. */
export function fitCombination(
  { kind, outcome }: { kind: Combination['kind']; outcome: Outcome },
  scores: MemberScores,
  labels: Float64Array,
  weights: Float64Array,
): Combination {
  if (outcome.classes) return { kind, stack: fitStack(inUse(kind, scores), labels, weights) };
  const { ridge, trees, variance } = scores;
  const neverNegative = outcome.labels.train.every((label) => label >= 0);
  const blend =
    kind === 'blend' && trees && variance
      ? fitBlend({ ridge: ridge.data, trees: trees.data, variance }, labels, weights, neverNegative)
      : { share: Number(kind === 'ridge'), lean: 0, neverNegative };
  return { kind, blend };
}

/** The prediction in the target's units, or a probability for each class. */
export function applyCombination(combination: Combination, scores: MemberScores): Matrix {
  if ('stack' in combination) return applyStack(combination.stack, inUse(combination.kind, scores));
  const { ridge, trees, variance } = scores;
  return asColumn(applyBlend(combination.blend, { ridge: ridge.data, trees: trees?.data ?? null, variance }));
}

/** On average over these rows. In a stack a member counts by how far it sets the classes apart. */
export function ridgeShare(
  combination: Combination,
  scores: MemberScores & { variance: Float64Array },
): number {
  if (combination.kind !== 'blend') return Number(combination.kind === 'ridge');
  if ('blend' in combination)
    return mean(scores.variance.map((value) => ridgeShareAt(combination.blend, value)));
  const [first, second] = inUse('blend', scores).map(
    (own, m) =>
      combination.stack.coefficients[m] * mean(tabulate(own.rows, (i) => Math.sqrt(variance(rowOf(own, i))))),
  );
  return first + second > 0 ? first / (first + second) : 1 / 2;
}
