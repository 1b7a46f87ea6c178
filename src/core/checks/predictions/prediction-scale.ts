// Whether the user's predictions are in other units than the target. With F the target's distribution function,
// a conversion g is scored by its rank error, the mean of (F(g(prediction)) − F(y))². That is 1/12 for the median
// as a constant, 1/6 for a shuffled target, and 1/3 for predictions that all lie to one side of the target.
import type { ScoredRows } from '../../forecast/scored-rows';
import { type DraftFinding, hint } from '../../findings';
import { formatNumber, quoteColumn } from '../../format';
import { tabulate, thinned } from '../../numeric/buffers';
import { countBelow, mean, quantileOfSorted, variance } from '../../numeric/summary';

interface ScaleContext {
  /** The model as the user named it, and the column at which the finding is placed. */
  name: string;
  column: string;
  /** Under `log`, the scored predictions are the column's values exponentiated. */
  scale: 'same' | 'log';
}

interface Conversion {
  /** From the column's own values to the target's units. */
  convert: (value: number) => number;
  looksLike: string;
  /** The value of `predictionScale` that makes this conversion, if there is one. */
  option?: ScaleContext['scale'];
}

const [FEWEST_ROWS, MOST_ROWS] = [10, 2000];
/** Rank errors: about that of a constant, and that of predictions wholly beside the target. */
const [UNINFORMATIVE, BESIDE] = [0.08, 0.3];
/** A conversion must cut the rank error by this factor, which shrinking a poor model to a constant does not. */
const LEAST_GAIN = 3;
/** Rank errors within this factor are a tie, which the likelier conversion wins. */
const TIE = 1.2;
/** Predictions off by less than this factor are taken for a biased model. */
const LEAST_FACTOR = 3;
/** Standard errors. */
const CHANCE = 3;
const FIX_TITLES = {
  same: "Read the predictions in the target's units",
  log: 'Read the predictions as logarithms',
};

const UNCONVERTED: Conversion = {
  convert: (value) => value,
  looksLike: 'the target itself, not its logarithm',
  option: 'same',
};

const LOGARITHMS: Conversion = { convert: Math.exp, looksLike: 'logarithms of the target', option: 'log' };

function rankErrorFor(y: Float64Array): (predictions: Float64Array) => number {
  const [rising, falling] = [y.toSorted(), y.map((value) => -value).sort()];
  const rank = (value: number): number =>
    (countBelow(rising, value) - countBelow(falling, -value)) / (2 * y.length);
  const ranks = y.map(rank);
  return (predictions) =>
    mean(
      tabulate(y.length, (i) => (Number.isNaN(predictions[i]) ? 1 : (rank(predictions[i]) - ranks[i]) ** 2)),
    );
}

function byFactor(factor: number): Conversion[] {
  if (!(Math.abs(Math.log(factor)) >= Math.log(LEAST_FACTOR) && factor > 0 && factor < Infinity)) return [];
  const size = formatNumber(Math.max(factor, 1 / factor), 2);
  const looksLike = `the target in other units, about ${size} times too ${factor > 1 ? 'small' : 'large'}`;
  return [{ convert: (value) => factor * value, looksLike }];
}

/** The likeliest first. */
function conversionsFor(values: Float64Array, y: Float64Array): Conversion[] {
  const [centre, sd] = [mean(y), Math.sqrt(variance(y))];
  const factor = mean(y.map(Math.abs)) / mean(values.map(Math.abs));
  const standardised = {
    convert: (value: number) => centre + sd * value,
    looksLike: 'the target standardised',
  };
  return [
    UNCONVERTED,
    LOGARITHMS,
    { convert: Math.expm1, looksLike: 'logarithms of 1 plus the target' },
    ...byFactor(10 ** Math.round(Math.log10(factor))),
    ...(mean(values) ** 2 < variance(values) ? [standardised] : []),
    { convert: (value) => 10 ** value, looksLike: 'base-10 logarithms of the target' },
    { convert: Math.log, looksLike: 'the target exponentiated once too often' },
    ...byFactor(factor),
  ];
}

