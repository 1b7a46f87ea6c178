// One model's segments, each with its figures in the leading metric.
import { worseBy } from '../../metrics/catalog';
import { mean } from '../../numeric/summary';
import type { MetricId } from '../../options';
import { type PerSide, perSide } from '../../sides';
import type { DataColumn } from '../../table/dataset';
import type { Evaluated } from '../evaluate';
import { isOnLogScale, onWorkingScale, type RowValues } from '../forecast';
import { evaluatePart } from '../parts/evaluate-part';
import type { Evaluation, Interval, Segment } from '../result';
import type { Study } from '../scored-model';
import { type ScoredRows, withTestLabels } from '../scored-rows';
import { FEWEST_ROWS } from './estimate';
import { findSegments, type FoundSegment } from './segments';

export interface MeasuredSegment extends Pick<FoundSegment, 'pickedFrom'> {
  segment: Segment;
  rows: PerSide<Uint32Array>;
}

function timesSampleWeights(scored: ScoredRows, { actual, expected }: RowValues): RowValues {
  const times = (values: PerSide<Float64Array>): PerSide<Float64Array> =>
    perSide((side) => {
      const weights = scored[side].sampleWeight;
      const average = weights && mean(weights);
      return average ? values[side].map((value, i) => (value * weights[i]) / average) : values[side];
    });
  return { actual: times(actual), expected: times(expected) };
}

/** All that is known of the test rows. */
function figureOf(evaluation?: Evaluation): Interval | null {
  const { estimate = null, low = null, high = null } = evaluation?.combined ?? evaluation?.forecast ?? {};
  return estimate === null || low === null || high === null ? null : { estimate, low, high };
}

/** The search only points: a segment is listed if its own figure is worse than all the rows', or has worsened more. */
export function segmentsOf(request: {
  inputs: DataColumn[];
  study: Study;
  leader: Evaluated;
  metric: MetricId;
  testLabels: Float64Array;
}): MeasuredSegment[] {
  const { inputs, study, leader, metric, testLabels } = request;
  const { scored, metrics } = leader.forecast;
  const k = metrics.findIndex((one) => one.metric.id === metric);
  const whole = figureOf(leader.evaluations.at(k));
  if (k < 0 || !whole) return [];
  const losses = metrics[k].ratioLosses(withTestLabels(scored, testLabels)).map(({ loss, size }) => ({
    loss: timesSampleWeights(scored, loss),
    size: timesSampleWeights(scored, size),
  }));
  const own = metrics[k].metric;
  const worsening = (value: number, from: number | null): number =>
    isOnLogScale(own)
      ? onWorkingScale(own, value) - onWorkingScale(own, from ?? NaN)
      : worseBy(metric, value, from ?? NaN);
  const { counts } = study.sample;
  const problem = {
    inputs,
    losses,
    rows: perSide((side) => scored[side].rows),
  };
  return findSegments(
    { ...problem, folds: scored.folds, seed: study.seed },
    ({ rowsOf, stretch, pickedFrom, ...found }) => {
      const rows = perSide((side) => rowsOf(side, counts[side]));
      const [evaluation] = evaluatePart(study, leader, rows, { only: metric, stretch });
      const figure = figureOf(evaluation);
      const train = rows.train.length >= FEWEST_ROWS ? evaluation.train : null;
      if (!figure) return null;
      const [excess, usual] =
        found.why === 'rise'
          ? [worsening(figure.estimate, train), worsening(whole.estimate, leader.evaluations[k].train)]
          : [worsening(figure.estimate, whole.estimate), 0];
      if (!(excess > Math.max(0, usual))) return null;
      const size = { rows: rows.test.length, share: rows.test.length / counts.test };
      return {
        segment: { ...found, ...size, ...figure, train, observed: evaluation.observed },
        rows,
        pickedFrom,
      };
    },
  );
}
