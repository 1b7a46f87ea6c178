import type { MetricForecast, ModelForecast, RowLoss } from '../forecast/forecast';
import type { Segment } from '../forecast/result';
import { findSegments } from '../forecast/segments/segments';
import { perSide } from '../sides';
import type { EvaluationInputs } from './evaluation-inputs';
import type { Run } from './run';

export function segmentStage(
  run: Run,
  { weighted }: EvaluationInputs,
  { scored, testRows }: ModelForecast,
  { metric, rowLoss }: MetricForecast & { rowLoss: RowLoss },
): Promise<Segment[]> {
  const { loss, expected, toMetric } = rowLoss;
  return run.stage('segments', [scored, metric], () => {
    const rows = perSide((side) => scored[side].rows);
    const found = findSegments({
      inputs: weighted.dataset.inputs,
      rows,
      loss,
      expectedLoss: expected,
      weights: scored.train.weight,
      testRows,
      folds: scored.folds,
      seed: run.options.seed,
    });
    return found.map((segment) => {
      const [low, high] = [segment.low, segment.high].map(toMetric).sort((a, b) => a - b);
      return {
        ...segment,
        estimate: toMetric(segment.estimate),
        low,
        high,
        train: segment.train === null ? null : toMetric(segment.train),
      };
    });
  });
}
