// The positive class's share of the rows with the highest scores.
import { columnOf, matrixOf } from '../numeric/matrix';
import { clamp, sum, weightedMean } from '../numeric/summary';
import { type Classified, type ClassMetric, SHARE } from './metric';
import { massBelow } from './ranking';

/** Keeps 7% of 100 rows from being rounded up to 8. */
const ROUNDING = 1e-9;

/** Each row's weight among the top. Rows that tie for the last places share them, so their order does not matter. */
function taken({ scores, positive }: Classified, share: number, weights?: Float64Array): Float64Array {
  const { rows } = scores;
  const wanted = clamp(Math.ceil(share * rows - ROUNDING), 1, rows);
  const { below, tied } = massBelow(scores, positive ?? 0, new Float64Array(rows).fill(1));
  return tied.map(
    (count, i) => (weights?.[i] ?? 1) * clamp((wanted - (rows - below[i] - count)) / count, 0, 1),
  );
}

/** `share` is of whichever rows are measured, so that training rows and a slice compare with the test rows. */
export function precisionAtTop(share: number): ClassMetric {
  return {
    ...SHARE,
    id: 'precision-at-top',
    name: 'precision at the top',
    needs: 'scores',
    expected: (chances, model, weights) =>
      weightedMean(columnOf(chances, model.positive ?? 0), taken(model, share, weights)),
    influence(chances, model, weights) {
      const own = taken(model, share, weights);
      const [size, value] = [
        chances.rows / sum(own),
        weightedMean(columnOf(chances, model.positive ?? 0), own),
      ];
      return matrixOf(
        chances.rows,
        chances.cols,
        (i, k) => size * own[i] * (Number(k === model.positive) - value),
      );
    },
  };
}
