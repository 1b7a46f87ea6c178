// Each prediction in the one form that the evaluation reads.
import { type DraftFinding, hint } from '../../findings';
import { listWords, quoteColumn } from '../../format';
import { quoteCell } from '../../formats/wording';
import { sharedFloat64 } from '../../numeric/buffers';
import { asColumn } from '../../numeric/matrix';
import { mean, variance } from '../../numeric/summary';
import type { Options } from '../../options';
import { InputError } from '../../runtime/errors';
import { perSide, SIDES } from '../../sides';
import type { RefuseCell } from '../cells/check-values';
import { stemFinder } from './class-columns';
import { confidenceFinding, fromConfidence } from './confidence';
import { type ClassScores, fromClassColumns, fromPredictedClasses } from './class-scores';
import { classFinder, classIndices, countClasses } from '../roles/classes';
import type { DataColumn, NumberColumn } from '../dataset';
import { type Classes, type Outcome, type Prediction, UNSEEN_CLASS } from '../outcome';
import {
  classNamedBy,
  classScoredBy,
  CLEAR_LEAN,
  defaultPositive,
  givenPositive,
  leanTo,
} from './positive-class';
import type { PredictionColumns } from './prediction-columns';
import { checkHoldsNumbers } from '../roles/special-columns';
import { fromOneColumn } from './two-class-scores';

type Given = PredictionColumns<DataColumn>;

interface ReadPredictions {
  /** With its positive class. */
  outcome: Outcome | null;
  predictions: Prediction[];
  findings: DraftFinding[];
}

function numbersOf(column: DataColumn): NumberColumn {
  checkHoldsNumbers(column, 'prediction');
  return column as NumberColumn;
}

/**
 * Whether the predictions are of log(y) rather than of log(1 + y). Where a target is 0 the first can only be a log
 * link, whose exponentials have the targets' mean; a model of the second has the mean of log(1 + y).
 */
function isPlainLog(predictions: Float64Array, targets: Float64Array): boolean {
  const gaps = (log: (y: number) => number): Float64Array => targets.map((y, i) => log(y) - predictions[i]);
  if (targets.every((y) => y > 0))
    return mean(gaps(Math.log).map((gap) => gap ** 2)) <= mean(gaps(Math.log1p).map((gap) => gap ** 2));
  const bias = (errors: Float64Array): number =>
    Math.abs(mean(errors)) / Math.sqrt(variance(errors) / errors.length);
  return (
    bias(gaps(Math.log1p)) > Math.max(CLEAR_LEAN, bias(targets.map((y, i) => y - Math.exp(predictions[i]))))
  );
}

function fromLogScale(column: NumberColumn, targets: Float64Array, refuse: RefuseCell): NumberColumn {
  const { name, values } = column;
  const undo = isPlainLog(values.train, targets) ? Math.exp : Math.expm1;
  const undone = perSide((side) => sharedFloat64(values[side].length));
  for (const side of SIDES) {
    undone[side].set(values[side].map(undo));
    const row = undone[side].findIndex((value) => value * value === Infinity);
    if (row >= 0)
      throw refuse('The log scale needs logarithms', { side, row, column: name }, [hint('predictionScale')]);
  }
  return { ...column, values: undone };
}

/** A pattern gives a model for each column. */
function ofNumbers(
  given: Given[],
  outcome: Outcome | null,
  options: Options,
  refuse: RefuseCell,
): ReadPredictions {
  const models = given.flatMap(({ name, columns, stems }) =>
    (stems ? columns : columns.slice(0, 1))
      .filter((column) => outcome || column.type === 'number')
      .map(numbersOf)
      .map((column) => ({
        name: stems ? column.name : name,
        column:
          outcome && options.predictionScale === 'log'
            ? fromLogScale(column, outcome.labels.train, refuse)
            : column,
      })),
  );
  const predictions = models.map(({ name, column }): Prediction => {
    const scores = perSide((side) => asColumn(column.values[side]));
    return { name, columns: [column.name], kind: 'values', scores, threshold: 0.5, logit: null };
  });
  return { outcome, predictions, findings: [] };
}

/** Whether one column holds classes rather than their probabilities or scores. */
function holdsClasses(column: DataColumn, classes: Classes): boolean {
  if (column.type !== 'number' || classes.names.length > 2) return true;
  const find = classFinder(classes);
  return countClasses(column, 2)?.names.every((name) => find(name) !== UNSEEN_CLASS) ?? false;
}

function readClasses(column: DataColumn, classes: Classes, refuse: RefuseCell): ClassScores {
  const predicted = perSide((side) => classIndices(column, side, classes));
  const row = predicted.train.indexOf(UNSEEN_CLASS);
  if (row < 0) return fromPredictedClasses(column, predicted, classes);
  const pattern = classes.names.length > 2 ? ", or be a pattern such as 'p_*' with a column for each" : '';
  const rule = `Predictions must hold the classes ${listWords(classes.names.map(quoteCell))}${pattern}`;
  throw refuse(rule, { side: 'train', row, column: column.name }, [hint('prediction')]);
}

