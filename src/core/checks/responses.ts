// A number and a class in one form: the target as one column, or the indicator of each class.
import type { ScoredSide } from '../forecast/scored-rows';
import { tabulate } from '../numeric/buffers';
import { columnOf, type Matrix } from '../numeric/matrix';
import { sum } from '../numeric/summary';

/** What column `k` of the scores estimates. A class that training lacks is 0 in every indicator. */
export function responseOf({ y, scores }: Pick<ScoredSide, 'y' | 'scores'>, k: number): Float64Array {
  return scores.cols === 1 ? y : y.map((label) => Number(label === k));
}

export function residualsOf(rows: Pick<ScoredSide, 'y' | 'scores'>, k: number): Float64Array {
  const scores = columnOf(rows.scores, k);
  return responseOf(rows, k).map((value, i) => value - scores[i]);
}

/** The mean squared residual in each column of the scores. Their sum is the MSE, or the Brier score. */
export function meanSquares(y: Float64Array, scores: Matrix): Float64Array {
  return tabulate(
    scores.cols,
    (k) => sum(residualsOf({ y, scores }, k).map((value) => value * value)) / y.length,
  );
}

/** At most `count` columns of the scores, those of most `interest` first. Of two classes one says it all. */
export function leadingResponses(interest: Float64Array, count: number): number[] {
  if (interest.length === 2) return [1];
  return [...interest.keys()].sort((a, b) => interest[b] - interest[a]).slice(0, count);
}
