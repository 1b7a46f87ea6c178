import { quoteColumn } from '../format';
import type { WindowShift } from '../shift/windows/timeline';
import type { Timeline } from './result';

type WindowErrors = Pick<Timeline['windows'][number], 'forecast' | 'observed' | 'metrics'>;

/** The shift and the error in each window of the test rows. `errorsIn` takes indices among the test rows used. */
export function timelineOf(
  column: string,
  windows: WindowShift[],
  errorsIn: ((testRows: Uint32Array) => WindowErrors) | null,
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
      ...(errorsIn?.(testRows) ?? { forecast: null, observed: null, metrics: [] }),
    })),
  };
}
