// A classifier's confusion matrix, calibration and operating points: observed in training, expected in test.
import type { Prediction } from '../../table/outcome';
import { indicatorsOf } from '../../metrics/measure';
import { concatenate, tabulate } from '../../numeric/buffers';
import { columnOf, type Matrix } from '../../numeric/matrix';
import { clamp, countBelow, evenlySpaced, indexOfMinimum, sum } from '../../numeric/summary';
import type { MetricId } from '../../options';
import { type PerSide, perSide } from '../../sides';
import type { ClassForecast } from './class-forecast';
import type { ClassesReport, OperatingPoint } from '../result';
import type { ScoredSide } from '../scored-rows';

type Curves = Pick<ClassesReport, 'threshold' | 'confusion' | 'calibration' | 'curves' | 'bestThreshold'>;

const CALIBRATION_BINS = 10;
/** Thresholds lie at this many quantiles of the scores, and at as many even steps. */
const THRESHOLDS = 49;

function confusionOf({ rows, cols, data }: Matrix, { prediction }: ScoredSide): number[][] {
  const table = Array.from({ length: cols }, () => new Array<number>(cols).fill(0));
  for (let i = 0; i < rows; i++)
    for (let k = 0; k < cols; k++) table[k][prediction[i]] += data[i * cols + k] / rows;
  return table;
}

function calibrationOf(
  { rows, cols, data }: Matrix,
  { scores, prediction }: ScoredSide,
  positive: number | null,
): NonNullable<Curves['calibration']>['train'] {
  const bins = Array.from({ length: CALIBRATION_BINS }, () => ({ score: 0, rate: 0, count: 0 }));
  for (let i = 0; i < rows; i++) {
    const at = i * cols + (positive ?? prediction[i]);
    const bin = bins[clamp(Math.floor(scores.data[at] * CALIBRATION_BINS), 0, CALIBRATION_BINS - 1)];
    [bin.score, bin.rate, bin.count] = [bin.score + scores.data[at], bin.rate + data[at], bin.count + 1];
  }
  return bins
    .filter(({ count }) => count > 0)
    .map(({ score, rate, count }) => ({ score: score / count, rate: rate / count, share: count / rows }));
}

function operatingPoints(
  chances: Float64Array,
  scores: Float64Array,
  thresholds: Float64Array,
): OperatingPoint[] {
  // Each row is tallied at the highest threshold that it reaches.
  const [hits, called] = [new Float64Array(thresholds.length), new Float64Array(thresholds.length)];
  scores.forEach((score, i) => {
    const below = countBelow(thresholds, score);
    const reached = thresholds[below] === score ? below : below - 1;
    hits[reached] += chances[i];
    called[reached]++;
  });
  for (let t = thresholds.length - 2; t >= 0; t--)
    [hits[t], called[t]] = [hits[t] + hits[t + 1], called[t] + called[t + 1]];
  const [positives, rows] = [sum(chances), chances.length];
  return Array.from(thresholds, (threshold, t) => ({
    threshold,
    recall: hits[t] / positives || 0,
    falsePositiveRate: (called[t] - hits[t]) / (rows - positives) || 0,
    precision: called[t] > 0 ? hits[t] / called[t] : null,
    accuracy: (rows - positives - called[t] + 2 * hits[t]) / rows,
    f1: (2 * hits[t]) / (positives + called[t]) || 0,
  }));
}

function thresholdsFor({ train, test }: PerSide<Float64Array>, inUse: number): Float64Array {
  const sorted = concatenate(train, test).sort();
  const quantiles = tabulate(
    THRESHOLDS + 1,
    (t) => sorted[Math.floor((t * (sorted.length - 1)) / THRESHOLDS)],
  );
  const steps = evenlySpaced(0, 1, THRESHOLDS + 2)
    .map((step) => Number(step.toFixed(2)))
    .filter((step) => step > sorted[0] && step < sorted[sorted.length - 1]);
  return Float64Array.from(new Set([...quantiles, ...steps, inUse])).sort();
}

/** Precision or recall alone is best at an extreme, and AUC has no threshold, so those are served by F1. */
function bestOf(points: OperatingPoint[], lead: MetricId): Curves['bestThreshold'] {
  const metric = lead === 'accuracy' || lead === 'balanced-accuracy' ? lead : 'f1';
  const values = points.map((point) =>
    metric === 'balanced-accuracy' ? (point.recall + 1 - point.falsePositiveRate) / 2 : point[metric],
  );
  const best = indexOfMinimum(values.map((value) => -value));
  return { threshold: points[best].threshold, metric, value: values[best] };
}

/** `logit` undoes the squashing of a user's raw scores, so that thresholds are in their units. */
export function classCurves(
  { model, scored, chances }: ClassForecast,
  lead: MetricId,
  logit: Prediction['logit'],
): Curves {
  const { positive, threshold } = model.rule;
  const truth = { train: indicatorsOf(scored.train.y, chances.train.cols), test: chances.test };
  const confusion = perSide((side) => confusionOf(truth[side], scored[side]));
  const calibration =
    model.kind === 'probabilities'
      ? perSide((side) => calibrationOf(truth[side], scored[side], positive))
      : null;
  if (positive === null || model.kind === 'classes')
    return { confusion, calibration, threshold: null, curves: null, bestThreshold: null };

  const inUsersUnits = (score: number): number => {
    const held = clamp(score, Number.EPSILON, 1 - Number.EPSILON);
    return logit ? logit.centre + logit.scale * Math.log(held / (1 - held)) : score;
  };
  const scores = perSide((side) => columnOf(scored[side].scores, positive));
  const thresholds = thresholdsFor(scores, threshold);
  const curves = perSide((side) =>
    operatingPoints(columnOf(truth[side], positive), scores[side], thresholds).map((point) => ({
      ...point,
      threshold: inUsersUnits(point.threshold),
    })),
  );
  return {
    confusion,
    calibration,
    threshold: inUsersUnits(threshold),
    curves,
    bestThreshold: bestOf(curves.test, lead),
  };
}
