import type { Executor } from '../../runtime/executor';
import { type DataColumn, type Dataset, isNumeric } from '../../table/dataset';
import type { Folds } from '../../table/folds/folds';
import type { DraftFinding } from '../../findings';
import { sharedUint8 } from '../../numeric/buffers';
import type { RowNote } from '../../row-note';
import type { PerSide } from '../../sides';
import { INDEPENDENT, unitSizes } from '../weights/design-effect';
import type { Weights } from '../weights/result';
import { findDuplicates } from './duplicates';
import {
  farthestOf,
  levelsOutside,
  numbersOutside,
  type Outside,
  ROWS_LISTED,
  rowsOutside,
  type ScanOptions,
} from './outside';
import type { Relevance } from '../importance/relevance';
import { excessPValue, independentTally, type Tally } from '../columns/significance';
import { type Complaint, complaintsOn, sentenceOf, sparseComplaint, supportFindings } from './support-notes';

export interface Support {
  /** For each test row, 1 or 0. */
  supported: Uint8Array;
  unsupportedRows: number;
  /** How many would be unsupported by chance, judging by held-out training rows. */
  expectedUnsupportedRows: number;
  /** More are unsupported than chance explains. */
  alarm: boolean;
  duplicateRows: number;
  leastSupported: RowNote[];
  findings: DraftFinding[];
}

/** In a file of a few rows, ΣW/9 falls to the mean weight, which every row would then exceed. */
const LOWEST_WEIGHT_LIMIT = 5;
const ALARM_SIGNIFICANCE = 0.01;
const LEAST_ALARMING_SHARE = 0.005;

function scan(column: DataColumn, options: ScanOptions, executor: Executor): Promise<Outside> {
  return isNumeric(column)
    ? executor.run(numbersOutside, { ...column.values, ...options })
    : executor.run(levelsOutside, { ...column.codes, levels: column.levels.length, ...options });
}

function countZeros(flags: Uint8Array): number {
  let zeros = 0;
  for (let i = 0; i < flags.length; i++) zeros += 1 - flags[i];
  return zeros;
}

function isAlarming(test: Tally, heldOut: Tally, sizes: PerSide<number>): boolean {
  const excess = test.count / test.total - heldOut.count / heldOut.total;
  return (
    excess >= LEAST_ALARMING_SHARE &&
    excessPValue(independentTally(test, sizes.test), independentTally(heldOut, sizes.train)) <
      ALARM_SIGNIFICANCE
  );
}

/** Distinct rows, farthest first. */
function worstRows(complaints: Complaint[], { origins }: Dataset): RowNote[] {
  const notes = new Map<number, RowNote>();
  for (const complaint of complaints) {
    const { column, distance } = complaint;
    for (const row of complaint.firstRows ?? [complaint.row]) {
      if (notes.size === ROWS_LISTED) return [...notes.values()];
      if (notes.has(row)) continue;
      const line = origins.test.lines[origins.test.fileRow[row]];
      const note = { row, line, value: distance, note: sentenceOf({ ...complaint, rows: 1 }) };
      notes.set(row, column === undefined ? note : { ...note, column });
    }
  }
  return [...notes.values()];
}

/**
 * A test row is unsupported if it leaves a training range, holds a level or a gap that training never does,
 * or has a weight above ΣW/9, past which no 90% interval can be given. A gap or a level in a column of no
 * importance does not count.
 */
export async function checkSupport(
  dataset: Dataset,
  weights: Weights,
  executor: Executor,
  { modelled, unimportant }: Pick<Relevance, 'modelled' | 'unimportant'>,
  units: PerSide<Folds> | null = null,
): Promise<Support> {
  const { train, test } = weights.values;
  const supported = sharedUint8(test.length).fill(1);
  const lone = new Set<number>();
  const unlisted = { 'outside-training': 0, 'sparse-training': 0 };
  const checkColumn = async (column: DataColumn): Promise<Complaint[]> => {
    const harmless = unimportant.includes(column);
    const outside = await scan(
      column,
      { unseenAllowed: harmless, unitOf: units?.train.unitOf ?? null },
      executor,
    );
    for (let k = 0; k < outside.rows.length; k++) supported[outside.rows[k]] = 0;
    for (const row of outside.loneRows) lone.add(row);
    unlisted['outside-training'] += outside.beyond - outside.farthest.length;
    return complaintsOn(column, outside, harmless);
  };
  const [duplicates, ...byColumn] = await Promise.all([
    findDuplicates(dataset, executor),
    ...modelled.map(checkColumn),
  ]);

  // The weights have mean 1, so that ΣW is the number of training rows.
  const limit = Math.max(LOWEST_WEIGHT_LIMIT, train.length / 9);
  const heavy = rowsOutside(test, -Infinity, limit, true).filter((row) => supported[row] === 1);
  for (const row of heavy) supported[row] = 0;
  const heaviest = farthestOf(heavy, (row) => test[row] / limit);
  unlisted['sparse-training'] = heavy.length - heaviest.length;
  const complaints = [
    ...byColumn.flat(),
    ...heaviest.map(({ row, distance }) => sparseComplaint(row, test[row], distance)),
  ];
  complaints.sort((a, b) => b.distance - a.distance || b.rows - a.rows || a.row - b.row);

  const unsupported = { count: countZeros(supported), total: test.length };
  const heldOut = { count: lone.size, total: train.length };
  const alarm = isAlarming(unsupported, heldOut, units ? unitSizes(units) : INDEPENDENT);
  return {
    supported,
    unsupportedRows: unsupported.count,
    expectedUnsupportedRows: Math.round((heldOut.count / heldOut.total) * test.length),
    alarm,
    duplicateRows: duplicates.count,
    leastSupported: worstRows(
      complaints.filter(({ harmless }) => !harmless),
      dataset,
    ),
    findings: [...duplicates.findings, ...supportFindings(complaints, unlisted, alarm)],
  };
}
