import type { Dataset } from '../table/dataset';
import { plural } from '../format';
import { type ColumnReport, isShiftedInput, type JointShift, type ShiftReport } from './result';
import type { Support } from './support/support';

/** With fewer rows than this on a side, only a gross shift can be seen. */
const FEWEST_ROWS = 20;
/** With more than this share of the test rows unsupported, most of a forecast is extrapolation. */
const LITTLE_OVERLAP = 0.5;

/** `effect` is a KS distance or its like: 0.2 is a move of half a standard deviation, 0.4 of a whole one. */
function sizeOf(effect: number): ShiftReport['size'] {
  return effect < 0.2 ? 'small' : effect < 0.4 ? 'moderate' : 'large';
}

function overlapOf(support: Support | null, testRows: number): ShiftReport['overlap'] {
  if (!support?.alarm || support.unsupportedRows <= LITTLE_OVERLAP * testRows) return 'enough';
  return support.unsupportedRows === testRows ? 'none' : 'little';
}

/** `joint` and `support` are null while their stages are pending, or if they failed: `failure` then says why. */
export function summarizeShift(
  { files, inputs }: Dataset,
  columns: ColumnReport[],
  joint: JointShift | null,
  support: Support | null,
  { setAside = [], failure }: { setAside?: string[]; failure?: string } = {},
): ShiftReport {
  const shifted = columns.filter(isShiftedInput);
  const detected = shifted.length > 0 || joint?.detected === true;
  // For a move in the mean, the KS distance of a classifier's score is about 1.5 times its AUC above a half.
  const effect = Math.max(shifted.at(0)?.effect ?? 0, joint?.detected ? 1.5 * (joint.auc - 0.5) : 0);
  const smaller = files.test.rows <= files.train.rows ? 'test' : 'train';
  const tooFewRows = !detected && files[smaller].rows < FEWEST_ROWS;
  const rowsHeld = plural(files[smaller].rows, smaller === 'test' ? 'test row' : 'training row');
  return {
    status: inputs.length > 0 ? 'ok' : 'unavailable',
    ...(tooFewRows
      ? { reason: `With ${rowsHeld}, there are too few to tell whether the inputs shifted.` }
      : {}),
    ...(inputs.length === 0
      ? { reason: 'No column is left as an input, so there is nothing to compare.' }
      : {}),
    ...(failure === undefined ? {} : { status: 'failed', reason: failure }),
    detected,
    size: detected ? sizeOf(effect) : 'none',
    columns: shifted.map(({ name }) => name),
    joint,
    setAside,
    tooFewRows,
    unsupportedRows: support?.unsupportedRows ?? 0,
    expectedUnsupportedRows: support?.expectedUnsupportedRows ?? 0,
    supportAlarm: support?.alarm ?? false,
    overlap: overlapOf(support, files.test.rows),
    duplicateRows: support?.duplicateRows ?? 0,
  };
}
