import type { Dataset } from '../../table/dataset';
import { formatCount, formatNumber, formatPercent, quoteColumn } from '../../format';
import { effectiveRows, evenlySpaced, maximum, sum } from '../../numeric/summary';
import type { RowNote } from '../../row-note';
import { type Balance, measureBalance } from './balance';
import { largestValues, paretoLimit, paretoTailIndex, tailOf } from './pareto';
import type { Weights, WeightsReport } from './result';

const BINS = 30;
/** The histogram starts no lower; its first bin also holds the lighter rows, those of weight 0 among them. */
const LOWEST_EDGE = 1e-4;
const FEWEST_EFFECTIVE_ROWS = 30;
/** Weights whose effective rows are this share of all rows are too alike to have a tail. */
const UNIFORM_ESS_SHARE = 0.95;
/** A heavy tail does no harm while no row holds this share of the weight. */
const HARMLESS_SHARE = 0.01;
/** Weights have failed if an input still lies this much farther from the test rows than chance explains. */
const UNBALANCED = 0.3;
const LISTED_ROWS = 20;
/** A row is listed only if it counts for noticeably more than one. */
const LEAST_LISTED_WEIGHT = 1.5;

type Reliability = Pick<WeightsReport, 'reliable' | 'reason'>;

function histogram(weights: Float64Array, largest: number): WeightsReport['histogram'] {
  let smallest = largest;
  for (let i = 0; i < weights.length; i++) if (weights[i] < smallest) smallest = weights[i];
  const low = Math.log(Math.max(Math.min(smallest, 1 / 2), LOWEST_EDGE));
  const high = Math.log(Math.max(largest, 2));
  const binsPerUnit = BINS / (high - low);
  const counts = new Uint32Array(BINS);
  for (let i = 0; i < weights.length; i++) {
    const position = (Math.log(weights[i]) - low) * binsPerUnit;
    counts[position > 0 ? Math.min(BINS - 1, position | 0) : 0]++;
  }
  return { edges: evenlySpaced(low, high, BINS + 1).map(Math.exp), counts: [...counts] };
}

function judgeSpread(
  rows: number,
  effective: number,
  largestShare: number,
  paretoK: number | null,
): Reliability {
  const uneven = effective < rows / 2;
  if (uneven && effective < FEWEST_EFFECTIVE_ROWS) {
    const share = `${Math.round(effective)} of the ${formatCount(rows)} training rows`;
    return { reliable: false, reason: `The weights leave only about ${share} in effect.` };
  }
  const limit = paretoLimit(rows);
  if (paretoK === null || paretoK <= limit) return { reliable: true };
  const tail = `Pareto k̂ is ${paretoK.toFixed(2)}, above ${limit.toFixed(2)}`;
  if (uneven && largestShare >= HARMLESS_SHARE) {
    const cause = `one holds ${formatPercent(largestShare)} of the weight, and ${tail}`;
    return { reliable: false, reason: `A few training rows dominate: ${cause}.` };
  }
  return { reliable: true, reason: `${tail}, but the weight is spread too evenly for that to matter.` };
}

/** Mild weights look healthy even where they have missed the shift; only the balance shows that. */
function judgeBalance(balance: Balance[]): Reliability | null {
  const missed = balance.find(({ after, chance }) => after - chance > UNBALANCED);
  if (!missed) return null;
  const left = `${quoteColumn(missed.column)} still differs by ${missed.after.toFixed(2)}`;
  return {
    reliable: false,
    reason: `The weights do not make the training rows like the test rows: ${left}.`,
  };
}

function heaviestRows(dataset: Dataset, weights: Float64Array, total: number, column?: string): RowNote[] {
  const top = largestValues(weights, LISTED_ROWS).filter((weight) => weight >= LEAST_LISTED_WEIGHT);
  const cutoff = top.at(0) ?? Infinity;
  let tiesLeft = top.lastIndexOf(cutoff) + 1;
  const rows: number[] = [];
  for (let row = 0; row < weights.length; row++) {
    if (weights[row] > cutoff || (weights[row] === cutoff && tiesLeft-- > 0)) rows.push(row);
  }
  const { lines, fileRow } = dataset.origins.train;
  return rows
    .sort((a, b) => weights[b] - weights[a])
    .map((row) => ({
      row,
      line: lines[fileRow[row]],
      column,
      value: weights[row],
      note: `Counts as ${formatNumber(weights[row])} rows, ${formatPercent(weights[row] / total)} of all weight`,
    }));
}

/** How far the weights can be trusted, and the heaviest training rows, which open at the most shifted input. */
export function summarizeWeights(
  dataset: Dataset,
  { method, tuning, untruncatedTail, values: { train } }: Weights,
  seed: number,
): { report: WeightsReport; heaviest: RowNote[] } {
  const total = sum(train);
  const largest = maximum(train);
  const effective = effectiveRows(train);
  const paretoK =
    effective < UNIFORM_ESS_SHARE * train.length ? paretoTailIndex(untruncatedTail ?? tailOf(train)) : null;
  const balance = measureBalance(dataset.inputs, train, dataset.files.test.rows, seed);
  const spread = judgeSpread(train.length, effective, largest / total, paretoK);
  const imbalance = spread.reliable && method !== 'none' ? judgeBalance(balance) : null;
  const report: WeightsReport = {
    status: 'ok',
    method,
    tuning,
    effectiveRows: effective,
    largest,
    paretoK,
    paretoLimit: paretoLimit(train.length),
    ...(imbalance ?? spread),
    histogram: histogram(train, largest),
    balance: balance.map(({ column, before, after }) => ({ column, before, after })),
  };
  return { report, heaviest: heaviestRows(dataset, train, total, balance.at(0)?.column) };
}
