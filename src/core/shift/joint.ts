// A classifier two-sample test (Lopez-Paz and Oquab, 2017), scored by the Mann-Whitney statistic.
import { assignFolds, type Folds, foldsOfRows, independentRows } from '../table/folds/folds';
import { defineTask } from '../runtime/executor';
import { indicesWhere } from '../numeric/buffers';
import { normalTail } from '../numeric/distributions';
import { type Matrix, pickColumns, pickRows } from '../numeric/matrix';
import { times, transposeTimes } from '../numeric/products';
import { sampleIndices, seededRandom } from '../numeric/random';
import { countBelow, maximum, mean } from '../numeric/summary';
import { type PerSide, perSide, SIDES } from '../sides';
import { designEffectOf, INDEPENDENT, intraclassCorrelation, unitSizes } from './weights/design-effect';
import { fitLogistic, logisticDesign } from './weights/logistic';
import { isWide } from './weights/logistic-screening';
import type { JointShift } from './result';
import { unitsOfRows } from './columns/units';

const [SIGNIFICANCE, LEAST_AUC] = [0.01, 0.55];
/** Of each side. An AUC of 0.55 is then seven standard errors from chance. */
const MOST_ROWS = 3000;
const FEWEST_ROWS = 10;
const UNTESTED: JointShift = { auc: 0.5, pValue: 1, detected: false };

interface Half {
  x: PerSide<Matrix>;
  units: PerSide<Folds> | null;
}

/** Scores the rows of `heldOut`, higher for what looks like a test row. */
type Classifier = (fitted: Half, heldOut: PerSide<Matrix>) => PerSide<Float64Array>;

const logistic: Classifier = ({ x, units }, heldOut) => {
  const model = fitLogistic(x, units);
  return perSide((side) =>
    times(logisticDesign(model, pickColumns(heldOut[side], model.features)), model.coefficients),
  );
};

/** Finds a shift spread too thinly over a wide table for any column to pass the screening. */
const meanDifference: Classifier = ({ x }, heldOut) => {
  const means = perSide((side) =>
    transposeTimes(x[side], new Float64Array(x[side].rows).fill(1 / x[side].rows)),
  );
  const direction = means.test.map((value, j) => value - means.train[j]);
  return perSide((side) => times(heldOut[side], direction));
};

/** The chance that a test row scores above a training row, ties counting half. */
function areaUnderCurve({ train, test }: PerSide<Float64Array>): number {
  const ascending = train.slice().sort();
  const descending = train.map((score) => -score).sort();
  return mean(
    test.map(
      (score) => 0.5 + (countBelow(ascending, score) - countBelow(descending, -score)) / (2 * train.length),
    ),
  );
}

/** The AUC's variance where the files do not differ, with each side's rows counted by their design effect. */
function nullVariance(scores: PerSide<Float64Array>, units: PerSide<Folds> | null): number {
  const effect = units ? designEffectOf(intraclassCorrelation(scores, units), unitSizes(units)) : INDEPENDENT;
  const [m, n] = SIDES.map((side) => scores[side].length / effect[side]);
  return (m + n + 1) / (12 * m * n);
}

function testWith(classifier: Classifier, halves: Half[]): { auc: number; pValue: number } {
  const found = halves.map((fitted, half) => {
    const heldOut = halves[1 - half];
    const scores = classifier(fitted, heldOut.x);
    return { auc: areaUnderCurve(scores), variance: nullVariance(scores, heldOut.units) };
  });
  const auc = mean(found.map((one) => one.auc));
  // The two halves' results are not independent, so their mean is given the variance of a single one.
  return { auc, pValue: normalTail((auc - 0.5) / Math.sqrt(maximum(found.map((one) => one.variance)))) };
}

interface JointInput {
  x: PerSide<Matrix>;
  /** Of the rows of `x`, where they are not independent. */
  units?: PerSide<Folds> | null;
  seed: number;
}

/** Whether a classifier fitted to one half of the units tells the other half's sides apart, and the reverse. */
export const testJointShift = defineTask('testJointShift', ({ x, units, seed }: JointInput): JointShift => {
  if (Math.min(x.train.rows, x.test.rows) < FEWEST_ROWS) return UNTESTED;
  const random = seededRandom(seed, 'joint');
  const split = perSide((side) => {
    const rows = sampleIndices(x[side].rows, MOST_ROWS, random);
    const halfOf = assignFolds(
      units ? foldsOfRows(units[side], rows) : independentRows(rows.length),
      2,
      random,
    );
    return [0, 1].map((half) => indicesWhere(rows.length, (i) => halfOf[i] === half).map((i) => rows[i]));
  });
  if (SIDES.some((side) => split[side].some((rows) => rows.length === 0))) return UNTESTED;
  const halves = [0, 1].map((half): Half => {
    const rows = perSide((side) => split[side][half]);
    return {
      x: perSide((side) => pickRows(x[side], rows[side])),
      units: units ? unitsOfRows(units, rows) : null,
    };
  });
  const classifiers = isWide(x.train) ? [logistic, meanDifference] : [logistic];
  const [best] = classifiers
    .map((classifier) => testWith(classifier, halves))
    .sort((a, b) => a.pValue - b.pValue);
  const pValue = Math.min(1, classifiers.length * best.pValue);
  return { auc: best.auc, pValue, detected: pValue < SIGNIFICANCE && best.auc >= LEAST_AUC };
});
