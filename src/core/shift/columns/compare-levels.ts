import { defineTask } from '../../runtime/executor';
import { formatPercent } from '../../format';
import { sum } from '../../numeric/summary';
import { type PerSide, perSide } from '../../sides';
import { type Comparison, MOST_BINS } from './comparison';
import { testDependentLevels } from './level-test';
import { levelsStabilityIndex } from './stability-index';
import type { ColumnSide, Distribution } from '../result';

const UNSEEN_LEVELS_SHOWN = 5;
const LONGEST_LABEL = 60;

/** A level as a message shows it: on one line, and of bounded length. */
export function levelLabel(level: string): string {
  const characters = Array.from(level.slice(0, 4 * LONGEST_LABEL).replace(/\s+/g, ' '));
  return characters.length > LONGEST_LABEL
    ? `${characters.slice(0, LONGEST_LABEL - 1).join('')}…`
    : characters.join('');
}

/** Missing values are not counted. */
export function countLevels(codes: Int32Array, levels: number): Int32Array {
  const counts = new Int32Array(levels + 1);
  for (let i = 0; i < codes.length; i++) counts[codes[i] + 1]++;
  return counts.subarray(1);
}

function commonestLevels(shares: PerSide<number[]>, levels: string[]): Distribution | null {
  const weight = (k: number): number => shares.train[k] + shares.test[k];
  const order = [...levels.keys()].filter((k) => weight(k) > 0).sort((a, b) => weight(b) - weight(a));
  if (order.length === 0) return null;
  const rest = order.length > MOST_BINS ? order.splice(MOST_BINS - 1) : [];
  const groups = [...order.map((k) => [k]), ...(rest.length > 0 ? [rest] : [])];
  return {
    labels: groups.map((group) =>
      group === rest ? `(${rest.length} others)` : levelLabel(levels[group[0]]),
    ),
    ...perSide((side) => groups.map((group) => sum(group.map((k) => shares[side][k])))),
  };
}

/** Names the level whose share moved most, and of two that moved alike the one that grew. */
function describeChange({ train, test }: PerSide<number[]>, levels: string[]): string {
  const move = (k: number): number => Math.abs(test[k] - train[k] + 1e-9);
  const most = levels.reduce((best, _, k) => (move(k) > move(best) ? k : best), 0);
  return `"${levelLabel(levels[most])}" ${formatPercent(train[most])} → ${formatPercent(test[most])}`;
}

function unseenLevels({ train, test }: PerSide<number[]>, levels: string[]): Comparison['unseen'] {
  const unseen = [...levels.keys()]
    .filter((k) => train[k] === 0 && test[k] > 0)
    .sort((a, b) => test[b] - test[a]);
  if (unseen.length === 0) return null;
  return {
    levels: unseen.slice(0, UNSEEN_LEVELS_SHOWN).map((k) => levelLabel(levels[k])),
    share: Math.min(1, sum(unseen.map((k) => test[k]))),
  };
}

const sideWith = (missing: number): ColumnSide => ({ missing, mean: null, sd: null, min: null, max: null });

/** A column that is left out may have a level for every row, so only its gaps are counted. */
export function countGaps(codes: PerSide<Int32Array>): Comparison {
  const sides = perSide((side) => {
    const values = codes[side];
    let missing = 0;
    for (let i = 0; i < values.length; i++) if (values[i] < 0) missing++;
    return sideWith(missing);
  });
  return {
    ...sides,
    change: '',
    distribution: null,
    unseen: null,
    psi: null,
    valueTest: null,
    constantInTraining: false,
  };
}

interface LevelsInput {
  codes: PerSide<Int32Array>;
  levels: string[];
  designEffect: PerSide<number>;
  /** A target's gaps are rows without a label, so its shares are of the others. */
  isTarget?: boolean;
}

export const compareLevels = defineTask(
  'compare-levels',
  ({ codes, levels, designEffect, isTarget }: LevelsInput): Comparison => {
    const counts = perSide((side) => countLevels(codes[side], levels.length));
    const filled = perSide((side) => sum(counts[side]));
    const shares = perSide((side) =>
      Array.from(counts[side], (count) => count / Math.max(1, isTarget ? filled[side] : codes[side].length)),
    );
    const comparable = filled.train > 0 && filled.test > 0;
    return {
      ...perSide((side) => sideWith(codes[side].length - filled[side])),
      change: comparable ? describeChange(shares, levels) : '',
      distribution: commonestLevels(shares, levels),
      unseen: unseenLevels(shares, levels),
      psi: filled.train > 0 ? levelsStabilityIndex(shares) : null,
      valueTest: comparable ? testDependentLevels(counts, designEffect) : null,
      constantInTraining: filled.train > 0 && counts.train.includes(filled.train),
    };
  },
);
