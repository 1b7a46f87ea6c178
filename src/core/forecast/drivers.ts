import { momentsOf } from '../learners/moments';
import { concatenate, pick, tabulate } from '../numeric/buffers';
import { columnMeans } from '../numeric/column-means';
import { cholesky, solveCholesky } from '../numeric/decompose';
import { type Matrix, pickColumns, pickRows, plusDiagonal, stackRows, zeros } from '../numeric/matrix';
import { sampleIndices, seededRandom } from '../numeric/random';
import { clamp, mean, sum } from '../numeric/summary';
import type { ColumnReport } from '../shift/result';
import { perSide } from '../sides';
import type { ScoredRows } from './scored-rows';
import type { ErrorReport } from './result';

const ROWS_A_SIDE = 1000;
const MOST_FEATURES = 40;
/** Of the training MSE: about 5% in RMSE. */
const LEAST_RISE = 0.1;
const LEAST_SHARE = 0.1;
/** Per row. It shares the credit among columns that move as one. */
const RIDGE = 0.002;

/** A standardised feature's value, two hinges, and last of all a constant. */
const TERMS = 3;

function additiveDesign({ rows, cols, data }: Matrix): Matrix {
  const design = zeros(rows, TERMS * cols + 1);
  for (let i = 0, at = 0; i < rows; i++) {
    for (let j = 0; j < cols; j++) {
      const value = clamp(data[i * cols + j], -8, 8);
      design.data[at++] = value;
      design.data[at++] = Math.max(0, value - 0.5);
      design.data[at++] = Math.min(0, value + 0.5);
    }
    design.data[at++] = 1;
  }
  return design;
}

/**
 * Which shifted columns account for a forecast rise in the loss. The logarithm of each row's forecast loss is
 * fitted as a sum of one curve for each column; a column's Shapley value is then the change in its own
 * curve's mean, which is nothing for a column on which the loss does not depend, however far it moved.
 */
export function explainRise(request: {
  scored: ScoredRows;
  columns: ColumnReport[];
  trainLoss: number;
  seed: number;
}): ErrorReport['drivers'] {
  const { scored, columns, trainLoss, seed } = request;
  const rise = mean(scored.test.expectedLoss) - trainLoss;
  const { featureColumns } = scored;
  const inputs = columns.filter(({ role }) => role === 'input');
  const typical = mean(scored.train.expectedLoss);
  if (!(typical > 0 && rise > LEAST_RISE * typical) || !inputs.some(({ shifted }) => shifted)) return [];
  const features = inputs
    .slice(0, MOST_FEATURES)
    .flatMap(({ name }) => [...featureColumns.keys()].filter((j) => featureColumns[j] === name).slice(0, 12))
    .slice(0, MOST_FEATURES);

  const random = seededRandom(seed, 'drivers');
  const { train, test } = perSide((side) => {
    const { x, expectedLoss } = scored[side];
    const rows = sampleIndices(x.rows, ROWS_A_SIDE, random);
    const logLoss = pick(expectedLoss, rows).map((loss) => Math.log(clamp(loss / typical, 1e-3, 1e6)));
    return { design: additiveDesign(pickColumns(pickRows(x, rows), features)), logLoss };
  });
  const moments = momentsOf(stackRows(train.design, test.design), concatenate(train.logLoss, test.logLoss));
  const coefficients = solveCholesky(
    cholesky(plusDiagonal(moments.gram, RIDGE * moments.total)),
    moments.cross,
  );
  const [before, after] = [columnMeans(train.design), columnMeans(test.design)];
  const moves = tabulate(TERMS * features.length, (k) => coefficients[k] * (after[k] - before[k]));

  const parts = inputs
    .filter(({ shifted }) => shifted)
    .map(({ name }) => ({
      name,
      part: sum(moves.filter((_, k) => featureColumns[features[Math.floor(k / TERMS)]] === name)),
    }))
    .filter(({ part }) => part > 0);
  // The second term keeps slight parts from being blown up to the whole of a rise that they do not explain.
  const whole = Math.max(
    sum(parts.map(({ part }) => part)),
    mean(test.logLoss) - mean(train.logLoss),
    LEAST_RISE / 2,
  );
  return parts
    .map(({ name, part }) => ({ column: name, rise: (rise * part) / whole, share: part / whole }))
    .filter(({ share }) => share >= LEAST_SHARE)
    .sort((a, b) => b.share - a.share);
}
