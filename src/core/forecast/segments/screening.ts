// The columns of a wide table that are worth searching, by a one-way analysis of variance of the loss on each.
import { type DataColumn, isNumeric } from '../../table/dataset';
import { mean, variance } from '../../numeric/summary';
import type { PerSide, Side } from '../../sides';
import type { RatioLoss } from '../forecast';

/** Rules use a handful of columns, so this leaves ample room. */
const MOST_COLUMNS = 40;
/** A number is cut into this many equal parts of mean ± 2 sd, which needs no sort. */
const PARTS = 8;

/** For each row, its level or its part of the range, from 1; a gap is 0. */
function groupsOf(
  column: DataColumn,
  side: Side,
  rows: Uint32Array,
): { groupOf: Uint32Array; groups: number } {
  if (!isNumeric(column))
    return { groupOf: rows.map((row) => column.codes[side][row] + 1), groups: column.levels.length + 1 };
  const values = column.values[side];
  let [count, centre, squares] = [0, 0, 0];
  for (let i = 0; i < rows.length; i++) {
    const change = values[rows[i]] - centre;
    if (Number.isNaN(change)) continue;
    centre += change / ++count;
    squares += change * (values[rows[i]] - centre);
  }
  const width = (4 * Math.sqrt(squares / count)) / PARTS || 1;
  const groupOf = new Uint32Array(rows.length);
  // NaN is stored as 0.
  for (let i = 0; i < rows.length; i++)
    groupOf[i] = Math.min(PARTS, Math.max(1, (values[rows[i]] - centre) / width + PARTS / 2 + 1));
  return { groupOf, groups: PARTS + 1 };
}

/** (χ² − df)/√df for the differences among the groups' means of a standardised signal. */
function evidence({ groupOf, groups }: ReturnType<typeof groupsOf>, signal: Float64Array): number {
  const [totals, counts] = [new Float64Array(groups), new Float64Array(groups)];
  for (let i = 0; i < signal.length; i++) {
    totals[groupOf[i]] += signal[i];
    counts[groupOf[i]]++;
  }
  let [chiSquare, freedom] = [0, -1];
  for (let k = 0; k < groups; k++) {
    if (counts[k] === 0) continue;
    chiSquare += totals[k] ** 2 / counts[k];
    freedom++;
  }
  return freedom > 0 ? (chiSquare - freedom) / Math.sqrt(freedom) : 0;
}

function standardised(values: Float64Array): Float64Array {
  const [centre, sd] = [mean(values), Math.sqrt(variance(values))];
  return values.map((value) => (value - centre) / sd || 0);
}

/** Those that bear most on the training rows' loss and the test rows' forecast. */
export function screenColumns(
  inputs: DataColumn[],
  rows: PerSide<Uint32Array>,
  { loss }: RatioLoss,
): DataColumn[] {
  if (inputs.length <= MOST_COLUMNS) return inputs;
  const [train, test] = [loss.actual.train, loss.expected.test].map(standardised);
  return inputs
    .map((column) => ({
      column,
      score:
        evidence(groupsOf(column, 'train', rows.train), train) +
        evidence(groupsOf(column, 'test', rows.test), test),
    }))
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_COLUMNS)
    .map(({ column }) => column);
}
