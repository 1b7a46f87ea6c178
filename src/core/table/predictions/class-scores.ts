// The user's probabilities, scores or predicted classes, as a matrix with a column for each class.
import type { DraftFinding } from '../../findings';
import { formatNumber, listWords, plural, quoteColumn } from '../../format';
import { quoteCell } from '../../formats/wording';
import { indicesWhere } from '../../numeric/buffers';
import { type Matrix, rowOf } from '../../numeric/matrix';
import { maximum, sum } from '../../numeric/summary';
import { type PerSide, perSide, SIDES } from '../../sides';
import { cellText } from '../cells/cell-text';
import type { DataColumn, NumberColumn } from '../dataset';
import { type Classes, type Prediction, UNSEEN_CLASS } from '../outcome';
import { columnForEachClass } from './class-columns';
import type { PredictionColumns } from './prediction-columns';
import { liesWithin, sharedMatrix } from './shares';

/** Probabilities saved with two decimals are each this far off at most. */
const ROUNDING = 0.005;
/** More columns than this are never all rounded the same way. */
const ROUNDINGS_ALIKE = 20;

export interface ClassScores
  extends Pick<Prediction, 'kind' | 'scores'>, Partial<Pick<Prediction, 'threshold' | 'logit'>> {
  findings: DraftFinding[];
}

/** `predicted` holds class indices. A test row's prediction of a class that training lacks counts as missing. */
export function fromPredictedClasses(
  column: DataColumn,
  predicted: PerSide<Float64Array>,
  { names }: Classes,
): ClassScores {
  const scores = perSide((side) => {
    const matrix = sharedMatrix(predicted[side].length, names.length);
    predicted[side].forEach((k, row) => {
      if (k >= 0) matrix.data[row * names.length + k] = 1;
      else rowOf(matrix, row).fill(NaN);
    });
    return matrix;
  });
  const unseen = indicesWhere(predicted.test.length, (row) => predicted.test[row] === UNSEEN_CLASS);
  if (unseen.length === 0) return { kind: 'classes', scores, findings: [] };
  const message = `${quoteColumn(column.name)} predicts a class that no training row has, such as ${quoteCell(cellText(column, 'test', unseen[0]))}, for ${plural(unseen.length, 'test row')}; those predictions count as missing.`;
  const at = { side: 'test', row: unseen[0], column: column.name } as const;
  return { kind: 'classes', scores, findings: [{ code: 'unseen-class', severity: 'warning', message, at }] };
}

/** Each row divided by its sum, after a softmax's exponential where the columns are not shares. */
function normalized(columns: Float64Array[], areShares: boolean): Matrix {
  const matrix = sharedMatrix(columns[0].length, columns.length);
  for (let i = 0; i < matrix.rows; i++) {
    const row = rowOf(matrix, i);
    for (let k = 0; k < row.length; k++) row[k] = areShares ? Math.max(0, columns[k][i]) : columns[k][i];
    const top = areShares ? 0 : maximum(row);
    if (!areShares) for (let k = 0; k < row.length; k++) row[k] = Math.exp(row[k] - top);
    const total = sum(row);
    if (total === 0) row.fill(1 / row.length);
    // Dividing by a sum that is 1 but for rounding would move a probability off the threshold.
    else if (!(Math.abs(total - 1) < 1e-12)) for (let k = 0; k < row.length; k++) row[k] /= total;
  }
  return matrix;
}

/** The first row on either side whose columns do not add up to `whole`. */
function firstBadSum(
  columns: NumberColumn[],
  whole: number,
): { side: 'train' | 'test'; row: number; total: number } | undefined {
  const tolerance = whole * ROUNDING * (1 + Math.min(columns.length, ROUNDINGS_ALIKE));
  for (const side of SIDES) {
    const totals = new Float64Array(columns[0].values[side].length);
    for (const { values } of columns) for (let i = 0; i < totals.length; i++) totals[i] += values[side][i];
    const row = totals.findIndex((total) => Math.abs(total - whole) > tolerance);
    if (row >= 0) return { side, row, total: totals[row] };
  }
  return undefined;
}

/** From a pattern's columns, one for each class. */
export function fromClassColumns(
  prediction: PredictionColumns<NumberColumn>,
  classes: Classes,
  labels: Float64Array,
): ClassScores {
  const { name, columns } = prediction;
  const { own, findings } = columnForEachClass(prediction, classes, labels);
  const areShares = columns.every(({ values }) => liesWithin(values.train, 0, Infinity));
  const scores = perSide((side) =>
    normalized(
      own.map(({ values }) => values[side]),
      areShares,
    ),
  );
  const extra = columns.filter((column) => !own.includes(column)).map((column) => quoteColumn(column.name));
  if (extra.length > 0) {
    const message = `No training row has the class of ${listWords(extra)}, so its probability is shared among the other classes.`;
    findings.push({ code: 'unseen-class', severity: 'warning', message });
  }
  const bad = firstBadSum(columns, 1);
  if (areShares && (!bad || !firstBadSum(columns, 100))) return { kind: 'probabilities', scores, findings };
  const cause = bad ? `do not sum to 1 (one row has ${formatNumber(bad.total)})` : 'hold negative numbers';
  findings.push({
    code: 'not-probabilities',
    severity: areShares ? 'warning' : 'info',
    message: `The columns ${quoteColumn(name)} ${cause}, so they are taken as scores: the highest is the predicted class, and there is no log loss or Brier score.`,
    at: { side: bad?.side ?? 'train', row: bad?.row, column: columns[0].name },
  });
  return { kind: 'scores', scores, findings };
}
