// Why a forecast may be wrong beyond its interval. Findings, the verdict and the gate all follow from these.
import { formatNumber, formatPercent, listColumns, plural, quoteColumn } from '../format';
import { maximum, mean } from '../numeric/summary';
import type { ColumnReport, ShiftReport } from '../shift/result';
import type { Status } from '../status';
import type { WeightsReport } from '../shift/weights/result';
import type { Doubt } from './result';
import type { ScoredRows } from './scored-rows';

const FEWEST_TRAINING_ROWS = 20;
/** A prediction is wild this many times the training targets' range beyond that range. */
const WILD_SPANS = 1;
/** The same for a cell and its column. */
const WILD_CELL_SPANS = 10;
/** One row that could add no more than this share to the MSE raises no doubt. */
const HARMLESS_SHARE = 0.25;

export const failedCheck = (reason: string): Doubt => ({ kind: 'failed-check', reason });

export function leakDoubt(columns: string[] | null): Doubt[] {
  if (!columns) return [failedCheck('The check for a leak of the target failed.')];
  const reason = `The target seems to leak through ${listColumns(columns)}, so the training error says little.`;
  return columns.length > 0 ? [{ kind: 'leak', reason }] : [];
}

export const IN_SAMPLE: Doubt = {
  kind: 'in-sample',
  reason: 'The predictions look fitted in sample, so their training error is too small.',
};

export const OTHER_SCALE: Doubt = {
  kind: 'prediction-scale',
  reason: 'The predictions seem to be on another scale than the target.',
};

/** Of the same kind, since both say that the predictions are misread. */
export const WORSE_THAN_CHANCE: Doubt = {
  kind: 'prediction-scale',
  reason: 'The predictions, as they are read, are worse than chance on the training rows.',
};

/** Those that hold for every model. */
export function doubtsAboutData(
  shift: ShiftReport,
  weights: WeightsReport,
  rows: { train: number; test: number },
): Doubt[] {
  const doubts: Doubt[] = [];
  if (shift.overlap !== 'enough') {
    const share = formatPercent(shift.unsupportedRows / rows.test);
    doubts.push({
      kind: 'no-overlap',
      reason: `The files hardly overlap: ${share} of the test rows lie outside the training data.`,
    });
  }
  if (rows.train < FEWEST_TRAINING_ROWS)
    doubts.push({
      kind: 'few-rows',
      reason: `There ${rows.train === 1 ? 'is' : 'are'} only ${plural(rows.train, 'training row')}.`,
    });
  for (const { status, reason } of [weights, shift])
    if (status === 'failed') doubts.push(failedCheck(reason ?? 'A check failed.'));
  if (!weights.reliable && weights.status !== 'failed')
    doubts.push({
      kind: 'uneven-weights',
      reason: weights.reason ?? 'A few training rows carry nearly all the weight.',
    });
  return doubts;
}

/** Nothing in training shows the error of a prediction far beyond every target, and a few such can rule the mean. */
export function wildPredictions({ task, train }: ScoredRows, predictions: Float64Array): Doubt[] {
  if (task !== 'regression') return [];
  const [low, high] = [-maximum(train.y.map((value) => -value)), maximum(train.y)];
  let [count, squares, farthest] = [0, 0, 0];
  for (const value of predictions) {
    const excess = Math.max(low - value, value - high);
    if (!(excess > WILD_SPANS * (high - low))) continue;
    [count, squares, farthest] = [
      count + 1,
      squares + excess * excess,
      Math.abs(value) > Math.abs(farthest) ? value : farthest,
    ];
  }
  if (!(squares / predictions.length > mean(train.loss))) return [];
  const range = `${formatNumber(low)} to ${formatNumber(high)}`;
  const reason = `${plural(count, 'test prediction')} ${count === 1 ? 'lies' : 'lie'} far outside the training targets (${formatNumber(farthest)}, against ${range}).`;
  return [{ kind: 'wild-values', reason }];
}

/** A test cell far beyond its column's range may be a typo, and then its row's error may be the target's whole range. */
export function wildCells(
  { task, train, test, featureColumns }: ScoredRows,
  columns: ColumnReport[],
  testRows: number,
): Doubt[] {
  const span = maximum(train.y) + maximum(train.y.map((value) => -value));
  if (task !== 'regression' || !(span ** 2 / testRows > HARMLESS_SHARE * mean(test.expectedLoss))) return [];
  const used = new Set(featureColumns);
  return columns
    .filter(({ name, shifted }) => used.has(name) && !shifted)
    .flatMap(({ name, train: { min, max }, test: own }): Doubt[] => {
      if (min === null || max === null || !(max > min)) return [];
      const wild = [own.max, own.min].find(
        (value) => value !== null && Math.max(value - max, min - value) > WILD_CELL_SPANS * (max - min),
      );
      if (typeof wild !== 'number') return [];
      const reason = `A test value of ${quoteColumn(name)} lies far outside its training range, and that row's error could rule the mean.`;
      return [{ kind: 'wild-values', reason }];
    })
    .slice(0, 1);
}

/** Why the bounds are withheld, if they are. Uneven weights only make them loose. */
export function obstacleToBounds(doubts: Doubt[], shift: ShiftReport, weights: WeightsReport): Status | null {
  const doubt = doubts.find(({ kind }) => kind !== 'uneven-weights');
  if (doubt)
    return { status: doubt.kind === 'no-overlap' ? 'unbounded' : 'unavailable', reason: doubt.reason };
  const reason = 'The inputs shifted, and with equal weights nothing measures by how much.';
  return weights.method === 'none' && shift.detected ? { status: 'unavailable', reason } : null;
}
