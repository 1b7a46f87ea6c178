// What a model would have predicted without a fault. The truth's distribution is taken from these scores, and the
// model is judged by those that it gave.
import { columnOf, type Matrix, matrixOf, pickRows, rowOf } from '../numeric/matrix';
import { clamp, dot, maximum, mean, sum, variance } from '../numeric/summary';
import { hasScore, type ScoredModel, type SoundScores } from './scored-model';

/** A probability below this says no more than this one does. */
const LEAST_CHANCE = 1e-5;

/** Values as they are, and classes as logarithms about their row's mean. */
function onLinearScale(scores: Matrix): Matrix {
  if (scores.cols === 1) return scores;
  const logs = { ...scores, data: scores.data.map((score) => Math.log(Math.max(score, LEAST_CHANCE))) };
  const centres = Float64Array.from({ length: logs.rows }, (_, i) => mean(rowOf(logs, i)));
  return matrixOf(logs.rows, logs.cols, (i, k) => logs.data[i * logs.cols + k] - centres[i]);
}

function fromLinearScale(row: Float64Array): Float64Array {
  if (row.length === 1) return row;
  const top = maximum(row);
  const odds = row.map((value) => Math.exp(value - top));
  const total = sum(odds);
  return odds.map((value) => value / total);
}

/** The least-squares line from each column of `from` to the same one of `to`. */
function linesBetween(from: Matrix, to: Matrix): (scores: Matrix) => Matrix {
  const lines = Array.from({ length: from.cols }, (_, k) => {
    const [x, y] = [columnOf(from, k), columnOf(to, k)];
    const [centre, level] = [mean(x), mean(y)];
    const slope =
      dot(
        x.map((value) => value - centre),
        y.map((value) => value - level),
      ) /
        x.length /
        variance(x) || 0;
    return (value: number): number => level + slope * (value - centre);
  });
  return ({ rows, cols, data }) => matrixOf(rows, cols, (i, k) => lines[k](data[i * cols + k]));
}

interface Request {
  model: ScoredModel;
  /** Its test scores are from the repaired inputs. */
  yardstick: ScoredModel;
  /** The training rows to learn from. */
  trainRows: Uint32Array;
  /** Test rows: those whose inputs are broken, and those whose predictions are. */
  ofInputs: Uint32Array;
  ofPredictions: Uint32Array;
}

/**
 * A model departs from what the yardstick leads one to expect by its own knowledge, of variance G as in training, and
 * by the fault. So of a departure with variance V, the share G/V is its own. A broken prediction keeps none.
 */
export function soundScores({ model, yardstick, trainRows, ofInputs, ofPredictions }: Request): SoundScores {
  const [ours, theirs] = [yardstick, model].map(({ scores }) =>
    onLinearScale(pickRows(scores.train, trainRows)),
  );
  const expectedFrom = linesBetween(ours, theirs);
  const spreadOf = (given: Matrix, expected: Matrix): number =>
    mean(given.data.map((value, at) => (value - expected.data[at]) ** 2));
  const usual = spreadOf(theirs, expectedFrom(ours));
  const { test } = model.scores;
  const scores = { ...test, data: test.data.slice() };
  const unknown = new Float64Array(test.rows);
  for (const concerned of [ofInputs, ofPredictions]) {
    const rows = concerned.filter((row) => hasScore(test, row));
    const given = onLinearScale(pickRows(test, rows));
    const expected = expectedFrom(onLinearScale(pickRows(yardstick.scores.test, rows)));
    const own = concerned === ofInputs ? clamp(usual / spreadOf(given, expected) || 0, 0, 1) : 0;
    rows.forEach((row, i) => {
      const sound = rowOf(expected, i).map((value, k) =>
        own > 0 ? value + own * (given.data[i * test.cols + k] - value) : value,
      );
      scores.data.set(fromLinearScale(sound), row * test.cols);
      unknown[row] = (1 - own) * usual;
    });
  }
  return { scores, unknown };
}
