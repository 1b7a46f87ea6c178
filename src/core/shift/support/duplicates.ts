import { defineTask, type Executor } from '../../runtime/executor';
import { type Dataset, isNumeric } from '../../table/dataset';
import type { DraftFinding } from '../../findings';
import { formatPercent, plural } from '../../format';
import { indicesBetween, indicesWhere, sharedInt32 } from '../../numeric/buffers';
import { type PerSide, perSide, perSideAsync, type Side } from '../../sides';
import { asInt32, blockLength, columnKernels } from '../columns/column-kernels';
import { excessPValue } from '../columns/significance';

/** Of the test rows, beyond what chance explains. Fewer repeats than this flatter no error figure. */
const LEAST_SHARE = 0.02;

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

export const hashRows = defineTask('hash-rows', (columns: Cells[]): Int32Array => {
  const rows = columns[0].length;
  const hashes = sharedInt32(rows);
  const [block, mixed] = columnKernels.scratch(blockLength(rows), blockLength(rows) / 2);
  const [codeBlock, hashBlock] = [block, mixed].map(asInt32);
  for (let start = 0; start < rows; start += block.length) {
    const count = Math.min(block.length, rows - start);
    hashBlock.fill(1);
    for (const cells of columns) {
      const wide = cells instanceof Float64Array;
      (wide ? block : codeBlock).set(cells.subarray(start, start + count));
      columnKernels.kernels.mixCells(block.byteOffset, count, Number(wide), mixed.byteOffset);
    }
    hashes.set(hashBlock.subarray(0, count), start);
  }
  return hashes;
});

function sameRow(first: Cells[], i: number, second: Cells[], j: number): boolean {
  return first.every((cells, c) => cells[i] === second[c][j] || Object.is(cells[i], second[c][j]));
}

interface HashedRows {
  cells: PerSide<Cells[]>;
  hashes: PerSide<Int32Array>;
}

/** The rows whose hash may be among `others`, by a filter of bits that is small enough to stay in the cache. */
function rowsSharingHash(hashes: Int32Array, others: Int32Array): Uint32Array {
  const bits = new Int32Array(2 ** Math.ceil(Math.log2(others.length / 4 + 1)));
  const mask = bits.length - 1;
  const pattern = (hash: number): number => (1 << (hash >>> 27)) | (1 << (hash >>> 22));
  for (let i = 0; i < others.length; i++) bits[others[i] & mask] |= pattern(others[i]);
  return indicesWhere(hashes.length, (i) => (pattern(hashes[i]) & ~bits[hashes[i] & mask]) === 0);
}

/** Groups these training rows by their values. The result gives the size of any row's group. */
function groupRows({ cells, hashes }: HashedRows, rows: Uint32Array): (side: Side, row: number) => number {
  // Open addressing: a slot holds a group's first row and its size.
  const capacity = 2 ** Math.ceil(Math.log2(1.5 * rows.length + 1));
  const [firstRows, sizes] = [new Int32Array(capacity), new Int32Array(capacity)];
  const slotOf = (side: Side, row: number): number => {
    const hash = hashes[side][row];
    let slot = hash & (capacity - 1);
    for (; sizes[slot] > 0; slot = (slot + 1) & (capacity - 1)) {
      if (hashes.train[firstRows[slot]] === hash && sameRow(cells.train, firstRows[slot], cells[side], row))
        break;
    }
    return slot;
  };
  for (let k = 0; k < rows.length; k++) {
    const slot = slotOf('train', rows[k]);
    if (sizes[slot]++ === 0) firstRows[slot] = rows[k];
  }
  return (side, row) => sizes[slotOf(side, row)];
}

const matchRows = defineTask('match-rows', (hashed: HashedRows): Matches => {
  const { train, test } = hashed.hashes;
  const suspects = rowsSharingHash(train, test);
  const sizeAmongSuspects = groupRows(hashed, suspects);
  const suspectHashes = new Int32Array(suspects.map((row) => train[row]).buffer);
  const matched = rowsSharingHash(test, suspectHashes).filter((row) => sizeAmongSuspects('test', row) > 0);
  const count = matched.length;
  const inPlace = matched.filter((row) => test[row] === train[row]).length;
  if (count < LEAST_SHARE * test.length) return { count, firstRow: 0, inPlace, twins: 0 };
  const sizeOfGroup = groupRows(hashed, indicesBetween(0, train.length));
  const twins = indicesWhere(train.length, (row) => sizeOfGroup('train', row) > 1).length;
  return { count, firstRow: matched[0], inPlace, twins };
});

function overlapFindings(
  { count, firstRow, inPlace, twins }: Matches,
  rows: PerSide<number>,
): DraftFinding[] {
  const identical = inPlace === rows.test && rows.test === rows.train && rows.test > 2;
  const beyondChance =
    count / rows.test - twins / rows.train >= LEAST_SHARE &&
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
