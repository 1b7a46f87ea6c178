// Training rows that are copies of one another, as against rows that match by chance.
import type { DraftFinding } from '../../findings';
import { formatCount, formatPercent } from '../../format';
import { hasMoreValuesThan } from '../../formats/column-types';
import { indicesBetween, pick } from '../../numeric/buffers';
import { perSide, type Side } from '../../sides';
import type { DataColumn } from '../dataset';
import { type Cells, findTwins, numberDistinctRows } from './equal-rows';
import type { Folds } from '../folds/folds';

/** Where fewer of the rows than this have a copy, no held-out figure is flattered. */
const LEAST_COPIED = 0.01;
/** From this share of copies on, the user's own held-out predictions are in doubt too. */
const MANY_COPIES = 0.1;
/** Rows that recur among the test rows as often are a trait of the data, unless this many have a copy. */
const MOSTLY_COPIED = 0.5;
/** With fewer different rows, the table is a design of a few cells. */
const FEWEST_DISTINCT_ROWS = 20;
/** Rows a side on which the signs are judged; enough to see a share of 1%. */
const PROBES = 2000;
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

const cellsOf = (column: DataColumn, side: Side): Cells =>
  ('values' in column ? column.values : column.codes)[side];

/** The k-th of a sequence of rows that covers the table evenly, and that no pattern of copying follows. */
const scattered = (k: number, rows: number): number => Math.floor(((k * GOLDEN_RATIO) % 1) * rows);

function probeRows(rows: number): Uint32Array {
  if (rows <= PROBES) return indicesBetween(0, rows);
  return Uint32Array.from(new Set(Array.from({ length: PROBES }, (_, k) => scattered(k, rows))));
}

/** Whether twins differ in their target less than a tenth as often as any two rows. */
function targetsRepeat(targets: Cells, pairs: number[][]): boolean {
  const twins = pairs.filter(([row, twin]) => targets[row] !== targets[twin]);
  const others = pairs.filter(([row], k) => targets[row] !== targets[scattered(PROBES + k, targets.length)]);
  return 10 * twins.length < others.length;
}

/**
 * Rows with equal inputs are copies on two of three signs: their targets are equal too, the test rows seldom
 * match a training row, and an input is a measurement. Rows of a few discrete inputs show at most one.
 */
export function findRepeats(
  inputs: DataColumn[],
  target: DataColumn | null,
): { repeats: Folds | null; findings: DraftFinding[] } {
  const none = { repeats: null, findings: [] };
  const columns = perSide((side) => inputs.map((input) => cellsOf(input, side)));
  const probes = perSide((side) => probeRows(columns[side][0].length));
  const twins = findTwins(columns, probes);
  const matched = perSide((side) => twins[side].filter((twin) => twin >= 0).length / twins[side].length);
  if (matched.train < LEAST_COPIED) return none;

  const pairs = twins.train.flatMap((twin, k) => (twin < 0 ? [] : [[probes.train[k], twin]]));
  const sameTargets = target !== null && targetsRepeat(cellsOf(target, 'train'), pairs);
  const probed = columns.train.map((cells) => pick(cells, probes.train));
  const distinct = probes.train.length - numberDistinctRows(probed).copies.length;
  const isMeasured = inputs.some(
    (input, j) => 'values' in input && hasMoreValuesThan(probed[j], distinct / 2),
  );
  const areTestRowsNew = matched.test < matched.train / 2;
  const areCopies = areTestRowsNew
    ? sameTargets || isMeasured
    : sameTargets && isMeasured && matched.train >= MOSTLY_COPIED;
  if (distinct < FEWEST_DISTINCT_ROWS || !areCopies) return none;

  const { unitOf, copies } = numberDistinctRows(columns.train);
  const repeats = { by: 'repeat', unitOf, units: unitOf.length - copies.length } as const;
  const share = copies.length / unitOf.length;
  if (share < MANY_COPIES || !sameTargets) return { repeats, findings: [] };
  const message = `${formatCount(copies.length)} training rows (${formatPercent(share)}) repeat an earlier row in every input, and nearly all in the target too. An error from folds that part such copies looks too good, so they are held out together.`;
  const at = { side: 'train', row: copies[0] } as const;
  return { repeats, findings: [{ code: 'repeated-rows', severity: 'warning', message, at }] };
}
