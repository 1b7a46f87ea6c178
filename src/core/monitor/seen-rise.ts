// Where the latest labels show the loss to have risen most over its forecast: the best single cut of an input.
import { lossesOf } from '../forecast/scored-rows';
import { formatNumber, quoteColumn } from '../format';
import { classify } from '../metrics/measure';
import { normalTail } from '../numeric/distributions';
import { mean, variance } from '../numeric/summary';
import { examplesOf, joined, type ScoredExamples } from './examples';
import type { HistoryStore } from './history';
import { LEVEL, NUMBER, recentLabelled } from './inputs';

const BATCHES = 2;
const DECILES = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9];
/** A segment has at least so many rows, and at most this share of them. */
const [LEAST_ROWS, MOST_SHARE] = [20, 0.75];
/** After Bonferroni's correction for every cut tried. */
const SIGNIFICANCE = 0.01;

export interface SeenRise {
  column: string;
  /** Null for a level that the reference cannot name. */
  rule: string | null;
}

/** The history has only a level's hash. */
export type LevelNamer = (column: string, hash: number) => Promise<string | null>;

interface Cut {
  name: string;
  operator: '=' | '≤' | '>';
  value: number;
}

/** For a number, in the logarithm, so that no few rows decide. */
function excessOf({ labels, scores, rule, expectedLoss }: ScoredExamples): Float64Array {
  if (scores.cols === 1)
    return lossesOf('regression', labels, scores.data).map(
      (loss, i) => Math.log1p(loss / expectedLoss[i]) || 0,
    );
  const { predicted } = classify(scores, rule);
  return labels.map((label, i) => Number(label !== predicted[i]) - expectedLoss[i]);
}

function cutsOf(name: string, cells: Float64Array): Cut[] {
  const sorted = cells.filter(Number.isFinite).sort();
  if (name.startsWith(LEVEL)) {
    const common = sorted.filter((hash, i) => hash === sorted[i + LEAST_ROWS - 1]);
    return [...new Set(common)].map((value) => ({ name, operator: '=', value }));
  }
  if (!name.startsWith(NUMBER) || sorted.length === 0) return [];
  // Only as many digits as tell it from the other deciles, so that the rule reads well and gives away no row's value.
  const step =
    10 **
    Math.floor(
      Math.log10(
        (sorted[Math.floor(0.9 * sorted.length)] - sorted[Math.floor(0.1 * sorted.length)]) / 10 || 1,
      ),
    );
  const values = DECILES.map(
    (share) => +(step * Math.round(sorted[Math.floor(share * sorted.length)] / step)).toPrecision(12),
  );
  return [...new Set(values)].flatMap((value) =>
    (['≤', '>'] as const).map((operator) => ({ name, operator, value })),
  );
}

/** The two-sample z of the rows within the cut against the rest; 0 where they are too few or too many. */
function strengthOf({ operator, value }: Cut, cells: Float64Array, excess: Float64Array): number {
  const holds = (cell: number): boolean =>
    operator === '=' ? cell === value : operator === '≤' ? cell <= value : cell > value;
  const [inside, rest] = [true, false].map((side) => excess.filter((_, i) => holds(cells[i]) === side));
  if (inside.length < LEAST_ROWS || inside.length > MOST_SHARE * excess.length) return 0;
  const spread = Math.max(variance(inside), variance(excess)) / inside.length + variance(rest) / rest.length;
  return (mean(inside) - mean(rest)) / Math.sqrt(spread) || 0;
}

/** By the labels of the batches up to `horizon`. Null where the rise is about even. */
export async function seenRise(
  store: HistoryStore,
  horizon: number,
  nameLevel: LevelNamer,
): Promise<SeenRise | null> {
  const subject = store.history.periods.at(-1)?.subject;
  const recent = recentLabelled(store.history, horizon).slice(-BATCHES);
  if (!subject || recent.length === 0) return null;
  const parts = await Promise.all(recent.map((batch) => examplesOf(store, batch, subject, 'labelled')));
  const excess = joined(parts.map(excessOf));
  const tried = Object.keys(parts[0].inputs).flatMap((name) => {
    const cells = joined(parts.map(({ inputs, labels }) => inputs[name] ?? labels.map(() => NaN)));
    return cutsOf(name, cells).map((cut) => ({ ...cut, strength: strengthOf(cut, cells, excess) }));
  });
  const best = tried.sort((a, b) => b.strength - a.strength).at(0);
  if (!best || tried.length * normalTail(best.strength) > SIGNIFICANCE) return null;
  const column = best.name.slice(best.name.indexOf(':') + 1);
  const value = best.operator === '=' ? await nameLevel(column, best.value) : formatNumber(best.value, 12);
  return {
    column,
    rule: value === null ? null : `${quoteColumn(column)} ${best.operator} ${value.replaceAll('`', "'")}`,
  };
}