function ofClasses(
  given: Given[],
  outcome: Outcome,
  open: Classes,
  options: Options,
  refuse: RefuseCell,
): ReadPredictions {
  const labels = outcome.labels.train;
  const areTwo = open.names.length === 2;
  if (options.predictionScale === 'log' && given.length > 0)
    throw new InputError(
      `The log scale is for a regression, but ${quoteColumn(outcome.name)} is classified.`,
      { hints: [hint('predictionScale')] },
    );
  if (options.threshold !== undefined && !areTwo)
    throw new InputError(
      `A threshold is for two classes, but ${quoteColumn(outcome.name)} has ${open.names.length}.`,
      { hints: [hint('threshold')] },
    );
  const chosen =
    options.positive === undefined ? undefined : givenPositive(options.positive, open, outcome.name);
  const isOneColumn = ({ columns, stems }: Given): boolean => !stems || (areTwo && columns.length === 1);
  const findings: DraftFinding[] = [];
  const scoredClasses = given.map((each) => {
    const [column] = each.columns;
    if (!isOneColumn(each) || each.isConfidence || holdsClasses(column, open)) return undefined;
    const scores = numbersOf(column).values.train;
    const named =
      each.stems?.map(stemFinder(open)).find((k) => k !== UNSEEN_CLASS) ?? classNamedBy(column.name, open);
    if (named === undefined) return chosen ?? classScoredBy(scores, labels, open);
    // Of the classes 1 and 2, `p_1` may as well be predict_proba's column 1.
    const isByNumber = named === 0 && open.names[0] === '1' && leanTo(1, scores, labels) > CLEAR_LEAN;
    if (!isByNumber) return named;
    const message = `${quoteColumn(column.name)} is higher in the rows of ${quoteCell(open.names[1])}, so it is read as that class's: the column numbered 1, counting from 0.`;
    findings.push({
      code: 'class-columns',
      severity: 'info',
      message,
      at: { side: 'train', column: column.name },
    });
    return 1;
  });
  const pointedTo = scoredClasses.filter((k) => k !== undefined).at(-1);
  const classes = {
    ...open,
    positive: areTwo ? (chosen ?? pointedTo ?? defaultPositive(open, labels)) : null,
  };

  const readScores = (each: Given, scored?: number): ClassScores => {
    const { columns, isConfidence } = each;
    const { threshold } = options;
    if (!isOneColumn(each))
      return {
        threshold,
        ...fromClassColumns({ ...each, columns: columns.map(numbersOf) }, classes, labels),
      };
    if (scored !== undefined)
      return fromOneColumn({ column: numbersOf(columns[0]), scored, classes, labels }, threshold);
    if (!isConfidence) return readClasses(columns[0], classes, refuse);
    findings.push(confidenceFinding(columns[0], columns[1]));
    if (!areTwo) return readClasses(columns[1], classes, refuse);
    return fromOneColumn(
      { column: fromConfidence(numbersOf(columns[0]), columns[1], classes), scored: 1, classes, labels },
      threshold,
    );
  };
  const predictions = given.map((each, j): Prediction => {
    const [{ name, columns }, read] = [each, readScores(each, scoredClasses[j])];
    const { kind, scores, threshold = 0.5, logit = null } = read;
    if (!(threshold >= 0 && threshold <= 1))
      throw new InputError(
        `The threshold must lie between 0 and 1, since ${quoteColumn(name)} holds probabilities.`,
        { hints: [hint('threshold')] },
      );
    findings.push(...read.findings);
    return { name, columns: columns.map((column) => column.name), kind, scores, threshold, logit };
  });
  return { outcome: { ...outcome, classes }, predictions, findings };
}

/** One score cannot choose among three or more named classes, but its shift can still be followed. */
function loneScore(given: Given[], { name, classes }: Outcome, { task }: Options): DraftFinding | null {
  if (!classes || classes.values || classes.names.length < 3 || task !== 'auto') return null;
  const column = given.length === 1 && !given[0].stems && !given[0].isConfidence ? given[0].columns[0] : null;
  if (column?.type !== 'number') return null;
  if (!classIndices(column, 'train', classes).includes(UNSEEN_CLASS)) return null;
  const message = `${quoteColumn(column.name)} is one number, but ${quoteColumn(name)} has ${classes.names.length} classes, so only the shift is analysed. Give the predicted classes, or a pattern such as 'p_*' with a column for each.`;
  return { code: 'lone-score', severity: 'warning', message, at: { side: 'train', column: column.name } };
}

export function readPredictions(
  given: Given[],
  outcome: Outcome | null,
  options: Options,
  refuse: RefuseCell,
): ReadPredictions {
  const lone = outcome && loneScore(given, outcome, options);
  if (lone) return { ...ofNumbers(given, null, options, refuse), findings: [lone] };
  const read = outcome?.classes
    ? ofClasses(given, outcome, outcome.classes, options, refuse)
    : ofNumbers(given, outcome, options, refuse);
  const empty = read.predictions.find(({ scores }) => scores.test.data.every(Number.isNaN));
  if (empty) throw new InputError(`No test row has a prediction in ${quoteColumn(empty.name)}.`);
  return read;
}
