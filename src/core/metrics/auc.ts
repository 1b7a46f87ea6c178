// The chance that a row of a class outscores a row of another, ties counting half. With three or more classes
// it is the mean of each against the rest. Its influence is the placement value of DeLong et al. (1988).
import { tabulate } from '../numeric/buffers';
import { type Matrix, zeros } from '../numeric/matrix';
import { dot, mean, sum } from '../numeric/summary';
import { type Classified, type ClassMetric, SHARE } from './metric';
import { massBelow, massOfClass, rankedClasses } from './ranking';

/** For each row, the `mass` of the other rows that it outscores. */
function outscored(scores: Matrix, k: number, mass: Float64Array): Float64Array {
  const { below, tied } = massBelow(scores, k, mass);
  return below.map((value, i) => value + (tied[i] - mass[i]) / 2);
}

interface Contest {
  k: number;
  inside: Float64Array;
  outside: Float64Array;
  beaten: Float64Array;
  /** The mass of the pairs of two rows, one of the class and one not. */
  pairs: number;
  area: number;
}

/** A class with no rows, or with all of them, has no AUC. Nor has a single row. */
function contests(chances: Matrix, model: Classified, weights?: Float64Array): Contest[] {
  return rankedClasses(model)
    .map((k) => {
      const inside = massOfClass(chances, k, weights);
      const outside = tabulate(inside.length, (i) => (weights?.[i] ?? 1) - inside[i]);
      const beaten = outscored(model.scores, k, outside);
      const pairs = sum(inside) * sum(outside) - dot(inside, outside);
      return { k, inside, outside, beaten, pairs, area: dot(inside, beaten) / pairs };
    })
    .filter(({ area }) => Number.isFinite(area));
}

export const auc: ClassMetric = {
  ...SHARE,
  id: 'auc',
  name: 'AUC',
  isShare: false,
  needs: 'scores',
  expected: (chances, model, weights) => mean(contests(chances, model, weights).map(({ area }) => area)),
  influence(chances, model, weights) {
    const { rows, cols } = chances;
    const influence = zeros(rows, cols);
    const all = contests(chances, model, weights);
    // What a row adds as one of the others goes to every class but k: to all of them, and then off k.
    const asOther = new Float64Array(rows);
    for (const { k, inside, outside, beaten, pairs, area } of all) {
      const below = outscored(model.scores, k, inside);
      const [own, rest] = [sum(inside), sum(outside)];
      for (let i = 0; i < rows; i++) {
        const size = (rows * (weights?.[i] ?? 1)) / pairs / all.length;
        const other = size * ((1 - area) * (own - inside[i]) - below[i]);
        asOther[i] += other;
        influence.data[i * cols + k] = size * (beaten[i] - area * (rest - outside[i])) - other;
      }
    }
    return { ...influence, data: influence.data.map((value, at) => value + asOther[Math.floor(at / cols)]) };
  },
};
