// One column of probabilities or scores for two classes.
import { hint } from '../../findings';
import { formatNumber, plural, quoteColumn } from '../../format';
import { quoteCell } from '../../formats/wording';
import { indicesWhere } from '../../numeric/buffers';
import type { Matrix } from '../../numeric/matrix';
import { clamp, maximum, mean, quantileOfSorted, variance } from '../../numeric/summary';
import { type PerSide, perSide } from '../../sides';
import type { ClassScores } from './class-scores';
import type { NumberColumn } from '../dataset';
import type { Classes } from '../outcome';
import { beatsMean, liesWithin, sharedMatrix } from './shares';

/** Past this logit, a double no longer tells two squashed scores apart. */
const LARGEST_LOGIT = 20;

interface ScoredClass {
  column: NumberColumn;
  /** The class that a high number stands for. */
  scored: number;
  classes: Classes;
  /** The training rows' classes. */
  labels: Float64Array;
}

function twoColumns(
  values: PerSide<Float64Array>,
  k: number,
  share: (value: number) => number,
): PerSide<Matrix> {
  return perSide((side) => {
    const matrix = sharedMatrix(values[side].length, 2);
    for (let i = 0; i < matrix.rows; i++) {
      matrix.data[2 * i + k] = share(values[side][i]);
      matrix.data[2 * i + 1 - k] = 1 - matrix.data[2 * i + k];
    }
    return matrix;
  });
}

/** Where scores that are not probabilities change class, and why there. */
function naturalCut({ column, scored, classes, labels }: ScoredClass): { cut: number; reason: string } {
  const scores = column.values.train;
  const [low, high] = classes.values ?? [0, 1];
  const margin = (high - low) / 2;
  const share = mean(labels.map((k) => Number(k === scored)));
  const near = scores.filter((score) => score > low - margin && score < high + margin);
  const expected = low + (high - low) * (classes.values ? mean(labels) : share);
  const straddles = (cut: number): boolean =>
    !liesWithin(scores, cut, Infinity) && !liesWithin(scores, -Infinity, cut);
  // A regression on the two values stays near them, lies on both sides of their middle, and has their mean.
  if (
    near.length >= 0.95 * scores.length &&
    straddles(low + margin) &&
    Math.abs(mean(scores) - expected) < margin / 2
  )
    return { cut: low + margin, reason: 'halfway between the classes' };
  if (straddles(0)) return { cut: 0, reason: 'by their sign' };
  const cut = quantileOfSorted(scores.slice().sort(), 1 - share);
  return { cut, reason: 'which gives each class its share of the training rows' };
}

/** Whether they beat the class's share as forecasts, or at least run from near 0 to near 1. */
function fitsAsChances(shares: Float64Array, isScored: Float64Array): boolean {
  const ratio = mean(shares) / mean(isScored);
  return (
    (ratio > 0.5 && ratio < 2 && beatsMean(shares, isScored)) ||
    (!liesWithin(shares, 0, 0.9) && !liesWithin(shares, 0.1, 1))
  );
}

function fromProbabilities({ column, scored }: ScoredClass, threshold = 0.5): ClassScores {
  const { name, values } = column;
  const isOutside = (value: number): boolean => Math.abs(value - clamp(value, 0, 1)) > 0.01;
  const scores = twoColumns(values, scored, (value) => clamp(value, 0, 1));
  const outside = indicesWhere(values.test.length, (row) => isOutside(values.test[row]));
  if (outside.length === 0) return { kind: 'probabilities', scores, threshold, findings: [] };
  const message = `${quoteColumn(name)} holds probabilities in the training rows, but lies outside 0 to 1 in ${plural(outside.length, 'test row')}, where the nearer end is used; check that both files use the same scale.`;
  const at = { side: 'test', row: outside[0], column: name } as const;
  return {
    kind: 'probabilities',
    scores,
    threshold,
    findings: [{ code: 'not-probabilities', severity: 'warning', message, at }],
  };
}

function fromScores(given: ScoredClass, threshold?: number): ClassScores {
  const { column, scored, classes } = given;
  const { name, values } = column;
  const { cut, reason } = naturalCut(given);
  const farthest = maximum(values.train.map((score) => Math.abs(score - cut)));
  const scale = Math.max(Math.sqrt(variance(values.train)) || 0, farthest / LARGEST_LOGIT) || 1;
  const message = `${quoteColumn(name)} holds scores rather than probabilities; it is taken to predict ${quoteCell(classes.names[scored])} from ${formatNumber(cut)} up, ${reason}. You can set another threshold.`;
  const at = { side: 'train', column: name } as const;
  // About the natural cut whatever the threshold, so that moving that leaves the scores as they are.
  const squash = (score: number): number => 1 / (1 + Math.exp((cut - score) / scale));
  const atThreshold = squash(threshold ?? cut);
  return {
    kind: 'scores',
    scores: twoColumns(values, scored, squash),
    threshold: scored === classes.positive ? atThreshold : 1 - atThreshold,
    logit: { centre: cut, scale: scored === classes.positive ? scale : -scale },
    findings:
      threshold === undefined
        ? [{ code: 'score-threshold', severity: 'info', message, hints: [hint('threshold')], at }]
        : [],
  };
}

/** Probabilities may be written in percent, or as their logarithms. `isOwn` tells a threshold in those units. */
const OTHER_UNITS = [
  { low: 0, high: 100, toShare: (value: number) => value / 100, isOwn: (threshold: number) => threshold > 1 },
  { low: -Infinity, high: 0, toShare: Math.exp, isOwn: (threshold: number) => threshold <= 0 },
];

/** `threshold` is the user's: in the column's own numbers or, where those stand for probabilities, from 0 to 1. */
export function fromOneColumn(given: ScoredClass, threshold?: number): ClassScores {
  const { column, labels, scored } = given;
  if (liesWithin(column.values.train, 0, 1)) return fromProbabilities(given, threshold);
  const isScored = labels.map((k) => Number(k === scored));
  const units = OTHER_UNITS.find(
    ({ low, high, toShare }) =>
      liesWithin(column.values.train, low, high) && fitsAsChances(column.values.train.map(toShare), isScored),
  );
  if (!units) return fromScores(given, threshold);
  const values = perSide((side) => column.values[side].map(units.toShare));
  const share = threshold !== undefined && units.isOwn(threshold) ? units.toShare(threshold) : threshold;
  return fromProbabilities({ ...given, column: { ...column, values } }, share);
}
