// Which columns may hold a model's predictions.
import { isPredictionName } from '../../core/table/roles/identifiers';
import { type Options, predictionsOf } from '../../core/options';
import { listWords } from '../../core/format';
import { findColumn, type HeadColumn, type Heads } from './column-choices';
import type { Choice } from './pick';

/** How far from 1 the first rows' probabilities may sum, which allows for rounding to two places. */
const SUM_TOLERANCE = 0.05;
/** Such a column may as well be an input, like the chance of rain, which is a reason to ask. */
const PROBABILITY_NAME = /(^|[_. -])prob(ability)?($|[_. -])/i;

/** The columns that a prediction names: itself, or those that match its star. */
export function columnsNamedBy(prediction: string, columns: HeadColumn[]): string[] {
  const exact = findColumn(columns, prediction);
  if (exact || !prediction.includes('*')) return [exact?.name ?? prediction];
  const [before, after] = prediction.toLowerCase().split('*');
  return columns
    .map(({ name }) => name)
    .filter(
      (name) =>
        name.length >= prediction.length &&
        name.toLowerCase().startsWith(before) &&
        name.toLowerCase().endsWith(after),
    );
}

/** Patterns such as `p_*` whose columns sum to 1, as a classifier's probabilities do. */
export function classPatterns(columns: HeadColumn[]): string[] {
  const candidates = columns.flatMap(({ name }) =>
    [...name.matchAll(/[_. -]/g)].flatMap(({ index }) => [
      `${name.slice(0, index + 1)}*`,
      `*${name.slice(index)}`,
    ]),
  );
  return [...new Set(candidates)].filter((pattern) => {
    const names = columnsNamedBy(pattern, columns);
    const members = columns.filter(({ name }) => names.includes(name));
    const firstRow = members.map(({ examples }) => Number(examples.at(0)?.replace(',', '.')));
    // One-hot columns sum to 1 too, but hold no fraction.
    const hasFraction = members.some(({ examples }) =>
      examples.some((cell) => Number(cell.replace(',', '.')) % 1 > 0),
    );
    const total = firstRow.reduce((sum, value) => sum + value, 0);
    return members.length > 1 && hasFraction && Math.abs(total - 1) <= SUM_TOLERANCE;
  });
}

export const patternChoice = (pattern: string, columns: HeadColumn[]): Choice<string> => ({
  label: pattern,
  description: `a probability for each class: ${listWords(columnsNamedBy(pattern, columns))}`,
  icon: 'symbol-array',
  value: pattern,
});

/** The first number, or pattern of numbers, in both files that is named like a model's output and has no part yet. */
export function undecidedPrediction(options: Options, heads: Heads): string | undefined {
  const { target, group, ignore, include } = options;
  const models = predictionsOf(options).flatMap((name) => columnsNamedBy(name, heads.train));
  const decided = [target, group, ...models, ...ignore, ...include];
  const free = heads.train.filter(
    ({ name, type }) => type === 'number' && !decided.includes(name) && findColumn(heads.test, name),
  );
  const patterns = classPatterns(free);
  const first = free.find(({ name }) => isPredictionName(name) || PROBABILITY_NAME.test(name))?.name;
  if (first === undefined) return patterns.find((pattern) => /^p.\*$/i.test(pattern));
  return patterns.find((pattern) => columnsNamedBy(pattern, free).includes(first)) ?? first;
}
