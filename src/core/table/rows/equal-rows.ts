// Finds rows with equal cells, by hashing.
import { indicesBetween, indicesWhere } from '../../numeric/buffers';
import { type PerSide, perSide, SIDES } from '../../sides';

export type Cells = Float64Array | Int32Array;

/** Bits of a hash that index the filter: with a few thousand entries, under 1% of other rows pass. */
const FILTER_BITS = 19;

/** Mixes these rows' cells into their hashes, with MurmurHash's multiplier. */
function mix(hashes: Int32Array, cells: Cells, rows: Uint32Array): void {
  const words = new Int32Array(cells.buffer, cells.byteOffset, cells.byteLength / 4);
  const width = cells.BYTES_PER_ELEMENT / 4;
  for (let k = 0; k < rows.length; k++) {
    const row = rows[k];
    let hash = hashes[row];
    for (let at = row * width; at < (row + 1) * width; at++) {
      hash = Math.imul(hash ^ words[at] ^ (words[at] >>> 16), 0x5bd1e995);
      hash ^= hash >>> 15;
    }
    hashes[row] = hash;
  }
}

function mark(filter: Uint8Array, hashes: Int32Array, rows: Uint32Array): void {
  for (let k = 0; k < rows.length; k++) filter[hashes[rows[k]] >>> (32 - FILTER_BITS)] = 1;
}

/** Moves them to the front, and returns how many there are. */
function keepMarked(filter: Uint8Array, hashes: Int32Array, rows: Uint32Array): number {
  let kept = 0;
  for (let k = 0; k < rows.length; k++)
    if (filter[hashes[rows[k]] >>> (32 - FILTER_BITS)]) rows[kept++] = rows[k];
  return kept;
}

/**
 * For each of a few rows, another training row with the same hash, or -1. Training rows drop out as soon as some
 * columns set them apart from all of those, so a table of measurements costs one pass over two columns.
 */
export function findTwins(columns: PerSide<Cells[]>, probes: PerSide<Uint32Array>): PerSide<number[]> {
  const hashes = perSide((side) => new Int32Array(columns[side][0].length).fill(1));
  let rows = indicesBetween(0, hashes.train.length);
  for (let start = 0, end = 2; start < columns.train.length; start = end, end *= 2) {
    for (const cells of columns.train.slice(start, end)) mix(hashes.train, cells, rows);
    for (const cells of columns.test.slice(start, end)) mix(hashes.test, cells, probes.test);
    const filter = new Uint8Array(2 ** FILTER_BITS);
    for (const side of SIDES) mark(filter, hashes[side], probes[side]);
    rows = rows.subarray(0, keepMarked(filter, hashes.train, rows));
  }
  const firstTwo = new Map<number, number[]>();
  for (const row of rows) {
    const found = firstTwo.get(hashes.train[row]);
    if (!found) firstTwo.set(hashes.train[row], [row]);
    else if (found.length < 2) found.push(row);
  }
  return perSide((side) =>
    Array.from(
      probes[side],
      (row) => firstTwo.get(hashes[side][row])?.find((twin) => side === 'test' || twin !== row) ?? -1,
    ),
  );
}

/** Numbers the different rows in the order of their first appearance. `copies` are the later appearances. */
export function numberDistinctRows(columns: Cells[]): { unitOf: Uint32Array; copies: Uint32Array } {
  const count = columns[0].length;
  const [hashes, rows] = [new Int32Array(count).fill(1), indicesBetween(0, count)];
  for (const cells of columns) mix(hashes, cells, rows);
  const isSame = (a: number, b: number): boolean =>
    hashes[a] === hashes[b] && columns.every((cells) => Object.is(cells[a], cells[b]));
  // Open addressing: a slot holds the first row of its kind.
  const mask = 2 ** Math.ceil(Math.log2(1.5 * count + 1)) - 1;
  const table = new Int32Array(mask + 1).fill(-1);
  const unitOf = new Uint32Array(count);
  let units = 0;
  const copies = indicesWhere(count, (row) => {
    let slot = hashes[row] & mask;
    while (table[slot] >= 0 && !isSame(table[slot], row)) slot = (slot + 1) & mask;
    const isCopy = table[slot] >= 0;
    if (!isCopy) table[slot] = row;
    unitOf[row] = isCopy ? unitOf[table[slot]] : units++;
    return isCopy;
  });
  return { unitOf, copies };
}
