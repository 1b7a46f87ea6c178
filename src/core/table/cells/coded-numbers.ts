// Whole numbers that name things rather than measure them: the target jumps about from one to the next.
import type { DraftFinding } from '../../findings';
import { formatPercent, quoteColumn } from '../../format';
import { thinned } from '../../numeric/buffers';
import type { Options } from '../../options';
import type { DataColumn } from '../dataset';
import type { Outcome } from '../outcome';
import { retype } from './type-notes';

const ROWS_JUDGED = 5000;
const LEVELS = { fewest: 4, most: 200 };
const FEWEST_ROWS_A_LEVEL = 8;
const CLASSES_JUDGED = 3;
/** The share of the target's variance that the levels must explain. */
const LEAST_EXPLAINED = 0.15;
/** Roughness is about 1 for levels in a random order, and under 0.2 for a parabola over five levels. */
const LEAST_ROUGHNESS = 0.5;
/** The variance of a level's mean less the average of its two neighbours', where all three are independent. */
const NEIGHBOUR_VARIANCE = 1.5;

/** The rows of each value, in the values' order; none unless they are a few whole numbers. */
function rowsByLevel(values: Float64Array): number[][] {
  const rows = new Map<number, number[]>();
  for (const [row, value] of values.entries()) {
    if (Number.isNaN(value)) continue;
    if (!Number.isInteger(value) || rows.size > LEVELS.most) return [];
    (rows.get(value) ?? rows.set(value, []).get(value))?.push(row);
  }
  return [...rows]
    .sort(([a], [b]) => a - b)
    .map(([, own]) => own)
    .filter(({ length }) => length >= FEWEST_ROWS_A_LEVEL);
}

/** One-way analysis of variance (ω²), and how much of it the neighbouring levels fail to predict. */
function judgeLevels(levels: number[][], y: Float64Array): { explained: number; roughness: number } {
  const sum = (list: number[], of: (each: number) => number): number =>
    list.reduce((total, each) => total + of(each), 0);
  const all = levels.flat();
  const mean = sum(all, (row) => y[row]) / all.length;
  const means = levels.map((rows) => sum(rows, (row) => y[row]) / rows.length);
  const total = sum(all, (row) => (y[row] - mean) ** 2);
  const between = sum([...levels.keys()], (k) => levels[k].length * (means[k] - mean) ** 2);
  const noise = (total - between) / (all.length - levels.length);
  const signal = between - (levels.length - 1) * noise;
  const inner = [...levels.keys()].slice(1, -1);
  const jumps = sum(
    inner,
    (k) =>
      (levels[k].length * (means[k] - (means[k - 1] + means[k + 1]) / 2) ** 2) / NEIGHBOUR_VARIANCE - noise,
  );
  const innerShare = sum(inner, (k) => levels[k].length) / all.length;
  return { explained: signal / total, roughness: jumps / innerShare / signal };
}

export function codedNumberFindings(
  inputs: DataColumn[],
  outcome: Outcome | null,
  types: Options['types'],
): DraftFinding[] {
  if (!outcome) return [];
  const labels = thinned(outcome.labels.train, ROWS_JUDGED);
  const classes = outcome.classes?.names.slice(1, 1 + CLASSES_JUDGED);
  const targets = classes?.map((_, k) => labels.map((label) => Number(label === k + 1))) ?? [labels];
  return inputs.flatMap((column): DraftFinding[] => {
    const { name } = column;
    if (column.type !== 'number' || types.some((given) => given.column === name)) return [];
    const levels = rowsByLevel(thinned(column.values.train, ROWS_JUDGED));
    if (levels.length < LEVELS.fewest) return [];
    const found = targets
      .map((y) => judgeLevels(levels, y))
      .find(({ explained, roughness }) => explained >= LEAST_EXPLAINED && roughness >= LEAST_ROUGHNESS);
    if (!found) return [];
    const message = `${quoteColumn(name)} looks like codes: its values explain ${formatPercent(found.explained)} of the variance of ${quoteColumn(outcome.name)}, but not in their order. It may predict better as a category.`;
    const at = { side: 'train', column: name } as const;
    return [{ code: 'coded-number', severity: 'info', message, at, ...retype(types, name, 'category') }];
  });
}
