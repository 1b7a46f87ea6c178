// Indicators for the commonest levels, and one summary of the rest, so that the width does not grow with the levels.
import { type CategoryColumn, countCodes } from '../table/dataset';
import { type PerSide, SIDES } from '../sides';
import { type Feature, indicatorScaling } from './feature';

const LEAST_LEVEL_ROWS = 2;
/** The commonest levels of all columns share this many indicators. */
const LEVEL_BUDGET = 160;
/** Each column has at least the first number of them, whatever the budget, and at most the second. */
const [LEAST_LEVELS, MOST_LEVELS] = [1, 80];

interface Level {
  name: string;
  train: number;
  both: number;
}

interface Tally {
  column: CategoryColumn;
  /** Those that the rows hold, the commonest first. */
  levels: Level[];
  gaps: PerSide<number>;
}

function tally(column: CategoryColumn, rows: PerSide<Uint32Array>): Tally {
  const [train, test] = SIDES.map((side) => countCodes(column, side, rows[side]));
  const levels = column.levels
    .map((name, code) => ({ name, train: train[code + 1], both: train[code + 1] + test[code + 1] }))
    .filter(({ both }) => both > 0)
    .sort((a, b) => b.both - a.both || (a.name < b.name ? -1 : 1));
  return { column, levels, gaps: { train: train[0], test: test[0] } };
}

/** The levels that could have an indicator. Of two levels and no gaps, one says it all. */
function eligible({ levels, gaps }: Tally): Level[] {
  const most = levels.length === 2 && gaps.train + gaps.test === 0 ? 1 : MOST_LEVELS;
  return levels.slice(0, most).filter(({ both }) => both >= LEAST_LEVEL_ROWS);
}

/** Counted over both files alike, so that it tells them apart only where they differ. */
function frequencyFeature({ column, levels }: Tally, trainRows: number): Feature {
  const moment = (power: number): number =>
    levels.reduce((total, { train, both }) => total + train * Math.log(both) ** power, 0) / trainRows;
  const repeated = levels.filter(({ both }) => both > 1);
  return {
    kind: 'frequency',
    column: column.name,
    centre: moment(1),
    // Levels of about the same size differ in it by chance alone, which must not be blown up.
    scale: Math.sqrt(Math.max(1, moment(2) - moment(1) ** 2)),
    levels: repeated.map(({ name }) => name),
    counts: repeated.map(({ both }) => both),
  };
}

function featuresOf(own: Tally, kept: Level[], trainRows: number): Feature[] {
  const { column, levels, gaps } = own;
  const indicator = (names: Level[], negated: boolean, count: number): Feature => ({
    kind: 'levels',
    levels: names.map(({ name }) => name),
    negated,
    ...indicatorScaling(column.name, count / trainRows),
  });
  const features = kept.map((level) => indicator([level], false, level.train));
  const rest = levels.slice(kept.length);
  const hasGaps = gaps.train + gaps.test > 0;
  if (rest.length > 1 && rest[0].both >= LEAST_LEVEL_ROWS) features.push(frequencyFeature(own, trainRows));
  else if (rest.length > 0 && (levels.length > 2 || hasGaps)) {
    features.push(
      indicator(
        kept,
        true,
        rest.reduce((total, { train }) => total + train, 0),
      ),
    );
  }
  if (hasGaps) features.push({ kind: 'missing', ...indicatorScaling(column.name, gaps.train / trainRows) });
  return features;
}

export function categoryFeatures(
  columns: CategoryColumn[],
  rows: PerSide<Uint32Array>,
): Map<CategoryColumn, Feature[]> {
  const tallies = columns.map((column) => tally(column, rows));
  const assured = tallies.flatMap((own) => eligible(own).slice(0, LEAST_LEVELS));
  const others = tallies.flatMap((own) => eligible(own).slice(LEAST_LEVELS)).sort((a, b) => b.both - a.both);
  const kept = new Set([...assured, ...others.slice(0, Math.max(0, LEVEL_BUDGET - assured.length))]);
  return new Map(
    tallies.map((own) => [
      own.column,
      featuresOf(
        own,
        own.levels.filter((level) => kept.has(level)),
        rows.train.length,
      ),
    ]),
  );
}
