import { defineTask, type Executor } from '../executor';
import { type Dataset, isNumeric } from '../features/dataset';
import type { DraftFinding } from '../findings';
import { formatPercent, plural } from '../format';
import { sharedInt32 } from '../numeric/buffers';
import { type PerSide, perSide, perSideAsync } from '../sides';
import { excessPValue } from './significance';

type Cells = Float64Array | Int32Array;

interface Matches {
  /** Test rows that equal a training row, and the first of them. */
  count: number;
  firstRow: number;
  /** Test rows that equal the training row at their own position. */
  inPlace: number;
  /** Training rows that equal another, which shows how often rows match by chance. */
  twins: number;
}

const HASH_BLOCK_ROWS = 4096;

function mixInto(
  hashes: Int32Array,
  words: Int32Array,
  wordsPerRow: number,
  start: number,
  end: number,
): void {
  const last = wordsPerRow - 1;
  for (let i = start, at = start * wordsPerRow; i < end; i++, at += wordsPerRow) {
    // Doubling drops the sign bit, so that 0 and -0 hash alike.
    const mixed = Math.imul(hashes[i] ^ words[at] ^ (words[at + last] << 1), 0x9e3779b1);
    hashes[i] = mixed ^ (mixed >>> 15);
  }
}

const hashRows = defineTask('hash-rows', (columns: Cells[]): Int32Array => {
  const rows = columns[0].length;
  const hashes = sharedInt32(rows);
  const words = columns.map((cells) => new Int32Array(cells.buffer, cells.byteOffset, cells.byteLength / 4));
  for (let start = 0; start < rows; start += HASH_BLOCK_ROWS) {
    const end = Math.min(rows, start + HASH_BLOCK_ROWS);
    for (const column of words) mixInto(hashes, column, column.length / rows, start, end);
  }
  return hashes;
});

function sameRow(first: Cells[], i: number, second: Cells[], j: number): boolean {
  for (let c = 0; c < first.length; c++) {
    const [a, b] = [first[c][i], second[c][j]];
    if (a !== b && (a === a || b === b)) return false;
  }
  return true;
}

const matchRows = defineTask(
  'match-rows',
  ({ cells, hashes }: { cells: PerSide<Cells[]>; hashes: PerSide<Int32Array> }): Matches => {
    const { train, test } = hashes;
    // Open addressing: a slot holds one more than the first training row with its values.
    const slots = new Int32Array(2 ** Math.ceil(Math.log2(2 * train.length + 1)));
    const mask = slots.length - 1;
    const slotOf = (hash: number, columns: Cells[], row: number): number => {
      let slot = hash & mask;
      for (let held; (held = slots[slot] - 1) >= 0; slot = (slot + 1) & mask) {
        if (train[held] === hash && sameRow(cells.train, held, columns, row)) break;
      }
      return slot;
    };
    const hasTwin = new Uint8Array(train.length);
    const matches = { count: 0, firstRow: -1, inPlace: 0, twins: 0 };
    for (let row = 0; row < train.length; row++) {
      const slot = slotOf(train[row], cells.train, row);
      if (slots[slot] === 0) slots[slot] = row + 1;
      else matches.twins += hasTwin[slots[slot] - 1] ? 1 : 1 + (hasTwin[slots[slot] - 1] = 1);
    }
    for (let row = 0; row < test.length; row++) {
      if (slots[slotOf(test[row], cells.test, row)] === 0) continue;
      if (matches.count++ === 0) matches.firstRow = row;
      if (row < train.length && test[row] === train[row]) matches.inPlace++;
    }
    return matches;
  },
);

function overlapFindings(
  { count, firstRow, inPlace, twins }: Matches,
  rows: PerSide<number>,
): DraftFinding[] {
  const identical = inPlace === rows.test && rows.test === rows.train && rows.test > 2;
  const beyondChance =
    count / rows.test - twins / rows.train >= 0.02 &&
    // Twins come in pairs, so that their count is only half as steady as that of single rows.
    excessPValue(
      { count: Math.floor(count / 2), total: Math.ceil(rows.test / 2) },
      { count: Math.ceil(twins / 2), total: Math.ceil(rows.train / 2) },
    ) < 0.005;
  if (!identical && !beyondChance) return [];
  const message = identical
    ? 'The test rows are the training rows over again, so they say nothing about new data.'
    : `The training rows include ${plural(count, 'test row')} (${formatPercent(count / rows.test)}), ` +
      'with the same value in every input; an error measured on those will look too good.';
  return [{ code: 'overlapping-rows', severity: 'warning', message, at: { side: 'test', row: firstRow } }];
}

/** Counts the test rows whose inputs also stand in a training row, and warns if chance does not explain them. */
export async function findDuplicates(
  { inputs, files }: Dataset,
  executor: Executor,
): Promise<{ count: number; findings: DraftFinding[] }> {
  const rows = perSide((side) => files[side].rows);
  if (inputs.length === 0) return { count: 0, findings: [] };
  const cells = perSide((side) =>
    inputs.map((input) => (isNumeric(input) ? input.values : input.codes)[side]),
  );
  const hashes = await perSideAsync((side) => executor.run(hashRows, cells[side]));
  const matches = await executor.run(matchRows, { cells, hashes });
  return { count: matches.count, findings: overlapFindings(matches, rows) };
}
