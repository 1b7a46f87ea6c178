// q(x): the best estimate of each row's class, from a model and its yardstick together. The model's forecast
// is its metric's expected value with each test row's class drawn from q.
import { fitStack } from '../../learners/fit-stack';
import { applyStack, type Stack } from '../../learners/stacking';
import { classify, TOP_SCORE } from '../../metrics/measure';
import { addScaled, pick, tabulate } from '../../numeric/buffers';
import { columnMeans } from '../../numeric/column-means';
import { columnOf, type Matrix, someRows, zeros } from '../../numeric/matrix';
import { seededRandom } from '../../numeric/random';
import { dot, effectiveRows, mean, variance } from '../../numeric/summary';
import type { Executor } from '../../runtime/executor';
import { findPriorShift, withPriors } from '../../shift/class-priors';
import { type PerSide, perSide, type Side } from '../../sides';
import { hasScore, type ScoredModel, type Study } from '../scored-model';
import { MOST_YARDSTICK_SHARE } from '../tuned';

export interface CalibratedProbabilities {
  /** For the sample's rows, held out, and under the test rows' priors. */
  chances: PerSide<Matrix>;
  /** Other estimates for the sample's test rows, whose spread is that of q's own error. */
  alternatives: Matrix[];
  /** π₁/π₀, where the shift is a change of priors. */
  ratios: Float64Array | null;
  /** Of the sample's training rows. */
  weights: Float64Array;
  /** For any test rows. */
  at: (rows: Uint32Array) => Matrix;
}

/** A probability below this says no more than this one does. */
const LEAST_CHANCE = 1e-5;
const PRIOR_DRAWS = 3;

/** A row with no score favours no class. */
function logScores({ scores }: ScoredModel, side: Side, rows: Uint32Array): Matrix {
  const own = someRows(scores[side], rows);
  const [data, least] = [new Float64Array(own.data.length), Math.log(LEAST_CHANCE)];
  for (let at = 0; at < data.length; at++)
    data[at] = own.data[at] < LEAST_CHANCE ? least : Math.log(own.data[at]) || 0;
  return { ...own, data };
}

/**
 * Ratios one standard error to either side. A class's share is known from the mean of its q as well as q tells
 * that class from the others, so the error is that of the mean, over the slope of q in the class's indicator.
 */
function ratiosAround(
  ratios: Float64Array,
  { train, test }: PerSide<Matrix>,
  labels: Float64Array,
  seed: number,
): Float64Array[] {
  const before = columnMeans(train);
  const rows = 1 / (1 / test.rows + 1 / effectiveRows(pick(ratios, labels)));
  const errors = tabulate(ratios.length, (k) => {
    const [own, inClass] = [columnOf(train, k), labels.map((label) => Number(label === k))];
    const slope = Math.max(
      0.02,
      (dot(own, inClass) / own.length - mean(own) * mean(inClass)) / variance(inClass) || 0,
    );
    return Math.sqrt(variance(own.map((chance, i) => chance - slope * inClass[i])) / rows) / slope;
  });
  const random = seededRandom(seed, 'prior errors');
  return Array.from({ length: ratios.length === 2 ? 1 : PRIOR_DRAWS }).flatMap(() => {
    const signs = ratios.length === 2 ? [1, -1] : Array.from(ratios, () => Math.sign(random() - 0.5));
    return [1, -1].map((way) =>
      ratios.map((ratio, k) => Math.max(ratio / 4, ratio + (way * signs[k] * errors[k]) / before[k])),
    );
  });
}

type Member = (side: Side, rows: Uint32Array) => Matrix;

/**
 * An indicator of a model's predicted class, with either sign. At the stack's optimum, q then gives that model
 * exactly its weighted training accuracy. It is taken at one half, so that q does not depend on the threshold.
 */
function decisionMembers({ scores, rule }: ScoredModel): Member[] {
  return [1, -1].map((sign) => (side, rows) => {
    const { predicted } = classify(someRows(scores[side], rows), { ...rule, threshold: TOP_SCORE.threshold });
    const member = zeros(rows.length, scores[side].cols);
    for (let i = 0; i < rows.length; i++)
      if (hasScore(scores[side], rows[i])) member.data[i * member.cols + predicted[i]] = sign;
    return member;
  });
}

