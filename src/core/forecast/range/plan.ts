// Which drift a model's forecast allows for, from how the test rows depart and how its backtest went.
import { chiSquareTail } from '../../numeric/distributions';
import { mean, sum } from '../../numeric/summary';
import type { Task } from '../../options';
import type { BacktestBlock } from '../../reference/backtest';
import { isOnLogScale, type RowMetric } from '../forecast';
import type { Doubt, Plan } from '../result';
import type { Departure } from './departure';
import { CHANCES, driftOf, rootMeanSquare, usualDrift } from './drift';
import SHAPES from './drift.json';
import type { Mixture } from './mixture';

/** A backtest block's miss in units of drift, and the variance that sampling alone gives it. */
interface Miss {
  value: number;
  variance: number;
}

export interface Backtest {
  by: 'time' | 'group';
  column: string;
  blocks: BacktestBlock[];
}

/** The usual drift counts as this many blocks of a backtest. */
const USUAL_BLOCKS = 4;
/** A backtest is quiet unless chance gives such misses less often than this. */
const SIGNIFICANCE = 0.1;

/** With one of these the training rows say little of the loss at all. */
const FLAWS: Doubt['kind'][] = ['leak', 'in-sample', 'prediction-scale'];

const isQuiet = (misses: Miss[]): boolean =>
  misses.length > 0 &&
  chiSquareTail(sum(misses.map(({ value, variance }) => value ** 2 / variance)), misses.length) >
    SIGNIFICANCE;

/**
 * `reasons` are those that the drift answers to. A backtest can only widen it: on real shifts a quiet past says
 * little, unless nothing but the dates moved.
 */
export function driftFor(
  task: Task,
  { reasons, onlyLater }: Departure,
  misses: Miss[],
  doubts: Doubt[],
): { drift: Mixture; reasons: string[] } {
  const shape = SHAPES[task];
  const isSteady = reasons.length === 0 || (onlyLater && isQuiet(misses));
  const seen = mean(misses.map(({ value, variance }) => value ** 2 - variance)) || 0;
  const trust = misses.length / (misses.length + USUAL_BLOCKS);
  const size = Math.sqrt(1 + trust * Math.max(0, seen / rootMeanSquare(usualDrift(shape)) ** 2 - 1));
  const isFlawed = doubts.some(({ kind }) => FLAWS.includes(kind));
  const chances = CHANCES[isFlawed ? 'flawed' : isSteady && doubts.length === 0 ? 'none' : 'shifted'];
  return { drift: driftOf(shape, chances, size), reasons: isSteady ? [] : reasons };
}

export function planOf(
  departure: Departure,
  { metric, driftScale, rowLoss: { loss, toMetric } }: RowMetric,
  tested: Backtest | null,
  doubts: Doubt[],
): { plan: Plan; drift: Mixture } {
  const misses = (tested?.blocks ?? [])
    .map(({ observed, expected, variance }) => {
      const [value, unit] = isOnLogScale(metric)
        ? [Math.log(observed / expected), mean(loss)]
        : [observed - expected, 1];
      return { value: value / driftScale, variance: variance / (unit * driftScale) ** 2 };
    })
    .filter(({ value, variance }) => Number.isFinite(value + variance) && variance > 0);
  const { drift, reasons } = driftFor(metric.task, departure, misses, doubts);
  const backtest = tested && {
    ...tested,
    metric: metric.id,
    blocks: tested.blocks.map(({ label, rows, expected, observed }) => ({
      label,
      rows,
      forecast: toMetric(expected),
      observed: toMetric(observed),
    })),
  };
  const basis = reasons.length === 0 ? 'none' : misses.length > 0 ? 'backtest' : 'default';
  return { plan: { basis, reasons, backtest }, drift };
}
