// Two classes' metrics at each threshold, and the threshold that is best.
import { isPositive } from '../../metrics/measure';
import { massBelow, massOfClass } from '../../metrics/ranking';
import { concatenate, tabulate } from '../../numeric/buffers';
import { columnOf, type Matrix } from '../../numeric/matrix';
import { clamp, countBelow, evenlySpaced, indexOfMinimum, sum } from '../../numeric/summary';
import type { MetricId, Prices } from '../../options';
import { type PerSide, perSide } from '../../sides';
import type { Prediction } from '../../table/outcome';
import type { ClassesReport, OperatingPoint } from '../result';
import { roundNumber } from '../segments/conditions';

/** Some rows' scores, and their classes: known, or as chances. */
export interface ClassRows {
  truth: Matrix;
  scores: Matrix;
  sampleWeights?: Float64Array;
}

export interface ThresholdSettings {
  positive: number;
  inUse: number;
  lead: MetricId;
  prices?: Prices;
  /** Undoes the squashing of a user's raw scores, so that thresholds are in their units. */
  logit: Prediction['logit'];
}

/** Thresholds lie at this many quantiles of the scores, and at as many even steps. */
const THRESHOLDS = 49;

/** From the weight of the positive rows among those called so, and of all those called. */
type PointOf = (hits: number, called: number) => Omit<OperatingPoint, 'threshold'>;

interface Masses {
  all: Float64Array;
  positives: Float64Array;
  pointOf: PointOf;
}

function massesOf({ truth, sampleWeights }: ClassRows, { positive, prices }: ThresholdSettings): Masses {
  const all = sampleWeights ?? new Float64Array(truth.rows).fill(1);
  const positives = massOfClass(truth, positive, sampleWeights);
  const [total, actual] = [sum(all), sum(positives)];
  const { tp = 0, fp = 0, fn = 0, tn = 0 } = prices ?? {};
  const pointOf: PointOf = (hits, called) => {
    const rejected = total - actual - called + hits;
    return {
      recall: hits / actual || 0,
      falsePositiveRate: (called - hits) / (total - actual) || 0,
      precision: called > 0 ? hits / called : null,
      accuracy: (hits + rejected) / total,
      f1: (2 * hits) / (actual + called) || 0,
      cost: prices && (tp * hits + fp * (called - hits) + fn * (actual - hits) + tn * rejected) / total,
    };
  };
  return { all, positives, pointOf };
}

function operatingPoints(
  scores: Float64Array,
  { all, positives, pointOf }: Masses,
  thresholds: Float64Array,
  positive: number,
): OperatingPoint[] {
  // Each row is tallied at the highest threshold that it reaches.
  const [hits, called] = [new Float64Array(thresholds.length), new Float64Array(thresholds.length)];
  scores.forEach((score, i) => {
    const below = countBelow(thresholds, score);
    const reached = isPositive(score, { positive, threshold: thresholds[below] }) ? below : below - 1;
    hits[reached] += positives[i];
    called[reached] += all[i];
  });
  for (let t = thresholds.length - 2; t >= 0; t--)
    [hits[t], called[t]] = [hits[t] + hits[t + 1], called[t] + called[t + 1]];
  return Array.from(thresholds, (threshold, t) => ({ threshold, ...pointOf(hits[t], called[t]) }));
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

/** Precision or recall alone is best at an extreme, and a ranking has no threshold, so those are served by cost or F1. */
function metricToTune({ lead, prices }: ThresholdSettings): MetricId {
  if (lead === 'accuracy' || lead === 'balanced-accuracy' || lead === 'f1') return lead;
  return prices ? 'cost' : 'f1';
}

function valueAt(point: Omit<OperatingPoint, 'threshold'>, metric: MetricId): number {
  if (metric === 'balanced-accuracy') return (point.recall + 1 - point.falsePositiveRate) / 2;
  return metric === 'cost' ? (point.cost ?? NaN) : metric === 'f1' ? point.f1 : point.accuracy;
}

/** Of all the cuts between two scores, the best: the highest score below it, the lowest above it, and its value. */
function bestCut(
  { scores }: ClassRows,
  { all, positives, pointOf }: Masses,
  positive: number,
  metric: MetricId,
): { gap: [number, number]; value: number } {
  const own = columnOf(scores, positive);
  const [hits, called] = [positives, all].map((mass) => {
    const total = sum(mass);
    return massBelow(scores, positive, mass).below.map((below) => total - below);
  });
  // The last cut calls no row positive, which a score of 1 rules out.
  const values = tabulate(own.length + Number(!own.includes(1)), (i) =>
    valueAt(pointOf(hits[i] ?? 0, called[i] ?? 0), metric),
  );
  const best = indexOfMinimum(metric === 'cost' ? values : values.map((value) => -value));
  const above = best < own.length ? own[best] : 1;
  const below = own.reduce((most, score) => (score < above && score > most ? score : most), 0);
  return { gap: [below, above], value: values[best] };
}

export function thresholdCurves(
  rows: PerSide<ClassRows>,
  settings: ThresholdSettings,
): Pick<ClassesReport, 'threshold' | 'curves' | 'bestThreshold'> {
  const { positive, inUse, logit } = settings;
  const inUsersUnits = (score: number): number => {
    if (!logit) return score;
    const held = clamp(score, Number.EPSILON, 1 - Number.EPSILON);
    // Rounded, so that a threshold reads as it was given.
    return +(logit.centre + logit.scale * Math.log(held / (1 - held))).toPrecision(9);
  };
  const scores = perSide((side) => columnOf(rows[side].scores, positive));
  const masses = perSide((side) => massesOf(rows[side], settings));
  const thresholds = thresholdsFor(scores, inUse);
  const points = perSide((side) => operatingPoints(scores[side], masses[side], thresholds, positive));
  const metric = metricToTune(settings);
  const { gap, value } = bestCut(rows.test, masses.test, positive, metric);
  const [low, high] = gap.map(inUsersUnits).sort((a, b) => a - b);
  // Clear of both scores, so that no rule for ties comes into it.
  const margin = (high - low) / 100;
  return {
    threshold: inUsersUnits(inUse),
    curves: perSide((side) =>
      points[side].map((point) => ({ ...point, threshold: inUsersUnits(point.threshold) })),
    ),
    bestThreshold: Number.isFinite(value)
      ? {
          threshold: roundNumber(low + margin, high - margin),
          metric,
          value,
          inUse: valueAt(points.test[thresholds.indexOf(inUse)], metric),
        }
      : null,
  };
}