type Estimate = Pick<CalibratedProbabilities, 'chances' | 'at'> & { stack: Stack };

function mixed(a: Matrix, b: Matrix, share: number): Matrix {
  if (share === 0) return a;
  const data = new Float64Array(a.data.length);
  addScaled(data, a.data, 1 - share);
  addScaled(data, b.data, share);
  return { ...a, data };
}

const atAnyRows =
  (stack: Stack, members: Member[]): Estimate['at'] =>
  (rows) =>
    applyStack(
      stack,
      members.map((member) => member('test', rows)),
    );

/** `models` are those whose training scores can be trusted as held out: the yardstick, then the model itself. */
export async function calibrateProbabilities(
  study: Study,
  models: ScoredModel[],
  executor: Executor,
): Promise<CalibratedProbabilities> {
  const { sample, seed } = study;
  const labels = pick(study.labels, sample.rows.train);
  const importance = pick(study.weights.train, sample.rows.train);
  // Cleared before each return, or the functions that are returned would keep it.
  const ofSample = new Map<Member, PerSide<Matrix>>();
  const stackOf = (members: Member[], power: number, near?: Stack): Estimate => {
    const scores = members.map(
      (member) => ofSample.get(member) ?? perSide((side) => member(side, sample.rows[side])),
    );
    members.forEach((member, m) => ofSample.set(member, scores[m]));
    const inputs = perSide((side) => scores.map((own) => own[side]));
    const weights = importance.map((weight) => weight ** power);
    const stack = fitStack(inputs.train, labels, weights, near);
    return {
      stack,
      chances: perSide((side) => applyStack(stack, inputs[side])),
      at: atAnyRows(stack, members),
    };
  };
  const each = models.map(
    (model): Member =>
      (side, rows) =>
        logScores(model, side, rows),
  );
  const all = [...each, ...decisionMembers(models[models.length - 1])];

  const plain = stackOf(all, 0);
  const priors = await executor.run(findPriorShift, { chances: plain.chances, x: sample.x, seed });
  if (priors && priors.chance > 1 / 2) {
    ofSample.clear();
    const { ratios, contested } = priors;
    const around = ratiosAround(ratios, plain.chances, labels, seed).map((other) =>
      withPriors(plain.chances.test, other),
    );
    return {
      chances: perSide((side) => withPriors(plain.chances[side], ratios)),
      alternatives: [...around, ...(contested ? around.map(() => plain.chances.test) : [])],
      ratios,
      weights: pick(ratios, labels),
      at: (rows) => withPriors(plain.at(rows), ratios),
    };
  }
  const alone = each.map((member) => stackOf([member], 1 / 2));
  const isEven = importance.every((weight) => weight === importance[0]);
  const [both, weighted] = [1 / 2, 1].map((power) => (isEven ? plain : stackOf(all, power, plain.stack)));
  ofSample.clear();
  const others = [plain, weighted, ...alone].map(({ chances }) => chances.test);
  const lean = isEven ? 0 : MOST_YARDSTICK_SHARE * (1 - effectiveRows(importance) / importance.length);
  const chances = perSide((side) => mixed(both.chances[side], alone[0].chances[side], lean));
  const at = (rows: Uint32Array): Matrix => mixed(both.at(rows), alone[0].at(rows), lean);
  if (!priors) return { chances, at, alternatives: others, ratios: null, weights: importance };
  // The priors are the less likely account, but count by their chance.
  const averaged = (own: Matrix): Matrix => mixed(own, withPriors(own, priors.ratios), priors.chance);
  const ifPriors = withPriors(plain.chances.test, priors.ratios);
  return {
    chances: { train: chances.train, test: averaged(chances.test) },
    at: (rows) => averaged(at(rows)),
    alternatives: [...others, ...others.map(() => ifPriors)],
    ratios: null,
    weights: importance,
  };
}
