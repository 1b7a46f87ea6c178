// Faults that leave every column's own distribution as it was, and show only in the correlations: values on the
// wrong rows, and a swap of two columns that are distributed alike.
import { type Matrix, matrixOf } from '../../numeric/matrix';
import { gram } from '../../numeric/products';
import { clamp, mean, variance } from '../../numeric/summary';
import { quantilesOf } from './distances';
import type { InputFault } from './faults';
import type { Sample, TrainingProfile } from './profile';

/** The work grows with the square of the columns. */
const MOST_COLUMNS = 100;
/** A correlation has changed past this many standard errors, and by this much at least. */
const [CHANCE_Z, LEAST_CHANGE] = [4.5, 0.15];
/** Swaps are sought among this many of the columns whose correlations changed most. */
const MOST_SWAPPED = 4;

/** Of the winsorised values. A gap counts as the mean. */
function correlationsOf(samples: Sample[]): Matrix {
  const columns = samples.map(({ values, sorted }) => {
    const ends = quantilesOf(sorted);
    const hold = (value: number): number => clamp(value, ends[0], ends[ends.length - 1]);
    const held = sorted.map(hold);
    const [centre, length] = [mean(held), Math.sqrt(variance(held) * held.length)];
    return values.map((value) => (ends[0] < ends[ends.length - 1] && (hold(value) - centre) / length) || 0);
  });
  return gram(matrixOf(columns[0].length, columns.length, (i, j) => columns[j][i]));
}

/** Names a fault only if it accounts for every changed correlation, and those are of two columns or more. */
export function findLostRelation({ inputs, rows }: TrainingProfile, cells: Sample[]): InputFault[] {
  const places = [...inputs.keys()].filter((j) => inputs[j].type === 'number' && cells[j].sorted.length > 0);
  const size = places.length;
  if (size < 3 || size > MOST_COLUMNS) return [];
  const [usual, given] = [inputs, cells].map((all) => correlationsOf(places.map((j) => all[j])).data);
  const chance = CHANCE_Z * Math.sqrt(1 / rows.length + 1 / cells[0].values.length);
  const limit = Math.max(LEAST_CHANGE, chance);
  const all = [...places.keys()];
  const varies = (j: number): boolean => usual[j * size + j] > 0 && given[j * size + j] > 0;
  const partners = (j: number, expected: (j: number, k: number) => number, least: number): number[] =>
    all.filter(
      (k) => k !== j && varies(j) && varies(k) && Math.abs(given[j * size + k] - expected(j, k)) > least,
    );
  const explains = (expected: (j: number, k: number) => number): boolean =>
    all.every((j) => partners(j, expected, limit).length === 0);

  const changed = all
    .map((j) => ({ j, count: partners(j, (a, b) => usual[a * size + b], limit).length }))
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - a.count)
    .slice(0, MOST_SWAPPED);
  if (changed.length === 0 || changed[0].count < 2) return [];
  const first = changed[0].j;
  if (explains((j, k) => (j === first || k === first ? 0 : usual[j * size + k])))
    return [{ kind: 'misaligned', places: [places[first]], ambiguous: false }];
  const second = changed.slice(1).find(({ j: other }) => {
    const swapped = (j: number): number => (j === first ? other : j === other ? first : j);
    return explains((j, k) => usual[swapped(j) * size + swapped(k)]);
  });
  if (!second) return [];
  return [
    { kind: 'swap', places: [places[first], places[second.j]].sort((a, b) => a - b), ambiguous: false },
  ];
}
