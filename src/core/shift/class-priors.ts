// Whether the shift is a change in the classes' shares, from π₀ to π₁. If so W(x) = Σₖ qₖ(x)·rₖ with r = π₁/π₀,
// and the test rows' class probabilities are qₖ·rₖ/W. No test label is read.
import { screenFeatures } from '../encoding/screening';
import { fitStack } from '../learners/fit-stack';
import { applyStack } from '../learners/stacking';
import { fitBoostedTrees } from '../learners/trees/cross-fit';
import { concatenate, pick, sharedFloat64, tabulate } from '../numeric/buffers';
import { columnMeans } from '../numeric/column-means';
import { columnOf, type Matrix, matrixOf, pickColumns, pickRows, stackRows } from '../numeric/matrix';
import { times, transposeTimes } from '../numeric/products';
import { sampleIndices, seededRandom } from '../numeric/random';
import { maximum, sum } from '../numeric/summary';
import { defineTask } from '../runtime/executor';
import { type PerSide, perSide } from '../sides';

const [MOST_STEPS, TOLERANCE] = [300, 1e-5];
/** In nats beyond one for each class. By chance alone the gain is about half a nat for each. */
const LEAST_GAIN = 3;
/** The priors must explain this share of all that tells the files apart. */
const LEAST_EXPLAINED = 0.7;
/** One input can mimic a change of priors. The likelier account is taken, and is sure past this many nats. */
const SURE_LEAD = 4;
const SINGLE_INPUTS = 3;
const [ROWS_A_SIDE, MOST_FEATURES] = [3000, 24];

/** The ratios r that make the test rows likeliest, by the EM algorithm of Saerens et al. (2002). */
function priorRatios({ train, test }: PerSide<Matrix>): Float64Array {
  const before = columnMeans(train);
  let ratios: Float64Array = before.map(() => 1);
  for (let step = 0, moved = 1; step < MOST_STEPS && moved > TOLERANCE; step++) {
    const responsibilities = transposeTimes(
      test,
      times(test, ratios).map((weight) => 1 / weight),
    );
    const next = ratios.map((ratio, k) => (ratio * responsibilities[k]) / test.rows / before[k]);
    moved = maximum(next.map((ratio, k) => before[k] * Math.abs(ratio - ratios[k])));
    ratios = next;
  }
  return ratios;
}

export function withPriors(chances: Matrix, ratios: Float64Array): Matrix {
  const { rows, cols } = chances;
  const [weights, data] = [times(chances, ratios), sharedFloat64(rows * cols)];
  for (let i = 0, at = 0; i < rows; i++)
    for (let k = 0; k < cols; k++, at++) data[at] = (chances.data[at] * ratios[k]) / weights[i];
  return { rows, cols, data };
}

/** How much better than the files' sizes alone these log odds together tell each row's file, in nats. */
function gainOf(logOdds: Float64Array[], isTest: Float64Array): number {
  const members = logOdds.map((values) => matrixOf(isTest.length, 2, (i, k) => k * values[i]));
  const { data } = applyStack(
    fitStack(
      members,
      isTest,
      isTest.map(() => 1),
    ),
    members,
  );
  const share = sum(isTest) / isTest.length;
  return sum(isTest.map((side, i) => Math.log(data[2 * i + side] / (side ? share : 1 - share))));
}

export interface PriorShift {
  ratios: Float64Array;
  /** That it was the priors, and not the one input that tells the files apart best. */
  chance: number;
  /** The other account fits about as well, so the intervals must span both. */
  contested: boolean;
}

/** Null if the priors did not move, or something else plainly did. `chances` are held out. */
export const findPriorShift = defineTask(
  'findPriorShift',
  ({
    chances,
    x,
    seed,
  }: {
    chances: PerSide<Matrix>;
    x: PerSide<Matrix>;
    seed: number;
  }): PriorShift | null => {
    const ratios = priorRatios(chances);
    const random = seededRandom(seed, 'priors');
    const rows = perSide((side) => sampleIndices(x[side].rows, ROWS_A_SIDE, random));
    const logWeights = perSide((side) => pick(times(chances[side], ratios), rows[side]).map(Math.log));
    const byPriors = concatenate(logWeights.train, logWeights.test);
    const isTest = tabulate(byPriors.length, (i) => Number(i >= rows.train.length));
    const gain = gainOf([byPriors], isTest);
    if (!(gain > ratios.length + LEAST_GAIN)) return null;

    const pooled = stackRows(pickRows(x.train, rows.train), pickRows(x.test, rows.test));
    const inputs = pickColumns(pooled, screenFeatures(pooled, isTest, MOST_FEATURES));
    const settings = { link: 'logit', folds: 3, rate: 0.2, rounds: 50, patience: 5, leastLeaf: 16 } as const;
    const { heldOut } = fitBoostedTrees(inputs, isTest, random, settings);
    const byInputs = heldOut.map((chance) => Math.log(chance / (1 - chance)));
    if (!(gain > LEAST_EXPLAINED * gainOf([byPriors, byInputs], isTest))) return null;

    const alone = screenFeatures(inputs, isTest, SINGLE_INPUTS).map((j) => {
      const values = columnOf(inputs, j);
      return gainOf([values, values.map((value) => -value)], isTest);
    });
    // Each ratio beyond one input's single slope gains half a nat by chance.
    const lead = gain - (ratios.length - 2) / 2 - Math.max(0, ...alone);
    return lead < -SURE_LEAD
      ? null
      : { ratios, chance: 1 / (1 + Math.exp(-lead)), contested: lead < SURE_LEAD };
  },
);
