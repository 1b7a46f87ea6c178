// An analysis's windows as a stream: labels in some correct the forecasts of the others.
import type { Evaluated } from '../forecast/evaluate';
import type { Evaluation, Interval, Timeline } from '../forecast/result';
import { windowFigures } from '../forecast/timeline';
import { hasScore } from '../forecast/scored-model';
import { FEWEST_WINDOW_ROWS } from '../report/fail-on';
import type { Outcome } from '../table/outcome';
import { labelledFigures, yardsticksOf } from './measure';
import { USUAL_TOLERANCE } from './options';
import { expectedLossOf } from './record';
import { combinedOf, labelledNear, type Series } from './series';
import { isWorse } from './worse';

interface Evidence {
  leader: Evaluated;
  outcome: Outcome;
  /** For every test row. */
  testLabels: Float64Array;
  seed: number;
}

const rangeIn = ({ forecast: { estimate, low, high } }: Evaluation): Interval | null =>
  estimate === null || low === null || high === null ? null : { estimate, low, high };

/** One for each of the leading model's metrics. `rows` has each window's test rows. */
function seriesOf(
  { windows }: Timeline,
  rows: Uint32Array[],
  { leader, outcome, testLabels, seed }: Evidence,
): Series[] {
  const { model, scored } = leader.forecast;
  const { scores, rule } = model;
  const metrics = leader.forecast.metrics.map(({ metric }) => metric);
  const reference = {
    scores: scores.train,
    rule,
    labels: outcome.labels.train,
    weights: outcome.sampleWeights?.train,
  };
  const test = { scores: scores.test, rule, labels: testLabels, weights: outcome.sampleWeights?.test };
  // Without labels the series are their forecasts, and nothing need be measured.
  const yardsticks = leader.evidence.labels && yardsticksOf(metrics, reference, seed);
  const expectation = yardsticks && { ...test, loss: expectedLossOf(scores.test, scored.test) };
  const points = windows.map(({ evaluations = [], shifted }, w) => {
    const forecasts = evaluations.map(rangeIn);
    const measured = forecasts.map((range, k) => ({ metric: metrics[k], forecast: range?.estimate ?? NaN }));
    const labelled =
      expectation && labelledFigures(measured, test, expectation, { among: rows[w], ...yardsticks[0] });
    const count = rows[w].filter((row) => hasScore(scores.test, row)).length;
    return forecasts.map((forecast, k) =>
      forecast
        ? { rows: count, forecast, labelled: labelled?.[k] ?? null, regime: '', isShifted: shifted }
        : undefined,
    );
  });
  return metrics.map((metric, k) => ({
    metric,
    reference: leader.evaluations[k].train,
    ...(yardsticks?.[k] ?? { rowVariance: NaN, driftUnit: NaN }),
    referenceRows: outcome.labels.train.length,
    start: 0,
    points: points.map((own) => own.at(k)),
  }));
}

export function withLabelsShared(timeline: Timeline, rows: Uint32Array[], evidence: Evidence): Timeline {
  const all = seriesOf(timeline, rows, evidence);
  const horizon = timeline.windows.length - 1;
  const windows = timeline.windows.map((window, at) => {
    const evaluations = (window.evaluations ?? []).map((own, k) => {
      const learns = labelledNear(all[k], at, horizon).some(({ index }) => index !== at);
      return { ...own, combined: (learns ? combinedOf(all[k], at, horizon) : null) ?? own.combined };
    });
    // A window's test of its inputs has already allowed for the number of windows.
    const shiftPValue = window.shifted ? 0 : 1;
    const worse =
      window.rows >= FEWEST_WINDOW_ROWS && isWorse(all[0], USUAL_TOLERANCE, { at, horizon, shiftPValue });
    return { ...window, ...windowFigures(evaluations), worse };
  });
  return { ...timeline, windows };
}
