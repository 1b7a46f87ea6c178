// Recognises a test row in a file that has been sorted, extended or saved again, from hashes that hold none of its values.
import { isNumeric, type DataColumn, type Dataset } from '../dataset';
import { ID, ROW_NUMBER } from '../roles/left-out';

/**
 * The ways to know a row, surest first: by its key, by all its cells, or by those that stay when an index is
 * renumbered and predictions are made anew.
 */
export const WAYS = ['key', 'cells', 'inputs'] as const;
type Way = (typeof WAYS)[number];

/** For each test row used, a whole number below 2⁵³; NaN where the row cannot be known in that way. */
export type RowHashes = Record<Way, Float64Array>;

/** MurmurHash3's finaliser. */
function scramble(word: number): number {
  word = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  word = Math.imul(word ^ (word >>> 13), 0xc2b2ae35);
  return word ^ (word >>> 16);
}

const joined = (high: number, low: number): number => (high >>> 11) * 2 ** 32 + (low >>> 0);

export function hashText(text: string): number {
  let [high, low] = [1, 2];
  for (let i = 0; i < text.length; i++) {
    high = scramble(high ^ text.charCodeAt(i));
    low = scramble(low + high);
  }
  return joined(high, low);
}

/** A level that spells a number is that number, so that a column's type does not matter. */
function cellNumbers(column: DataColumn): Float64Array {
  if (isNumeric(column)) return column.values.test;
  const numbers = column.levels.map((level) =>
    Number.isNaN(Number(level)) ? hashText(level.toLowerCase()) : Number(level),
  );
  return Float64Array.from(column.codes.test, (code) => numbers[code] ?? NaN);
}

/** Cells are summed, so that the order of the columns does not matter; a gap adds nothing. */
function hashRows(columns: DataColumn[], start: Float64Array): Float64Array {
  const low = Int32Array.from(start);
  const high = Int32Array.from(start, (hash) => hash / 2 ** 32);
  const bits = new DataView(new ArrayBuffer(8));
  for (const column of columns) {
    const seed = hashText(column.name.toLowerCase());
    const values = cellNumbers(column);
    for (let row = 0; row < values.length; row++) {
      const value = values[row];
      if (Number.isNaN(value)) continue;
      // A program that saves the file again may change a fraction's last digits, or a zero's sign.
      bits.setFloat64(0, Number.isInteger(value) ? value + 0 : Math.fround(value));
      const [first, second] = [bits.getInt32(0), bits.getInt32(4)];
      high[row] += scramble(scramble(seed ^ first) + second);
      low[row] += scramble(scramble(~seed ^ second) + first);
    }
  }
  return Float64Array.from(high, (word, row) => joined(word, low[row]));
}

/** Ids such as 1, 2, 3 or row_0, row_1 start again in every file, so they are positions and no keys. */
const countsRows = (keys: string[]): boolean =>
  keys.every((key) => Number(/^\D*(\d+)$/.exec(key)?.[1]) < 2 * keys.length);

export async function hashTestRows(dataset: Dataset): Promise<RowHashes> {
  const keys = await dataset.readKeys('test');
  const { fileRow } = dataset.origins.test;
  const own = Float64Array.from(fileRow, (row) => (keys?.[row] ? hashText(keys[row]) : NaN));
  const cells = dataset.columns.filter(({ role, present }) => present.test && role !== 'target');
  const inputs = cells.filter(
    ({ name, role, reason, present }) =>
      present.train &&
      role !== 'prediction' &&
      !dataset.key.includes(name) &&
      reason !== ID.reason &&
      reason !== ROW_NUMBER.reason,
  );
  const none = new Float64Array(fileRow.length);
  const isKeyed = keys !== null && !countsRows(keys);
  // One customer on another day is another row.
  const dates = inputs.filter(({ type }) => type === 'date');
  return {
    key: hashRows(dates, own).map((hash, row) => (isKeyed && !Number.isNaN(own[row]) ? hash : NaN)),
    cells: hashRows(cells, own),
    // Rows with different keys are different rows, however alike.
    inputs: hashRows(inputs, isKeyed ? own : none),
  };
}

/** The rows that have each of the wanted hashes. */
export function rowsByHash(hashes: Float64Array, wanted: number[]): Map<number, number[]> {
  const rows = new Map(wanted.filter(Number.isFinite).map((hash): [number, number[]] => [hash, []]));
  for (let row = 0; row < hashes.length; row++) rows.get(hashes[row])?.push(row);
  return rows;
}
