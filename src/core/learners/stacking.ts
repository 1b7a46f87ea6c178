// Class probabilities from several members' held-out scores: softmax(Σₘ cₘ·sₘₖ + bₖ), with each cₘ ≥ 0.
import { penalisedCholesky, solveCholesky } from '../numeric/decompose';
import { sharedFloat64, tabulate } from '../numeric/buffers';
import { type Matrix, zeros } from '../numeric/matrix';
import { crossProduct, exponentiate, gram } from '../numeric/products';
import { dot, mean } from '../numeric/summary';

export interface Stack {
  /** One for each member. */
  coefficients: number[];
  /** One for each class. */
  intercepts: number[];
}

/** Gaussian priors, against a likelihood of mean weight 1. They keep separable classes and empty ones finite. */
const [COEFFICIENT_PRECISION, INTERCEPT_PRECISION] = [0.02, 0.1];
const MOST_STEPS = 40;
/** Past this many classes, two of them hardly compete for a row, so their intercepts are taken as unrelated. */
const MOST_RELATED = 128;
/** In nats, over all rows. */
const TOLERANCE = 1e-3;

/** Turns each row of scores into probabilities, in place. */
export function softmax(scores: Matrix): Matrix {
  const { cols, data } = scores;
  for (let start = 0; start < data.length; start += cols) {
    let largest = -Infinity;
    for (let at = start; at < start + cols; at++) if (data[at] > largest) largest = data[at];
    for (let at = start; at < start + cols; at++) data[at] -= largest;
  }
  exponentiate(data);
  for (let start = 0; start < data.length; start += cols) {
    let total = 0;
    for (let at = start; at < start + cols; at++) total += data[at];
    for (let at = start; at < start + cols; at++) data[at] /= total;
  }
  return scores;
}

/** Each member has a row for each row and a column for each class. */
export function applyStack({ coefficients, intercepts }: Stack, members: Matrix[]): Matrix {
  const { rows, cols } = members[0];
  const data = sharedFloat64(rows * cols);
  for (let i = 0, at = 0; i < rows; i++) for (let k = 0; k < cols; k++) data[at++] = intercepts[k];
  members.forEach(({ data: scores }, m) => {
    const coefficient = coefficients[m];
    for (let at = 0; at < data.length; at++) data[at] += coefficient * scores[at];
  });
  return softmax({ rows, cols, data });
}

/** The log likelihood's gradient and information in the coefficients, then the intercepts. */
function derivativesOf(
  members: Matrix[],
  labels: Float64Array,
  weights: Float64Array,
  { rows, cols: classes, data: p }: Matrix,
): { gradient: Float64Array; information: Matrix } {
  const count = members.length;
  const size = count + classes;
  const gradient = new Float64Array(size);
  // The information is E[zzᵀ] − E[z]E[z]ᵀ over the classes, for z = (the members' scores, the class's indicator).
  const width = classes > MOST_RELATED ? count : size;
  const [second, expected] = [zeros(size, size), zeros(rows, width)];
  members.forEach(({ data: own }, m) => {
    for (let i = 0, at = 0; i < rows; i++) {
      let average = 0;
      for (let k = 0; k < classes; k++) average += p[at + k] * own[at + k];
      const centre = width < size ? average : 0;
      for (let k = 0; k < classes; k++, at++)
        second.data[m * size + count + k] += weights[i] * p[at] * (own[at] - centre);
      expected.data[i * width + m] = average;
      gradient[m] += weights[i] * (own[i * classes + labels[i]] - average);
    }
    for (let other = m; other < count; other++) {
      const theirs = members[other].data;
      let total = 0;
      for (let i = 0, at = 0; i < rows; i++) {
        for (let k = 0; k < classes; k++, at++) total += weights[i] * p[at] * own[at] * theirs[at];
      }
      second.data[m * size + other] = total;
    }
  });
  for (let i = 0; i < rows; i++) {
    for (let k = 0; k < width - count; k++) expected.data[i * size + count + k] = p[i * classes + k];
    gradient[count + labels[i]] += weights[i];
  }
  crossProduct({ rows, cols: classes, data: p }, { rows, cols: 1, data: weights }).data.forEach(
    (total, k) => {
      gradient[count + k] -= total;
      second.data[(count + k) * (size + 1)] = total;
    },
  );
  const squares = gram(expected, weights).data;
  for (let a = 0; a < size; a++) {
    for (let b = a; b < size; b++) {
      const entry = second.data[a * size + b] - (b < width ? squares[a * width + b] : 0);
      second.data[a * size + b] = second.data[b * size + a] = entry;
    }
  }
  return { gradient, information: second };
}

/** By projected Newton steps on the weighted log likelihood. `labels` are class indices; scores must be finite. */
export function fitStack(members: Matrix[], labels: Float64Array, given: Float64Array): Stack {
  const count = members.length;
  const size = count + members[0].cols;
  const average = mean(given);
  const weights = given.map((weight) => weight / average);
  const precisions = tabulate(size, (j) => (j < count ? COEFFICIENT_PRECISION : INTERCEPT_PRECISION));
  const stackOf = (theta: Float64Array): Stack => ({
    coefficients: Array.from(theta.subarray(0, count)),
    intercepts: Array.from(theta.subarray(count)),
  });
  const evaluate = (theta: Float64Array): { theta: Float64Array; p: Matrix; loss: number } => {
    const p = applyStack(stackOf(theta), members);
    const losses = tabulate(p.rows, (i) => -Math.log(p.data[i * p.cols + labels[i]]));
    return {
      theta,
      p,
      loss:
        dot(losses, weights) +
        dot(
          theta.map((value) => value ** 2 / 2),
          precisions,
        ),
    };
  };

  let best = evaluate(tabulate(size, (j) => (j < count ? 1 / count : 0)));
  for (let step = 0, gain = Infinity; step < MOST_STEPS && gain > TOLERANCE; step++) {
    const { theta } = best;
    const { gradient, information } = derivativesOf(members, labels, weights, best.p);
    const slope = gradient.map((value, j) => value - precisions[j] * theta[j]);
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
    gain = 0;
    for (let length = 1; length > 1e-6 && gain === 0; length /= 2) {
      const moved = theta.map((value, j) => value + length * direction[j]);
      const next = evaluate(moved.map((value, j) => (j < count && value < 1e-12 ? 0 : value)));
      if (next.loss < best.loss) [gain, best] = [best.loss - next.loss, next];
    }
  }
  return stackOf(best.theta);
}
