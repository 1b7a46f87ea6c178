import { chiSquareTail } from '../../numeric/distributions';
import { sum } from '../../numeric/summary';
import { type PerSide, perSide, SIDES } from '../../sides';
import type { ShiftTest } from './comparison';

/** Chi-square's approximation needs this many rows of a level to be expected on the smaller side. */
const LEAST_EXPECTED = 5;
const CHERNOFF_EXPONENTS = [0.1, 0.3, 0.5, 0.7, 0.9];

/** One level's rows: on the smaller side, and on both. */
interface Level {
  count: number;
  total: number;
}

/** The log likelihood ratio of a level's own share on the smaller side against `share`. */
function surprise({ count, total }: Level, share: number): number {
  const term = (rows: number, chance: number): number =>
    rows > 0 ? rows * Math.log(rows / (total * chance)) : 0;
  return term(count, share) + term(total - count, 1 - share);
}

/** log E[exp(t·surprise)] for each exponent t, over a level of `total` rows dealt to the sides at random. */
function logMoments(total: number, share: number): number[] {
  const moments = CHERNOFF_EXPONENTS.map(() => 0);
  let logChance = total * Math.log1p(-share);
  for (let count = 0; count <= total && logChance > -700; count++) {
    const size = surprise({ count, total }, share);
    CHERNOFF_EXPONENTS.forEach((t, k) => (moments[k] += Math.exp(logChance + t * size)));
    logChance += Math.log(((total - count) * share) / ((count + 1) * (1 - share)));
  }
  return moments.map(Math.log);
}

/** Chernoff's bound on the likelihood-ratio statistic, which holds however few rows each level has. */
function rareLevelsPValue(levels: Level[], share: number): number {
  const momentsByTotal = new Map<number, number[]>();
  const logBounds = CHERNOFF_EXPONENTS.map(() => 0);
  for (const level of levels) {
    const moments = momentsByTotal.get(level.total) ?? logMoments(level.total, share);
    momentsByTotal.set(level.total, moments);
    const size = surprise(level, share);
    CHERNOFF_EXPONENTS.forEach((t, k) => (logBounds[k] += moments[k] - t * size));
  }
  return Math.exp(Math.min(0, ...logBounds));
}

function chiSquarePValue(levels: Level[], share: number): number {
  const terms = levels.map(
    ({ count, total }) => (count - total * share) ** 2 / (total * share * (1 - share)),
  );
  return chiSquareTail(sum(terms), levels.length - 1);
}

function pool(levels: Level[]): Level {
  return { count: sum(levels.map(({ count }) => count)), total: sum(levels.map(({ total }) => total)) };
}

/** Chi-square with the rare levels pooled, and a second test among those. Each side needs a row. */
export function testLevels(counts: PerSide<Int32Array>): ShiftTest {
  const [smaller, larger] = [counts.train, counts.test].sort((a, b) => sum(a) - sum(b));
  const [n, m] = [sum(smaller), sum(larger)];
  const share = n / (n + m);
  const isCommon = ({ total }: Level): boolean => total * share >= LEAST_EXPECTED;
  const totalVariation = (levels: Level[]): number =>
    sum(levels.map(({ count, total }) => Math.abs(count / n - (total - count) / m))) / 2;

  const all = Array.from(smaller, (count, k) => ({ count, total: count + larger[k] }));
  const rare = all.filter((level) => level.total > 0 && !isCommon(level));
  const common = all.filter(isCommon).sort((a, b) => b.total - a.total || b.count - a.count);
  const pooled = rare.length > 0 ? [...common, pool(rare)] : common;
  const filled = pooled.every(isCommon) ? pooled : [...pooled.slice(0, -2), pool(pooled.slice(-2))];

  const commonP = filled.length > 1 ? [chiSquarePValue(filled, share)] : [];
  const rareP = rare.length > 0 ? [rareLevelsPValue(rare, share)] : [];
  const pValues = [...commonP, ...rareP];
  // Level by level, rare levels add mostly noise to the effect, unless they are what differs.
  const effect = totalVariation(rareP.some((p) => p < 0.05) ? all : pooled);
  return {
    measure: 'total-variation',
    effect,
    pValue: Math.min(1, ...pValues.map((p) => p * pValues.length)),
  };
}

/** The p-value is that of the counts divided by their design effects (Rao and Scott, 1981). */
export function testDependentLevels(counts: PerSide<Int32Array>, designEffect: PerSide<number>): ShiftTest {
  const test = testLevels(counts);
  if (SIDES.every((side) => designEffect[side] === 1)) return test;
  const independent = perSide((side) => counts[side].map((count) => Math.round(count / designEffect[side])));
  return {
    ...test,
    pValue: SIDES.every((side) => sum(independent[side]) > 0) ? testLevels(independent).pValue : 1,
  };
}
