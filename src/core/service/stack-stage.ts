// Our classifier: the ridge on the class indicators and the trees, stacked.
import type { Classes } from '../table/outcome';
import { temperedWeights } from '../learners/blend';
import { predictAllRows } from '../learners/ridge/all-rows';
import { holdsOutFolds } from '../learners/ridge/problem';
import { leaveOneRowOut } from '../learners/ridge/refits';
import { classIndicators, fitBaseline, fitSample } from '../learners/ridge/sample-fit';
import { asIndicators, inTargetUnits, twoClassValues } from '../learners/ridge/target';
import { applyStack, fitStack } from '../learners/stacking';
import { indicesBetween, pick, tabulate } from '../numeric/buffers';
import { type Matrix, pickRows, rowOf } from '../numeric/matrix';
import { maximum, mean, variance } from '../numeric/summary';
import { type PerSide, perSide } from '../sides';
import { type Combined, type FittedMembers, overAllRows } from './combined';

/** Each is held out for the sample's training rows; `scores` covers every test row, and `line` the sample's. */
interface IndicatorRidge {
  scores: PerSide<Matrix>;
  line: PerSide<Matrix>;
  saved: Combined['saved'];
}

async function indicatorRidge(fitted: FittedMembers, targets: Matrix): Promise<IndicatorRidge> {
  const { ridge, sample, outcome, executor } = fitted;
  const { search, fit, predictions } = ridge;
  const values = twoClassValues(outcome);
  const line = await fitBaseline(search, values ? null : targets, executor);
  if (values) {
    const own = { train: pick(predictions.train, sample.rows.train), test: predictions.test };
    const inUnits = ({ data }: Matrix): Float64Array =>
      data.map((value) => inTargetUnits(value, search.target.scale));
    return {
      scores: perSide((side) => asIndicators(own[side], values)),
      line: perSide((side) => asIndicators(inUnits(line[side]), values)),
      saved: {},
    };
  }
  const { basis, coefficients, heldOut } = await fitSample(
    { problem: search.problem, targets },
    search.chosen,
    fit.equivalent,
    executor,
  );
  const rows = sample.counts.test;
  const data = await predictAllRows(
    { basis, coefficients, sources: sample.sources.test, variance: null },
    rows,
    executor,
  );
  const scores = { train: heldOut, test: { rows, cols: targets.cols, data } };
  return { scores, line, saved: { coefficients: Array.from(coefficients.data) } };
}

/** The members that the kind of model uses, from the ridge's and the trees'. */
function inUse<T>({ kind }: FittedMembers, ridge: T, trees: T | undefined): T[] {
  return [...(kind === 'trees' ? [] : [ridge]), ...(trees ? [trees] : [])];
}

async function randomFoldLoss(fitted: FittedMembers, targets: Matrix, labels: Float64Array): Promise<number> {
  const { search, fit } = fitted.ridge;
  const random = fitted.trees?.atRandom;
  const places = random?.places ?? indicesBetween(0, labels.length);
  const ridge = await leaveOneRowOut(search, targets, fit.equivalent, fitted.executor);
  const members = inUse(fitted, pickRows(ridge, places), random?.heldOut);
  const own = pick(labels, places);
  const chances = applyStack(
    fitStack(
      members,
      own,
      own.map(() => 1),
    ),
    members,
  );
  return mean(own.map((label, i) => Number(rowOf(chances, i)[label] < maximum(rowOf(chances, i)))));
}

/** How far a member's scores set the classes apart, on average over the rows. */
function spreadOf(scores: Matrix): number {
  return mean(tabulate(scores.rows, (i) => Math.sqrt(variance(rowOf(scores, i)))));
}

export async function stackMembers(
  fitted: FittedMembers,
  { names, positive, values }: Classes,
): Promise<Combined> {
  const { kind, ridge, trees, sample, outcome, threshold } = fitted;
  const { problem } = ridge.search;
  const labels = pick(outcome.labels.train, sample.rows.train);
  const targets = classIndicators(labels, names.length);
  const weights = temperedWeights(problem.importance);
  const [{ scores, line, saved }, atRandom] = await Promise.all([
    indicatorRidge(fitted, targets),
    holdsOutFolds(problem.folds) ? randomFoldLoss(fitted, targets, labels) : null,
  ]);
  const all = inUse(fitted, scores, trees ? { train: trees.heldOut, test: trees.test } : undefined);
  const stack = fitStack(
    all.map(({ train }) => train),
    labels,
    weights,
  );
  const stacked = perSide((side) =>
    applyStack(
      stack,
      all.map((member) => member[side]),
    ),
  );
  const calibration = fitStack([line.train], labels, weights);

  const [first, second = 0] = all.map(
    ({ test }, m) => stack.coefficients[m] * spreadOf(pickRows(test, sample.rows.test)),
  );
  const [one, other = 0] = stack.coefficients;
  const classes = {
    names,
    values: names.length === 2 ? values : null,
    decision:
      positive === null ? null : { positive: positive === 0 ? (0 as const) : (1 as const), threshold },
    stack: { ...stack, coefficients: kind === 'trees' ? [0, one] : [one, other] },
    priorRatios: null,
  };
  return {
    scores: { train: overAllRows(stacked.train, sample), test: stacked.test },
    baseline: perSide((side) => applyStack(calibration, [line[side]])),
    randomFoldLoss: atRandom,
    ridgeShare:
      kind !== 'blend' ? Number(kind === 'ridge') : first + second > 0 ? first / (first + second) : 1 / 2,
    saved: { ...saved, classes },
  };
}
