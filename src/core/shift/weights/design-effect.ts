// Kish's design effect, 1 + (m − 1)ρ: how many rows of a column count for one, where they come in units of m rows
// with intraclass correlation ρ. It is estimated by an analysis of variance within each side (Donner, 1986).
import type { Folds } from '../../table/folds/folds';
import { clamp, dot, sum } from '../../numeric/summary';
import { type PerSide, perSide, SIDES } from '../../sides';

export const INDEPENDENT: PerSide<number> = { train: 1, test: 1 };

/** Sums of squares about the side's mean, and the units' sizes. */
interface Squares {
  between: number;
  total: number;
  sizes: Float64Array;
}

function numberSquares(values: Float64Array, { unitOf, units }: Folds): Squares {
  const [sizes, sums] = [new Float64Array(units), new Float64Array(units)];
  let squares = 0;
  for (let i = 0; i < values.length; i++) {
    if (Number.isNaN(values[i])) continue;
    sizes[unitOf[i]]++;
    sums[unitOf[i]] += values[i];
    squares += values[i] ** 2;
  }
  const overall = sum(sums) ** 2 / sum(sizes) || 0;
  const between = sum(sums.map((total, unit) => total ** 2 / sizes[unit] || 0));
  return { between: between - overall, total: squares - overall, sizes };
}

/** Summed over the levels' indicators. (c + 1)² − c² = 2c + 1 builds each sum of squared counts row by row. */
function levelSquares(codes: Int32Array, { unitOf, units }: Folds): Squares {
  const [sizes, squares] = [new Float64Array(units), new Float64Array(units)];
  const [inUnit, inAll] = [new Map<number, number>(), new Map<number, number>()];
  const added = (counts: Map<number, number>, key: number): number => {
    const count = counts.get(key) ?? 0;
    counts.set(key, count + 1);
    return 2 * count + 1;
  };
  let overall = 0;
  for (let i = 0; i < codes.length; i++) {
    sizes[unitOf[i]]++;
    squares[unitOf[i]] += added(inUnit, (codes[i] + 1) * units + unitOf[i]);
    overall += added(inAll, codes[i]) / codes.length;
  }
  const between = sum(squares.map((total, unit) => total / sizes[unit] || 0));
  return { between: between - overall, total: codes.length - overall, sizes };
}

/** The size of the unit that a random row is in. */
const meanSize = (sizes: Float64Array): number => dot(sizes, sizes) / sum(sizes) || 1;

/** Numbers should be of moderate size; NaN is skipped. */
export function intraclassCorrelation(
  cells: PerSide<Float64Array | Int32Array>,
  units: PerSide<Folds>,
): number {
  const sides = SIDES.map((side) => {
    const own = cells[side];
    return own instanceof Float64Array ? numberSquares(own, units[side]) : levelSquares(own, units[side]);
  }).filter(({ sizes }) => sum(sizes) > 0);
  const pooled = (part: (squares: Squares) => number): number => sum(sides.map(part));
  const rows = pooled(({ sizes }) => sum(sizes));
  const filled = pooled(({ sizes }) => sizes.filter((size) => size > 0).length);
  const between = pooled((squares) => squares.between) / (filled - sides.length);
  const within = pooled((squares) => squares.total - squares.between) / (rows - filled);
  const size = (rows - pooled(({ sizes }) => meanSize(sizes))) / (filled - sides.length);
  return clamp((between - within) / (between + (size - 1) * within), 0, 1) || 0;
}

/** For each side, the size of the unit that a random row is in. */
export function unitSizes(units: PerSide<Folds>): PerSide<number> {
  return perSide((side) => {
    const sizes = new Float64Array(units[side].units);
    for (const unit of units[side].unitOf) sizes[unit]++;
    return meanSize(sizes);
  });
}

export function designEffectOf(correlation: number, sizes: PerSide<number>): PerSide<number> {
  return perSide((side) => 1 + (sizes[side] - 1) * correlation);
}

/** That of a difference between the two sides' means. */
export function contrastEffect({ train, test }: PerSide<number>, rows: PerSide<number>): number {
  return (train / rows.train + test / rows.test) / (1 / rows.train + 1 / rows.test);
}
