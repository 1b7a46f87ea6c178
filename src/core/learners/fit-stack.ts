// A stack's parameters, by weighted maximum likelihood on its members' held-out scores.
import { pick, tabulate } from '../numeric/buffers';
import { penalisedCholesky, solveCholesky } from '../numeric/decompose';
import { dense } from '../numeric/dense-kernels';
import { joinColumns, type Matrix, matrixOf, pickRows, zeros } from '../numeric/matrix';
import { gram, transposeTimes } from '../numeric/products';
import { sampleIndices, seededRandom } from '../numeric/random';
import { dot, mean } from '../numeric/summary';
import { forEachStacked, type Stack } from './stacking';

/** Gaussian priors, against a likelihood of mean weight 1. They keep separable classes and empty ones finite. */
const [COEFFICIENT_PRECISION, INTERCEPT_PRECISION] = [0.02, 0.1];
const MOST_STEPS = 40;
/** Past this many classes each has too few of the rows to learn an intercept from, and all are 0. */
const MOST_INTERCEPTS = 128;
/** In nats, over all rows. */
const TOLERANCE = 1e-3;
/** With more scores than this, the first steps are taken on an eighth of the rows. */
const MANY_CELLS = 200_000;

interface Problem {
  members: Matrix[];
  labels: Float64Array;
  /** With mean 1. */
  weights: Float64Array;
  /** Of each free parameter: the coefficients, then any intercepts. */
  precisions: Float64Array;
}

function stackOf({ members }: Problem, theta: Float64Array): Stack {
  const intercepts = Array.from({ length: members[0].cols }, (_, k) => theta.at(members.length + k) ?? 0);
  return { coefficients: Array.from(theta.subarray(0, members.length)), intercepts };
}

/** Writes each row's entry in its label's column. */
function writeAtLabels(
  data: Float64Array,
  cols: number,
  labels: Float64Array,
  to: Float64Array,
): Float64Array {
  for (let i = 0; i < labels.length; i++) to[i] = data[i * cols + labels[i]];
  return to;
}

/** Σ weight·z at each row's own class, for z = (the members' scores, the class's indicator). */
function observedOf({ members, labels, weights, precisions }: Problem): Float64Array {
  const [observed, own] = [
    new Float64Array(members.length + members[0].cols),
    new Float64Array(labels.length),
  ];
  members.forEach(
    ({ data, cols }, m) => (observed[m] = dot(writeAtLabels(data, cols, labels, own), weights)),
  );
  for (let i = 0; i < labels.length; i++) observed[members.length + labels[i]] += weights[i];
  return observed.subarray(0, precisions.length);
}

function logLoss(chances: Float64Array, weights: Float64Array): number {
  let loss = 0;
  for (let i = 0; i < chances.length; i++) loss -= weights[i] * Math.log(chances[i]);
  return loss;
}

interface Point {
  theta: Float64Array;
  loss: number;
  /** Σ weight·E[z] over the rows, and Σ weight·(E[zzᵀ] − E[z]E[z]ᵀ). */
  expected: Float64Array;
  information: Matrix;
}

function evaluate(problem: Problem, theta: Float64Array): Point {
  const { members, labels, weights, precisions } = problem;
  const [{ rows, cols }, count, size] = [members[0], members.length, theta.length];
  const [means, shares, chances] = [zeros(rows, count), zeros(rows, size - count), new Float64Array(rows)];
  const [lentSecond] = forEachStacked(
    stackOf(problem, theta),
    members,
    (blockRows) => [count * (count + cols), blockRows, blockRows * count, cols + 1],
    ({ start, rows: taken, scores, p }, [second, own, blockMeans, work]) => {
      own.set(weights.subarray(start, start + taken));
      dense.kernels.addStackMoments(
        ...scores,
        ...[p, own, blockMeans, second, work].map(({ byteOffset }) => byteOffset),
      );
      means.data.set(blockMeans.subarray(0, taken * count), start * count);
      if (size > count) shares.data.set(p, start * cols);
      writeAtLabels(p, cols, labels.subarray(start, start + taken), chances.subarray(start));
    },
  );
  const [second, z] = [lentSecond.slice(), joinColumns(means, shares)];
  const [expected, squares] = [transposeTimes(z, weights), gram(z, weights).data];
  const secondAt = (a: number, b: number): number =>
    a < count ? second[a * (count + cols) + b] : a === b ? expected[a] : 0;
  return {
    theta,
    loss:
      logLoss(chances, weights) +
      dot(
        theta.map((value) => value ** 2 / 2),
        precisions,
      ),
    expected,
    information: matrixOf(
      size,
      size,
      (a, b) => secondAt(Math.min(a, b), Math.max(a, b)) - squares[a * size + b],
    ),
  };
}

/** By projected Newton steps on the weighted log likelihood. */
function minimise(problem: Problem, start: Float64Array): Float64Array {
  const [{ precisions }, count, observed] = [problem, problem.members.length, observedOf(problem)];
  let best = evaluate(problem, start);
  for (let step = 0, gain = Infinity; step < MOST_STEPS && gain > TOLERANCE; step++) {
    const { theta, expected, information } = best;
    const slope = observed.map((value, j) => value - expected[j] - precisions[j] * theta[j]);
    const towards = (pinned: (j: number) => boolean): Float64Array =>
      solveCholesky(
        penalisedCholesky(
          information,
          precisions.map((value, j) => (j < count && pinned(j) ? 1e30 : value)),
        ),
        slope,
      );
    // A coefficient at 0 stays there if the slope or the free step would take it below.
    const free = towards((j) => theta[j] === 0 && slope[j] < 0);
    const isBlocked = free.some((step, j) => j < count && theta[j] === 0 && slope[j] >= 0 && step < 0);
    const direction = isBlocked ? towards((j) => theta[j] === 0 && (slope[j] < 0 || free[j] < 0)) : free;
    const movedBy = (length: number): Float64Array =>
      theta
        .map((value, j) => value + length * direction[j])
        .map((value, j) => (j < count && value < 1e-12 ? 0 : value));
    // So near the optimum the loss is a parabola, and the last step needs no check.
    if (dot(slope, direction) / 2 < TOLERANCE && step > 0) return movedBy(1);
    gain = 0;
    for (let length = 1; length > 1e-6 && gain === 0; length /= 2) {
      const next = evaluate(problem, movedBy(length));
      if (next.loss < best.loss) [gain, best] = [best.loss - next.loss, next];
    }
  }
  return best.theta;
}

/** `labels` are class indices; scores must be finite. A stack that is known to be `near` saves steps. */
export function fitStack(members: Matrix[], labels: Float64Array, given: Float64Array, near?: Stack): Stack {
  const [{ rows, cols }, count] = [members[0], members.length];
  const size = count + (cols > MOST_INTERCEPTS ? 0 : cols);
  const average = mean(given);
  const problem = {
    members,
    labels,
    weights: given.map((weight) => weight / average),
    precisions: tabulate(size, (j) => (j < count ? COEFFICIENT_PRECISION : INTERCEPT_PRECISION)),
  };
  if (!near && rows * cols > MANY_CELLS) {
    const some = sampleIndices(rows, Math.ceil(rows / 8), seededRandom(0, 'stack'));
    const part = members.map((member) => pickRows(member, some));
    near = fitStack(part, pick(labels, some), new Float64Array(some.length).fill(1));
  }
  const known = near && [...near.coefficients, ...near.intercepts];
  return stackOf(
    problem,
    minimise(
      problem,
      tabulate(size, (j) => known?.[j] ?? (j < count ? 1 / count : 0)),
    ),
  );
}
