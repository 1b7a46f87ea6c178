// A column of equally long lists of numbers, such as an embedding, becomes the columns `name[0]`, `name[1]` and so on.
import { tabulate } from '../numeric/buffers';
import { LIMITS } from './limits';
import { type ColumnInfo, isNested, type RowBlock, type RowSource } from './row-source';

type Entries = ArrayLike<unknown>;

/** Spark's vector: sparse where it has a size. */
interface SparkVector {
  size?: number | null;
  indices?: unknown;
  values?: unknown;
}

const ROWS_JUDGED = 200;

function listOf(cell: unknown): Entries | null {
  if (Array.isArray(cell) || ArrayBuffer.isView(cell))
    return cell instanceof Uint8Array ? null : (cell as Entries);
  // Arrow's lists have a length, but must be iterated.
  const isList =
    isNested(cell) && typeof (cell as Entries).length === 'number' && Symbol.iterator in (cell as object);
  return isList ? Array.from(cell as Iterable<unknown>) : null;
}

function entriesOf(cell: unknown): Entries | null {
  const list = listOf(cell);
  if (list || !isNested(cell)) return list;
  const { size, indices, values } = cell as SparkVector;
  const [places, entries] = [listOf(indices), listOf(values)];
  if (typeof size !== 'number') return 'type' in (cell as object) ? entries : null;
  if (!places || !entries || !(size >= 0 && size <= LIMITS.columns)) return null;
  const dense = new Float64Array(Math.floor(size));
  for (let k = 0; k < places.length; k++) dense[Number(places[k])] = numberOf(entries[k]);
  return dense;
}

const isNumber = (entry: unknown): boolean => typeof entry === 'number' || typeof entry === 'bigint';
const numberOf = (entry: unknown): number => (isNumber(entry) ? Number(entry) : NaN);

/** The length of the cells' vectors; 0 where they are something else. */
function widthOf(cells: ArrayLike<unknown>): number {
  const lists = Array.from({ length: Math.min(cells.length, ROWS_JUDGED) }, (_, row) => cells[row] ?? null)
    .filter((cell) => cell !== null)
    .map(entriesOf);
  const width = lists.at(0)?.length ?? 0;
  const isVector = (list: Entries | null): boolean =>
    list?.length === width &&
    Array.from(list).every((entry) => isNumber(entry) || entry === null || entry === 'NaN');
  return width > 1 && lists.every(isVector) ? width : 0;
}

async function vectorWidths(source: RowSource): Promise<Map<number, number>> {
  const widths = new Map<number, number>();
  for await (const block of source.scan(ROWS_JUDGED)) {
    if (block.rows === 0) continue;
    let total = source.columns.length;
    for (const [j, { type }] of source.columns.entries()) {
      const width = type === 'nested' ? widthOf(await block.column(j)) : 0;
      if (width === 0 || total + width > LIMITS.columns) continue;
      widths.set(j, width);
      total += width;
    }
    break;
  }
  return widths;
}

/** The first rows decide what is a vector. A later cell of another length is a gap. */
export async function withVectors(source: RowSource): Promise<RowSource> {
  // With no columns yet, the first scan will find them.
  if (source.columns.length > 0 && source.columns.every(({ type }) => type !== 'nested')) return source;
  const widths = await vectorWidths(source);
  if (widths.size === 0) return source;
  const columns: ColumnInfo[] = [];
  const origins: { index: number; entry?: number }[] = [];
  const addNewColumns = (): void => {
    for (let index = (origins.at(-1)?.index ?? -1) + 1; index < source.columns.length; index++) {
      const [column, width] = [source.columns[index], widths.get(index)];
      for (let entry = 0; entry < (width ?? 1); entry++) {
        columns.push(width ? { name: `${column.name}[${entry}]`, type: 'number' } : column);
        origins.push(width ? { index, entry } : { index });
      }
    }
  };
  addNewColumns();
  async function* scan(mostRows?: number): AsyncGenerator<RowBlock> {
    for await (const block of source.scan(mostRows)) {
      addNewColumns();
      // Columns are asked for in order, so one decoded vector serves all its entries.
      let last: { index: number; lists: (Entries | null)[] } | undefined;
      yield {
        ...block,
        async column(j) {
          const { index, entry } = origins[j];
          if (entry === undefined) return block.column(index);
          if (last?.index !== index)
            last = { index, lists: Array.from(await block.column(index), entriesOf) };
          const [{ lists }, width] = [last, widths.get(index)];
          return tabulate(lists.length, (row) =>
            lists[row]?.length === width ? numberOf(lists[row]?.[entry]) : NaN,
          );
        },
      };
    }
  }
  return { ...source, columns, scan };
}
