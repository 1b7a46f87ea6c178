// The mean, over the rows of a class, of the precision among the rows that score at least as high: scikit-learn's
// step-wise sum. With three or more classes it is the mean of each against the rest.
import { type Matrix, zeros } from '../numeric/matrix';
import { dot, mean, sum } from '../numeric/summary';
import { type Classified, type ClassMetric, SHARE } from './metric';
import { massBelow, massOfClass, rankedClasses } from './ranking';

interface Curve {
  k: number;
  inside: Float64Array;
  /** For each row: the weight of the rows at or above it, and their precision if it is of the class itself. */
  called: Float64Array;
  precision: Float64Array;
  area: number;
}

function massFrom(scores: Matrix, k: number, mass: Float64Array): Float64Array {
  const total = sum(mass);
  return massBelow(scores, k, mass).below.map((below, i) => Math.max(total - below, mass[i]));
}

/** A class with no rows has none. */
function curves(chances: Matrix, model: Classified, given?: Float64Array): Curve[] {
  const weights = given ?? new Float64Array(chances.rows).fill(1);
  return rankedClasses(model)
    .map((k) => {
      const inside = massOfClass(chances, k, given);
      const called = massFrom(model.scores, k, weights).map((mass) => mass || 1);
      const precision = massFrom(model.scores, k, inside).map(
        (hits, i) => (hits - inside[i] + weights[i]) / called[i],
      );
      return { k, inside, called, precision, area: dot(inside, precision) / sum(inside) };
    })
    .filter(({ area }) => Number.isFinite(area));
}

export const averagePrecision: ClassMetric = {
  ...SHARE,
  id: 'average-precision',
  name: 'average precision',
  isShare: false,
  needs: 'scores',
  expected: (chances, model, weights) => mean(curves(chances, model, weights).map(({ area }) => area)),
  influence(chances, model, weights) {
    const { rows, cols } = chances;
    const influence = zeros(rows, cols);
    const all = curves(chances, model, weights);
    const ofAnyClass = new Float64Array(rows);
    for (const { k, inside, called, precision, area } of all) {
      // At each row that scores no higher, a row of the class raises the precision, and any row dilutes it.
      const lifts = inside.map((mass, i) => mass / called[i]);
      const [raised, diluted] = [lifts, lifts.map((lift, i) => lift * precision[i])].map((mass) =>
        massBelow(model.scores, k, mass),
      );
      const size = rows / sum(inside) / all.length;
      for (let i = 0; i < rows; i++) {
        const own = size * (weights?.[i] ?? 1);
        influence.data[i * cols + k] =
          own * (precision[i] - area + raised.below[i] + raised.tied[i] - lifts[i]);
        ofAnyClass[i] += own * (lifts[i] - diluted.below[i] - diluted.tied[i]);
      }
    }
    return {
      ...influence,
      data: influence.data.map((value, at) => value + ofAnyClass[Math.floor(at / cols)]),
    };
  },
};
