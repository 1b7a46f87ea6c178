import type { Dataset } from '../table/dataset';
import { quoteColumn } from '../format';
import { shiftInWindows } from '../shift/windows/timeline';
import type { Timeline } from './result';

type WindowErrors = Pick<Timeline['windows'][number], 'forecast' | 'observed' | 'metrics'>;

/** The shift and the error in each window of the test rows. `errorsIn` takes indices among the test rows used. */
export function timelineOf(
  dataset: Dataset,
  seed: number,
  errorsIn: ((testRows: Uint32Array) => WindowErrors) | null,
): Timeline | null {
  const { time } = dataset;
  const windows = time && shiftInWindows(dataset, time, seed);
  if (!time || !windows) return null;
  if (windows.length === 0) {
    const reason = `The test rows all have the same ${quoteColumn(time.name)}, so there is nothing to follow over time.`;
    return { status: 'unavailable', reason, column: time.name, windows: [] };
  }
  return {
    status: 'ok',
    column: time.name,
    windows: windows.map(({ label, testRows, ...shift }) => ({
      label,
      rows: testRows.length,
      ...shift,
      ...(errorsIn?.(testRows) ?? { forecast: null, observed: null, metrics: [] }),
    })),
  };
}
