import { perSide } from '../../sides';
import type { DataColumn } from '../../table/dataset';
import type { ModelForecast, RowMetric } from '../forecast';
import type { Segment } from '../result';
import { findSegments } from './segments';

/** The segments of one model's forecast, in a metric that is a mean over rows. */
export function segmentsOf(request: {
  inputs: DataColumn[];
  forecast: ModelForecast;
  rowMetric: RowMetric;
  seed: number;
}): Segment[] {
  const { inputs, seed } = request;
  const { scored, testRows } = request.forecast;
  const { loss, expected: expectedLoss, toMetric } = request.rowMetric.rowLoss;
  const [rows, weights] = [perSide((side) => scored[side].rows), scored.train.weight];
  const found = findSegments({
    inputs,
    rows,
    loss,
    expectedLoss,
    weights,
    testRows,
    folds: scored.folds,
    seed,
  });
  return found.map((segment) => {
    const [low, high] = [segment.low, segment.high].map(toMetric).sort((a, b) => a - b);
    const train = segment.train === null ? null : toMetric(segment.train);
    return { ...segment, estimate: toMetric(segment.estimate), low, high, train };
  });
}
