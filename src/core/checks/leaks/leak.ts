import type { DraftFinding } from '../../findings';
import { listColumns } from '../../format';
import { indicesBetween, pick, thinned } from '../../numeric/buffers';
import { type Matrix, pickColumns, pickRows } from '../../numeric/matrix';
import { ascendingOrder, mean } from '../../numeric/summary';
import type { Task } from '../../options';
import { columnsGivingClass, minorityRows } from './leak-class';
import { findPair, findSum } from './leak-formula';
import { byCloseness, CANDIDATES, columnsGivingValue, FEWEST_ROWS, type Sample } from './leak-value';

/** Enough for an exact relation. A class is checked alone on more, so that a rare one has rows. */
const [ROWS_FOR_FORMULAS, ROWS_FOR_CLASSES] = [400, 2000];
/** A formula in more inputs than this is a problem without noise, not a leak. */
const LARGEST_LEAK = 8;

interface TrainingRows {
  x: Matrix;
  /** The target or the index of its class. */
  y: Float64Array;
  featureColumns: string[];
  task: Task;
}

/** Evenly spaced rows, in ascending order of the target, less a share `trim` at each end. */
function sortedRows({ x, y }: Sample, most: number, trim = 0): Sample {
  const spaced = thinned(Float64Array.from(indicesBetween(0, y.length)), most);
  const trimmed = Math.ceil(trim * spaced.length);
  const rows = pick(spaced, ascendingOrder(pick(y, spaced)).subarray(trimmed, spaced.length - trimmed));
  return { x: pickRows(x, rows), y: pick(y, rows) };
}

function leakFinding(columns: string[], how: string): DraftFinding {
  const subject = `${listColumns(columns, LARGEST_LEAK)} ${columns.length > 1 ? 'together give' : 'gives'}`;
  return {
    code: 'target-leak',
    severity: 'warning',
    message: `${subject} the target away ${how}, which suggests a leak.`,
    columns,
    at: { side: 'train', column: columns[0] },
  };
}

function leaksTogether(sample: Sample, featureColumns: string[]): DraftFinding[] {
  const { x, y } = sample;
  const inputs = new Set(featureColumns).size;
  if (inputs < 2) return [];
  const terms = findSum(x, y);
  const features = terms ?? findPair(x, y, byCloseness(sample).slice(0, CANDIDATES)) ?? [];
  const names = [...new Set(features.toSorted((a, b) => a - b).map((j) => featureColumns[j]))];
  if (names.length === 0 || names.length === inputs || names.length > LARGEST_LEAK) return [];
  return [leakFinding(names, terms ? 'by an exact linear formula' : 'as their product or ratio')];
}

/**
 * Inputs that give the target away: alone, by a monotone map or by their levels, or together, by arithmetic.
 * A function of all the inputs is no leak, since without them nothing would be left to predict from.
 */
export function findLeaks(train: TrainingRows): DraftFinding[] {
  const { featureColumns } = train;
  if (train.y.length < FEWEST_ROWS + 2 || new Set(featureColumns).size < 2) return [];
  const classes = train.task === 'classification';
  // One huge value, once fitted, would pass for a perfect fit, so a number's extremes are left out.
  const { x, y: raw } = sortedRows(train, ROWS_FOR_FORMULAS, classes ? 0 : 0.01);
  const [centre, width] = [mean(raw), raw[raw.length - 1] - raw[0]];
  if (width === 0 && !classes) return [];
  const y = raw.map((value) => (value - centre) / width);
  const alone = classes
    ? columnsGivingClass(sortedRows(train, ROWS_FOR_CLASSES), featureColumns)
    : columnsGivingValue({ x, y }, featureColumns);
  const findings = alone.map((name) => leakFinding([name], 'by itself'));
  // A few rare levels can add up to a class of a few rows.
  if (classes && minorityRows(raw) < FEWEST_ROWS) return findings;
  const found = new Set(alone);
  const rest = [...featureColumns.keys()].filter((j) => !found.has(featureColumns[j]));
  return [
    ...findings,
    ...leaksTogether(
      { x: pickColumns(x, rest), y },
      rest.map((j) => featureColumns[j]),
    ),
  ];
}
