// A column may hold the probability of whichever class is predicted, as PyCaret's prediction_score does.
import type { DraftFinding } from '../../findings';
import { quoteColumn } from '../../format';
import { mean } from '../../numeric/summary';
import { perSide } from '../../sides';
import type { DataColumn, NumberColumn } from '../dataset';
import { correlation } from '../labels/agreement';
import { type Classes, UNSEEN_CLASS } from '../outcome';
import { classIndices, countClasses } from '../roles/classes';
import { withGapsMissing } from '../rows/rows';
import { sharedFloat64 } from '../../numeric/buffers';
import { beatsMean, liesWithin } from './shares';

/** A model's mean confidence is about its accuracy. */
const MOST_MISCALIBRATION = 0.25;
const FEWEST_ROWS = 20;

/** The column of predicted classes whose confidence `score` is, if it is no class's own probability. */
export function predictedClassesOf(
  score: DataColumn,
  target: DataColumn,
  others: DataColumn[],
): DataColumn | undefined {
  if (
    score.type !== 'number' ||
    score.values.train.length < FEWEST_ROWS ||
    !liesWithin(score.values.train, 0, 1)
  )
    return undefined;
  const [known, values] = [withGapsMissing(target), score.values.train];
  const classes = countClasses(known, known.type === 'number' ? 20 : undefined);
  if (!classes || classes.names.length < 2 || !liesWithin(values, 1 / classes.names.length - 0.005, 1))
    return undefined;
  const labels = classIndices(known, 'train', classes);
  if (classes.names.length === 2 && [labels, labels.map((k) => 1 - k)].some((is) => beatsMean(values, is)))
    return undefined;
  const confidence = mean(values.filter(Number.isFinite));
  let best: { column: DataColumn; accuracy: number } | undefined;
  for (const column of others) {
    if (column === score || column === target || !countClasses(withGapsMissing(column), classes.names.length))
      continue;
    const predicted = classIndices(withGapsMissing(column), 'train', classes);
    const hits = labels.map((k, row) =>
      Number.isNaN(k + predicted[row]) ? NaN : Number(k === predicted[row]),
    );
    const accuracy = mean(hits.filter(Number.isFinite));
    const fits =
      !predicted.includes(UNSEEN_CLASS) &&
      Math.abs(accuracy - confidence) < MOST_MISCALIBRATION &&
      correlation(Array.from(hits, (hit, row) => [hit, values[row]])) * Math.sqrt(hits.length) > 1;
    if (fits && accuracy > (best?.accuracy ?? 1 / classes.names.length)) best = { column, accuracy };
  }
  return best?.column;
}

/** Of two classes: the probability of the second. */
export function fromConfidence(score: NumberColumn, predicted: DataColumn, classes: Classes): NumberColumn {
  const values = perSide((side) => {
    const chances = sharedFloat64(score.values[side].length);
    classIndices(predicted, side, classes).forEach((k, row) => {
      chances[row] = k === 1 ? score.values[side][row] : k === 0 ? 1 - score.values[side][row] : NaN;
    });
    return chances;
  });
  return { ...score, values };
}

export function confidenceFinding(score: DataColumn, predicted: DataColumn): DraftFinding {
  const message = `${quoteColumn(score.name)} is read as the probability of the predicted class, which is in ${quoteColumn(predicted.name)}.`;
  return { code: 'class-columns', severity: 'info', message, at: { side: 'train', column: score.name } };
}
