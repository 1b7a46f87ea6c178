// Whether a model, as its columns are read, does worse than chance on the training rows. Then it is likely misread.
import { type DraftFinding, hint } from '../../findings';
import type { ScoredRows, ScoredSide } from '../../forecast/scored-rows';
import { formatNumber, formatPercent, quoteColumn } from '../../format';
import { quoteCell } from '../../formats/wording';
import { columnOf } from '../../numeric/matrix';
import { mean, quantileOfSorted, variance } from '../../numeric/summary';
import { CLEAR_LEAN, leanTo } from '../../table/predictions/positive-class';
import { beatsMean, liesWithin } from '../../table/predictions/shares';

interface ChanceContext {
  name: string;
  column: string;
  classes: string[];
}

const FEWEST_ROWS = 20;
/** Held-out means lean against their own rows a little, whatever the model. */
const LEAST_GAP = 0.01;
const LEAST_EXCESS = 1.2;
const NEARLY_ALL = 0.99;

type Found = Pick<DraftFinding, 'code' | 'message' | 'hints'>;

/** Both in squared and in absolute error, since a model may be fitted to either. */
function worseThanConstant({ y, prediction }: ScoredSide, { name }: ChanceContext): Found | undefined {
  const centres = [quantileOfSorted(y.toSorted(), 0.5), mean(y)];
  const isWorse = centres.every((centre, j) => {
    const plain = y.map((value) => Math.abs(value - centre) ** (j + 1));
    const excess = y.map((value, i) => Math.abs(value - prediction[i]) ** (j + 1) - plain[i]);
    const margin = j === 0 ? CLEAR_LEAN * Math.sqrt(variance(excess) / y.length) : 0;
    return mean(excess) > Math.max(margin, (LEAST_EXCESS ** ((j + 1) / 2) - 1) * mean(plain));
  });
  if (!isWorse || !(variance(y) > 0)) return undefined;
  const [own, plain] = [mean(y.map((value, i) => (value - prediction[i]) ** 2)), variance(y)].map((mse) =>
    formatNumber(Math.sqrt(mse)),
  );
  const message = `On the training rows ${quoteColumn(name)} does worse than their mean would (RMSE ${own} against ${plain}); check that it predicts this target, in these units, for these rows.`;
  return { code: 'worse-than-chance', message };
}

function reversedClass({ y, scores }: ScoredSide, { name, classes }: ChanceContext): Found | undefined {
  const limit = CLEAR_LEAN + Math.log(scores.cols / 2) / CLEAR_LEAN;
  const k = classes.findIndex((_, each) => {
    const own = columnOf(scores, each);
    return (
      leanTo(each, own, y) < -limit &&
      mean(own) - mean(own.filter((_, row) => y[row] === each)) > LEAST_GAP * mean(own)
    );
  });
  if (k < 0) return undefined;
  const remedy =
    classes.length === 2
      ? 'the classes look swapped, so check its name, its codes and the positive class'
      : 'check that its columns or codes are in the order of the classes';
  const message = `As ${quoteColumn(name)} is read, it points to ${quoteCell(classes[k])} less in the training rows of that class than in the others, which is worse than chance: ${remedy}.`;
  return { code: 'reversed-scores', message, hints: classes.length === 2 ? [hint('positive')] : undefined };
}

/** A model may well always answer the commonest class, but not one that most rows lack. */
function oneAnswer({ y, prediction }: ScoredSide, { name, classes }: ChanceContext): Found | undefined {
  const share = (values: Float64Array, k: number): number => mean(values.map((value) => Number(value === k)));
  const k = [0, 1].find((each) => share(prediction, each) >= NEARLY_ALL);
  if (classes.length !== 2 || k === undefined || share(y, k) > 0.5 - CLEAR_LEAN / (2 * Math.sqrt(y.length)))
    return undefined;
  const message = `As ${quoteColumn(name)} is read, it predicts ${quoteCell(classes[k])} for nearly every training row, although only ${formatPercent(share(y, k))} are of that class; check the threshold, which is in the column's own numbers.`;
  return { code: 'worse-than-chance', message, hints: [hint('threshold')] };
}

/** The predicted class's confidence stops at 0.5, and as one class's probability it is no better than that class's share. */
function loneConfidence({ y, scores }: ScoredSide, { name, classes }: ChanceContext): Found | undefined {
  const k = [0, 1].find((each) => classes.length === 2 && liesWithin(columnOf(scores, each), 0.5, 1));
  if (k === undefined) return undefined;
  const own = columnOf(scores, k);
  const reachesBoth = !liesWithin(own, 0.55, 1) && !liesWithin(own, 0.5, 0.8);
  if (
    !reachesBoth ||
    beatsMean(
      own,
      y.map((label) => Number(label === k)),
    )
  )
    return undefined;
  const message = `${quoteColumn(name)} is never below 0.5, and is no better than chance as the probability of ${quoteCell(classes[k])}; if it is the predicted class's confidence, add a column of the predicted classes to both files.`;
  return { code: 'worse-than-chance', message };
}

export function checkChance({ task, train }: ScoredRows, context: ChanceContext): DraftFinding[] {
  if (train.y.length < FEWEST_ROWS) return [];
  const found =
    task === 'regression'
      ? worseThanConstant(train, context)
      : (loneConfidence(train, context) ?? reversedClass(train, context) ?? oneAnswer(train, context));
  const { column } = context;
  return found ? [{ ...found, severity: 'warning', columns: [column], at: { side: 'train', column } }] : [];
}
