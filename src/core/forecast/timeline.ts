import { quoteColumn } from '../format';
import type { WindowShift } from '../shift/windows/timeline';
import type { Evaluation, Timeline } from './result';

type Window = Timeline['windows'][number];

/** The first evaluation is of MSE or accuracy. */
export function windowFigures(
  evaluations: Evaluation[],
): Pick<Window, 'forecast' | 'observed' | 'metrics' | 'evaluations'> {
  const first = evaluations.at(0);
  const asLoss = (value: number | null = null): number | null =>
    value === null || first?.metric === 'mse' ? value : 1 - value;
  return {
    forecast: asLoss(first?.forecast.estimate),
    observed: asLoss(first?.observed?.value),
    metrics: evaluations.flatMap(({ metric, forecast: { estimate }, observed, combined }) =>
      estimate === null
        ? []
        : [
            {
              metric,
              forecast: estimate,
              observed: observed?.value ?? null,
              combined: combined?.estimate ?? null,
            },
          ],
    ),
    evaluations,
  };
}

/** The shift and the error in each window of the test rows. `evaluate` takes indices among the test rows used. */
export function timelineOf(
  column: string,
  windows: WindowShift[],
  evaluate: (testRows: Uint32Array) => Evaluation[],
): Timeline {
  if (windows.length === 0) {
    const reason = `The test rows all have the same ${quoteColumn(column)}, so there is nothing to follow over time.`;
    return { status: 'unavailable', reason, column, windows: [] };
  }
  return {
    status: 'ok',
    column,
    windows: windows.map(({ label, testRows, ...shift }) => ({
      label,
      rows: testRows.length,
      ...shift,
      ...windowFigures(evaluate(testRows)),
    })),
  };
}