function centralRange(values: Float64Array): string {
  const sorted = values.toSorted();
  return [0.05, 0.95]
    .map((share) => formatNumber(sorted[Math.round(share * (sorted.length - 1))]))
    .join(' to ');
}

/** Whether nine in ten predictions lie over a standard deviation beyond every target, on one side. */
function liesBeside(predictions: Float64Array, y: Float64Array): boolean {
  const [sorted, targets, sd] = [predictions.toSorted(), y.toSorted(), Math.sqrt(variance(y))];
  return (
    quantileOfSorted(sorted, 0.9) < targets[0] - sd ||
    sorted[Math.floor(sorted.length / 10)] > targets[y.length - 1] + sd
  );
}

/** The likeliest conversion of the column's `values` that fits `y` far better than the `predictions` do. */
function conversionThatFits(
  predictions: Float64Array,
  y: Float64Array,
  values: Float64Array,
): Conversion | undefined {
  const rankError = rankErrorFor(y);
  const asGiven = rankError(predictions);
  if (asGiven < UNINFORMATIVE) return undefined;
  const conversions = conversionsFor(values, y);
  const errors = conversions.map(({ convert }) => rankError(values.map(convert)));
  // A model that is off by a constant is biased, whichever conversion happens to move it the right way.
  const bias = mean(predictions) - mean(y);
  const unbiased = rankError(predictions.map((value) => value - bias));
  const limit = Math.min(asGiven / LEAST_GAIN, unbiased, TIE * Math.min(...errors) + 1 / y.length);
  return conversions.find((_, k) => errors[k] <= limit);
}

/** Ranks say little of small counts. A log link shows in the mean, which its exponentials have and it has not. */
function isLogLink(values: Float64Array, y: Float64Array): boolean {
  const errors = [values, values.map(Math.exp)].map((each) => each.map((value, i) => y[i] - value));
  const [asGiven, undone] = errors.map((each) => Math.abs(mean(each)) / Math.sqrt(variance(each) / y.length));
  return (
    y.every((value) => value >= 0) &&
    asGiven > 2 * CHANCE &&
    undone < CHANCE &&
    variance(errors[1]) < variance(errors[0])
  );
}

function diagnose(
  predictions: Float64Array,
  y: Float64Array,
  scale: ScaleContext['scale'],
): Omit<Conversion, 'convert'> | null {
  const values = scale === 'log' ? predictions.map(Math.log) : predictions;
  const found = conversionThatFits(predictions, y, values);
  if (found) return found;
  if (scale === 'same' && isLogLink(values, y)) return LOGARITHMS;
  if (rankErrorFor(y)(predictions) < BESIDE || !liesBeside(predictions, y)) return null;
  // A column in the target's own units overflows when it is exponentiated.
  return scale === 'log' && values.includes(Infinity)
    ? UNCONVERTED
    : { looksLike: 'values on another scale than the target' };
}

export function checkPredictionScale(
  { task, train }: ScoredRows,
  { name, column, scale }: ScaleContext,
): DraftFinding[] {
  const [predictions, y] = [train.prediction, train.y].map((values) => thinned(values, MOST_ROWS));
  if (task !== 'regression' || y.length < FEWEST_ROWS || !(variance(y) > 0)) return [];
  const found = diagnose(predictions, y, scale);
  if (!found) return [];
  const ranges = `${scale === 'log' ? 'exponentiated, ' : ''}most run from ${centralRange(predictions)}, and most targets from ${centralRange(y)}`;
  const remedy = found.option
    ? `Set the prediction scale to "${found.option}".`
    : "Convert them to the target's units; the prediction scale can undo only natural logarithms.";
  const message = `The predictions in ${quoteColumn(name)} look like ${found.looksLike}: ${ranges}. ${remedy}`;
  const fix = found.option && { title: FIX_TITLES[found.option], options: { predictionScale: found.option } };
  return [
    {
      ...(fix && { fix, hints: [hint('predictionScale', found.option)] }),
      code: 'prediction-scale',
      severity: 'warning',
      message,
      columns: [column],
      at: { side: 'train', column },
    },
  ];
}
